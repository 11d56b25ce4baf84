//! The comparisons and protocols that a method's paper adds to a study.

use super::Study;
use crate::methods::{Contest, FourFilters, Strategies};
use crate::prepare::{Preparation, Scale};
use crate::progress::{Cancelled, Task};
use crate::study::{Protocol, Results};
use crate::validate::{AverageRanks, Experiment, Published, SizeCurve, StrategyComparison};

impl Study<'_> {
    /// Runs whichever of them the plan asks for, and says whether there is more to show.
    pub(super) fn follow_paper(
        &self,
        results: &mut Results,
        experiment: Experiment,
        task: Task,
    ) -> Result<bool, Cancelled> {
        if let Some(strategies) = self.strategies() {
            let comparison = StrategyComparison::held_out(
                experiment,
                &self.splits,
                &strategies,
                task.named("strategies"),
            )?;
            results.work.candidates += comparison.candidates;
            results.strategies = Some(comparison);
        }
        if let Some(filters) = FourFilters::of(&self.recipe) {
            results.size_curves = SizeCurve::held_out(experiment, &self.splits, &filters, task)?;
        }
        if let Some((contest, multi_label)) =
            Contest::of(&self.recipe).zip(results.multi_label.as_mut())
        {
            let (ranks, candidates) =
                AverageRanks::held_out(experiment, &self.splits, &contest, task.named("ranks"))?;
            results.work.candidates += candidates;
            multi_label.average_ranks = Some(ranks);
        }
        if let Some((published, candidates)) = self.publish(task.named("published"))? {
            results.work.candidates += candidates;
            results.published = Some(published);
        }
        Ok(results.strategies.is_some()
            || !results.size_curves.is_empty()
            || results.multi_label.as_ref().is_some_and(|it| it.average_ranks.is_some())
            || results.published.is_some())
    }

    fn strategies(&self) -> Option<Strategies<'_>> {
        Strategies::of(&self.recipe, self.target.samples.len())
    }

    /// The paper's own evaluation, if asked for, and the subsets that it scored.
    fn publish(&self, task: Task) -> Result<Option<(Published, u64)>, Cancelled> {
        let Some(protocol) =
            self.recipe.method.published.filter(|_| self.plan.protocol == Protocol::Published)
        else {
            return Ok(None);
        };
        let raw =
            self.profiles(Preparation { scale: Some(Scale::AsGiven), ..Preparation::default() });
        let (mut published, mut candidates) =
            Published::run(protocol, self.experiment(&raw), &self.recipe, task)?;
        if let Some(strategies) = self.strategies() {
            let comparison =
                StrategyComparison::published(self.experiment(&raw), strategies, task)?;
            candidates += comparison.candidates;
            published.strategies = Some(comparison);
        }
        Ok(Some((published, candidates)))
    }
}
