//! The numbers at the ends of lines. They may have fractions, which are kept to six decimals.

use crate::error::Result;
use crate::import::text::decimal;
use crate::profile::{Event, EventWeights, Id, NodeId, Unit, check_total};

const MILLION: u64 = Unit::MILLIONTHS as u64;

#[derive(Clone, Copy)]
pub struct Weight {
    whole: u64,
    millionths: u64,
}

/// The text before the last word, and that word as a weight.
#[inline]
pub fn split_weight(line: &[u8]) -> Option<(&[u8], Weight)> {
    let space = line.iter().rposition(|&byte| byte == b' ' || byte == b'\t')?;
    let (stack, word) = (line[..space].trim_ascii_end(), &line[space + 1..]);
    let whole = decimal(word).map(|whole| Weight { whole, millionths: 0 });
    Some((stack, whole.or_else(|| fraction(word))?)).filter(|_| !stack.is_empty())
}

fn fraction(word: &[u8]) -> Option<Weight> {
    let is_number = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let text = str::from_utf8(word).ok().filter(is_number)?;
    // The whole part is read apart, because an f64 has too few digits for both.
    let parts = text.split_once('.').filter(|_| !text.contains(['e', 'E']));
    let (whole, rest) =
        match parts.and_then(|(whole, rest)| Some((decimal(whole.as_bytes())?, rest))) {
            Some((whole, decimals)) => (whole, format!("0.{decimals}").parse::<f64>().ok()?),
            None => (0, text.parse().ok()?),
        };
    let millionths = (rest.fract() * MILLION as f64).round() as u64;
    Some(Weight { whole: whole.saturating_add(rest as u64), millionths })
}

/// Self weight by node.
#[derive(Default)]
pub struct Weights {
    whole: Vec<u64>,
    /// Empty unless there are fractions.
    millionths: Vec<u64>,
}

fn add(sums: &mut Vec<u64>, node: NodeId, value: u64) {
    sums.resize(sums.len().max(node.index() + 1), 0);
    sums[node.index()] = sums[node.index()].saturating_add(value);
}

impl Weights {
    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    pub fn add(&mut self, node: NodeId, weight: Weight) {
        add(&mut self.whole, node, weight.whole);
        if weight.millionths > 0 {
            add(&mut self.millionths, node, weight.millionths);
        }
    }

    pub fn finish(self, nodes: usize) -> Result<Event> {
        let Self { whole: mut sums, millionths } = self;
        let fractional = millionths.iter().any(|sum| sum % MILLION != 0);
        sums.resize(nodes, 0);
        if fractional {
            sums.iter_mut().for_each(|sum| *sum = sum.saturating_mul(MILLION));
        }
        for (sum, part) in sums.iter_mut().zip(millionths) {
            *sum = sum.saturating_add(if fractional { part } else { part / MILLION });
        }
        let total = sums.iter().copied().fold(0, u64::saturating_add);
        check_total(total)?;
        let unit = Unit { fractional, ..Unit::count("samples") };
        let weights = EventWeights::ByStack(sums.into_iter().map(|sum| sum as i64).collect());
        Ok(Event { name: unit.name.clone(), unit, total: total as i64, weights })
    }
}
