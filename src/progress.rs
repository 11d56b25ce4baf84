//! How long work reports its progress and learns that it should stop.

use serde::{Deserialize, Serialize};

/// The share of one named stage that is done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// In plain words, such as "Testing on held-out patients".
    pub stage: String,
    pub done: u64,
    pub total: u64,
}

/// The user stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Cancelled.")]
pub struct Cancelled;

/// Follows long work. It is called from any thread of the pool.
pub trait Watcher: Sync {
    fn report(&self, progress: Progress);

    fn is_cancelled(&self) -> bool;

    fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// Shows nothing and never cancels.
pub struct Unwatched;

impl Watcher for Unwatched {
    fn report(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}
