//! Exact k-means in one dimension, by dynamic programming.

use std::ops::Range;

/// Where each of at most `groups` groups of the sorted values ends. Equal values stay together.
pub(crate) fn group_ends(sorted: &[f64], groups: usize) -> Vec<usize> {
    // The count and sum of the values before each distinct one.
    let mut prefixes = vec![(0, 0.0)];
    for run in sorted.chunk_by(|a, b| a == b) {
        let (count, sum) = prefixes[prefixes.len() - 1];
        prefixes.push((count + run.len(), sum + run[0] * run.len() as f64));
    }
    let distinct = prefixes.len() - 1;
    let mut layers = vec![vec![(f64::NEG_INFINITY, 0); distinct + 1]];
    layers[0][0].0 = 0.0;
    for group in 0..groups.min(distinct) {
        let mut layer = layers[0].clone();
        layer[0].0 = f64::NEG_INFINITY;
        extend(&prefixes, &layers[group], &mut layer, group + 1..distinct + 1, group..distinct);
        layers.push(layer);
    }
    let mut end = distinct;
    let step_back = |layer: &Vec<(f64, usize)>| {
        let start = layer[end].1;
        prefixes[std::mem::replace(&mut end, start)].0
    };
    let mut ends: Vec<usize> = layers[1..].iter().rev().map(step_back).collect();
    ends.reverse();
    ends
}

/// For each end, the best start of one more group and the merit so far. The least squared error is
/// the greatest sum of (group sum)² / size, and the best start never falls as the end rises.
fn extend(
    prefixes: &[(usize, f64)],
    before: &[(f64, usize)],
    layer: &mut [(f64, usize)],
    ends: Range<usize>,
    starts: Range<usize>,
) {
    if ends.is_empty() {
        return;
    }
    let end = ends.start.midpoint(ends.end);
    for start in starts.start..starts.end.min(end) {
        let (count, sum) =
            (prefixes[end].0 - prefixes[start].0, prefixes[end].1 - prefixes[start].1);
        let merit = before[start].0 + sum * sum / count as f64;
        if merit > layer[end].0 {
            layer[end] = (merit, start);
        }
    }
    let best = layer[end].1;
    extend(prefixes, before, layer, ends.start..end, starts.start..best + 1);
    extend(prefixes, before, layer, end + 1..ends.end, best..starts.end);
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn squared_error(values: &[f64], ends: &[usize]) -> f64 {
        let starts = [0].iter().chain(ends);
        let error = |group: &[f64]| {
            let mean = group.iter().sum::<f64>() / group.len() as f64;
            group.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
        };
        starts.zip(ends).map(|(&start, &end)| error(&values[start..end])).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_other_split_is_better(mut values in prop::collection::vec(0u8..30, 0..25)) {
            values.sort_by(|a, b| b.cmp(a));
            let values: Vec<f64> = values.into_iter().map(f64::from).collect();
            let found = squared_error(&values, &group_ends(&values, 3));
            for (a, b) in (0..values.len()).flat_map(|b| (0..=b).map(move |a| (a, b))) {
                prop_assert!(found <= squared_error(&values, &[a, b, values.len()]) + 1e-9);
            }
        }
    }
}
