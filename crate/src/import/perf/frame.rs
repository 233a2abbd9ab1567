//! A frame: `address symbol+0xoffset (module)`. All but the address may be missing.

use crate::import::text::decimal;
use crate::profile::FrameKind;
use crate::profile::demangle::last_parenthesis;
use wide::u8x16;

pub struct FrameLine<'a> {
    pub address: &'a [u8],
    /// As printed, less the offset; absent for `[unknown]`.
    pub symbol: Option<&'a [u8]>,
    /// The path of the program or library, or `inlined`.
    pub module: Option<&'a [u8]>,
}

/// perf starts a stack's line with a tab, and pads the address to 16 places.
pub const ADDRESS_END: usize = 17;

/// Where the address starts, if the line is laid out in that way.
#[inline(always)]
pub fn padded_address(line: &[u8]) -> Option<usize> {
    let [b'\t', field @ .., b' '] = line.first_chunk::<{ ADDRESS_END + 1 }>()? else { return None };
    let field = u8x16::from(*field);
    let among = |first: u8, last: u8| {
        let above = field - u8x16::splat(first);
        above.min(u8x16::splat(last - first)).simd_eq(above)
    };
    let digits = (among(b'0', b'9') | among(b'a', b'f')).to_bitmask();
    let padding = among(b' ', b' ').to_bitmask().trailing_ones();
    (padding < 16 && digits == 0xFFFF >> padding << padding).then_some(1 + padding as usize)
}

/// Drops a final `+0x…`.
fn without_offset(text: &[u8]) -> &[u8] {
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_hexdigit()).count();
    text[..text.len() - digits].strip_suffix(b"+0x").filter(|_| digits > 0).unwrap_or(text)
}

/// The line that `-F +srcline` adds: `file.c:39`, `??:0` or `module[address]`.
pub fn is_source(line: &[u8]) -> bool {
    let line = line.strip_suffix(b" (inlined)").unwrap_or(line);
    let digits =
        line.iter().rev().take_while(|byte| byte.is_ascii_digit() || **byte == b'?').count();
    line[..line.len() - digits].ends_with(b":") || line.ends_with(b"]")
}

/// What such a line says.
pub struct Place<'a> {
    /// With its file.
    pub line: Option<(&'a [u8], u32)>,
    pub is_inlined: bool,
}

impl<'a> Place<'a> {
    pub fn parse(text: &'a [u8]) -> Self {
        let place = text.strip_suffix(b" (inlined)").unwrap_or(text);
        let line = memchr::memrchr(b':', place).and_then(|at| {
            Some((place[..at].trim_ascii(), decimal(&place[at + 1..])?.try_into().ok()?))
        });
        let is_known = |&(file, line): &(&[u8], u32)| line > 0 && !matches!(file, b"" | b"??");
        Self { line: line.filter(is_known), is_inlined: place.len() < text.len() }
    }
}

impl<'a> FrameLine<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let (address, rest) = match padded_address(line) {
            Some(start) => (&line[start..ADDRESS_END], line[ADDRESS_END..].trim_ascii_end()),
            None => {
                let line = line.trim_ascii();
                line.split_at(line.iter().take_while(|byte| byte.is_ascii_hexdigit()).count())
            }
        };
        if !(1..=16).contains(&address.len())
            || rest.first().is_some_and(|byte| !b" \t".contains(byte))
        {
            return None;
        }
        let (symbol, module) = match last_parenthesis(rest)
            .filter(|&open| matches!(rest[..open], [.., b' ' | b'\t']))
        {
            Some(open) => (&rest[..open], Some(without_offset(&rest[open + 1..rest.len() - 1]))),
            None => (rest, None),
        };
        let is_known = |text: &&[u8]| !matches!(*text, b"" | b"[unknown]");
        let symbol = Some(without_offset(symbol.trim_ascii())).filter(is_known);
        Some(Self { address, symbol, module: module.filter(is_known) })
    }

    /// The module's file name.
    pub fn module_name(&self) -> Option<&'a [u8]> {
        let module = self.module.filter(|&module| module != b"inlined")?;
        let module = module.strip_suffix(b" (deleted)").unwrap_or(module);
        module.rsplit(|&byte| byte == b'/').next()
    }

    pub fn has_kernel_address(&self) -> bool {
        self.address.len() == 16 && self.address.starts_with(b"ff")
    }

    pub fn kind(&self) -> FrameKind {
        let name = self.module_name().unwrap_or_default();
        let is_kernel_address = self.has_kernel_address() && name != b"[vsyscall]";
        if self.module == Some(b"inlined") {
            FrameKind::Inlined
        } else if name.starts_with(b"perf-") && name.ends_with(b".map")
            || name.starts_with(b"jitted-")
        {
            FrameKind::Jit
        } else if is_kernel_address
            && (name.is_empty()
                || name[0] == b'['
                || self.module.is_none_or(|it| !it.starts_with(b"/")))
            || name.starts_with(b"[kernel.")
            || name.starts_with(b"vmlinux")
            || memchr::memmem::find(name, b".ko")
                .is_some_and(|at| matches!(name.get(at + 3), None | Some(b'.')))
        {
            FrameKind::Kernel
        } else {
            FrameKind::Plain
        }
    }
}
