//! Stage one of the pathway-guided search: which pathways to search in.

use crate::classify::{Classifier, Score, inner_folds};
use crate::cohort::{Outcome, Training};
use crate::progress::Task;
use crate::stats::parallel;

/// Pathways chosen for their accuracy alone, and chosen in all.
pub(crate) const BY_ACCURACY: usize = 3;
pub(crate) const CHOSEN: usize = 6;

/// One gene set, scored on one training fold.
pub(crate) struct RankedPathway {
    /// Its position among the sets that were ranked.
    pub(crate) index: usize,
    /// Those of its genes that are candidates, in rising order.
    pub(crate) genes: Vec<usize>,
    pub(crate) score: Score,
}

/// The sets that have a candidate gene, best first by the inner cross-validation of all their genes.
pub(crate) fn rank(
    training: &Training,
    sets: &[(usize, &[usize])],
    classifier: Classifier,
    task: Task,
) -> Vec<RankedPathway> {
    let folds = inner_folds(training, task.seed);
    rank_by(training, sets, task, |genes| classifier.score_whole(&training.panel(genes), &folds))
}

/// The sets that have a candidate gene, best first by a score of those genes.
pub(crate) fn rank_by(
    training: &Training<impl Outcome>,
    sets: &[(usize, &[usize])],
    task: Task,
    score: impl Fn(&[usize]) -> Score + Sync,
) -> Vec<RankedPathway> {
    let mut is_candidate = vec![false; training.profiles()[0].len()];
    training.candidates().iter().for_each(|&gene| is_candidate[gene] = true);
    let score = |&(index, members): &(usize, &[usize])| {
        let genes: Vec<usize> =
            members.iter().copied().filter(|&gene| is_candidate[gene]).collect();
        (!genes.is_empty() && !task.is_cancelled()).then(|| {
            let score = score(&genes);
            RankedPathway { index, genes, score }
        })
    };
    let mut ranked: Vec<RankedPathway> = parallel::map(sets, score).into_iter().flatten().collect();
    ranked.sort_by(|a, b| {
        a.score.error.total_cmp(&b.score.error).then(a.score.loss.total_cmp(&b.score.loss))
    });
    ranked
}

/// The best three by accuracy, then those with most keywords, filled up by accuracy.
pub(crate) fn choose(
    ranked: &[RankedPathway],
    keywords: impl Fn(usize) -> usize,
) -> Vec<&RankedPathway> {
    let mut chosen: Vec<&RankedPathway> = ranked.iter().collect();
    if let Some(rest) = chosen.get_mut(BY_ACCURACY..) {
        rest.sort_by_key(|pathway| std::cmp::Reverse(keywords(pathway.index)));
    }
    chosen.truncate(CHOSEN);
    chosen
}
