//! How many threads are at work over time.

pub const BINS: usize = 600;

/// Adds intervals to bins in constant time each: whole bins go into differences.
pub struct Busy {
    bins_per_unit: f64,
    partial: Vec<f64>,
    steps: Vec<f64>,
}

impl Busy {
    pub fn new(duration: f64) -> Self {
        Self {
            bins_per_unit: BINS as f64 / duration.max(1.0),
            partial: vec![0.0; BINS + 1],
            steps: vec![0.0; BINS + 1],
        }
    }

    #[inline]
    pub fn add(&mut self, from: f64, to: f64, threads: f64) {
        for (time, threads) in [(from, threads), (to, -threads)] {
            let position = (time * self.bins_per_unit).clamp(0.0, BINS as f64);
            self.partial[position as usize] -= threads * position.fract();
            self.steps[position as usize] += threads;
        }
    }

    /// The mean number of busy threads in each bin.
    pub fn finish(self) -> Vec<f64> {
        let mut level = 0.0;
        let bins = self.steps.iter().zip(&self.partial).take(BINS).map(|(step, partial)| {
            level += step;
            (level + partial).max(0.0)
        });
        bins.collect()
    }
}
