//! Fits a name into a box. Room is counted in columns of a fixed-width font, where 漢 takes two.

use crate::profile::{FrameKind, fits, function_name, leading, path, shorten};

/// In little room, a few letters from each end say nothing: the start of the last segment says more.
fn fit(name: &str, room: usize) -> String {
    if room >= 24 || path::is_path(name) || fits(name, room) {
        return shorten(name, room).into_owned();
    }
    let path = &name[..name.rfind('>').filter(|_| name.starts_with('<')).unwrap_or(0)];
    let rest = &name[path.len()..];
    let arguments =
        rest.find(['<', '(']).filter(|&at| !rest[at..].starts_with("(anon")).unwrap_or(rest.len());
    let last = &rest[rest[..arguments].trim_end_matches(':').rfind("::").map_or(0, |at| at + 2)..];
    if fits(last, room) { last.to_owned() } else { format!("{}…", leading(last, room - 1)) }
}

/// A name cut to fit, with its kind, and with `suffix` if there is room to spare.
pub fn label(name: &str, is_function: bool, kind: FrameKind, suffix: &str, room: usize) -> String {
    let tag = match kind {
        _ if name.ends_with(']') || room < 12 => "",
        FrameKind::Kernel => " [k]",
        FrameKind::Jit => " [j]",
        FrameKind::Inlined => " [i]",
        _ => "",
    };
    let suffix = if room >= suffix.len() + 14.min(name.len() + 2 + tag.len()) && !suffix.is_empty()
    {
        format!("  {suffix}")
    } else {
        String::new()
    };
    let room = room - tag.len() - suffix.chars().count();
    let brief = (is_function && !fits(name, room)).then(|| function_name::brief(name));
    format!("{}{tag}{suffix}", fit(brief.as_deref().unwrap_or(name), room))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_character_takes_two_columns() {
        let name = "漢字".repeat(8);
        let cut = |room| label(&name, false, FrameKind::Plain, "", room);
        assert_eq!(cut(8), "漢字漢…");
        assert_eq!(cut(25), "漢字漢字漢字…漢字漢字漢字");
        assert_eq!(cut(32), name);
    }
}
