//! The permutation test: could the whole procedure do this well on meaningless outcomes?
//!
//! It compares the headline measure, as a mean over repeated cross-validation. Repeating every
//! shuffle as often would take ten times as long, so a shuffle is repeated only while it is too
//! close to the real outcomes to call, and more shuffles are drawn only near the line.

use super::{Experiment, Learnable, Verdict};
use crate::measure::mean_within_cohorts;
use crate::methods::{Recipe, Trait};
use crate::progress::{Cancelled, Stage, Task, Unwatched};
use crate::resample::{Resampling, Split, permute, permute_within};
use crate::stats::summary::{mean, variance};
use crate::stats::{Seed, parallel};
use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) const SIGNIFICANCE: f64 = 0.05;
/// Fewer shuffles cannot reach [`SIGNIFICANCE`].
const FEWEST_TO_DECIDE: usize = 19;
/// The first shuffles get one repeat each. They show the spread, and end the test if enough match.
const PILOT: usize = 20;
const PILOT_MATCHES: usize = 6;
/// Near the line there are up to this many times the plan's repeats, and its shuffles.
const DEEPER: usize = 3;
const LONGER: usize = 4;
/// From this many shuffles on, the p-value is precise enough without more.
const PLENTY: usize = 999;
/// About twice the share of one repeat's spread that is the luck of its folds.
const CLOSE: f64 = 1.1;
const REPEATS_AT_ONCE: usize = 10;

pub(crate) struct PermutationTest<'a, Y> {
    pub(crate) experiment: Experiment<'a, Y>,
    pub(crate) recipe: &'a Recipe<'a>,
    pub(crate) resampling: &'a Resampling,
    pub(crate) permutations: usize,
    /// What made the held-out folds and their fits, so that the real outcomes meet the same ones.
    pub(crate) held_out: (Seed, Task<'a>),
}

/// The repeats run so far on one set of outcomes, real or shuffled.
#[derive(Clone)]
struct Series<'a, Y> {
    outcome: Y,
    folds: Seed,
    fits: Task<'a>,
    scores: Vec<f64>,
    candidates: u64,
}

impl<Y> Series<'_, Y> {
    fn mean(&self) -> f64 {
        mean(self.scores.iter().copied())
    }

    fn matches(&self, real: &Self) -> bool {
        self.mean() >= real.mean() - 1e-12
    }
}

/// Gene trees cost far more than the rest and ignore the outcome, so one repeat's are kept.
struct Trees<'a> {
    splits: Vec<Split>,
    recipes: BTreeMap<usize, Recipe<'a>>,
}

impl<'a, Y: Learnable> PermutationTest<'a, Y> {
    /// The verdict has yet to be concluded. Also returns the subsets that the searches scored.
    pub(crate) fn run(&self, task: Task<'a>) -> Result<(Verdict, u64), Cancelled> {
        if self.permutations == 0 {
            return Ok(Default::default());
        }
        let mut stage =
            Stage::begin("Checking against shuffled outcomes", self.permutations + 1, task.watcher);
        let trees = self.trees(task);
        let trees = trees.as_ref();
        let (repeats, deepest) = match *self.resampling {
            Resampling::Folds { repeats, .. } if trees.is_none() => (repeats, DEEPER * repeats),
            _ => (1, 1),
        };
        let (outcome, (folds, fits)) = (self.experiment.outcome.clone(), self.held_out);
        let mut real = Series { outcome, folds, fits, scores: vec![], candidates: 0 };
        self.extend(&mut real, repeats, trees)?;
        stage.finish_step()?;

        let (mut pilot, piloted) = (vec![], PILOT.min(self.permutations));
        while pilot.len() < piloted {
            let first_repeat = |index| {
                let mut series = self.shuffled(index, trees, task);
                self.extend(&mut series, 1, trees)?;
                stage.finish_step().map(|()| series)
            };
            for series in self.batch(pilot.len()..piloted, first_repeat)? {
                pilot.push(series);
                if pilot.iter().filter(|it| it.matches(&real)).count() == PILOT_MATCHES {
                    let candidates = pilot.iter().chain([&real]).map(|it| it.candidates).sum();
                    return Ok((self.verdict(PILOT_MATCHES, pilot.len()), candidates));
                }
            }
        }
        let singles: Vec<f64> = pilot.iter().map(Series::mean).collect();
        let spread = variance(&singles).sqrt();
        if real.mean() < mean(singles) + 2.5 * spread {
            self.extend(&mut real, deepest, trees)?;
        }

        let (mut done, mut matched, mut candidates) = (0, 0, real.candidates);
        loop {
            if done == self.permutations {
                stage = Stage::begin(
                    "Shuffling more, since it is close",
                    self.most() - done,
                    task.watcher,
                );
            }
            let settled = |index: usize| {
                let mut series =
                    pilot.get(index).cloned().unwrap_or_else(|| self.shuffled(index, trees, task));
                self.extend(&mut series, 1, trees)?;
                while let depth = series.scores.len()
                    && depth < deepest
                    && (series.mean() - real.mean()).abs()
                        < CLOSE * spread * (1.0 / depth as f64 - 1.0 / deepest as f64).sqrt()
                {
                    self.extend(&mut series, deepest.min(2 * depth), trees)?;
                }
                if index < piloted { task.watcher.check() } else { stage.finish_step() }
                    .map(|()| series)
            };
            let end = if done < self.permutations { self.permutations } else { self.most() };
            for series in self.batch(done..end, settled)? {
                done += 1;
                matched += usize::from(series.matches(&real));
                candidates += series.candidates;
                if done == self.most() || is_clear(matched, done, self.permutations) {
                    return Ok((self.verdict(matched, done), candidates));
                }
            }
        }
    }

    /// How many shuffles there may be near the line.
    fn most(&self) -> usize {
        let can_decide = self.permutations >= FEWEST_TO_DECIDE;
        let longer = (LONGER * (self.permutations + 1) - 1).min(PLENTY);
        self.permutations.max(if can_decide { longer } else { 0 })
    }

    fn verdict(&self, matched: usize, done: usize) -> Verdict {
        let p_value = (matched + 1) as f64 / (done + 1) as f64;
        let signal = (self.permutations >= FEWEST_TO_DECIDE).then_some(p_value <= SIGNIFICANCE);
        Verdict { signal, p_value: Some(p_value), permutations: done, ..Verdict::default() }
    }

    /// The first few of these shuffles, side by side. They are judged in order afterwards, so the
    /// number of threads changes nothing.
    fn batch<T: Send>(
        &self,
        indices: Range<usize>,
        work: impl Fn(usize) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let room = (self.experiment.profiles.folds_at_once()
            / self.resampling.folds(self.experiment.outcome.design()))
        .max(1);
        let end = indices.end.min(indices.start + room.min(2 * rayon::current_num_threads()));
        parallel::times(end - indices.start, |at| work(indices.start + at)).into_iter().collect()
    }

    fn shuffled(&self, index: usize, trees: Option<&Trees>, task: Task<'a>) -> Series<'a, Y> {
        let (fits, real) = (task.named("permuted").at(index), self.experiment.outcome);
        let outcome = match trees {
            Some(trees) => permute_within(real, &trees.splits, &mut fits.seed.rng()),
            None => permute(real, &mut fits.seed.rng()),
        };
        Series { outcome, folds: fits.seed.named("folds"), fits, scores: vec![], candidates: 0 }
    }

    /// Runs repeats until the series has this many, a few at a time to bound the memory.
    fn extend(
        &self,
        series: &mut Series<Y>,
        repeats: usize,
        trees: Option<&Trees>,
    ) -> Result<(), Cancelled> {
        let resampling = self.resampling.repeated(repeats);
        for first in (series.scores.len()..repeats).step_by(REPEATS_AT_ONCE) {
            let splits = match trees {
                Some(trees) => trees.splits.clone(),
                None => resampling
                    .splitter(&series.outcome.strata(), series.folds)
                    .of_repeats(first..first + REPEATS_AT_ONCE),
            };
            let experiment = Experiment { outcome: &series.outcome, ..self.experiment };
            let unseen = Stage::begin("", splits.len(), &Unwatched);
            let folds = experiment.in_folds(&splits, &unseen, series.fits, |fold, task| {
                let grown = trees.and_then(|trees| trees.recipes.get(&fold.split.fold));
                let fit = Y::fit_uncalibrated(grown.unwrap_or(self.recipe), &fold.training, task);
                (fold.predict(&fit.predictor), fit.selection.candidates)
            })?;
            let (predictions, candidates): (Vec<_>, Vec<u64>) = folds.into_iter().unzip();
            let predictions = Vec::from_iter(predictions.into_iter().flatten());
            let repeats = predictions.chunk_by(|a, b| a.repeat == b.repeat);
            series.scores.extend(
                repeats.map(|repeat| mean_within_cohorts(&series.outcome, repeat, Y::statistic)),
            );
            series.candidates += candidates.iter().sum::<u64>();
        }
        Ok(())
    }

    fn trees(&self, task: Task) -> Option<Trees<'a>> {
        let grows_trees = self.recipe.method.traits.contains(&Trait::GrowsTrees);
        let outcome = grows_trees.then_some(self.experiment.outcome)?;
        let splits = self.resampling.splitter(&outcome.strata(), self.held_out.0).of_repeats(0..1);
        let grow = |place: usize| {
            let split = &splits[place];
            let grown = self
                .experiment
                .in_fold(split, |fold| self.recipe.with_trees(&fold.training.by_stratum(), task));
            Some((split.fold, grown?))
        };
        let recipes =
            self.experiment.side_by_side(splits.len(), grow).into_iter().flatten().collect();
        Some(Trees { splits, recipes })
    }
}

/// Whether the matches lie so far from the line that more shuffles would hardly cross it. Before
/// the `planned` number are done, only a plain no ends the test.
fn is_clear(matched: usize, done: usize, planned: usize) -> bool {
    let expected = SIGNIFICANCE * done as f64;
    let errors = (matched as f64 - expected) / (expected * (1.0 - SIGNIFICANCE)).sqrt();
    if done < planned { matched >= 5 && errors > 2.5 } else { matched == 0 || errors.abs() > 1.5 }
}

#[cfg(test)]
mod tests {
    use super::is_clear;

    #[test]
    fn only_a_close_result_draws_more_shuffles() {
        assert!(is_clear(5, 20, 99) && !is_clear(4, 10, 99) && !is_clear(0, 98, 99));
        assert!(is_clear(0, 19, 19) && is_clear(1, 99, 99) && is_clear(9, 99, 99));
        assert!((2..=8).all(|matched| !is_clear(matched, 99, 99)));
    }
}
