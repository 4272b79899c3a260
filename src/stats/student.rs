//! Student's t distribution.

use std::cell::RefCell;
use std::collections::HashMap;

use statrs::function::beta::beta_reg;
use statrs::function::erf::erfc_inv;

use super::Alpha;

/// The chance of a t at least this far from 0.
pub(super) fn two_sided_p(t: f64, freedom: u64) -> f64 {
    let freedom = freedom as f64;
    beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t))
}

/// The number of standard errors on each side of a normal interval.
pub(super) fn normal_reach(risk: Alpha) -> f64 {
    std::f64::consts::SQRT_2 * erfc_inv(risk.0)
}

/// The number of standard errors on each side of an interval. `freedom` is 1 or more.
pub(super) fn reach(risk: Alpha, freedom: u64) -> f64 {
    thread_local!(static KNOWN: RefCell<HashMap<(u64, u64), f64>> = RefCell::default());
    if freedom > 2000 {
        // Abramowitz and Stegun 26.7.5. The beta function converges slowly out here.
        let (z, n) = (normal_reach(risk), freedom as f64);
        return z + z * (z * z + 1.0) / (4.0 * n) + z * (5.0 * z * z * z * z + 16.0 * z * z + 3.0) / (96.0 * n * n);
    }
    let bisect = || {
        let halve = |(low, high): (f64, f64), _| {
            let middle = (low * high).sqrt();
            if two_sided_p(middle, freedom) > risk.0 { (middle, high) } else { (low, middle) }
        };
        (0..60).fold((0.1, 1e15), halve).1
    };
    KNOWN.with_borrow_mut(|known| *known.entry((risk.0.to_bits(), freedom)).or_insert_with(bisect))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_tables() {
        for (freedom, expected) in
            [(1, 12.7062), (5, 2.5706), (30, 2.0423), (2000, 1.9612), (2001, 1.9612), (1 << 40, 1.96)]
        {
            assert!((reach(Alpha::DEFAULT, freedom) - expected).abs() < 1e-4, "{freedom}");
        }
        assert!((reach(Alpha::DEFAULT.shared_by(50), 10) - 4.5869).abs() < 1e-4);
    }
}
