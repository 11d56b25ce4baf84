//! Reading a question as one about the time to an event, or about a number.

use super::{
    Cohort, Column, Continuous, OutcomeColumn, Question, QuestionError, Response, SurvivalData,
    Target, pick,
};
use crate::stats::summary::quantile;
use crate::stats::survival::Observation;
use serde::{Deserialize, Serialize};

/// A column with no more values than this holds classes, unless the user says otherwise.
const FEW_VALUES: usize = 6;
/// In years: one, two and four weeks, three and six months, and round numbers of years.
const ROUND_TIMES: [f64; 12] =
    [7.0 / 365.25, 14.0 / 365.25, 28.0 / 365.25, 0.25, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 20.0];
/// The customary horizon, used where follow-up is longer and a third of the events fall within it.
const USUAL_HORIZON: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutcomeKind {
    #[default]
    Classes,
    /// Several outcomes of two classes each.
    Labels,
    Survival,
    Number,
}

impl OutcomeKind {
    /// Whether classes are predicted, for one outcome or for several.
    pub fn is_classes(&self) -> bool {
        matches!(self, Self::Classes | Self::Labels)
    }
}

impl Column {
    /// Whether it measures something, as opposed to numbering some classes.
    pub(crate) fn is_measurement(&self) -> bool {
        let Some(numbers) = self.numbers() else { return false };
        let (distinct, known) = (self.levels().len(), numbers.iter().flatten().count());
        let has_fractions = numbers.iter().flatten().any(|number| number.fract() != 0.0);
        distinct > super::MOST_CLASSES
            || distinct > FEW_VALUES && (has_fractions || 3 * distinct > known)
    }
}

impl Question {
    /// Whether it asks outright for the time to an event or for a number.
    pub fn is_continuous(&self) -> bool {
        self.follow_up.as_ref().map_or(self.as_number, |follow_up| follow_up.time_to_event)
    }

    /// `outcome` is the column that it names.
    pub fn kind(&self, outcome: &Column) -> OutcomeKind {
        let OutcomeColumn { threshold, classes, positive, .. } = self.outcome();
        let makes_classes = threshold.is_some() || !classes.is_empty() || positive.is_some();
        match &self.follow_up {
            Some(follow_up) if follow_up.time_to_event => OutcomeKind::Survival,
            None if !makes_classes && (self.as_number || outcome.is_measurement()) => {
                OutcomeKind::Number
            }
            _ => OutcomeKind::Classes,
        }
    }
}

/// For each sample of the cohort that has a response.
type StratumNames = Vec<Option<String>>;

impl Target {
    pub fn kind(&self) -> OutcomeKind {
        match &self.response {
            Some(response) => response.kind(),
            None if self.outcome_classes.len() > 1 => OutcomeKind::Labels,
            None => OutcomeKind::Classes,
        }
    }

    /// None for classes.
    pub(crate) fn continuous(&self) -> Option<Continuous> {
        Some(Continuous { response: self.response.clone()?, design: self.labels.design.clone() })
    }
}

impl Cohort {
    /// Whether a question takes a status that has follow-up times for plain classes.
    pub fn ignores_censoring(&self, question: &Question) -> bool {
        let is_status = |name: &str| self.column(name).is_some_and(|it| self.is_timed_status(it));
        question.follow_up.is_none() && question.outcome_names().into_iter().any(is_status)
    }
}

impl Response {
    pub fn kind(&self) -> OutcomeKind {
        match self {
            Self::Times { .. } => OutcomeKind::Survival,
            Self::Numbers(_) => OutcomeKind::Number,
        }
    }

    /// None for a question of classes. Also gives the name of each cohort sample's stratum, which
    /// stands for its class wherever samples are only counted or spread over folds.
    pub(super) fn read(
        question: &Question,
        column: &Column,
        survival: Option<&SurvivalData>,
        samples: &[usize],
    ) -> Result<Option<(Self, StratumNames)>, QuestionError> {
        let mut samples = samples.to_vec();
        let response = match (question.kind(column), survival) {
            (OutcomeKind::Survival, Some(data)) => {
                Self::read_times(data, data.account.read_as.measured_at, &mut samples)
            }
            (OutcomeKind::Number, _) => Self::read_numbers(column, &mut samples)?,
            _ => return Ok(None),
        };
        let mut named = vec![None; column.values.len()];
        for (sample, stratum) in samples.into_iter().zip(response.strata()) {
            named[sample] = Some(response.stratum_names()[stratum].into());
        }
        Ok(Some((response, named)))
    }

    pub(super) fn stratum_names(&self) -> [&'static str; 2] {
        match self {
            Self::Times { .. } => ["censored", "event"],
            Self::Numbers(_) => ["lower half", "upper half"],
        }
    }

    /// The numbers of those of `samples` that have one. The others are dropped from the list.
    pub(crate) fn read_numbers(
        column: &Column,
        samples: &mut Vec<usize>,
    ) -> Result<Self, QuestionError> {
        let numbers = column.numbers().ok_or(QuestionError::NoNumbers(column.name.clone()))?;
        samples.retain(|&sample| numbers[sample].is_some());
        Ok(Self::Numbers(pick(&numbers, samples).into_iter().flatten().collect()))
    }

    /// The times of those of `samples` that have one. The others are dropped from the list.
    /// Without a horizon, a round time that the follow-up supports is taken.
    pub(crate) fn read_times(
        data: &SurvivalData,
        horizon: Option<f64>,
        samples: &mut Vec<usize>,
    ) -> Self {
        samples.retain(|&sample| data.times[sample].is_some());
        let times = pick(&data.times, samples).into_iter().flatten();
        let times: Vec<Observation> = times.map(|time| time.observation()).collect();
        let has_unit = data.account.read_as.unit.is_some();
        Self::Times { horizon: horizon.unwrap_or_else(|| usual_horizon(&times, has_unit)), times }
    }
}

/// The latest round time at which a quarter of the patients are still followed, or else the
/// median time of an event if hardly any come that early.
fn usual_horizon(times: &[Observation], has_unit: bool) -> f64 {
    let mut events: Vec<f64> = times.iter().filter(|it| it.1).map(|it| it.0).collect();
    if events.is_empty() {
        return USUAL_HORIZON;
    }
    let mut limit = quantile(&mut times.iter().map(|it| it.0).collect::<Vec<_>>(), 0.75);
    if has_unit && quantile(&mut events, 1.0 / 3.0) <= USUAL_HORIZON {
        limit = limit.min(USUAL_HORIZON);
    }
    let round = round_times(limit, has_unit).pop();
    round.filter(|&it| it >= quantile(&mut events, 0.2)).unwrap_or(quantile(&mut events, 0.5))
}

/// The round times up to a limit that are not tiny beside it, in rising order.
pub(crate) fn round_times(limit: f64, has_unit: bool) -> Vec<f64> {
    let power = libm::pow(10.0, libm::log10(limit).floor());
    let plain = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0].map(|multiple| multiple * power);
    let offered = if has_unit { &ROUND_TIMES[..] } else { &plain };
    offered.iter().copied().filter(|&it| it > limit / 20.0 && it <= limit).collect()
}
