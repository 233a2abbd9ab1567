/// A ratio of whole numbers, so that a weight that needs no rounding stays exact.
#[derive(Clone, Copy, Debug)]
pub struct Ratio(pub i128, pub i128);

pub fn greatest_common_divisor(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl Ratio {
    pub const ONE: Self = Self(1, 1);

    /// In lowest terms.
    pub fn times(self, other: Self) -> Self {
        let (numerator, denominator) = (self.0 * other.0, self.1 * other.1);
        let divisor = greatest_common_divisor(numerator as u128, denominator as u128) as i128;
        Self(numerator / divisor, denominator / divisor)
    }

    pub fn is_whole(self) -> bool {
        self.0 % self.1 == 0
    }

    pub fn approximate(self) -> f64 {
        self.0 as f64 / self.1 as f64
    }

    /// Rounded to the nearest.
    pub fn of(self, value: i64) -> i64 {
        if self.0 == self.1 || value == 0 {
            return value;
        }
        let product = i128::from(value).saturating_mul(self.0);
        let rounded = match self.1 {
            1 => product,
            _ => product.saturating_add(self.1 / 2).div_euclid(self.1),
        };
        rounded.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}
