use super::frame::{FrameLine, Place};
use super::header::Header;
use crate::error::Result;

/// Receives what a scanner reads.
pub trait SampleSink {
    /// Whether two frames in user space are told apart by their addresses alone.
    const KEEPS_ADDRESSES: bool;

    /// Gives a frame a token. For a line that repeats, the scanner may not ask again.
    fn frame(&mut self, frame: &FrameLine) -> u32;
    /// The token for the same frame, with what `-F +srcline` says of it.
    fn placed(&mut self, token: u32, _: &Place) -> u32 {
        token
    }
    /// Starts a sample.
    fn header(&mut self, header: &Header);
    /// Ends it, with its frames leaf first.
    fn frames(&mut self, tokens: &[u32]) -> Result<()>;
}
