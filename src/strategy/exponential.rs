//! An exponential that a loop over many numbers can vectorise, which `libm`'s cannot.

/// Below this, a weight makes no difference beside one of e⁰, and arithmetic would soon meet subnormal numbers.
const MIN_EXPONENT: f32 = -30.0;

/// e to the power of an `exponent` of at most 0, to five digits. It rounds alike on every platform.
#[inline(always)]
pub(super) fn exp_of_negative(exponent: f32) -> f32 {
    // Adding this rounds a number to a whole one, which is then in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

    let exponent = if exponent > MIN_EXPONENT { exponent } else { MIN_EXPONENT };
    let rounded = exponent * std::f32::consts::LOG2_E + ROUNDER;
    let power_of_two = f32::from_bits((rounded.to_bits() << 23).wrapping_add(1f32.to_bits()));

    // What is left is within ± 0.35, where six terms of the Taylor series suffice.
    let rest = exponent - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let mut series = 1.0;
    for term in [5.0, 4.0, 3.0, 2.0, 1.0] {
        series = 1.0 + series * rest * (1.0 / term);
    }
    power_of_two * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_libm_to_five_digits() {
        for hundredths in 0..=3_000 {
            let exponent = hundredths as f32 / -100.0;
            assert!((exp_of_negative(exponent) / libm::expf(exponent) - 1.0).abs() < 1e-5, "{exponent}");
        }
        assert_eq!(exp_of_negative(-1e9), exp_of_negative(MIN_EXPONENT));
    }
}
