//! Layout and hit-testing. The page and the SVG export only paint the boxes that come out.

mod boxes;
pub mod colour;
mod icicle;
mod icicle_boxes;
mod inverted;
mod timeline_boxes;
mod timeline_layout;

pub use boxes::{Boxes, Painted, Tip, Viewport};
pub use icicle::{Icicle, Step};
pub use icicle_boxes::{BarInfo, IcicleStyle};
pub use timeline_boxes::TimelineChart;
pub use timeline_layout::{Lane, Layout, Tick};
