use super::colour::Colour;
use crate::profile::FrameKind;
use crate::views::fact::Fact;
use serde::{Deserialize, Serialize};

/// Narrower boxes are merged.
pub const LEAST_WIDTH_PX: f64 = 2.0;
/// As in paint.ts.
pub const ROW_PX: f64 = 19.0;
const PADDING_PX: f64 = 8.0;

/// What is on screen. Pixels are CSS pixels.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Viewport {
    /// Of a chart, fractions of its width; of a timeline, times.
    pub from: f64,
    pub to: f64,
    pub width_px: f64,
    pub first_row: usize,
    pub rows: usize,
    /// Labels are in a font of fixed width.
    pub character_px: f64,
    pub dark: bool,
    pub search: String,
    /// Boxes of this name are marked.
    pub selected: Option<String>,
}

impl Viewport {
    #[inline]
    pub fn x_px(&self, position: f64) -> f64 {
        (position - self.from) * self.width_px / (self.to - self.from)
    }

    pub fn per_px(&self) -> f64 {
        (self.to - self.from) / self.width_px
    }
}

#[derive(Clone, Copy)]
pub struct Painted {
    pub left_px: f64,
    pub right_px: f64,
    /// In rows.
    pub top: f64,
    pub height: f64,
    pub colour: Colour,
    pub flags: u8,
}

impl Painted {
    /// It stands for several boxes that are too narrow to draw.
    pub const MERGED: u8 = 1;
    /// There is a search, and it does not match.
    pub const DIMMED: u8 = 2;
    pub const MARKED: u8 = 4;
    /// It waits; or in a diff, it is gone.
    pub const HATCHED: u8 = 8;
    /// In a diff, it is new.
    pub const DOTTED: u8 = 16;

    pub fn flags(is_dimmed: bool, is_selected: bool) -> u8 {
        (u8::from(is_dimmed) * Self::DIMMED) | (u8::from(is_selected) * Self::MARKED)
    }
}

/// Packed, because making thousands of JavaScript objects would take most of a frame.
#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Boxes {
    /// Seven f32 a box: left, width, top, height, colour, flags, and its label's position or -1.
    #[serde(with = "serde_bytes")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint8Array"))]
    packed: Vec<u8>,
    labels: Vec<String>,
}

impl Boxes {
    pub fn add(
        &mut self,
        viewport: &Viewport,
        painted: Painted,
        label: impl FnOnce(usize) -> String,
    ) {
        let (left, right) = (painted.left_px.max(0.0), painted.right_px.min(viewport.width_px));
        let room = viewport.characters(right - left);
        let position = if room > 0 { self.labels.len() as f32 } else { -1.0 };
        if room > 0 {
            self.labels.push(label(room));
        }
        let fields = [
            left as f32,
            (right - left) as f32,
            painted.top as f32,
            painted.height as f32,
            painted.colour.0 as f32,
            painted.flags.into(),
            position,
        ];
        fields.iter().for_each(|field| self.packed.extend(field.to_le_bytes()));
    }
}

impl Viewport {
    /// How many characters fit a box; 0 if too few to be of use.
    pub fn characters(&self, width_px: f64) -> usize {
        Some(((width_px - PADDING_PX) / self.character_px) as usize)
            .filter(|&room| room >= 3)
            .unwrap_or(0)
    }
}

/// What a tooltip says.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Tip {
    pub name: String,
    pub facts: Vec<Fact>,
}

impl Tip {
    pub fn new<'a>(
        name: &str,
        kind: FrameKind,
        facts: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Self {
        let kind = match kind {
            FrameKind::Kernel => "kernel",
            FrameKind::Jit => "compiled just in time",
            FrameKind::Inlined => "inlined",
            FrameKind::Thread => "thread",
            FrameKind::Blocked => "blocked",
            _ => "",
        };
        let facts = facts
            .into_iter()
            .chain([("Kind", kind.to_owned())])
            .filter(|(_, text)| !text.is_empty());
        Self {
            name: name.to_owned(),
            facts: facts.map(|(title, text)| Fact { title: title.to_owned(), text }).collect(),
        }
    }
}
