//! Scoring new samples with a locked model.

use super::admission::Admitted;
use super::continuous::{ScoreValidation, score_call};
use super::reading::Reader;
use super::{Flag, LockedModel, OutcomeDefinition, ScoreError, Validation};
use crate::classify::Calibration;
use crate::cohort::{Cohort, Covariate, FollowUpAccount, OutcomeKind, Question};
use crate::dataset::{Dataset, Matcher};
use crate::formats::FileRole;
use crate::measure::ScoreCall;
use crate::pipeline::Predictor;
use crate::prepare::Scale;
use crate::stats::summary::{mean, variance};
use crate::study::FileDigest;
use rayon::prelude::*;

/// Fewer samples cannot show that their genes were standardised.
const SAMPLES_TO_SEE_STANDARDISATION: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scored {
    pub samples: Vec<ScoredSample>,
    /// For each of the model's genes, the identifiers that stood for it in the file.
    pub matched: Vec<Vec<String>>,
    /// For each of the model's outcomes, if its true classes are known.
    pub validations: Vec<Option<Validation>>,
    /// In their place, for the time to an event or a number.
    pub score_validation: Option<ScoreValidation>,
    /// The times at which a survival model's probabilities are shown.
    pub times: Vec<f64>,
    /// Every guess and repair in reading the files and matching their genes.
    pub notes: Vec<String>,
    pub files: Vec<FileDigest>,
    /// Whether a cohort's samples look foreign on average. It changes no sample's row.
    pub has_drifted: bool,
    /// Whether a validation was asked for on the very patients that the model learned from.
    pub seen_in_training: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScoredSample {
    pub name: String,
    /// One for each outcome, or none when a flag forbids them.
    pub calls: Vec<Call>,
    pub flags: Vec<Flag>,
}

impl ScoredSample {
    pub(crate) fn is_unscored(&self) -> bool {
        self.flags.iter().any(Flag::forbids_call)
    }

    pub fn is_foreign(&self) -> bool {
        self.flags.iter().any(|flag| flag.foreign().is_some())
    }
}

impl Scored {
    /// How many samples look foreign.
    pub fn foreign(&self) -> usize {
        self.samples.iter().filter(|sample| sample.is_foreign()).count()
    }

    /// Whether the file as a whole, and not just a stray sample, seems to come from elsewhere.
    pub fn needs_calibration(&self) -> bool {
        self.has_drifted || self.is_largely_foreign()
    }

    /// More of its samples look foreign than a cohort's own would by chance.
    pub(crate) fn is_largely_foreign(&self) -> bool {
        self.foreign() * 10 > self.samples.len()
    }

    /// A sample's call for the first or only outcome.
    pub(crate) fn call(&self, sample: usize) -> Option<&Call> {
        self.samples[sample].calls.first()
    }

    /// How the new patients' follow-up was read, if it was.
    pub fn follow_up(&self) -> Option<&FollowUpAccount> {
        let of_scores = || self.score_validation.as_ref()?.account.as_ref();
        self.validation().and_then(|it| it.follow_up.as_ref()).or_else(of_scores)
    }

    /// The validation of the first or only outcome.
    pub fn validation(&self) -> Option<&Validation> {
        self.validations.first()?.as_ref()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub class: usize,
    pub runner_up: usize,
    /// One for each class.
    pub probabilities: Vec<f64>,
    /// For each gene, how far the log odds of the class against the runner-up would fall if the
    /// gene had not been measured. A pair's genes share theirs.
    pub contributions: Vec<f64>,
    /// A risk or a number. The classes are then the risk groups, with no probabilities, and the
    /// contributions are to this score.
    pub score: Option<ScoreCall>,
}

impl LockedModel {
    /// With a question that names the column of true classes, this is an external validation.
    pub fn score(&self, dataset: &Dataset, truth: Option<&Question>) -> Result<Scored, ScoreError> {
        self.score_new(dataset, &[], None, truth)
    }

    /// As [`Self::score`], with each cohort that `dataset` joins read whole, as
    /// [`Dataset::open_each`] does, and with what the user says that the values are.
    pub(crate) fn score_new(
        &self,
        dataset: &Dataset,
        cohorts: &[(String, Dataset)],
        scale: Option<Scale>,
        truth: Option<&Question>,
    ) -> Result<Scored, ScoreError> {
        let cohort = &dataset.cohort;
        let mut scored = match cohorts {
            [] | [_] => {
                let stated =
                    cohort.scales.first().copied().filter(|_| cohort.cohort_column.is_none());
                let calls = self.call(cohort, expression_file(dataset), scale.or(stated))?;
                Scored { notes: [dataset.notes.clone(), calls.notes].concat(), ..calls }
            }
            _ => self.call_each(dataset, cohorts, scale)?,
        };
        let known = self.training_patients(cohort);
        // Leaving out half of the samples or more would leave no validation.
        let is_mostly_known = 2 * known.len() >= cohort.samples.len();
        let left_out = if is_mostly_known { vec![] } else { known };
        let unseen = &mut scored.samples.clone();
        left_out.iter().for_each(|&sample| unseen[sample].calls.clear());
        let validate = |outcome, question: &Question| {
            Validation::measure(self, outcome, cohort, question, unseen, left_out.len())
        };
        let namesake = |(place, outcome): (usize, &OutcomeDefinition)| {
            let patients = truth.map(|truth| truth.patients.clone()).unwrap_or_default();
            match validate(place, &Question { patients, ..Question::about(&outcome.name) }) {
                // Only a user who asked for a validation is stopped by a column of other labels.
                Err(_) if truth.is_none() || cohort.column(&outcome.name).is_none() => Ok(None),
                validation => validation.map(Some),
            }
        };
        match (self.kind(), truth) {
            (OutcomeKind::Labels, _) => {
                truth.map(|truth| cohort.required_column(&truth.outcome().name)).transpose()?;
                let each = self.outcomes.iter().enumerate().map(namesake);
                scored.validations = each.collect::<Result<_, _>>()?;
            }
            (_, None) => {}
            (OutcomeKind::Classes, Some(truth)) => {
                scored.validations.push(Some(validate(0, truth)?))
            }
            (_, Some(truth)) => {
                scored.score_validation = Some(self.validate_scores(cohort, truth, unseen)?)
            }
        }
        let is_tested =
            scored.score_validation.is_some() || scored.validations.iter().any(Option::is_some);
        scored.seen_in_training = is_tested && (is_mostly_known || self.has_seen(dataset));
        let names = Vec::from_iter(left_out.iter().map(|&it| cohort.samples[it].as_str()));
        let lead =
            "These samples seem to come from training patients, so a validation leaves them out";
        scored.notes.extend(names.first().map(|_| format!("{lead}: {}.", names.join(", "))));
        Ok(Scored { times: self.survival_times(&[])?, files: FileDigest::of(dataset), ..scored })
    }

    /// The “new” samples that seem to come from the patients that it was trained on.
    fn training_patients(&self, cohort: &Cohort) -> Vec<usize> {
        let matcher = Matcher::new(&cohort.features);
        let row = |id: &str, entrez| matcher.rows(id, None, entrez).first().copied();
        self.sketch.as_ref().map(|it| it.recognise(cohort, row)).unwrap_or_default()
    }

    /// Whether all the values come from files that the model was trained or calibrated on.
    fn has_seen(&self, dataset: &Dataset) -> bool {
        let local_files = self.local.iter().flat_map(|local| &local.files);
        let seen: Vec<&String> = self.training_files.iter().chain(local_files).collect();
        let used = FileDigest::hashes_in_use(&FileDigest::of(dataset));
        let expression = dataset.files.iter().filter(|file| file.role == FileRole::Expression);
        let mut hashes =
            expression.map(|file| &file.sha256).filter(|it| used.contains(it)).peekable();
        hashes.peek().is_some() && hashes.all(|hash| seen.contains(&hash))
    }

    fn call(
        &self,
        cohort: &Cohort,
        file: &str,
        stated: Option<Scale>,
    ) -> Result<Scored, ScoreError> {
        let pipeline = &self.pipeline;
        let reader = Reader::new(pipeline, cohort, file)?;
        let clinical =
            Covariate::read(&pipeline.clinical, cohort, &Vec::from_iter(0..cohort.samples.len()))?;
        let score = |(sample, name): (usize, &String)| {
            let Admitted { sighting, mut inputs, mut flags, .. } = reader.admit(sample, stated);
            inputs.extend(clinical.iter().map(|values| values[sample].unwrap_or(f32::NAN)));
            let lacking = pipeline
                .clinical
                .iter()
                .zip(&clinical)
                .filter(|(_, values)| values[sample].is_none());
            flags.extend(
                lacking.map(|(variable, _)| Flag::NoClinicalValue(variable.column.clone())),
            );
            flags.dedup();
            let forbidden = flags.iter().any(Flag::forbids_call);
            let calls = if forbidden { vec![] } else { calls(&pipeline.predictor, &inputs) };
            (ScoredSample { name: name.clone(), calls, flags }, (inputs, sighting))
        };
        let (samples, (values, sightings)): (Vec<_>, (Vec<_>, Vec<_>)) =
            cohort.samples.par_iter().enumerate().map(score).unzip();
        self.check_file(file, &samples, &values)?;
        let called = sightings.iter().zip(&samples).filter(|(_, sample)| !sample.calls.is_empty());
        let is_odd = |flag: &Flag| matches!(flag, Flag::Unlike | Flag::FarOutside(_));
        let odd = samples.iter().filter(|sample| sample.flags.iter().any(is_odd)).count();
        let has_drifted = odd > (samples.len() / 2).max(2)
            || pipeline.landmarks.has_drifted(&Vec::from_iter(called.map(|it| it.0)));
        let ids =
            |rows: &Vec<usize>| rows.iter().map(|&row| cohort.features[row].id.clone()).collect();
        let matched = reader.gene_rows.iter().map(ids).collect();
        Ok(Scored { samples, matched, notes: reader.notes, has_drifted, ..Scored::default() })
    }

    /// A cohort that cannot be scored does not stop the others.
    fn call_each(
        &self,
        joined: &Dataset,
        cohorts: &[(String, Dataset)],
        scale: Option<Scale>,
    ) -> Result<Scored, ScoreError> {
        let mut all =
            Scored { matched: vec![vec![]; self.pipeline.genes.len()], ..Scored::default() };
        let mut refusals = vec![];
        for (name, Dataset { cohort, notes, .. }) in cohorts {
            // Each repeats the notes on the files. Those on joining the cohorts do not apply.
            let unsaid: Vec<_> =
                notes.iter().filter(|it| !all.notes.contains(it)).cloned().collect();
            all.notes.extend(unsaid);
            // A scale that was only recognised is left for each sample to show by itself.
            let stated =
                cohort.scales.first().filter(|&&it| it != Scale::recognise(cohort.values.view()));
            match self.call(cohort, name, scale.or(stated.copied())) {
                Ok(calls) => {
                    all.samples.extend(calls.samples);
                    all.notes.extend(calls.notes.iter().map(|note| format!("{name}: {note}")));
                    all.has_drifted |= calls.has_drifted;
                    for (all, ids) in all.matched.iter_mut().zip(calls.matched) {
                        all.extend(ids);
                        all.sort_unstable();
                        all.dedup();
                    }
                }
                Err(refusal) => {
                    let flags = vec![Flag::Refused(refusal.to_string())];
                    let unscored = ScoredSample { name: String::new(), calls: vec![], flags };
                    all.samples.extend(vec![unscored; cohort.samples.len()]);
                    all.notes.push(refusal.to_string());
                    refusals.push(refusal);
                }
            }
        }
        if refusals.len() == cohorts.len() {
            return Err(refusals.swap_remove(0));
        }
        // Names that two cohorts share are told apart only in the joined table.
        all.samples
            .iter_mut()
            .zip(&joined.cohort.samples)
            .for_each(|(it, name)| it.name.clone_from(name));
        Ok(all)
    }

    /// Whether the training data had each gene standardised, which makes their order meaningless
    /// anywhere else.
    pub(crate) fn was_trained_on_z_scores(&self) -> bool {
        let mut scaling = self.pipeline.predictor.scaling.iter();
        scaling.all(|it| is_standard(it.mean.into(), it.deviation.into()))
    }

    /// Refuses a file whose fault lies with the whole and not with a few samples.
    fn check_file(
        &self,
        file: &str,
        samples: &[ScoredSample],
        values: &[Vec<f32>],
    ) -> Result<(), ScoreError> {
        let flags = samples.iter().flat_map(|sample| &sample.flags);
        let evidence: Vec<_> =
            flags.filter(|flag| flag.forbids_call()).filter_map(Flag::foreign).collect();
        let calls = samples.iter().filter(|sample| !sample.calls.is_empty()).count();
        let standardised = |gene: usize| {
            let values: Vec<f64> =
                values.iter().map(|v| v[gene].into()).filter(|v: &f64| v.is_finite()).collect();
            values.len() >= SAMPLES_TO_SEE_STANDARDISATION
                && is_standard(mean(values.iter().copied()), variance(&values).sqrt())
        };
        let file = file.into();
        if evidence.len() > calls {
            Err(ScoreError::OtherScale {
                file,
                trained: self.pipeline.preparation.scale.name(),
                evidence: evidence[0].to_string(),
            })
        } else if calls == 0 {
            Err(ScoreError::NoValues { file })
        } else if self.classifier().is_rank_based()
            && !self.was_trained_on_z_scores()
            && (0..self.pipeline.genes.len()).all(standardised)
        {
            Err(ScoreError::Standardised { file })
        } else {
            Ok(())
        }
    }
}

/// The name to give the new samples' values in a message.
pub(super) fn expression_file(dataset: &Dataset) -> &str {
    let expression = dataset.files.iter().find(|file| file.role == FileRole::Expression);
    expression.map_or("the file", |file| &file.name)
}

fn is_standard(mean: f64, deviation: f64) -> bool {
    mean.abs() < 0.1 && (deviation - 1.0).abs() < 0.15
}

/// One for each outcome.
fn calls(predictor: &Predictor, values: &[f32]) -> Vec<Call> {
    let mut values: Vec<f32> =
        values.iter().map(|&v| if v.is_finite() { v } else { f32::NAN }).collect();
    if let Some(call) = score_call(predictor, &values) {
        return vec![call];
    }
    let (scores, predicted) = (predictor.scores_of(&values), predictor.classify(&values));
    let without = |gene: usize| {
        let value = std::mem::replace(&mut values[gene], f32::NAN);
        let scores = predictor.scores_of(&values);
        values[gene] = value;
        scores
    };
    let without: Vec<Vec<f64>> = (0..predictor.genes.len()).map(without).collect();
    let share = if predictor.model.is_rank_based() { 0.5 } else { 1.0 };
    let call = |(outcome, calibration): (usize, &Calibration)| {
        let (class, probabilities) = predicted[outcome].clone();
        let score = |scores: &[f64], class: usize| scores[outcome * probabilities.len() + class];
        let others = (0..probabilities.len()).filter(|&other| other != class);
        let runner_up = others
            .max_by(|&a, &b| score(&scores, a).total_cmp(&score(&scores, b)))
            .unwrap_or(class);
        let lead = |scores: &[f64]| {
            share * calibration.slope * (score(scores, class) - score(scores, runner_up))
        };
        let contributions = without.iter().map(|without| lead(&scores) - lead(without)).collect();
        Call { class, runner_up, probabilities, contributions, score: None }
    };
    predictor.calibrations().iter().enumerate().map(call).collect()
}
