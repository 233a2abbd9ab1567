//! Colours that are stable by name. Red is more and blue is less, which red-green colour blindness
//! tells apart; nothing else rests on hue alone.

use crate::compilers::Phase;
use crate::profile::FrameKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    fn hsl(hue: f64, saturation: f64, lightness: f64) -> Self {
        let reach = saturation * lightness.min(1.0 - lightness);
        let channel = |offset: f64| {
            let sector = (offset + hue / 30.0).rem_euclid(12.0);
            (255.0 * (lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)))
                .round() as u32
        };
        Self(channel(0.0) << 16 | channel(8.0) << 8 | channel(4.0))
    }

    pub fn css(self) -> String {
        format!("#{:06x}", self.0)
    }
}

/// FNV-1a, because colours must be the same in every run and on every platform.
fn fraction(text: &str) -> f64 {
    let hash = text
        .bytes()
        .fold(0x811c_9dc5u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    f64::from((hash ^ hash >> 15).wrapping_mul(0x9e37_79b1) >> 16) / 65536.0
}

/// What a name belongs with: its crate or namespace, else its library, else its first word.
fn family<'a>(name: &'a str, module: &'a str, kind: FrameKind) -> &'a str {
    let name = name.trim_start_matches(['<', '&']);
    let end = name.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(name.len());
    match kind {
        FrameKind::LlvmPass => "LLVM",
        _ if name[end..].starts_with("::") => &name[..end],
        FrameKind::Query | FrameKind::Activity => name[..end].split('_').next().unwrap_or(name),
        FrameKind::Jit => name,
        _ if !module.is_empty() => module,
        _ => name,
    }
}

pub fn neutral(dark: bool) -> Colour {
    Colour::hsl(220.0, 0.08, if dark { 0.27 } else { 0.85 })
}

pub fn of_name(name: &str, module: &str, kind: FrameKind, dark: bool) -> Colour {
    let shade = fraction(name) - 0.5;
    let (hue, saturation) = match kind {
        FrameKind::Gap | FrameKind::Thread | FrameKind::Blocked => return neutral(dark),
        FrameKind::Kernel => (28.0 + 10.0 * shade, 1.0),
        FrameKind::Jit => (115.0 + 50.0 * shade, 0.7),
        // Orange is the kernel's.
        _ => (
            55.0 + 300.0 * fraction(family(name, module, kind)) + 12.0 * shade,
            if kind == FrameKind::Inlined { 0.3 } else { 0.62 },
        ),
    };
    match dark {
        true => Colour::hsl(hue, saturation * 0.6, 0.29 + 0.06 * shade),
        false => Colour::hsl(hue, saturation * 0.9, 0.79 + 0.07 * shade),
    }
}

/// `change` is from -1 to 1.
pub fn of_change(change: f64, dark: bool) -> Colour {
    if change == 0.0 {
        return neutral(dark);
    }
    let (hue, strength) = (if change > 0.0 { 6.0 } else { 212.0 }, change.abs().min(1.0).sqrt());
    match dark {
        true => Colour::hsl(hue, 0.08 + 0.67 * strength, 0.27 + 0.13 * strength),
        false => Colour::hsl(hue, 0.1 + 0.8 * strength, 0.86 - 0.19 * strength),
    }
}

/// Neighbours in the order of compilation differ in lightness as well as hue.
pub fn of_phase(phase: Option<Phase>, dark: bool) -> Colour {
    let Some(phase) = phase.filter(|phase| phase.is_work() && *phase != Phase::Other) else {
        return neutral(dark);
    };
    let (hue, step) = (f64::from(phase as u8) * 137.5 + 20.0, f64::from(phase as u8 % 2));
    match dark {
        true => Colour::hsl(hue, 0.48, 0.27 + 0.07 * step),
        false => Colour::hsl(hue, 0.62, 0.69 + 0.11 * step),
    }
}

/// For a style sheet, which knows the theme.
pub fn in_both_themes(colour: impl Fn(bool) -> Colour) -> String {
    format!("light-dark({}, {})", colour(false).css(), colour(true).css())
}
