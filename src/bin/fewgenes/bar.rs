//! Progress on standard error: a bar on a terminal, and elsewhere one line if the run will be long.

use fewgenes::progress::{Pace, Progress, Watcher};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::{Mutex, Once};

/// A shorter run needs no warning.
const LONG_SECONDS: f64 = 45.0;

pub struct Bar {
    bar: ProgressBar,
    pace: Mutex<Option<Pace>>,
    warning: Once,
}

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}% {msg}");
        let bar = ProgressBar::new(1).with_style(style.expect("the template is valid"));
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            pace: Mutex::default(),
            warning: Once::new(),
        }
    }
}

impl Watcher for Bar {
    fn report(&self, progress: Progress) {
        let mut latest = self.pace.lock().expect("no report panics");
        let pace = Pace::after(latest.as_ref(), progress, self.bar.elapsed().as_secs_f64());
        let (Progress { stage, done, total, outlook }, left) =
            (&pace.progress, pace.time_left().unwrap_or_default());
        // Before a quarter of the first fits is done, others may be about to end beside them.
        let is_settled = outlook.is_some() && 4 * done > *total;
        if self.bar.is_hidden() && is_settled && pace.seconds_left() >= Some(LONG_SECONDS) {
            self.warning.call_once(|| {
                crate::terminal::say(format!("{left}. Fewer repeats or permutations shorten it."))
            });
        }
        self.bar.set_length(*total);
        self.bar.set_position(*done);
        if self.bar.prefix() != *stage || self.bar.message() != left {
            self.bar.set_prefix(stage.clone());
            self.bar.set_message(left);
        }
        *latest = Some(pace);
    }
}
