//! The answer of a study: how far its genes can be believed, and what must be said beside that.

use crate::checks::Technical;
use crate::measure::{Estimate, Performance};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Whether the real outcomes beat shuffled ones. Absent when untested, or when so few
    /// permutations were allowed that none could show a signal.
    pub signal: Option<bool>,
    pub p_value: Option<f64>,
    /// How many were run: fewer than planned when the answer was plainly no, and more near the line.
    pub permutations: usize,
    #[serde(default)]
    pub standing: Standing,
    #[serde(default)]
    pub headline: String,
    #[serde(default)]
    pub qualifications: Vec<Qualification>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    #[default]
    NotYetValidated,
    BeingTested,
    Signal,
    /// It beats shuffled outcomes, yet its interval reaches down to guessing.
    WeakSignal,
    /// Something technical predicts the outcome about as well as the genes.
    Confounded,
    NoSignal,
    /// The run could not have shown a signal, however strong.
    Uninformative,
    /// No permutation test decided, and the interval is clear of guessing.
    Untested,
    /// No permutation test decided, and the interval reaches down to guessing.
    Doubtful,
}

/// To add one: give it a case here, raise it in `study::verdict`, and word it in
/// `report::study::qualifications`. One that changes the headline needs a line in [`Verdict::conclude`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Qualification {
    /// With the headline measure of that factor alone.
    Confounded {
        by: Technical,
        alone: Estimate,
    },
    /// Each cohort has only one kind of patient.
    ConfoundedWithCohort,
    NoUsableGene,
    /// The classifier told no two patients apart.
    TooFewForClassifier,
    /// Even a perfect result could be luck.
    TooFewPatients,
    /// Another method on the same folds, and its figure with the luck of winning taken out.
    BetterMethod {
        name: String,
        corrected: Estimate,
    },
    RandomGenesDoAsWell {
        estimate: f64,
    },
    ClinicalDoesAsWell {
        estimate: f64,
    },
    /// The user fixed something that each fold would otherwise have chosen, named as a subject.
    FixedByHand {
        what: String,
    },
    /// Other patients would give largely different genes.
    Unstable,
}

impl Standing {
    /// Whether the genes must not be presented as a finding.
    pub(crate) fn is_negative(self) -> bool {
        matches!(self, Self::NoSignal | Self::Uninformative | Self::Doubtful)
    }
}

impl Verdict {
    /// Gives a standing to the verdict of a file that was saved before verdicts kept theirs.
    pub(crate) fn restore(&mut self, performance: Option<&Performance>) {
        if self.headline.is_empty() {
            self.conclude(performance, false);
        }
    }

    pub(crate) fn fixed_by_hand(&self) -> Option<&str> {
        self.qualifications.iter().find_map(|it| match it {
            Qualification::FixedByHand { what } => Some(what.as_str()),
            _ => None,
        })
    }

    /// Settles the standing and the headline, from the test and the qualifications.
    pub(crate) fn conclude(&mut self, performance: Option<&Performance>, is_being_tested: bool) {
        let is_clear = performance.is_some_and(Performance::beats_chance);
        let (standing, headline) = match self.signal {
            _ if performance.is_none() => {
                (Standing::NotYetValidated, "Genes chosen, not yet tested")
            }
            Some(true) if is_clear => (Standing::Signal, "There is a signal"),
            Some(true) => {
                (Standing::WeakSignal, "There is a signal, but it may be too weak to use")
            }
            Some(false) => (Standing::NoSignal, "No reliable signal"),
            None if is_being_tested => {
                (Standing::BeingTested, "Checking whether this could be chance")
            }
            None if is_clear => {
                (Standing::Untested, "Validated, but not tested against shuffled outcomes")
            }
            None => (Standing::Doubtful, "Not clearly better than guessing"),
        };
        let uninformative =
            |why: &str| Some((Standing::Uninformative, format!("Nothing could be learned: {why}")));
        let overruling = |qualification: &Qualification| match qualification {
            Qualification::Confounded { by, .. } if !standing.is_negative() => {
                Some((Standing::Confounded, format!("The signal cannot be told apart from {by}")))
            }
            Qualification::ConfoundedWithCohort if standing.is_negative() => Some((
                standing,
                "No reliable signal, and the outcome cannot be told apart from the cohort".into(),
            )),
            Qualification::ConfoundedWithCohort => Some((
                Standing::Confounded,
                "The outcome cannot be told apart from the cohort".into(),
            )),
            Qualification::NoUsableGene => uninformative("there is no usable gene"),
            Qualification::TooFewForClassifier => {
                uninformative("too few patients for this classifier")
            }
            Qualification::TooFewPatients => uninformative("too few patients to rule out chance"),
            Qualification::BetterMethod { .. } if standing.is_negative() => Some((
                standing,
                "This method found no reliable signal, but another did well".into(),
            )),
            _ => None,
        };
        (self.standing, self.headline) =
            self.qualifications.iter().find_map(overruling).unwrap_or((standing, headline.into()));
    }
}
