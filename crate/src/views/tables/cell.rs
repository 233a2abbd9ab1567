use crate::profile::{Unit, grouped};
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Text(String),
    /// In the table's unit.
    Weight(i64),
    Count(i64),
    Bytes(i64),
    Percent(f64),
    /// In place of a percentage, for a row that is on one side only.
    New,
    Gone,
    /// A saved report cannot tell.
    Unknown,
}

/// `part` as a percentage of `whole`, and 0 of nothing.
pub fn share(part: i64, whole: i64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}

pub fn percent_change(before: i64, after: i64) -> Cell {
    if before == 0 {
        Cell::Empty
    } else {
        Cell::Percent(share(after.saturating_sub(before), before))
    }
}

impl Cell {
    /// For people.
    pub fn text(&self, unit: &Unit, is_signed: bool) -> String {
        let text = match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Weight(weight) => unit.format(*weight),
            Self::Count(count) => grouped(*count),
            Self::Bytes(bytes) => format!(
                "{}{}",
                if *bytes < 0 { "-" } else { "" },
                bytesize::ByteSize(bytes.unsigned_abs()).display().si()
            ),
            Self::Percent(percent) if is_signed => format!("{percent:.1}%"),
            Self::Percent(percent) => format!("{percent:.2}%"),
            Self::New => "new".to_owned(),
            Self::Gone => "gone".to_owned(),
            Self::Unknown => "unknown".to_owned(),
        };
        let is_gain = is_signed && *self != Self::New && self.number() > 0.0;
        if is_gain { format!("+{text}") } else { text }
    }

    /// For programs: a number in the profile's unit, if the cell is a number.
    pub fn plain(&self, unit: &Unit) -> Option<String> {
        match self {
            Self::Weight(weight) => Some(unit.plain(*weight)),
            Self::Count(number) | Self::Bytes(number) => Some(number.to_string()),
            Self::Percent(percent) => Some(format!("{percent:.3}")),
            _ => None,
        }
    }

    /// For order, bars and colour.
    pub fn number(&self) -> f64 {
        match self {
            Self::Weight(number) | Self::Count(number) | Self::Bytes(number) => *number as f64,
            Self::Percent(percent) => *percent,
            Self::New => f64::MAX,
            Self::Gone => -100.0,
            Self::Empty | Self::Text(_) | Self::Unknown => 0.0,
        }
    }

    pub fn as_text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn is_nothing(&self) -> bool {
        *self != Self::Unknown
            && self.as_text().is_empty()
            && (self.number() == 0.0 || matches!(self, Self::New | Self::Gone))
    }

    pub fn order(&self, other: &Self) -> Ordering {
        self.number().total_cmp(&other.number()).then_with(|| self.as_text().cmp(other.as_text()))
    }
}
