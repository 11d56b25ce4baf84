//! A warning before a long run.

use super::Plan;
use crate::methods::{SEARCH_CALIBRATION_FOLDS, Workload};

/// A shorter run needs no warning.
const LONG_SECONDS: f64 = 45.0;

impl Plan {
    /// How long the plan may take, in words, if that is long.
    pub fn forecast(
        &self,
        samples: usize,
        genes: usize,
        classes: usize,
        threads: usize,
    ) -> Option<String> {
        let share = 1.0 - 1.0 / self.folds.max(2) as f64;
        let work = Workload { samples: share * samples as f64, genes: genes as f64, classes };
        let half = Workload { samples: work.samples / 2.0, ..work };
        let held_out = [&self.request].into_iter().chain(&self.compare).filter_map(|request| {
            if let Some(trees) = request.tree_seconds(work.genes, work.samples) {
                return Some((self.folds * self.repeats + 2) as f64 * trees);
            }
            let calibration = SEARCH_CALIBRATION_FOLDS as f64 * request.search_seconds(half)?;
            Some(
                (self.folds * self.repeats + 2) as f64
                    * (request.search_seconds(work)? + calibration),
            )
        });
        let held_out = held_out.sum::<f64>() / threads as f64;
        let shuffled = self.request.search_seconds(work).unwrap_or(0.0)
            * (self.folds * self.permutations) as f64
            / threads as f64;
        (held_out + shuffled >= LONG_SECONDS).then(|| match self.permutations {
        0 => format!("This run may take {}. Fewer repeats shorten it.", roughly(held_out)),
        _ => format!(
            "This run may take {}, and gives its held-out result after {}. Fewer repeats or permutations shorten it.",
            roughly(held_out + shuffled),
            roughly(held_out)
        ),
    })
    }
}

fn roughly(seconds: f64) -> String {
    match seconds {
        ..LONG_SECONDS => "less than a minute".into(),
        ..90.0 => "about a minute".into(),
        ..5400.0 => format!("about {:.0} minutes", seconds / 60.0),
        ..172_800.0 => format!("about {:.0} hours", seconds / 3600.0),
        _ => format!("about {:.0} days", seconds / 86_400.0),
    }
}
