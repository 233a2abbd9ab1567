//! A saved report that lies inside the page, as base64.

use crate::error::{Result, fail};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use memchr::memmem;

/// It stands at the top, where it tells what the file is. The data comes last, so that a page that is
/// cut short still runs, and can say so.
pub const MARK: &str = r#"<meta name="selftime-report">"#;
pub const DATA_OPENING: &str = r#"<script id="selftime-report" type="application/octet-stream">"#;

pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub fn is_page(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"<") && memmem::find(head, MARK.as_bytes()).is_some()
}

pub fn data_of(page: &[u8]) -> Result<Vec<u8>> {
    let rest = memmem::rfind(page, DATA_OPENING.as_bytes())
        .map_or(&[][..], |at| &page[at + DATA_OPENING.len()..]);
    match memchr::memchr(b'<', rest).map(|end| BASE64.decode(rest[..end].trim_ascii())) {
        Some(Ok(data)) => Ok(data),
        Some(Err(_)) => {
            fail!(Unreadable, "This saved report is cut short or damaged. Fetch or save it again.")
        }
        None => fail!(Unreadable, "This saved report is cut short. Fetch or save it again."),
    }
}
