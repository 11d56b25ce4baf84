//! A progress bar on standard error, drawn only on a terminal.

use fewgenes::progress::{Progress, Watcher};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        let style = style.expect("the template is valid");
        Self(ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Watcher for Bar {
    fn report(&self, Progress { stage, done, total }: Progress) {
        if stage != self.0.message() {
            self.0.reset();
            self.0.set_message(stage);
        }
        self.0.set_length(total);
        self.0.set_position(done.max(self.0.position()));
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}
