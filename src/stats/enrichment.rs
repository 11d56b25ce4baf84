//! Tests of whether a set is common among chosen items, or gathers at one end of a ranking.

use super::summary::ratio;

/// The chance that `drawn` of `universe` items include at least `overlap` of a set of `size`.
pub fn hypergeometric_tail(overlap: usize, size: usize, drawn: usize, universe: usize) -> f64 {
    if overlap + universe <= size + drawn || overlap == 0 {
        return 1.0;
    }
    // statrs would use the platform's logarithm, and results must not depend on the platform.
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    let ln_choose = |n, k| ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k);
    let exactly = |k| {
        libm::exp(
            ln_choose(size, k) + ln_choose(universe - size, drawn - k) - ln_choose(universe, drawn),
        )
    };
    (overlap..=size.min(drawn)).map(exactly).sum::<f64>().min(1.0)
}

/// False discovery rates, in the order of the p-values.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut rates, mut least) = (vec![0.0; order.len()], 1.0f64);
    for (rank, &test) in order.iter().enumerate().rev() {
        least = least.min(p_values[test] * order.len() as f64 / (rank + 1) as f64);
        rates[test] = least;
    }
    rates
}

/// GSEA's running sum (Subramanian et al. 2005) just before and just after each member of a set.
/// `ranks` are the members' rising positions in `statistics`, which fall.
pub(crate) fn running_sum<'a>(
    statistics: &'a [f32],
    ranks: &'a [u32],
) -> impl Iterator<Item = [f32; 2]> + 'a {
    let weight = |rank: u32| statistics[rank as usize].abs();
    let rise = 1.0 / ranks.iter().map(|&rank| weight(rank)).sum::<f32>().max(f32::MIN_POSITIVE);
    let fall = 1.0 / (statistics.len() - ranks.len()).max(1) as f32;
    ranks.iter().zip(0..).scan(0.0, move |gained, (&rank, hits)| {
        let before = *gained - (rank - hits) as f32 * fall;
        *gained += weight(rank) * rise;
        Some([before, before + weight(rank) * rise])
    })
}

/// The running sum's furthest point from zero, and the member at which it is reached.
pub fn enrichment_score(statistics: &[f32], ranks: &[u32]) -> (f32, usize) {
    let (mut lowest, mut highest) = ((0.0, 0), (0.0, 0));
    for (member, [before, after]) in running_sum(statistics, ranks).enumerate() {
        if before < lowest.0 {
            lowest = (before, member);
        }
        if after > highest.0 {
            highest = (after, member);
        }
    }
    if highest.0 > -lowest.0 { highest } else { lowest }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Significance {
    /// The score over the mean permuted score of its sign.
    pub(crate) normalised: f64,
    pub(crate) p_value: f64,
    pub(crate) fdr: f64,
}

/// Judges each set's score against `permuted[permutation][set]`, each sign on its own.
pub(crate) fn judge_scores(scores: &[f32], permuted: &[Vec<f32>]) -> Vec<Significance> {
    let side = |score: f32| usize::from(score > 0.0);
    let (mut observed, mut null) = ([vec![], vec![]], [vec![], vec![]]);
    let mut judged = vec![];
    for (set, &score) in scores.iter().enumerate() {
        let own = || permuted.iter().map(|scores| scores[set]);
        let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
        for other in own() {
            sums[side(other)] += f64::from(other.abs());
            counts[side(other)] += 1.0;
        }
        let normalise =
            |score: f32| ratio(f64::from(score) * counts[side(score)], sums[side(score)]);
        own().for_each(|other| null[side(other)].push(normalise(other).abs()));
        observed[side(score)].push(normalise(score).abs());
        let as_far =
            own().filter(|&other| side(other) == side(score) && other.abs() >= score.abs());
        let p_value = (as_far.count() + 1) as f64 / (counts[side(score)] + 1.0);
        judged.push(Significance { normalised: normalise(score), p_value, fdr: 1.0 });
    }
    observed.iter_mut().chain(&mut null).for_each(|values| values.sort_unstable_by(f64::total_cmp));
    for (judged, &score) in judged.iter_mut().zip(scores) {
        let beyond = |sorted: &[f64]| {
            sorted.len() - sorted.partition_point(|&v| v < judged.normalised.abs())
        };
        let (null, observed) = (&null[side(score)], &observed[side(score)]);
        let by_chance = (beyond(null) + 1) as f64 / (null.len() + 1) as f64;
        judged.fdr = (by_chance * observed.len() as f64 / beyond(observed) as f64).min(1.0);
    }
    judged
}
