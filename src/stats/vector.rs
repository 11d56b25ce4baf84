//! SIMD arithmetic in a fixed order, so that every platform rounds alike.

use ndarray::LinalgScalar;
use std::array::from_fn;
use wide::f32x8;

pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    dots(left, [right])[0]
}

/// In double precision, as eight running sums.
pub(crate) fn precise_dot(left: &[f64], right: &[f64]) -> f64 {
    let ((blocks, rest), (others, other_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let sums =
        blocks.iter().zip(others).fold([0.0; 8], |sums, (a, b)| from_fn(|i| sums[i] + a[i] * b[i]));
    sums.into_iter().chain(rest.iter().zip(other_rest).map(|(a, b)| a * b)).sum()
}

/// With each of several vectors as long as `left`, in one pass over it.
#[inline]
pub(crate) fn dots<const N: usize>(left: &[f32], rights: [&[f32]; N]) -> [f32; N] {
    let (blocks, rest) = left.as_chunks::<8>();
    let others = rights.map(|right| &right.as_chunks::<8>().0[..blocks.len()]);
    let mut sums = [f32x8::ZERO; N];
    for (place, &block) in blocks.iter().enumerate() {
        for (sum, other) in sums.iter_mut().zip(others) {
            *sum += f32x8::from(block) * f32x8::from(other[place]);
        }
    }
    from_fn(|which| {
        let rests = rest.iter().zip(&rights[which][8 * blocks.len()..]);
        sum_lanes(sums[which]) + rests.map(|(a, b)| a * b).sum::<f32>()
    })
}

/// With many vectors at once, given place by place and side by side in the lanes.
// Inlined into a large caller, the sums no longer stay in a browser's registers.
#[inline(never)]
pub(crate) fn lane_dots<const N: usize>(left: &[f32], rights: &[[f32x8; N]]) -> [f32x8; N] {
    let mut sums = [f32x8::ZERO; N];
    for (&value, others) in left.iter().zip(rights) {
        sums.iter_mut().zip(others).for_each(|(sum, &other)| *sum += other * value);
    }
    sums
}

/// `reduce_add` sums in a different order on each instruction set.
#[inline]
pub(crate) fn sum_lanes(lanes: f32x8) -> f32 {
    let [a, b, c, d, e, f, g, h] = lanes.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// `exp(-x)` to within 2e-6, for `x` from zero up. The library's own rounds differently where the
/// processor can fuse a multiplication and an addition.
/// Several vectors take each step together, so that the processor never waits for the last one.
#[inline]
pub(crate) fn decay<const N: usize>(x: [f32x8; N]) -> [f32x8; N] {
    // Beyond this the result is as good as zero, and would soon be subnormal, which is slow.
    let limit = f32x8::splat(24.0);
    let y = x.map(|x| x.simd_lt(limit).select(x, limit) * -0.0625);
    let mut sums = [f32x8::splat(1.0 / 40320.0); N];
    for factorial in [5040.0f32, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0] {
        sums = from_fn(|i| sums[i] * y[i] + 1.0 / factorial);
    }
    // Squaring exp(y) four times undoes the division by 16. Leaving out the 1 keeps its digits.
    let less_one =
        (0..3).fold(from_fn(|i| sums[i] * y[i]), |it: [_; N], _| it.map(|it| it * (it + 2.0)));
    less_one.map(|less_one| (less_one + 1.0) * (less_one + 1.0))
}

/// `target += factor * source`
#[inline]
pub(crate) fn add_scaled<T: LinalgScalar>(target: &mut [T], factor: T, source: &[T]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target = *target + factor * source;
    }
}

/// [`add_scaled`] for each source in turn, but with a quarter of the passes over `target`.
pub(crate) fn add_each_scaled<T: LinalgScalar>(target: &mut [T], factors: &[T], sources: &[&[T]]) {
    let ((fours, factors), (groups, sources)) = (factors.as_chunks(), sources.as_chunks());
    for (&[p, q, r, s], &[a, b, c, d]) in fours.iter().zip(groups) {
        for (target, ((&a, &b), (&c, &d))) in
            target.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d)))
        {
            *target = *target + p * a + q * b + r * c + s * d;
        }
    }
    factors.iter().zip(sources).for_each(|(&factor, source)| add_scaled(target, factor, source));
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn decay_is_the_exponential(x in prop_oneof![0f32..3., 0f32..60.]) {
            let found = decay([f32x8::splat(x)])[0].to_array()[0];
            prop_assert!(found >= 0.0 && (found - libm::expf(-x)).abs() < 2e-6);
        }

        #[test]
        fn dot_is_the_sum_of_products(pairs in prop::collection::vec((-9f32..9., -9f32..9.), 0..70)) {
            let (left, right): (Vec<f32>, Vec<f32>) = pairs.iter().copied().unzip();
            let expected: f64 = pairs.iter().map(|&(a, b)| f64::from(a) * f64::from(b)).sum();
            prop_assert!((f64::from(dot(&left, &right)) - expected).abs() < 1e-3);
        }
    }
}
