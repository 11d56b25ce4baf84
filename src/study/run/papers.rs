//! The comparisons and protocols that a method's paper adds to a study.

use super::Study;
use crate::papers::{PaperComparison, Published};
use crate::prepare::{Preparation, Scale};
use crate::progress::{Cancelled, Task};
use crate::study::{Protocol, Results};
use crate::validate::Experiment;

impl Study<'_> {
    /// Runs whichever of them the plan asks for, and says whether there is more to show.
    pub(super) fn follow_paper(
        &self,
        results: &mut Results,
        experiment: Experiment,
        task: Task,
    ) -> Result<bool, Cancelled> {
        let (comparison, candidates) =
            PaperComparison::held_out(experiment, &self.splits, &self.recipe, task)?;
        let has_compared = comparison != PaperComparison::default();
        results.add_paper(comparison);
        results.work.candidates += candidates;
        if let (Some(protocol), Protocol::Published) =
            (self.recipe.method.published, self.plan.protocol)
        {
            let raw = self
                .profiles(Preparation { scale: Some(Scale::AsGiven), ..Preparation::default() });
            let (published, candidates) = Published::run(
                protocol,
                self.experiment(&raw),
                &self.recipe,
                task.named("published"),
            )?;
            results.published = Some(published);
            results.work.candidates += candidates;
        }
        Ok(has_compared || results.published.is_some())
    }
}

impl Results {
    fn add_paper(
        &mut self,
        PaperComparison { strategies, size_curves, average_ranks }: PaperComparison,
    ) {
        (self.strategies, self.size_curves) = (strategies, size_curves);
        if let Some(multi_label) = &mut self.multi_label {
            multi_label.average_ranks = average_ranks;
        }
    }
}
