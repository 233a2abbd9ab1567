//! The icicle as a picture with no script.

use super::escape::printable;
use crate::error::Result;
use crate::inputs::Side;
use crate::profile::{counted, shorten, without_home};
use crate::views::charts::{ChartKind, Icicle, Legend, Painted, Viewport};
use crate::views::headline;
use std::fmt::Write as _;

/// The same on every screen, so that pictures can be set side by side.
pub const WIDTH_PX: u32 = 1200;
const ROW_PX: f64 = 18.0;
/// The advance of a 12-pixel monospace font.
const CHARACTER_PX: f64 = 7.25;
const PATTERNS: &str = r##"<defs><pattern id="hatched" width="6" height="6" patternUnits="userSpaceOnUse"><path d="M-1 7L7 -1M-1 1L1 -1M5 7L7 5" stroke="#fff" opacity=".7"/></pattern><pattern id="dotted" width="6" height="6" patternUnits="userSpaceOnUse"><path d="M1 1h1.5v1.5H1zM4 4h1.5v1.5H4z" fill="#fff" opacity=".7"/></pattern></defs>"##;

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

fn add_box(svg: &mut String, [x, y, width]: [f64; 3], colour: &str, flags: u8) {
    let pattern = [(Painted::HATCHED, "url(#hatched)"), (Painted::DOTTED, "url(#dotted)")]
        .into_iter()
        .find_map(|(flag, fill)| (flags & flag != 0).then_some(fill));
    for fill in [colour].into_iter().chain(pattern) {
        let height = ROW_PX - 1.0;
        let _ = write!(
            svg,
            r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{fill}"/>"#
        );
    }
}

fn add_text(svg: &mut String, x: f64, y: f64, text: &str) {
    let _ = write!(svg, r#"<text x="{:.1}" y="{}">{}</text>"#, x + 4.0, y + 13.0, escaped(text));
}

/// What is charted: the crate or file of each side, or how many there are.
fn title(icicle: &Icicle) -> String {
    let sides = &icicle.report().inputs;
    let name = |side: &Side| match &side.parts[..] {
        [part] => part.title.clone(),
        parts => counted(parts.len(), sides.traits.compiler().part),
    };
    let mut names: Vec<String> = sides.iter().map(name).collect();
    names.dedup();
    let diff = if sides.base.is_some() { "What changed in" } else { "Profile of" };
    let inverted = if icicle.kind == ChartKind::Inverted { ", inverted" } else { "" };
    without_home(&format!("{diff} {}{inverted}", names.join(" → "))).into_owned()
}

/// Writes the title, the totals and the legend. Returns their height.
fn add_heading(svg: &mut String, icicle: &Icicle, viewport: &Viewport) -> f64 {
    let room = viewport.characters(viewport.width_px);
    svg.push_str(r#"<g font-weight="bold">"#);
    add_text(svg, 0.0, 2.0, &shorten(&title(icicle), room));
    svg.push_str("</g>\n");
    let (headline, Legend { swatches, note }) = (headline(icicle.report()), icicle.legend(false));
    let mut facts: Vec<String> =
        headline.facts.iter().map(|fact| format!("{}: {}", fact.title, fact.text)).collect();
    facts.extend(headline.kept.map(|kept| format!("The rules keep {kept}")));
    if viewport.to - viewport.from < 1.0 {
        facts.push(format!("Zoomed to {:.1}% of the width", 100.0 * (viewport.to - viewport.from)));
    }
    facts.extend((!viewport.search.is_empty()).then(|| format!("Search: {}", viewport.search)));
    let facts = facts.iter().map(|fact| (&**fact, None)).collect();
    let mut legend: Vec<_> = swatches.iter().map(|swatch| (swatch.title, Some(swatch))).collect();
    legend.extend((!note.is_empty()).then_some((note, None)));

    let mut y = 2.0;
    for line in [facts, legend] {
        let mut x = f64::INFINITY;
        for (text, swatch) in line {
            let (text, indent) =
                (shorten(text, room), if swatch.is_some() { ROW_PX + 4.0 } else { 0.0 });
            let width = indent + (text.chars().count() + 3) as f64 * CHARACTER_PX;
            if x + width > viewport.width_px {
                (x, y) = (0.0, y + ROW_PX + 2.0);
            }
            swatch.inspect(|it| add_box(svg, [x + 4.0, y, ROW_PX], &it.colour, it.flags));
            add_text(svg, x + indent, y, &text);
            x += width;
        }
    }
    y + ROW_PX + 6.0
}

/// The viewport's stretch of the chart, with all its rows.
pub fn render(icicle: &mut Icicle, viewport: &Viewport, by_self: bool) -> Result<String> {
    let (mut body, width_px) = (String::new(), viewport.width_px);
    let top = add_heading(&mut body, icicle, viewport);
    let mut height = top + ROW_PX;
    if icicle.rows == 0 {
        add_text(&mut body, 0.0, top, "Nothing is left to show.");
    }
    icicle.layout(viewport, by_self, |icicle, painted, bar| {
        let (x, y) = (painted.left_px.max(0.0), top + painted.top * ROW_PX);
        let width = painted.right_px.min(width_px) - x;
        let title = bar.map_or("several narrow frames".to_owned(), |bar| {
            let tip = icicle.tip(bar);
            tip.facts.iter().fold(escaped(&tip.name), |text, fact| {
                format!("{text}\n{}: {}", fact.title, escaped(&fact.text))
            })
        });
        let opacity = if painted.flags & Painted::DIMMED != 0 { r#" opacity=".3""# } else { "" };
        let _ = write!(body, "\n<g{opacity}><title>{title}</title>");
        add_box(&mut body, [x, y, (width - 0.5).max(0.5)], &painted.colour.css(), painted.flags);
        if let (Some(bar), room @ 1..) = (bar, viewport.characters(width)) {
            add_text(&mut body, x, y, &icicle.label(bar, by_self, room));
        }
        body.push_str("</g>");
        height = height.max(y + ROW_PX);
    })?;
    let title = escaped(&title(icicle));
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width_px}" height="{height}" viewBox="0 0 {width_px} {height}" font-family="monospace" font-size="12" fill="#1b1f27" xml:space="preserve">
<title>{title}</title>
{PATTERNS}
<rect width="100%" height="100%" fill="#fff"/>
{body}
</svg>
"##
    ))
}
