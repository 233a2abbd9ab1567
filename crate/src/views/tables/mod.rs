//! One table type stands behind every table, so one component and one set of exporters serve all.

mod artifacts;
mod builder;
mod cell;
mod figures;
mod kinds;
mod neighbours;
mod runs;
mod table;

pub use builder::{about_code, causes, made_for, occurrences};
pub use cell::{Cell, percent_change, share};
pub use kinds::{TableKind, table_of};
pub use table::{Column, Sort, Table, Window};
