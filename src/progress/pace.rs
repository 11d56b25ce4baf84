//! How long the rest of a run will take, from the pace of the fits so far. It suits any method,
//! since it assumes nothing of what a fit costs.

use super::Progress;
use serde::{Deserialize, Serialize};

/// An estimate from fewer seconds than this is a guess.
const SETTLING: f64 = 0.7;
/// Steps that run side by side end together, so early in a stage the last one's pace is the truer.
const SETTLED_SHARE: f64 = 0.1;

/// A stage's place in its run, counted in selections of genes by the run's own method.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    pub fits: usize,
    /// In the stages after this one.
    pub later_fits: usize,
    /// Whether other analyses will follow, whose pace is not known yet.
    pub has_more: bool,
}

pub struct Pace {
    pub progress: Progress,
    /// When this stage was first heard of, and how much was done by then.
    first: (f64, u64),
    /// What the whole stage takes at its pace so far.
    stage_seconds: Option<f64>,
    seconds_a_fit: Option<f64>,
}

impl Pace {
    /// `now` is in seconds, on any clock.
    pub fn after(before: Option<&Self>, mut progress: Progress, now: f64) -> Self {
        let same = before.filter(|it| it.progress.stage == progress.stage && progress.done > 0);
        // Reports from several threads may overtake one another.
        progress.done = progress.done.max(same.map_or(0, |pace| pace.progress.done));
        let first = same.map_or((now, progress.done), |pace| pace.first);
        let (elapsed, share) =
            (now - first.0, (progress.done - first.1) as f64 / progress.total as f64);
        let mut stage_seconds = (share > 0.0 && elapsed >= SETTLING).then(|| elapsed / share);
        let mut seconds_a_fit = before.and_then(|pace| pace.seconds_a_fit);
        if let Some(Outlook { fits, .. }) = progress.outlook {
            if stage_seconds.is_some() && (share >= SETTLED_SHARE || seconds_a_fit.is_none()) {
                seconds_a_fit = stage_seconds.map(|seconds| seconds / fits as f64);
            }
            stage_seconds = seconds_a_fit.map(|seconds| seconds * fits as f64);
        }
        Self { progress, first, stage_seconds, seconds_a_fit }
    }

    pub fn share_done(&self) -> Option<f64> {
        let Progress { done, total, .. } = self.progress;
        (total > 0).then(|| done as f64 / total as f64)
    }

    /// In the whole run where the stage has an outlook, and otherwise in the stage.
    pub fn seconds_left(&self) -> Option<f64> {
        let later = self.progress.outlook.zip(self.seconds_a_fit);
        let later = later.map_or(0.0, |(outlook, seconds)| outlook.later_fits as f64 * seconds);
        Some(self.stage_seconds? * (1.0 - self.share_done()?).max(0.0) + later)
    }

    pub fn time_left(&self) -> Option<String> {
        let time = match self.seconds_left()? {
            ..7.5 => "a few seconds".into(),
            seconds @ ..90.0 => format!("about {} seconds", (seconds / 5.0).round() * 5.0),
            seconds @ ..5400.0 => format!("about {} minutes", (seconds / 60.0).round()),
            seconds => format!("about {} hours", (seconds / 3600.0).round()),
        };
        Some(match self.progress.outlook {
            Some(Outlook { has_more: true, .. }) => {
                format!("Besides the extra analyses: {time} left")
            }
            Some(_) => format!("The whole run: {time} left"),
            None => format!("This stage: {time} left"),
        })
    }
}
