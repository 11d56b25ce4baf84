//! Gene set enrichment analysis (Subramanian et al. 2005), with the signature's score as a
//! continuous phenotype: which sets rise or fall with it?

use super::sets::{Set, Sets};
use super::{Signature, Tally};
use crate::cohort::{Feature, Training};
use crate::progress::Task;
use crate::select::contrasted_classes;
use crate::stats::enrichment::{enrichment_score, judge_scores, running_sum};
use crate::stats::keyed::Keyed;
use crate::stats::parallel;
use crate::stats::summary::{best, margin};
use crate::stats::vector::{dot, lane_dots};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::array::from_fn;
use std::ops::{Range, RangeInclusive};
use wide::f32x8;

pub(crate) const PERMUTATIONS: usize = 250;
pub(crate) const SET_SIZES: RangeInclusive<usize> = 10..=500;
/// Correlations are steady well before this many samples.
const MOST_SAMPLES: usize = 500;
/// Permutations that share one pass over the genes' values, which may be too many for any cache.
const BATCH: usize = 8 * VECTORS;
const VECTORS: usize = 4;
const MOST_ROWS: usize = 25;
const PLOTTED: usize = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gsea {
    /// Genes in the ranking. The signature's own are left out, since they follow it by design.
    pub ranked: usize,
    pub tested: usize,
    pub tally: Tally,
    /// The strongest, by the size of their normalised score.
    pub rows: Vec<GseaRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GseaRow {
    pub id: String,
    pub name: String,
    /// A positive score means that the set rises with the evidence for this class.
    pub class: usize,
    pub size: usize,
    pub score: f32,
    pub normalised: f64,
    pub p_value: f64,
    pub fdr: f64,
    /// The members up to the running sum's peak, most extreme first.
    pub leading_edge: Vec<String>,
    /// Each member's rank, and the running sum before and after it. Only for the first rows.
    pub walk: Vec<(u32, [f32; 2])>,
}

/// The ranked genes' values, and the sets that each belongs to.
struct Problem<'a> {
    /// One feature for each gene.
    features: Vec<usize>,
    /// For each gene, centred and of unit length.
    values: Vec<Vec<f32>>,
    sets: Vec<&'a Set>,
    memberships: Vec<Vec<usize>>,
}

/// The genes in falling order of correlation with one phenotype. Reused between permutations.
#[derive(Default)]
struct Ranking {
    order: Vec<Keyed>,
    statistics: Vec<f32>,
    /// For each set, its members' rising ranks.
    ranks: Vec<Vec<u32>>,
}

impl Gsea {
    pub(crate) const FDR: f64 = 0.25;

    pub(super) fn run(
        sets: &Sets,
        training: &Training,
        signature: &Signature,
        features: &[Feature],
        task: Task,
    ) -> Self {
        // Several outcomes have no one score to rank by.
        if training.labels().outcomes.len() > 1 {
            return Self::default();
        }
        let samples = independent_samples(training);
        let problem = Problem::new(sets, training, signature.genes, &samples);
        if signature.genes.is_empty() || problem.sets.is_empty() {
            return Self::default();
        }
        let mut rows = vec![];
        for class in contrasted_classes(training.labels().class_count) {
            let scores =
                samples.iter().map(|&sample| margin(&signature.scores[sample], class) as f32);
            let mut phenotype: Vec<f32> = scores.collect();
            if standardise(&mut phenotype) {
                rows.extend(problem.test(&phenotype, class, features, task.at(class)));
                rows.sort_by(|a, b| b.normalised.abs().total_cmp(&a.normalised.abs()));
                rows.iter_mut().skip(PLOTTED).for_each(|row| row.walk = vec![]);
            }
        }
        let tally = Tally::of(rows.iter().map(|row| (row.p_value, row.fdr)), Self::FDR);
        let tested = rows.len();
        rows.truncate(MOST_ROWS);
        Self { ranked: problem.features.len(), tested, tally, rows }
    }
}

/// One sample for each patient and class, so that permutations do not split replicates.
fn independent_samples(training: &Training) -> Vec<usize> {
    let labels = training.labels();
    let unit = |sample: &usize| (labels.classes()[*sample], labels.design.patients[*sample]);
    let mut samples: Vec<usize> = (0..labels.samples()).collect();
    samples.sort_by_key(unit);
    samples.dedup_by_key(|sample| unit(sample));
    samples.iter().copied().step_by(samples.len().div_ceil(MOST_SAMPLES)).collect()
}

/// Centres values and gives them unit length. False if they do not vary.
fn standardise(values: &mut [f32]) -> bool {
    let varies = values.windows(2).any(|pair| pair[0] != pair[1]);
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    values.iter_mut().for_each(|value| *value -= mean);
    let length = dot(values, values).sqrt().max(f32::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= length);
    varies
}

impl<'a> Problem<'a> {
    fn new(all: &'a Sets, training: &Training, signature: &[usize], samples: &[usize]) -> Self {
        // The most variable probe stands for its gene: a choice that ignores the phenotype.
        let probe = |(gene, probes): (usize, &Vec<usize>)| {
            let probe = *best(probes, 1, |probe| training.moments().deviation(probe)).first()?;
            probes.iter().all(|probe| !signature.contains(probe)).then_some((probe, gene))
        };
        let mut probes: Vec<_> = all.genes.iter().enumerate().filter_map(probe).collect();
        // Neighbouring probes share cache lines.
        probes.sort_unstable();
        let profiles: Vec<&[f32]> = samples.iter().map(|&s| training.profiles()[s]).collect();
        let gather = |&(probe, gene): &(usize, usize)| {
            let mut values: Vec<f32> = profiles.iter().map(|profile| profile[probe]).collect();
            standardise(&mut values).then_some((gene, probe, values))
        };
        let mut genes: Vec<_> = parallel::map(&probes, gather).into_iter().flatten().collect();
        genes.sort_unstable_by_key(|&(gene, ..)| gene);
        let (mut features, mut values, mut places) = (vec![], vec![], vec![None; all.genes.len()]);
        for (gene, probe, own) in genes {
            places[gene] = Some(features.len());
            features.push(probe);
            values.push(own);
        }
        let (mut sets, mut memberships) = (vec![], vec![vec![]; features.len()]);
        for set in &all.sets {
            let members = set.genes.iter().filter_map(|&gene| places[gene]);
            let size = members.clone().count();
            if SET_SIZES.contains(&size) && size < features.len() {
                members.for_each(|member| memberships[member].push(sets.len()));
                sets.push(set);
            }
        }
        Self { features, values, sets, memberships }
    }

    fn rank(&self, correlations: impl Iterator<Item = f32>, ranking: &mut Ranking) {
        let Ranking { order, statistics, ranks } = ranking;
        order.clear();
        order.extend(correlations.zip(0..).map(|(value, gene)| Keyed::new(-value, gene)));
        Keyed::sort_by_value(order);
        statistics.clear();
        statistics.extend(order.iter().map(|gene| -gene.value()));
        ranks.resize(self.sets.len(), vec![]);
        ranks.iter_mut().for_each(Vec::clear);
        for (gene, rank) in order.iter().zip(0..) {
            self.memberships[gene.item()].iter().for_each(|&set| ranks[set].push(rank));
        }
    }

    fn test(
        &self,
        phenotype: &[f32],
        class: usize,
        features: &[Feature],
        task: Task,
    ) -> Vec<GseaRow> {
        let batch = |permutations: Range<usize>| {
            if task.is_cancelled() {
                return vec![];
            }
            let shuffled: [Vec<f32>; BATCH] = from_fn(|place| {
                let mut shuffled = phenotype.to_vec();
                shuffled.shuffle(&mut task.seed.at(permutations.start + place).rng());
                shuffled
            });
            let in_lanes = |sample: usize| -> [f32x8; VECTORS] {
                from_fn(|at| f32x8::from_array(from_fn(|lane| shuffled[8 * at + lane][sample])))
            };
            let shuffled = Vec::from_iter((0..phenotype.len()).map(in_lanes));
            let correlations =
                Vec::from_iter(self.values.iter().map(|gene| lane_dots(gene, &shuffled)));
            let mut ranking = Ranking::default();
            let scores = |place: usize| {
                self.rank(
                    correlations.iter().map(|it| it[place / 8].as_array()[place % 8]),
                    &mut ranking,
                );
                ranking.scores()
            };
            (0..permutations.len()).map(scores).collect()
        };
        let permuted =
            Vec::from_iter(parallel::runs(PERMUTATIONS, BATCH, batch).into_iter().flatten());
        let mut ranking = Ranking::default();
        self.rank(self.values.iter().map(|gene| dot(gene, phenotype)), &mut ranking);
        let judged = judge_scores(&ranking.scores(), &permuted);

        let name = |&rank: &u32| {
            features[self.features[ranking.order[rank as usize].item()]].name().into()
        };
        let mut rows = vec![];
        for ((set, ranks), judged) in self.sets.iter().zip(&ranking.ranks).zip(judged) {
            let (score, peak) = enrichment_score(&ranking.statistics, ranks);
            rows.push(GseaRow {
                id: set.id.clone(),
                name: set.name.clone(),
                class,
                size: ranks.len(),
                score,
                normalised: judged.normalised,
                p_value: judged.p_value,
                fdr: judged.fdr,
                leading_edge: match score > 0.0 {
                    true => ranks[..=peak].iter().map(name).collect(),
                    false => ranks[peak..].iter().rev().map(name).collect(),
                },
                walk: ranks.iter().copied().zip(running_sum(&ranking.statistics, ranks)).collect(),
            });
        }
        rows
    }
}

impl Ranking {
    fn scores(&self) -> Vec<f32> {
        self.ranks.iter().map(|ranks| enrichment_score(&self.statistics, ranks).0).collect()
    }
}
