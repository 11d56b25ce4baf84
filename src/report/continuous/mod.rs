//! Views of risks and predicted numbers against the truth, for held-out folds and for an external
//! cohort alike.

mod clock;
mod curves;
mod numbers;
mod prognosis;

pub use clock::Clock;
pub(crate) use curves::by_time;
pub use curves::kaplan_meier;
pub(crate) use prognosis::{RISK_GROUPS, RISK_SCORE};

use super::{Block, KeyFigure, Text};
use crate::cohort::Response;
use crate::measure::{Measure, Performance, Prediction, Prognosis, ScoreCall};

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
    pub(crate) fn key_figures(&self) -> Vec<KeyFigure> {
        match self.prognosis {
            Some(it) => prognosis::key_figures(it, self.performance, self.clock),
            None => [Measure::R2, Measure::Spearman, Measure::Mae, Measure::Coverage]
                .map(|measure| self.performance.key_figure(measure))
                .into(),
        }
    }

    /// The one figure that shows the result: survival by risk group, or observed against predicted.
    pub(crate) fn main_figure(&self) -> Block {
        match self.prognosis {
            Some(it) => prognosis::groups(it, self.clock).into(),
            None => numbers::observed_against_predicted(self).into(),
        }
    }

    /// Whether the predictions can be taken at face value.
    pub(crate) fn calibration(&self) -> Option<Block> {
        Some(prognosis::calibration(self.prognosis?, self.clock).into())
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
