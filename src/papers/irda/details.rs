//! What iRDA's own views show.

use crate::cohort::Feature;
use crate::select::information::{Binned, Irda};
use crate::stats::Seed;
use rand::RngExt;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IrdaDetails {
    /// The most relevant first.
    pub groups: Vec<RelevanceGroup>,
    pub threshold: Option<f64>,
    /// The first few, each led by its seed.
    pub subsets: Vec<Vec<SubsetGene>>,
    pub ratios: RatioPlot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelevanceGroup {
    pub genes: usize,
    /// Symmetrical uncertainty with the class.
    pub highest: f64,
    pub lowest: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubsetGene {
    pub feature: Feature,
    /// Its position in the signature, if it is there.
    pub place: Option<usize>,
    pub relevance: f64,
    /// Of this gene and the seed, taken as one.
    pub joint_relevance: f64,
}

/// The paper's ratio by correlation plot of random pairs: log10 of a relevance, against log2 of the
/// joint over the mean single relevance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RatioPlot {
    pub pairs: usize,
    /// Pairs that are more relevant than the mean of their genes.
    pub gaining: usize,
    /// By mean single relevance and by joint relevance, without points that would be hidden.
    pub clouds: [Vec<(f32, f32)>; 2],
}

impl IrdaDetails {
    const MOST_SUBSETS: usize = 20;

    pub(crate) fn describe(irda: &Irda, binned: &Binned, features: &[Feature], seed: Seed) -> Self {
        let group = |(&start, &end): (&usize, &usize)| RelevanceGroup {
            genes: end - start,
            highest: irda.ranked[start].1,
            lowest: irda.ranked[end - 1].1,
        };
        let subset = |genes: &Vec<usize>| {
            let describe = |&gene: &usize| SubsetGene {
                feature: features[gene].clone(),
                place: irda.genes.iter().position(|&other| other == gene),
                relevance: binned.relevance(gene),
                joint_relevance: binned.joint_relevance(genes[0], gene),
            };
            genes.iter().map(describe).collect()
        };
        Self {
            groups: [0].iter().chain(&irda.group_ends).zip(&irda.group_ends).map(group).collect(),
            threshold: irda.threshold,
            subsets: irda.subsets.iter().take(Self::MOST_SUBSETS).map(subset).collect(),
            ratios: RatioPlot::sample(binned, seed),
        }
    }
}

impl RatioPlot {
    const DRAWS: usize = 10_000;
    /// One point is kept in each cell of this size.
    const CELL: (f32, f32) = (0.04, 0.12);

    fn sample(binned: &Binned, seed: Seed) -> Self {
        let mut rng = seed.named("ratio plot").rng();
        let mut draw = || binned.candidates[rng.random_range(0..binned.candidates.len())];
        let (mut plot, mut covered) = (Self::default(), FxHashSet::default());
        for _ in 0..Self::DRAWS {
            let (a, b) = (draw(), draw());
            let single = ((binned.relevance(a) + binned.relevance(b)) / 2.0) as f32;
            let joint = binned.joint_relevance(a, b) as f32;
            if a == b || single == 0.0 {
                continue;
            }
            plot.pairs += 1;
            plot.gaining += usize::from(joint > single);
            let y = libm::log2f(joint / single);
            for (cloud, x) in [single, joint].map(libm::log10f).into_iter().enumerate() {
                if covered.insert((cloud, (x / Self::CELL.0) as i32, (y / Self::CELL.1) as i32)) {
                    plot.clouds[cloud].push((x, y));
                }
            }
        }
        plot
    }
}
