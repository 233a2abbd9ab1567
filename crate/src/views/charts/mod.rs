//! Layout and hit-testing. The page and the SVG export only paint the boxes that come out.

mod boxes;
mod chart_stacks;
pub mod colour;
mod icicle;
mod icicle_boxes;
mod icicle_search;
mod inverted;
mod label;
mod timeline_boxes;
mod timeline_layout;

pub use boxes::{Boxes, Painted, Tip, Viewport};
pub use chart_stacks::ChartStacks;
pub use icicle::{ChartKind, Icicle, Step};
pub use icicle_boxes::{BarInfo, Legend};
pub use timeline_boxes::TimelineChart;
pub use timeline_layout::{Lane, Layout, Tick};
