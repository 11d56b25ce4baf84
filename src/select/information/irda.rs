//! iRDA (Lai, Albrecht and Steinhöfel 2014): small subsets of genes that inform together, each
//! led by a strongly relevant seed.

use super::Binned;
use crate::select::in_turns;
use crate::stats::kmeans::group_ends;
use crate::stats::partition::MixedGroups;
use crate::stats::summary::mean;
use rayon::prelude::*;

const RELEVANCE_GROUPS: usize = 5;
/// The threshold is the mean of this many successful pairs, found within this many trials.
const SUCCESSES: usize = 100;
const MOST_TRIALS: usize = 200_000;
/// Seeds that the pool takes together, between checks for having enough genes.
const SEEDS_A_ROUND: usize = 8;

pub struct Irda {
    /// The candidates with their relevance, most relevant first.
    pub ranked: Vec<(usize, f64)>,
    /// Where each relevance group ends in `ranked`.
    pub group_ends: Vec<usize>,
    /// The joint relevance that a pair must exceed. `None` if no pair beats its own best gene.
    pub threshold: Option<f64>,
    /// Each starts with its seed, and the most relevant seed comes first.
    pub subsets: Vec<Vec<usize>>,
    /// The union of the subsets, cut to the wanted size. Without any subset, the seeds.
    pub genes: Vec<usize>,
}

impl Irda {
    pub fn run(binned: &Binned, count: usize) -> Self {
        let ranked = binned.ranked();
        let relevance: Vec<f64> = ranked.iter().map(|&(_, relevance)| relevance).collect();
        let group_ends = group_ends(&relevance, RELEVANCE_GROUPS);
        let threshold = threshold(binned, &ranked);
        let mut irda = Self { ranked, group_ends, threshold, subsets: vec![], genes: vec![] };
        if let Some(threshold) = threshold {
            irda.subsets = irda.search(binned, threshold, count);
        }
        irda.genes = in_turns(&[irda.subsets.concat()], count);
        if irda.genes.is_empty() {
            let seeds =
                irda.ranked.iter().take(irda.group_ends.first().map_or(0, |&end| end.min(count)));
            irda.genes = seeds.filter(|seed| seed.1 > 0.0).map(|seed| seed.0).collect();
        }
        irda
    }

    fn search(&self, binned: &Binned, threshold: f64, count: usize) -> Vec<Vec<usize>> {
        // The last of five groups is the irrelevant one.
        let reach = self.group_ends[self.group_ends.len().min(RELEVANCE_GROUPS - 1) - 1];
        let forward = |place: usize| {
            let seed = self.ranked[place].0;
            let later = self.ranked[place + 1..reach].iter().map(|&(gene, _)| gene);
            let partners = later.filter(|&gene| binned.joint_relevance(seed, gene) > threshold);
            backward(binned, [seed].into_iter().chain(partners))
        };
        // A subset depends only on stronger seeds, so the search can stop when it has enough.
        let (mut first, mut subsets): (Vec<Vec<usize>>, Vec<Vec<usize>>) = (vec![], vec![]);
        for start in (0..self.group_ends[0]).step_by(SEEDS_A_ROUND) {
            let done = first.len();
            let seeds = start..self.group_ends[0].min(start + SEEDS_A_ROUND);
            first.par_extend(seeds.into_par_iter().filter_map(forward));
            // A seed joins the subsets that its partners lead. It outranks their other members.
            let insertion = |subset: &Vec<usize>| {
                let leaders = first.iter().filter(|other| other[1..].contains(&subset[0]));
                let members = leaders.map(|other| &other[0]).chain(&subset[1..]);
                backward(binned, subset[..1].iter().chain(members).copied())
            };
            subsets.extend(
                first[done..].iter().filter_map(insertion).filter(|subset| subset.len() > 1),
            );
            if in_turns(&[subsets.concat()], count).len() == count {
                break;
            }
        }
        subsets
    }
}

/// The mean joint relevance of the first pairs that beat their stronger gene without redundancy.
fn threshold(binned: &Binned, ranked: &[(usize, f64)]) -> Option<f64> {
    let pairs = (0..ranked.len())
        .flat_map(|i| ranked[i + 1..].iter().map(move |&weaker| (ranked[i], weaker)));
    let success = |((stronger, relevance), weaker): ((usize, f64), (usize, f64))| {
        let joint = binned.joint_relevance(stronger, weaker.0);
        (joint > relevance && !binned.is_redundant(stronger, weaker)).then_some(joint)
    };
    let successes: Vec<f64> = pairs.take(MOST_TRIALS).filter_map(success).take(SUCCESSES).collect();
    (!successes.is_empty()).then(|| mean(successes))
}

/// Drops, last first, each gene that says nothing of the class given the others. `None` if the
/// seed goes.
fn backward(binned: &Binned, genes: impl Iterator<Item = usize>) -> Option<Vec<usize>> {
    let level = |gene: usize| move |sample| binned.planes.level(gene, sample);
    // Once the first genes determine the class, every later one would be dropped: stop there.
    let mut steps = vec![];
    let mut groups = MixedGroups::new(binned.classes);
    for gene in genes {
        let next = groups.split(level(gene));
        steps.push((gene, std::mem::replace(&mut groups, next)));
        if groups.is_empty() {
            break;
        }
    }
    let seed = steps.first()?.0;
    let mut kept = vec![];
    for (gene, given_earlier) in steps.into_iter().rev() {
        let given_rest =
            kept.iter().fold(given_earlier, |groups, &later| groups.split(level(later)));
        if given_rest.is_informed_by(level(gene)) {
            kept.push(gene);
        }
    }
    kept.reverse();
    (kept.first() == Some(&seed)).then_some(kept)
}
