//! Summaries of short lists.

use std::cmp::Ordering;

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(s, n), value| (s + value, n + 1.0));
    ratio(sum, count)
}

/// The unbiased estimate; zero for fewer than two values.
pub(crate) fn variance(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    let squares = values.iter().map(|value| (value - centre) * (value - centre)).sum();
    ratio(squares, values.len() as f64 - 1.0)
}

/// The mean and the standard deviation, and the values in those terms: zeros if all are equal.
pub(crate) fn standardise(values: &[f64]) -> ((f64, f64), Vec<f64>) {
    let centre = mean(values.iter().copied());
    let varies = values.iter().any(|value| *value != values[0]);
    let squares = values.iter().map(|value| (value - centre) * (value - centre));
    let deviation = if varies { mean(squares).sqrt() } else { 0.0 };
    ((centre, deviation), values.iter().map(|value| ratio(value - centre, deviation)).collect())
}

/// Each value less the mean of its group, for groups that list every position once.
pub(crate) fn centred_within(values: &[f64], groups: &[Vec<usize>]) -> Vec<f64> {
    let mut centred = values.to_vec();
    for group in groups {
        let centre = mean(group.iter().map(|&member| values[member]));
        group.iter().for_each(|&member| centred[member] -= centre);
    }
    centred
}

/// Each value's rank from zero. Equal values share the mean of theirs.
pub(crate) fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let ends =
        |value| sorted.partition_point(|it| it < value) + sorted.partition_point(|it| it <= value);
    values.iter().map(|value| (ends(value) - 1) as f64 / 2.0).collect()
}

/// Zero where the denominator is not positive.
pub(crate) fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { numerator / denominator } else { 0.0 }
}

/// The value of the nearest rank. Reorders `values`, which must not be empty.
pub fn quantile<T: Copy + Into<f64>>(values: &mut [T], share: f64) -> f64 {
    quantile_by(values, share, |&a, &b| a.into().total_cmp(&b.into())).into()
}

/// As [`quantile`], in any order.
pub(crate) fn quantile_by<T: Copy>(
    values: &mut [T],
    share: f64,
    order: impl Fn(&T, &T) -> Ordering,
) -> T {
    let rank = (share * (values.len() - 1) as f64).round() as usize;
    *values.select_nth_unstable_by(rank, order).1
}

/// Between the two nearest ranks, as R and NumPy give it by default. `sorted` must not be empty.
pub(crate) fn interpolated_quantile(sorted: &[f64], share: f64) -> f64 {
    let rank = share * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    low + rank.fract() * (high - low)
}

/// The median, and the median distance from it, scaled to match a standard deviation.
pub(crate) fn centre_and_spread(mut values: Vec<f64>) -> (f64, f64) {
    if values.is_empty() {
        return (0.0, 0.0);
    }
    let centre = quantile(&mut values, 0.5);
    values.iter_mut().for_each(|value| *value = (*value - centre).abs());
    (centre, 1.4826 * quantile(&mut values, 0.5))
}

/// At most `most` items, evenly spaced.
pub(crate) fn spaced(items: &[usize], most: usize) -> impl Iterator<Item = usize> + '_ {
    let count = items.len().min(most) as u64;
    (0..count).map(move |place| items[(place * items.len() as u64 / count) as usize])
}

/// The position of the largest value; the first on a tie.
pub fn argmax(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, i| if values[i] > values[best] { i } else { best })
}

/// The `count` items of highest score, best first; the smaller item on a tie.
pub fn best(items: &[usize], count: usize, score: impl Fn(usize) -> f32) -> Vec<usize> {
    let order = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    let mut kept = Vec::with_capacity((4 * count).min(items.len()));
    let mut bar = f32::NEG_INFINITY;
    for &item in items {
        let score = score(item);
        if score >= bar {
            kept.push((score, item));
            if kept.len() > 3 * count {
                bar = kept.select_nth_unstable_by(count, order).1.0;
                kept.truncate(count);
            }
        }
    }
    kept.sort_unstable_by(order);
    kept.into_iter().take(count).map(|(_, item)| item).collect()
}

/// How far one value is above the largest of the others.
pub(crate) fn margin(values: &[f64], own: usize) -> f64 {
    let rivals = values.iter().enumerate().filter(|&(other, _)| other != own);
    values[own] - rivals.fold(f64::MIN, |best, (_, &value)| best.max(value))
}

/// Turns log weights into shares that sum to one.
pub fn softmax(values: &mut [f64]) {
    let largest = values[argmax(values)];
    values.iter_mut().for_each(|value| *value = libm::exp(*value - largest));
    let sum: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn best_is_the_head_of_a_stable_sort(scores in prop::collection::vec(0u8..9, 0..90), count in 0usize..12) {
            let items: Vec<usize> = (0..scores.len()).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|&item| std::cmp::Reverse(scores[item]));
            expected.truncate(count);
            prop_assert_eq!(best(&items, count, |item| scores[item].into()), expected);
        }
    }
}
