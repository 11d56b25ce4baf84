//! How far the genes can be believed.

use super::Tone;
use crate::measure::Performance;
use crate::study::Findings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    NotYetValidated,
    BeingTested,
    Signal,
    /// It beats shuffled outcomes, yet its interval reaches down to guessing.
    WeakSignal,
    NoSignal,
    /// No permutation test decided, and the interval is clear of guessing.
    Untested,
    /// No permutation test decided, and the interval reaches down to guessing.
    Doubtful,
}

impl Standing {
    pub fn of(findings: &Findings) -> Self {
        let results = &findings.results;
        let testing = !findings.complete && results.plan.permutations > 0;
        Self::judge(results.performance.as_ref(), results.verdict.signal, testing)
    }

    pub fn judge(performance: Option<&Performance>, signal: Option<bool>, testing: bool) -> Self {
        let Some(performance) = performance else { return Self::NotYetValidated };
        let clear = performance.beats_chance();
        match signal {
            Some(true) if clear => Self::Signal,
            Some(true) => Self::WeakSignal,
            Some(false) => Self::NoSignal,
            None if testing => Self::BeingTested,
            None if clear => Self::Untested,
            None => Self::Doubtful,
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            Self::NotYetValidated => "Genes chosen, not yet tested",
            Self::BeingTested => "Checking whether this could be chance",
            Self::Signal => "There is a signal",
            Self::WeakSignal => "There is a signal, but it may be too weak to use",
            Self::NoSignal => "No reliable signal",
            Self::Untested => "Validated, but not tested against shuffled outcomes",
            Self::Doubtful => "Not clearly better than guessing",
        }
    }

    /// Whether the genes must not be presented as a finding.
    pub fn is_negative(self) -> bool {
        matches!(self, Self::NoSignal | Self::Doubtful)
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::NotYetValidated | Self::BeingTested => Tone::Pending,
            Self::Signal => Tone::Good,
            Self::Untested => Tone::Neutral,
            Self::WeakSignal | Self::NoSignal | Self::Doubtful => Tone::Caution,
        }
    }
}
