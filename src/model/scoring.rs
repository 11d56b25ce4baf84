//! Scoring new samples with a locked model.

use super::locked::distance;
use super::reading::Reader;
use super::{Gene, LockedModel, ScoreError, Validation};
use crate::cohort::Question;
use crate::dataset::Dataset;
use crate::formats::FileRole;
use crate::methods::Predictor;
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
    /// Present when the true classes were given.
    pub validation: Option<Validation>,
    /// Every guess and repair in reading the files and matching their genes.
    pub notes: Vec<String>,
    pub files: Vec<FileDigest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredSample {
    pub name: String,
    /// Absent when a flag forbids one.
    pub call: Option<Call>,
    pub flags: Vec<Flag>,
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
        let (reader, predictor) = (Reader::new(self, cohort, file)?, self.predictor());
        let score = |(sample, name): (usize, &String)| {
            let values = reader.prepared(sample);
            let flags = self.flags(&reader, sample, &values);
            let forbidden =
                flags.iter().any(|flag| matches!(flag, Flag::TooFewValues | Flag::OtherScale(_)));
            let call = (!forbidden).then(|| call(&predictor, &values));
            (ScoredSample { name: name.clone(), call, flags }, values)
        };
        let (samples, values): (Vec<_>, Vec<_>) =
            cohort.samples.par_iter().enumerate().map(score).unzip();
        self.check_file(file, &samples, &values)?;

        let seen_in_training =
            expression.is_some_and(|file| self.training.files.contains(&file.sha256));
        let validate =
            |question| Validation::of(self, cohort, question, &samples, seen_in_training);
        let ids =
            |rows: &Vec<usize>| rows.iter().map(|&row| cohort.features[row].id.clone()).collect();
        Ok(Scored {
            validation: truth.map(validate).transpose()?,
            matched: reader.gene_rows.iter().map(ids).collect(),
            notes: [&dataset.notes[..], &reader.notes].concat(),
            files: FileDigest::of(dataset),
            samples,
        })
    }

    /// Whether the training data had each gene standardised, which makes their order meaningless
    /// anywhere else.
    pub fn was_trained_on_z_scores(&self) -> bool {
        self.genes
            .iter()
            .all(|gene| is_standard(gene.scaling.mean.into(), gene.scaling.deviation.into()))
    }

    fn flags(&self, reader: &Reader, sample: usize, values: &[f32]) -> Vec<Flag> {
        let genes_where = |test: fn(&Gene, f32) -> bool| -> Vec<usize> {
            (0..values.len()).filter(|&gene| test(&self.genes[gene], values[gene])).collect()
        };
        let missing = genes_where(|_, value| !value.is_finite());
        let measured = values.len() - missing.len();
        if measured < missing.len() {
            return vec![Flag::TooFewValues];
        }
        let mut flags = Vec::from_iter((!missing.is_empty()).then_some(Flag::Missing(missing)));
        if self.classifier.is_rank_based() {
            return flags;
        }
        let far = genes_where(|gene, value| {
            (gene.least - value).max(value - gene.greatest) > FAR * gene.scaling.deviation
        });
        if let Some(scale) = reader.foreign_scale(sample) {
            return vec![Flag::OtherScale(format!("they look like “{}”", scale.name()))];
        }
        if 2 * far.len() > measured {
            let (gene, value) = (&self.genes[far[0]], values[far[0]]);
            return vec![Flag::OtherScale(format!(
                "once prepared, {} is {value:.2} where the training samples ran from {:.2} to {:.2}, and most of the genes are as far out",
                gene.feature.name(),
                gene.least,
                gene.greatest,
            ))];
        }
        flags.extend(
            (distance(&self.genes, values) > UNLIKE * self.training.farthest)
                .then_some(Flag::Unlike),
        );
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
        let calls = samples.iter().filter(|sample| sample.call.is_some()).count();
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
                trained: self.preparation.scale.name(),
                evidence: evidence[0].clone(),
            })
        } else if calls == 0 {
            Err(ScoreError::NoValues { file })
        } else if self.classifier.is_rank_based()
            && !self.was_trained_on_z_scores()
            && (0..self.genes.len()).all(standardised)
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

fn call(predictor: &Predictor, values: &[f32]) -> Call {
    let mut values: Vec<f32> =
        values.iter().map(|&v| if v.is_finite() { v } else { f32::NAN }).collect();
    let (scores, (class, probabilities)) = (predictor.scores(&values), predictor.predict(&values));
    let others = (0..scores.len()).filter(|&other| other != class);
    let runner_up = others.max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(class);
    let share = if predictor.model.is_rank_based() { 0.5 } else { 1.0 };
    let lead = |scores: &[f64]| {
        share * predictor.calibration.sharpness * (scores[class] - scores[runner_up])
    };
    let contribution = |gene: usize| {
        let value = std::mem::replace(&mut values[gene], f32::NAN);
        let without = lead(&predictor.scores(&values));
        values[gene] = value;
        lead(&scores) - without
    };
    Call {
        class,
        runner_up,
        probabilities,
        contributions: (0..predictor.genes.len()).map(contribution).collect(),
    }
}
