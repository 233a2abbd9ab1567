//! The numbers at the ends of lines. They may have fractions.

use crate::error::Result;
use crate::import::text::decimal;
use crate::profile::{Event, EventWeights, Id, NodeId, Notice, Unit, check_total};

/// Fractions are read to so many decimals.
const DECIMALS: u32 = 18;
const ONE: u128 = 10u128.pow(DECIMALS);
/// The smallest weight keeps so many digits, and every weight at least so many decimals.
const DIGITS: u32 = 6;

#[derive(Clone, Copy)]
pub struct Weight {
    whole: u64,
    /// In parts of which [`ONE`] make one. What is less than a part, but not nothing, is one.
    fraction: u64,
}

#[inline]
fn last_word(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let space = line.iter().rposition(|&byte| byte == b' ' || byte == b'\t')?;
    Some((line[..space].trim_ascii_end(), &line[space + 1..]))
}

#[inline]
pub fn weight(word: &[u8]) -> Option<Weight> {
    match decimal(word) {
        Some(whole) => Some(Weight { whole, fraction: 0 }),
        None => fraction(word),
    }
}

/// The text before the last word, and that word as a weight.
#[inline]
pub fn split_weight(line: &[u8]) -> Option<(&[u8], Weight)> {
    let (stack, word) = last_word(line)?;
    Some((stack, weight(word)?)).filter(|_| !stack.is_empty())
}

/// A weight as a spreadsheet writes it: `1,234`, `12,5`, `1.234.567`, or `1 050`. Which it is, and so how
/// much, differs by country.
pub fn has_separated_weight(line: &[u8]) -> bool {
    let Some((stack, word)) = last_word(line) else { return false };
    let word = String::from_utf8_lossy(word);
    let mut groups = word.split([',', '.', '\'', '’', '_', '\u{a0}', '\u{202f}', '\u{2009}']);
    let is_number = groups.all(|group| decimal(group.as_bytes()).is_some());
    let is_spaced = word.len() == 3 && word.starts_with('0') && ends_in_short_number(stack);
    is_number && (weight(word.as_bytes()).is_none() || is_spaced && !word.contains('.'))
}

pub fn ends_in_short_number(name: &[u8]) -> bool {
    last_word(name).is_some_and(|(_, word)| word.len() <= 3 && decimal(word).is_some())
}

#[inline(never)]
fn fraction(word: &[u8]) -> Option<Weight> {
    let is_number = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let text = str::from_utf8(word).ok().filter(is_number)?;
    let value: f64 = text.parse().ok()?;
    // An f64 has too few digits, so a number with no exponent is taken as it is written.
    let plain =
        if text.contains(['e', 'E']) { value.min(1e20).to_string() } else { text.to_owned() };
    let (whole, decimals) = plain.split_once('.').unwrap_or((&plain, ""));
    let digits = decimals.bytes().chain(std::iter::repeat(b'0')).take(DECIMALS as usize);
    let fraction = digits.fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
    let whole = decimal(whole.as_bytes()).unwrap_or(value as u64);
    Some(Weight { whole, fraction: fraction.max(u64::from(whole == 0 && value > 0.0)) })
}

/// Self weight by node.
#[derive(Default)]
pub struct Weights {
    whole: Vec<u64>,
    /// Empty unless there are fractions.
    fractions: Vec<u128>,
}

/// Enough for the smallest weight, as far as the total leaves room.
fn decimals_for(sums: &[u128]) -> u32 {
    let total = sums.iter().copied().fold(0, u128::saturating_add);
    let least = sums.iter().copied().filter(|&sum| sum > 0).min().unwrap_or(ONE);
    let wanted = (DECIMALS + DIGITS).saturating_sub(least.ilog10() + 1);
    let room = (DECIMALS + 15).saturating_sub(total.max(1).ilog10() + 1);
    let mut decimals = wanted.min(room).clamp(DIGITS, DECIMALS);
    while decimals > DIGITS && sums.iter().all(|sum| sum % 10u128.pow(DECIMALS - decimals + 1) == 0)
    {
        decimals -= 1;
    }
    decimals
}

impl Weights {
    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    pub fn add(&mut self, node: NodeId, Weight { whole, fraction }: Weight) {
        let at = node.index();
        self.whole.resize(self.whole.len().max(at + 1), 0);
        self.whole[at] = self.whole[at].saturating_add(whole);
        if fraction > 0 {
            self.fractions.resize(self.fractions.len().max(at + 1), 0);
            self.fractions[at] += u128::from(fraction);
        }
    }

    pub fn finish(self, nodes: usize, notices: &mut Vec<Notice>) -> Result<Event> {
        let Self { whole: mut sums, mut fractions } = self;
        sums.resize(nodes, 0);
        let mut decimals = 0;
        if !fractions.is_empty() {
            let is_whole = fractions.iter().all(|sum| sum % ONE == 0);
            fractions.resize(nodes, 0);
            let exact: Vec<u128> = sums
                .iter()
                .zip(fractions)
                .map(|(&whole, part)| u128::from(whole) * ONE + part)
                .collect();
            decimals = if is_whole { 0 } else { decimals_for(&exact) };
            let part = 10u128.pow(DECIMALS - decimals);
            sums = exact
                .iter()
                .map(|sum| ((sum + part / 2) / part).try_into().unwrap_or(u64::MAX))
                .collect();
            if exact.iter().zip(&sums).any(|(&exact, &sum)| exact > 0 && sum == 0) {
                let text = format!(
                    "Some weights are lost beside the total, which leaves room for {decimals} decimals."
                );
                notices.push(Notice::remark(text));
            }
        }
        let total = sums.iter().copied().fold(0, u64::saturating_add);
        check_total(total)?;
        let unit = Unit { decimals, ..Unit::count("samples") };
        let weights = EventWeights::ByStack(sums.into_iter().map(|sum| sum as i64).collect());
        Ok(Event {
            name: unit.name.clone(),
            unit,
            total: total as i64,
            weights,
            by_key: Vec::new(),
        })
    }
}
