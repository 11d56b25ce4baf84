//! Where the score is cut between two classes, when the user wants other than a balanced call.

use crate::stats::quantiles;
use crate::stats::summary::{mean, variance};
use serde::{Deserialize, Serialize};

/// Keeps a vote that ties with the cut on the side that the aim needs.
const PAST_TIES: f64 = 1e-9;

/// What the user asks of the calls. With nothing asked, both classes count alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aim {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specificity: Option<f64>,
    /// Calls are indeterminate between the cut with this sensitivity and that with this specificity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indeterminate: Option<f64>,
}

/// Its values are margins: the second class's score less the first's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutoff {
    pub aim: Aim,
    /// The second class is called above this.
    pub margin: f64,
    /// A call is indeterminate above the first and up to the second. They enclose `margin`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<[f64; 2]>,
}

impl Aim {
    pub fn is_balanced(&self) -> bool {
        *self == Self::default()
    }

    /// What the threshold is set for, such as "90% sensitivity".
    pub fn purpose(&self) -> String {
        let asked = Self { indeterminate: None, ..*self }.shares().next();
        let words = |(name, share): (_, f64)| format!("{}% {name}", (share * 1e4).round() / 100.0);
        asked.map_or("a balance of the two kinds of mistake".into(), words)
    }

    /// The name and value of each share that is asked for.
    pub(crate) fn shares(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let all = [
            ("sensitivity", self.sensitivity),
            ("specificity", self.specificity),
            ("certainty outside the indeterminate zone", self.indeterminate),
        ];
        all.into_iter().filter_map(|(name, share)| Some((name, share?)))
    }

    /// The cuts that should meet this aim in new patients, from the true class and the two scores
    /// of samples that the model was not trained on.
    pub fn cutoff(self, unseen: &[(usize, Vec<f64>)]) -> Option<Cutoff> {
        if self.is_balanced() {
            return None;
        }
        let leads = |class: usize| -> Vec<f64> {
            let members = unseen.iter().filter(|(truth, _)| *truth == class);
            members.map(|(_, scores)| scores[class] - scores[1 - class]).collect()
        };
        let sensitive = |share| exceeded_by(share, leads(1));
        let specific = |share| -exceeded_by(share, leads(0));
        let margin =
            self.sensitivity.map(sensitive).or(self.specificity.map(specific)).unwrap_or(0.0);
        let zone = |share| [sensitive(share).min(margin), specific(share).max(margin)];
        Some(Cutoff { aim: self, margin, zone: self.indeterminate.map(zone) })
    }
}

/// The value that a new one exceeds with this probability. A new value falls in each of the
/// `n + 1` gaps between `n` others equally often, whatever their distribution. Past the outermost
/// of them that says nothing, and Student's prediction bound takes over.
fn exceeded_by(share: f64, mut values: Vec<f64>) -> f64 {
    let count = values.len() as f64;
    let rank = (count + 1.0) * (1.0 - share);
    let bound = if values.len() < 2 {
        mean(values)
    } else if rank >= 1.0 {
        values.sort_by(f64::total_cmp);
        let at = |rank: f64| values[rank.min(count) as usize - 1];
        at(rank) + rank.fract() * (at(rank + 1.0) - at(rank))
    } else {
        let spread = (variance(&values) * (1.0 + 1.0 / count)).sqrt();
        let reach = quantiles::student(share, values.len() - 1) * spread;
        values.iter().copied().fold(mean(values.iter().copied()) - reach, f64::min)
    };
    bound - PAST_TIES
}
