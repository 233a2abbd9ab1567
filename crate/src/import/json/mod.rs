//! JSON of any size. Lists and objects are walked here, and the library is handed one value at a time.

mod object;
mod scalars;
mod slices;
mod walker;

pub use object::{ObjectReader, TITLE_REMARK, read_object};
pub use scalars::{Identifier, Scalar, Text};
pub use slices::{Nesting, Parsed, parse_key, parse_with};
pub use walker::Json;
