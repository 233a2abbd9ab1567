//! Layout and hit-testing. The page and the SVG export only paint the boxes that come out.

mod boxes;
mod busy;
pub mod colour;
mod icicle;
mod icicle_boxes;
mod lanes;
mod timeline;

pub use boxes::{Boxes, Painted, Tip, Viewport};
pub use icicle::{Icicle, Step};
pub use icicle_boxes::{BarInfo, IcicleStyle};
pub use lanes::{Lane, Layout, Tick, TimelineShape};
pub use timeline::{Spot, Timeline};
