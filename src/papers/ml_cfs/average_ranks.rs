//! The multi-label thesis's comparison: versions and baselines, ranked on five measures at
//! several sizes of the pool of genes.

use super::Contest;
use crate::measure::{LabelMeasures, Prediction};
use crate::pipeline::Predictor;
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Split;
use crate::stats::summary::mean;
use crate::validate::{Experiment, Fold};
use serde::{Deserialize, Serialize};

const POOL_SIZES: [usize; 4] = [100, 200, 300, 400];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AverageRanks {
    /// Fewer than four where there are few features.
    pub pool_sizes: Vec<usize>,
    pub contenders: Vec<Contender>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    /// Over the measures and the pool sizes; 1 is the best.
    pub average_rank: f64,
    pub mean_genes: f64,
    /// Held out, for each pool size.
    pub measures: Vec<LabelMeasures>,
}

impl AverageRanks {
    /// Uses the first repeat's folds. Also returns the subsets scored.
    pub(crate) fn held_out(
        experiment: Experiment,
        splits: &[Split],
        contest: &Contest,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        let splits = &splits[..splits.partition_point(|split| split.repeat == 0)];
        let features = experiment.profiles.candidates().len();
        let mut pool_sizes = POOL_SIZES.map(|size| size.min(features)).to_vec();
        pool_sizes.dedup();
        let steps = pool_sizes.len() * splits.len();
        let stage = Stage::begin("Ranking the versions and baselines", steps, task.watcher);

        let (mut contenders, mut candidates) = (Vec::<Contender>::new(), 0);
        let share = 1.0 / pool_sizes.len() as f64;
        for &size in &pool_sizes {
            let folds = experiment.in_folds(splits, &stage, task, |fold: &Fold, task| {
                let (fitted, scored) = contest.fit(&fold.training, size, task);
                let test = |(name, it): (_, Predictor)| (name, it.genes.len(), fold.predict(&it));
                (fitted.into_iter().map(test).collect::<Vec<_>>(), scored)
            })?;
            let (folds, scored): (Vec<_>, Vec<u64>) = folds.into_iter().unzip();
            candidates += scored.iter().sum::<u64>();
            let measure = |place: usize| {
                let predictions: Vec<Prediction> =
                    folds.iter().flat_map(|fold| fold[place].2.clone()).collect();
                LabelMeasures::of(&predictions, experiment.outcome.outcomes.len())
            };
            let measures: Vec<LabelMeasures> = (0..folds[0].len()).map(measure).collect();
            contenders.extend(folds[0][contenders.len()..].iter().map(|&(name, ..)| Contender {
                name: name.into(),
                average_rank: 0.0,
                mean_genes: 0.0,
                measures: vec![],
            }));
            for (place, contender) in contenders.iter_mut().enumerate() {
                contender.average_rank += share * measures[place].mean_rank(&measures);
                contender.mean_genes += share * mean(folds.iter().map(|fold| fold[place].1 as f64));
                contender.measures.push(measures[place]);
            }
        }
        Ok((Self { pool_sizes, contenders }, candidates))
    }
}
