//! The icicle as a picture with no script.

use super::escape::printable;
use crate::error::Result;
use crate::views::charts::{Icicle, Painted, Viewport};
use std::fmt::Write as _;

const ROW_PX: usize = 18;
/// The advance of a 12-pixel monospace font.
const CHARACTER_PX: f64 = 7.25;

pub fn whole_chart(width_px: f64) -> Viewport {
    Viewport {
        from: 0.0,
        to: 1.0,
        width_px,
        first_row: 0,
        rows: usize::MAX,
        character_px: CHARACTER_PX,
        dark: false,
        search: String::new(),
        selected: None,
    }
}

fn escaped(text: &str) -> String {
    // XML has no way to write these two.
    html_escape::encode_text(&printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// The viewport's stretch of the chart, with all its rows.
pub fn render(icicle: &mut Icicle, viewport: &Viewport, by_self: bool) -> Result<String> {
    let Viewport { from, to, width_px, .. } = *viewport;
    let viewport = Viewport { from, to, search: viewport.search.clone(), ..whole_chart(width_px) };
    let (mut body, mut rows) = (String::new(), 0);
    icicle.layout(&viewport, by_self, |icicle, painted, bar| {
        let (x, y) = (painted.left_px.max(0.0), painted.row * ROW_PX);
        let width = painted.right_px.min(width_px) - x;
        let title = bar.map_or("several narrow frames".to_owned(), |bar| {
            let tip = icicle.tip(bar);
            tip.facts.iter().fold(escaped(&tip.name), |text, fact| format!("{text}\n{}: {}", fact.title, escaped(&fact.text)))
        });
        let opacity = if painted.flags & Painted::DIMMED != 0 { r#" opacity=".3""# } else { "" };
        let (fill, height, inner) = (painted.colour.css(), ROW_PX - 1, (width - 0.5).max(0.5));
        let _ = write!(body, r#"<g{opacity}><title>{title}</title><rect x="{x:.1}" y="{y}" width="{inner:.1}" height="{height}" fill="{fill}"/>"#);
        if let (Some(bar), room @ 1..) = (bar, viewport.characters(width)) {
            let _ = write!(body, r#"<text x="{:.1}" y="{}">{}</text>"#, x + 4.0, y + 13, escaped(&icicle.label(bar, by_self, room)));
        }
        body.push_str("</g>\n");
        rows = rows.max(painted.row + 1);
    })?;
    let height = rows * ROW_PX;
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width_px}" height="{height}" viewBox="0 0 {width_px} {height}" font-family="monospace" font-size="12" fill="#1b1f27" xml:space="preserve">
<rect width="100%" height="100%" fill="#fff"/>
{body}</svg>
"##
    ))
}
