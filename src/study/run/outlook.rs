//! How many fits each stage of a run has, from which the time left is forecast.

use super::Study;
use crate::papers::asks_to_compare;
use crate::progress::{Outlook, Progress, Stage, Watcher};
use crate::study::Protocol;

impl Study<'_> {
    /// One selection, and one more in each inner fold that calibrates it or chooses its size.
    fn fits_a_fold(&self) -> usize {
        let sizing = usize::from(self.recipe.smallest_panel) * self.recipe.method.calibration_folds;
        1 + sizing + self.recipe.calibration_folds(self.target.kind(), self.target.samples.len())
    }

    pub(super) fn held_out_outlook(&self) -> Outlook {
        let (plan, splits) = (&self.plan, self.splitter().count_splits());
        let tested = splits + plan.permutations * splits / self.splitter().repeats();
        Outlook {
            fits: splits * self.fits_a_fold(),
            later_fits: if plan.permutations == 0 { 0 } else { tested },
            has_more: !self.rivals.is_empty()
                || plan.learning_curve
                || plan.protocol == Protocol::Published
                || asks_to_compare(&self.recipe),
        }
    }

    pub(super) fn begin_first_fits<'w>(&self, watcher: &'w dyn Watcher) -> FirstFits<'w> {
        let (steps, next) = (self.fits_a_fold(), self.held_out_outlook());
        // With more threads than fits, the spare ones could have done as many again meanwhile.
        let fits = steps.max(rayon::current_num_threads());
        let outlook = Outlook { fits, later_fits: next.fits + next.later_fits, ..next };
        FirstFits { stage: Stage::foreseen(FIRST_STAGE, steps, Some(outlook), watcher), watcher }
    }
}

pub(super) const FIRST_STAGE: &str = "Finding the signature";

/// Makes each selection on the way to the signature a step, so that a forecast need not wait for all.
pub(super) struct FirstFits<'a> {
    stage: Stage<'a>,
    watcher: &'a dyn Watcher,
}

impl Watcher for FirstFits<'_> {
    fn report(&self, progress: Progress) {
        self.watcher.report(progress);
    }

    fn is_cancelled(&self) -> bool {
        self.watcher.is_cancelled()
    }

    fn note_selection(&self) {
        self.stage.count_step();
    }
}
