//! How much figures vary by chance, and whether a change is more than that.

use crate::sort::SharedSort;

pub const BY_RUNS: &str = "A change is above the noise if the two sides’ ranges do not overlap, and the means \
    differ by over 5 standard errors and by over 0.5% of the total. A row’s deviation is taken to be at least 5% of its mean.";

pub const BY_SAMPLES: &str = "Counts of samples vary by their square root. A change is above the \
    noise if it is over three times that.";

/// What one sample weighs in the base and in the change.
#[derive(Clone, Copy)]
pub struct Sampling([f64; 2]);

impl Sampling {
    /// Nothing unless a side has samples.
    pub fn new(base: f64, change: f64) -> Option<Self> {
        (base > 0.0 || change > 0.0).then_some(Self([base, change]))
    }

    /// See [`BY_SAMPLES`].
    pub fn tells_apart(self, weights: [i64; 2]) -> bool {
        let [base, change] = weights.map(|weight| weight as f64);
        (change - base).powi(2) > 9.0 * (base * self.0[0] + change * self.0[1])
    }
}

pub struct Spread {
    pub min: i64,
    /// The upper middle, as everywhere in selftime.
    pub median: i64,
    pub max: i64,
    mean: f64,
    /// The sample standard deviation.
    deviation: f64,
    runs: f64,
}

impl Spread {
    /// Of two or more runs. Those that `values` lacks have 0.
    pub fn of(mut values: Vec<i64>, runs: usize) -> Self {
        values.order_with(Ord::cmp);
        let zeros = runs - values.len();
        let nth = |rank: usize| rank.checked_sub(zeros).map_or(0, |at| values[at]);
        let (min, median, max, runs) = (nth(0), nth(runs / 2), nth(runs - 1), runs as f64);
        let mean = values.iter().map(|&value| value as f64).sum::<f64>() / runs;
        let squares: f64 = values.iter().map(|&value| (value as f64 - mean).powi(2)).sum();
        let variance = (squares + zeros as f64 * mean * mean) / (runs - 1.0);
        Self { min, median, max, mean, deviation: variance.sqrt(), runs }
    }

    /// The standard deviation as a percentage of the mean.
    pub fn percent(&self) -> f64 {
        if self.mean == 0.0 { 0.0 } else { 100.0 * self.deviation / self.mean }
    }

    /// See [`BY_RUNS`]. A few runs can agree closely by chance, hence the least deviation.
    pub fn differs_from(&self, other: &Self, total: i64) -> bool {
        let variance = |side: &Self| side.deviation.max(0.05 * side.mean).powi(2) / side.runs;
        let difference = (self.mean - other.mean).abs();
        (self.max < other.min || other.max < self.min)
            && difference > 5.0 * (variance(self) + variance(other)).sqrt()
            && difference > 0.005 * total as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_lack_a_row_count_as_zero() {
        let [sparse, dense] = [vec![9, 3], vec![0, 9, 0, 3]].map(|values| Spread::of(values, 4));
        let figures = |it: Spread| (it.min, it.median, it.max, it.percent());
        assert_eq!(figures(sparse), figures(dense));
    }

    #[test]
    fn few_samples_tell_little() {
        let counts = Sampling([1.0, 1.0]);
        assert_eq!(
            [[1, 8], [100, 140], [100, 150]].map(|it| counts.tells_apart(it)),
            [false, false, true]
        );
    }
}
