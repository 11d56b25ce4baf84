//! Scoring new samples with a locked model.

use super::continuous::{ScoreValidation, score_call};
use super::reading::Reader;
use super::{LockedModel, OutcomeDefinition, ScoreError, Validation};
use crate::classify::Calibration;
use crate::cohort::Question;
use crate::dataset::Dataset;
use crate::formats::FileRole;
use crate::measure::ScoreCall;
use crate::pipeline::{Pipeline, Predictor};
use crate::stats::summary::{mean, variance};
use crate::study::FileDigest;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A value this many deviations beyond the training range is far outside it.
const FAR: f32 = 2.0;
/// A sample is unlike the training samples when it lies this much farther out than any of them.
const UNLIKE: f64 = 1.25;
/// Fewer samples cannot show that their genes were standardised.
const SAMPLES_TO_SEE_STANDARDISATION: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredSample {
    pub name: String,
    /// One for each outcome, or none when a flag forbids them.
    pub calls: Vec<Call>,
    pub flags: Vec<Flag>,
}

impl Scored {
    /// The validation of the first or only outcome.
    pub fn validation(&self) -> Option<&Validation> {
        self.validations.first()?.as_ref()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// Genes are positions among the model's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Flag {
    Missing(Vec<usize>),
    FarOutside(Vec<usize>),
    /// Its genes together are far from every class.
    Unlike,
    /// Forbids a call.
    TooFewValues,
    /// Forbids a call. It holds the evidence in words.
    OtherScale(String),
}

impl LockedModel {
    /// With a question that names the column of true classes, this is an external validation.
    pub fn score(&self, dataset: &Dataset, truth: Option<&Question>) -> Result<Scored, ScoreError> {
        let cohort = &dataset.cohort;
        let expression = dataset.files.iter().find(|file| file.role == FileRole::Expression);
        let file = expression.map_or("the file", |file| &file.name);
        let reader = Reader::new(&self.pipeline, cohort, file)?;
        let score = |(sample, name): (usize, &String)| {
            let values = reader.prepared(sample);
            let flags = self.flags(&reader, sample, &values);
            let forbidden =
                flags.iter().any(|flag| matches!(flag, Flag::TooFewValues | Flag::OtherScale(_)));
            let calls = if forbidden { vec![] } else { calls(&self.pipeline.predictor, &values) };
            (ScoredSample { name: name.clone(), calls, flags }, values)
        };
        let (samples, values): (Vec<_>, Vec<_>) =
            cohort.samples.par_iter().enumerate().map(score).unzip();
        self.check_file(file, &samples, &values)?;

        let overlap = self.overlap(cohort);
        let seen_in_training = overlap.is_most
            || expression.is_some_and(|file| self.training_files.contains(&file.sha256));
        let validate = |outcome, question: &Question| {
            let unseen = overlap.unseen(&samples);
            let validation =
                Validation::of(self, outcome, cohort, question, &unseen, seen_in_training)?;
            Ok::<_, ScoreError>(Validation {
                training_patients: overlap.left_out.len(),
                ..validation
            })
        };
        let namesake = |(place, outcome): (usize, &OutcomeDefinition)| {
            let patients = truth.map(|truth| truth.patients.clone()).unwrap_or_default();
            match validate(
                place,
                &Question { outcome: outcome.name.clone(), patients, ..Question::default() },
            ) {
                // Only a user who asked for a validation is stopped by a column of other labels.
                Err(_) if truth.is_none() || cohort.column(&outcome.name).is_none() => Ok(None),
                validation => validation.map(Some),
            }
        };
        let score_validation = truth.filter(|_| !self.kind().is_classes());
        let score_validation = score_validation
            .map(|truth| self.validate_scores(cohort, truth, &samples, seen_in_training))
            .transpose()?;
        let validations = if score_validation.is_some() {
            vec![]
        } else if self.has_several_outcomes() {
            truth.map(|truth| cohort.required_column(&truth.outcome)).transpose()?;
            self.outcomes.iter().enumerate().map(namesake).collect::<Result<_, _>>()?
        } else {
            vec![truth.map(|truth| validate(0, truth)).transpose()?]
        };
        let ids =
            |rows: &Vec<usize>| rows.iter().map(|&row| cohort.features[row].id.clone()).collect();
        Ok(Scored {
            validations,
            score_validation,
            times: self.survival_times(&[])?,
            matched: reader.gene_rows.iter().map(ids).collect(),
            notes: [&dataset.notes[..], &reader.notes, overlap.note(cohort).as_slice()].concat(),
            files: FileDigest::of(dataset),
            samples,
        })
    }

    /// Whether the training data had each gene standardised, which makes their order meaningless
    /// anywhere else.
    pub fn was_trained_on_z_scores(&self) -> bool {
        let mut scaling = self.pipeline.predictor.scaling.iter();
        scaling.all(|it| is_standard(it.mean.into(), it.deviation.into()))
    }

    fn flags(&self, reader: &Reader, sample: usize, values: &[f32]) -> Vec<Flag> {
        let Pipeline { genes, predictor, farthest, .. } = &self.pipeline;
        let genes_where = |test: &dyn Fn(usize, f32) -> bool| -> Vec<usize> {
            (0..values.len()).filter(|&gene| test(gene, values[gene])).collect()
        };
        let missing = genes_where(&|_, value| !value.is_finite());
        let measured = values.len() - missing.len();
        if measured < missing.len() {
            return vec![Flag::TooFewValues];
        }
        let mut flags = Vec::from_iter((!missing.is_empty()).then_some(Flag::Missing(missing)));
        if self.classifier().is_rank_based() {
            return flags;
        }
        let far = genes_where(&|gene, value| {
            let beyond = (genes[gene].least - value).max(value - genes[gene].greatest);
            beyond > FAR * predictor.scaling[gene].deviation
        });
        if let Some(scale) = reader.foreign_scale(sample) {
            return vec![Flag::OtherScale(format!("they look like “{}”", scale.name()))];
        }
        if 2 * far.len() > measured {
            let (gene, value) = (&genes[far[0]], values[far[0]]);
            return vec![Flag::OtherScale(format!(
                "once prepared, {} is {value:.2} where the training samples ran from {:.2} to {:.2}, and most of the genes are as far out",
                gene.feature.name(),
                gene.least,
                gene.greatest,
            ))];
        }
        flags.extend((self.pipeline.distance(values) > UNLIKE * farthest).then_some(Flag::Unlike));
        flags.extend((!far.is_empty()).then_some(Flag::FarOutside(far)));
        flags
    }

    /// Refuses a file whose fault lies with the whole and not with a few samples.
    fn check_file(
        &self,
        file: &str,
        samples: &[ScoredSample],
        values: &[Vec<f32>],
    ) -> Result<(), ScoreError> {
        let flags = samples.iter().flat_map(|sample| &sample.flags);
        let evidence: Vec<&String> = flags
            .filter_map(|flag| if let Flag::OtherScale(words) = flag { Some(words) } else { None })
            .collect();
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
                evidence: evidence[0].clone(),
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
