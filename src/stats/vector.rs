//! SIMD arithmetic in a fixed order, so that every platform rounds alike.

use wide::f32x8;

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let (left_blocks, left_rest) = left.as_chunks::<8>();
    let (right_blocks, right_rest) = right.as_chunks::<8>();
    let blocks = left_blocks.iter().zip(right_blocks);
    let lanes = blocks.fold(f32x8::ZERO, |sum, (&a, &b)| sum + f32x8::from(a) * f32x8::from(b));
    sum_lanes(lanes) + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// `reduce_add` sums in a different order on each instruction set.
#[inline]
pub fn sum_lanes(lanes: f32x8) -> f32 {
    let [a, b, c, d, e, f, g, h] = lanes.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// `target += factor * source`
#[inline]
pub fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn dot_is_the_sum_of_products(pairs in prop::collection::vec((-9f32..9., -9f32..9.), 0..70)) {
            let (left, right): (Vec<f32>, Vec<f32>) = pairs.iter().copied().unzip();
            let expected: f64 = pairs.iter().map(|&(a, b)| f64::from(a) * f64::from(b)).sum();
            prop_assert!((f64::from(dot(&left, &right)) - expected).abs() < 1e-3);
        }
    }
}
