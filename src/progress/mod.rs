//! How long work reports its progress and learns that it should stop.

mod pace;

pub use pace::{Outlook, Pace};

use crate::stats::Seed;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering};

/// The share of one named stage that is done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// In plain words, such as "Testing on held-out patients".
    pub stage: String,
    pub done: u64,
    pub total: u64,
    pub outlook: Option<Outlook>,
}

/// The user stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Cancelled.")]
pub struct Cancelled;

/// Follows long work. It is called from any thread of the pool.
pub trait Watcher: Sync {
    fn report(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        false
    }

    /// A method has chosen genes from one training set.
    fn note_selection(&self) {}

    fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// Shows nothing and never cancels.
pub struct Unwatched;

impl Watcher for Unwatched {}

/// Counts the steps of one stage as the pool finishes them.
pub(crate) struct Stage<'a> {
    name: &'a str,
    done: AtomicU64,
    total: u64,
    outlook: Option<Outlook>,
    watcher: &'a dyn Watcher,
}

impl<'a> Stage<'a> {
    pub(crate) fn begin(name: &'a str, total: usize, watcher: &'a dyn Watcher) -> Self {
        Self::foreseen(name, total, None, watcher)
    }

    /// A stage whose pace also tells how long the later ones will take.
    pub(crate) fn foreseen(
        name: &'a str,
        total: usize,
        outlook: Option<Outlook>,
        watcher: &'a dyn Watcher,
    ) -> Self {
        let stage = Self { name, done: AtomicU64::new(0), total: total as u64, outlook, watcher };
        stage.report(0);
        stage
    }

    /// Fails if the step may have been cut short, so that its result is never used.
    pub(crate) fn finish_step(&self) -> Result<(), Cancelled> {
        self.count_step();
        self.watcher.check()
    }

    pub(crate) fn count_step(&self) {
        self.report(self.total.min(self.done.fetch_add(1, Ordering::Relaxed) + 1));
    }

    fn report(&self, done: u64) {
        self.watcher.report(Progress {
            stage: self.name.into(),
            done,
            total: self.total,
            outlook: self.outlook,
        });
    }
}

/// One piece of work's own random numbers, and its way to learn that it should stop.
///
/// Cancelled work returns early with any valid value; whoever started it checks and discards that.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub seed: Seed,
    pub watcher: &'a dyn Watcher,
}

impl Task<'_> {
    pub fn unwatched(seed: u64) -> Self {
        Self { seed: Seed::new(seed), watcher: &Unwatched }
    }

    pub fn named(self, purpose: &str) -> Self {
        Self { seed: self.seed.named(purpose), ..self }
    }

    pub(crate) fn at(self, position: usize) -> Self {
        Self { seed: self.seed.at(position), ..self }
    }

    pub fn is_cancelled(self) -> bool {
        self.watcher.is_cancelled()
    }
}
