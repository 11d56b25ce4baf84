//! A locked model of the time to an event, or of a number, on new samples.

use super::new_cohorts::{design, intervals_seed, predictions};
use super::{Call, LockedModel, ScoreError, ScoredSample};
use crate::cohort::{
    Cohort, Continuous, FollowUp, FollowUpAccount, FollowUpError, OutcomeKind, Question,
    QuestionError, Response, round_times,
};
use crate::measure::{Performance, Prediction, Prognosis, ScoreCall};
use crate::pipeline::{Hazard, Link, Predictor};

/// Later years are shown only when asked for.
const LATEST_USUAL: f64 = 10.0;
/// Fewer events or numbers than this cannot measure a model.
const FEWEST_TO_MEASURE: usize = 3;

/// The scores of new samples against what became of them.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreValidation {
    /// The positions of the samples that have both an outcome and a score.
    pub samples: Vec<usize>,
    /// One for each of those.
    pub response: Response,
    pub predictions: Vec<Prediction<ScoreCall>>,
    /// Absent where too few have an event or a number.
    pub performance: Option<Performance>,
    pub prognosis: Option<Prognosis>,
    /// How the follow-up was read.
    pub account: Option<FollowUpAccount>,
}

impl LockedModel {
    pub fn kind(&self) -> OutcomeKind {
        match self.pipeline.predictor.link {
            Link::Classes(_) => OutcomeKind::Classes,
            Link::Labels(_) => OutcomeKind::Labels,
            Link::Survival(_) => OutcomeKind::Survival,
            Link::Number(_) => OutcomeKind::Number,
        }
    }

    pub(crate) fn hazard(&self) -> Option<&Hazard> {
        if let Link::Survival(hazard) = &self.pipeline.predictor.link { Some(hazard) } else { None }
    }

    /// Whether its times are in years, and not in the training data's unknown unit.
    fn has_time_unit(&self) -> bool {
        self.outcome().follow_up.as_ref().is_some_and(|it| it.unit.is_some())
    }

    /// The times at which to give a probability of survival: those asked for, or round ones.
    pub fn survival_times(&self, asked: &[f64]) -> Result<Vec<f64>, ScoreError> {
        let Some(&Hazard { longest, horizon, .. }) = self.hazard() else {
            return if asked.is_empty() { Ok(vec![]) } else { Err(ScoreError::NoTimes) };
        };
        if let Some(&time) = asked.iter().find(|&&time| !(time > 0.0 && time <= longest)) {
            let unit = if self.has_time_unit() { " years" } else { "" };
            return Err(ScoreError::BeyondFollowUp { time, longest, unit });
        }
        let limit = if self.has_time_unit() { longest.min(LATEST_USUAL) } else { longest };
        let usual = [round_times(limit, self.has_time_unit()), vec![horizon]].concat();
        let mut times = if asked.is_empty() { usual } else { asked.into() };
        times.sort_by(f64::total_cmp);
        times.dedup();
        Ok(times)
    }

    pub(super) fn validate_scores(
        &self,
        cohort: &Cohort,
        question: &Question,
        scored: &[ScoredSample],
    ) -> Result<ScoreValidation, ScoreError> {
        let call = |sample: usize| scored[sample].calls.first()?.score;
        let mut samples: Vec<usize> = (0..scored.len()).filter(|&it| call(it).is_some()).collect();
        let (response, account) = match self.hazard().zip(self.outcome().follow_up.as_ref()) {
            Some((hazard, trained)) => {
                self.read_follow_up(trained, hazard, cohort, question, &mut samples)?
            }
            None => {
                let column = cohort.required_column(&question.outcome().name)?;
                (Response::read_numbers(column, &mut samples)?, None)
            }
        };
        let patients = cohort.related(question, &[])?.patients;
        let outcome = Continuous { response, design: design(cohort, &patients, &samples) };
        let predictions = predictions(samples.iter().flat_map(|&it| call(it)));
        let is_enough = outcome.informative() >= FEWEST_TO_MEASURE;
        let measure = || Performance::within_cohorts(&predictions, &outcome, intervals_seed());
        Ok(ScoreValidation {
            performance: is_enough.then(measure),
            prognosis: is_enough.then(|| Prognosis::measure(&outcome, &predictions)).flatten(),
            samples,
            response: outcome.response,
            predictions,
            account,
        })
    }

    fn read_follow_up(
        &self,
        trained: &FollowUp,
        hazard: &Hazard,
        cohort: &Cohort,
        question: &Question,
        samples: &mut Vec<usize>,
    ) -> Result<(Response, Option<FollowUpAccount>), QuestionError> {
        let data = trained.read_new_cohort(&self.outcome().name, cohort, question)?;
        let mut data = data.ok_or(FollowUpError::OtherClasses)?;
        let read_as = &data.account.read_as;
        match (trained.unit, read_as.unit) {
            (Some(_), None) => {
                return Err(FollowUpError::NoUnit(read_as.time.clone().unwrap_or_default()).into());
            }
            // The model's unit is unknown, so the times can only be taken as they are written.
            (None, Some(unit)) => {
                data.times.iter_mut().flatten().for_each(|time| time.years *= unit.in_a_year());
            }
            _ => {}
        }
        Ok((Response::read_times(&data, Some(hazard.horizon), samples), Some(data.account)))
    }
}

/// None for a predictor of classes. `values` has NaN for a gap, which then contributes nothing.
pub(super) fn score_call(predictor: &Predictor, values: &[f32]) -> Option<Call> {
    let score = predictor.score_call(values)?;
    let inputs = predictor.scaling.iter().zip(values).map(|(scaling, &value)| scaling.apply(value));
    let contributions = inputs
        .zip(predictor.score_weights())
        .take(predictor.genes.len())
        .map(|(x, w)| w * f64::from(x))
        .collect();
    let class = usize::from(score.is_high_risk());
    Some(Call {
        class,
        runner_up: 1 - class,
        probabilities: vec![],
        contributions,
        score: Some(score),
    })
}
