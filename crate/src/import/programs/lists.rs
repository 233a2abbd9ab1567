//! Symbols as text: the kernel's `kallsyms`, and the `perf-PID.map` of a JIT compiler.

use super::symbol_table::{Symbol, SymbolTable};
use crate::import::content::Content;
use crate::import::format::{Format, Reader};
use crate::import::head::Head;
use crate::import::source::read_whole;
use crate::profile::{BinaryKind, Program};

pub const KERNEL_SYMBOLS: Format = Format {
    detect: |head| kind_of(head) == Some(BinaryKind::Kernel),
    read: Reader::Pulled(|it, _| {
        Ok(Content::Program(identify(BinaryKind::Kernel, &read_whole(it)?)))
    }),
};

pub const JIT_MAP: Format = Format {
    detect: |head| kind_of(head) == Some(BinaryKind::Jit),
    read: Reader::Pulled(|_, _| Ok(Content::Program(identify(BinaryKind::Jit, &[])))),
};

/// perf gives the address of one of these.
const KERNEL_STARTS: [&str; 2] = ["_text", "_stext"];

fn word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    text.iter().position(|&it| it == b' ').map(|at| (&text[..at], &text[at + 1..]))
}

fn number(word: &[u8]) -> Option<u64> {
    let digits = word.strip_prefix(b"0x").unwrap_or(word);
    let add = |sum: u64, &digit: &u8| Some(sum << 4 | u64::from(char::from(digit).to_digit(16)?));
    (1..=16).contains(&digits.len()).then(|| digits.iter().try_fold(0, add))?
}

/// `ffffffff81000000 T name`, and a tab before any module.
fn kernel_symbol(line: &[u8]) -> Option<Symbol<'_>> {
    let (address, [kind, b' ', name @ ..]) = word(line).filter(|it| it.0.len() == 16)? else {
        return None;
    };
    let name = name.split(|&it| it == b'\t').next().filter(|it| !it.contains(&b' '))?;
    kind.is_ascii_alphabetic().then_some(Symbol {
        start: number(address)?,
        name,
        ..Symbol::default()
    })
}

/// `7f0000001000 1a0 name`
fn jit_symbol(line: &[u8]) -> Option<Symbol<'_>> {
    let (address, rest) = word(line).filter(|it| it.0.len() >= 6)?;
    let (size, name) = word(rest)?;
    Some(Symbol { start: number(address)?, size: number(size)?, name, ..Symbol::default() })
}

pub fn kind_of(head: &Head) -> Option<BinaryKind> {
    // A diff of folded stacks has two numbers after each name.
    let is_jit = |line: &[u8]| jit_symbol(line).is_some_and(|it| number(it.name).is_none());
    if head.share_of_lines(|line| kernel_symbol(line).is_some()) > 0.9 {
        Some(BinaryKind::Kernel)
    } else {
        (head.share_of_lines(is_jit) > 0.9).then_some(BinaryKind::Jit)
    }
}

fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line = text.split_off(..crate::import::text::line_length(text))?;
        (!line.is_empty()).then(|| line.trim_ascii_end())
    })
}

pub fn identify(kind: BinaryKind, text: &[u8]) -> Program {
    let start = |name: &&str| {
        lines(text)
            .filter_map(kernel_symbol)
            .find(|it| it.name == name.as_bytes())
            .map(|it| it.start)
    };
    let kernel_start = match kind {
        BinaryKind::Kernel => KERNEL_STARTS.iter().find_map(start).unwrap_or(0),
        _ => 0,
    };
    Program { kind, kernel_start, ..Program::default() }
}

pub fn table(kind: BinaryKind, text: &[u8]) -> SymbolTable<'_> {
    let read = if kind == BinaryKind::Kernel { kernel_symbol } else { jit_symbol };
    // Code is generated again at the same address. The kernel shows zeros to those who may not know.
    let symbols = lines(text).filter_map(read).filter(|it| it.start != 0);
    SymbolTable::new(symbols.zip(0..).map(|(symbol, rank)| Symbol { rank, ..symbol }).collect())
}
