//! How far a stage has come, and how long the rest of it will take.

use fewgenes::progress::Progress;

/// An estimate from less than this is a guess.
const SETTLING_MS: f64 = 700.0;

#[derive(Clone, PartialEq)]
pub struct Pace {
    pub progress: Progress,
    /// When this stage was first heard of, and how much was done by then.
    first: (f64, u64),
    latest_ms: f64,
}

impl Pace {
    pub fn after(before: Option<&Self>, progress: Progress, now_ms: f64) -> Self {
        let same_stage = before.filter(|pace| pace.progress.stage == progress.stage);
        let first = same_stage.map_or((now_ms, progress.done), |pace| pace.first);
        Self { progress, first, latest_ms: now_ms }
    }

    pub fn share_done(&self) -> Option<f64> {
        let Progress { done, total, .. } = self.progress;
        (total > 0).then(|| done as f64 / total as f64)
    }

    pub fn time_left(&self) -> Option<String> {
        let Progress { done, total, .. } = self.progress;
        let (elapsed_ms, gained) = (self.latest_ms - self.first.0, done.checked_sub(self.first.1)?);
        if gained == 0 || elapsed_ms < SETTLING_MS {
            return None;
        }
        let seconds = elapsed_ms / 1000.0 * total.checked_sub(done)? as f64 / gained as f64;
        Some(match seconds {
            ..5.0 => "a few seconds left".into(),
            ..90.0 => format!("about {} seconds left", (seconds / 5.0).round() * 5.0),
            ..5400.0 => format!("about {} minutes left", (seconds / 60.0).round()),
            _ => format!("about {} hours left", (seconds / 3600.0).round()),
        })
    }
}
