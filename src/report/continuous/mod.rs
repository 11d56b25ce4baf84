//! Views of risks and predicted numbers against the truth, for held-out folds and for an external
//! cohort alike.

mod clock;
mod curves;
mod numbers;
mod prognosis;

pub use clock::Clock;
pub(crate) use curves::by_time;
pub use curves::kaplan_meier;
pub(crate) use numbers::interval;
pub(crate) use prognosis::{RISK_GROUPS, RISK_SCORE};

use super::{Block, Text};
use crate::cohort::Response;
use crate::measure::{Performance, Prediction, Prognosis, ScoreCall};

pub(crate) struct ScoreEvaluation<'a> {
    /// The outcome's name.
    pub(crate) name: &'a str,
    pub(crate) response: &'a Response,
    /// The name of each sample that has a response.
    pub(crate) samples: Vec<&'a str>,
    pub(crate) predictions: &'a [Prediction<ScoreCall>],
    pub(crate) performance: &'a Performance,
    /// Only for survival.
    pub(crate) prognosis: Option<&'a Prognosis>,
    pub(crate) clock: Clock,
}

impl ScoreEvaluation<'_> {
    /// The key figures, and the plots of what was predicted against what happened.
    pub(crate) fn overview(&self) -> Vec<Block> {
        match self.prognosis {
            Some(it) => prognosis::overview(it, self.performance, self.clock),
            None => numbers::overview(self),
        }
    }

    /// What the headline measure means in practice, with a space before it.
    pub(crate) fn in_practice(&self) -> Text {
        match self.prognosis {
            Some(it) => prognosis::in_practice(it, self.clock),
            None => numbers::in_practice(self),
        }
    }

    /// All that the views above leave out.
    pub(crate) fn details(&self) -> Vec<Block> {
        match self.prognosis {
            Some(it) => prognosis::details(it, self.clock),
            None => vec![numbers::largest_errors(self).into()],
        }
    }
}
