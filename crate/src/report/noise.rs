//! How much repeated runs differ, and whether a change is more than that.

pub const METHOD: &str = "A change is above the noise if the two sides’ ranges do not overlap, and the means \
    differ by over 5 standard errors and by over 0.5% of the total. A row’s deviation is taken to be at least 5% of its mean.";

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
    /// Of two or more values.
    pub fn of(mut values: Vec<i64>) -> Self {
        values.sort_unstable();
        let runs = values.len() as f64;
        let mean = values.iter().map(|&value| value as f64).sum::<f64>() / runs;
        let squares: f64 = values.iter().map(|&value| (value as f64 - mean).powi(2)).sum();
        let (min, median, max) = (values[0], values[values.len() / 2], values[values.len() - 1]);
        Self { min, median, max, mean, deviation: (squares / (runs - 1.0)).sqrt(), runs }
    }

    /// The standard deviation as a percentage of the mean.
    pub fn percent(&self) -> f64 {
        if self.mean == 0.0 { 0.0 } else { 100.0 * self.deviation / self.mean }
    }

    /// See [`METHOD`]. A few runs can agree closely by chance, hence the least deviation.
    pub fn differs_from(&self, other: &Self, total: i64) -> bool {
        let variance = |side: &Self| side.deviation.max(0.05 * side.mean).powi(2) / side.runs;
        let difference = (self.mean - other.mean).abs();
        (self.max < other.min || other.max < self.min)
            && difference > 5.0 * (variance(self) + variance(other)).sqrt()
            && difference > 0.005 * total as f64
    }
}
