//! Local calibration: a model for one site, from a few of its samples of known class.
//!
//! The genes and weights stay. The preparation, the genes' levels, the threshold and the slope of
//! the probabilities become the site's.

use super::external::true_classes;
use super::reading::{Reader, locate};
use super::scoring::expression_file;
use super::{Flag, LockedModel, ScoreError};
use crate::classify::{Aim, Calibration, Cutoff, Model};
use crate::cohort::{Cohort, Feature, Question};
use crate::dataset::{Dataset, Matcher};
use crate::pipeline::{FrozenSteps, Landmarks, Link, Pipeline, Sighting};
use crate::prepare::{Preparation, Profiles, ReferenceGene, Scale};
use crate::stats::quantiles;
use crate::stats::summary::{mean, ratio, variance};
use crate::study::FileDigest;
use serde::{Deserialize, Serialize};

/// One sample of a class says nothing of how far its mean can be trusted.
const FEWEST_IN_A_CLASS: usize = 2;
/// Classes that lie the wrong way round by this many standard errors are no bad luck.
const CLEARLY_REVERSED: f64 = -4.0;
/// A few samples do not show a gene's range, so it is taken as this many deviations each way.
const RANGE: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CalibrationError {
    #[error(
        "Only a model of genes alone, for one outcome with classes, can be calibrated locally. Train a model for the outcome that is needed."
    )]
    OtherOutcome,
    #[error("Only a model of two classes has a threshold to choose. Leave that option out.")]
    NoThreshold,
    #[error(
        "The files hold several cohorts, and a calibration is for one laboratory. Give the files of one, or hold the others back."
    )]
    SeveralCohorts,
    #[error(
        "{file} has {found} usable samples of “{class}”, and calibration needs at least {FEWEST_IN_A_CLASS} of each class; five are advised. Add samples of that class, or check their labels and values."
    )]
    TooFew { file: String, class: String, found: usize },
    #[error("In {file}, read as “{}”, the samples of “{positive}” score clearly lower than the others, which is the wrong way round. Check that the classes are not swapped, and state the scale if the values are Ct.", .scale.name())]
    Reversed { file: String, scale: Scale, positive: String },
    #[error(transparent)]
    Score(#[from] ScoreError),
}

/// What a model was calibrated from and on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalCalibration {
    /// The fingerprint of the model that it was made from.
    pub parent: String,
    /// SHA-256 of each local file.
    pub files: Vec<String>,
    /// The local samples of each class.
    pub samples: Vec<usize>,
    /// How many of them the new model calls correctly. They set its threshold, so this flatters it.
    pub correct: usize,
    /// Present with two classes.
    pub threshold: Option<ThresholdError>,
}

/// How well a few samples fix the threshold. Both are in standard deviations of the score within a
/// class.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThresholdError {
    /// The distance between the classes' mean scores.
    pub separation: f64,
    /// Half the width of the threshold's 95% interval.
    pub margin: f64,
    /// That interval, as probabilities of the second class.
    pub low: f64,
    pub high: f64,
}

/// A local sample of known class.
struct Known {
    class: usize,
    sighting: Sighting,
    inputs: Vec<f32>,
}

impl LockedModel {
    pub fn can_be_calibrated(&self) -> bool {
        matches!(self.pipeline.predictor.link, Link::Classes(_))
            && self.pipeline.clinical.is_empty()
    }

    /// The model with another aim for its threshold, which [`Self::calibrate`] then meets.
    pub(crate) fn aiming_at(mut self, aim: Aim) -> Result<Self, CalibrationError> {
        if !aim.is_balanced() {
            match &mut self.pipeline.predictor.link {
                Link::Classes(it) if it.priors.len() == 2 => {
                    it.cutoff = Some(Cutoff { aim, margin: 0.0, zone: None })
                }
                _ => return Err(CalibrationError::NoThreshold),
            }
        }
        Ok(self)
    }

    /// A new model for the site that `dataset` comes from. The scale is recognised unless given.
    pub fn calibrate(
        &self,
        dataset: &Dataset,
        truth: &Question,
        scale: Option<Scale>,
    ) -> Result<Self, CalibrationError> {
        let (Link::Classes(trained), true) =
            (&self.pipeline.predictor.link, self.can_be_calibrated())
        else {
            return Err(CalibrationError::OtherOutcome);
        };
        if dataset.cohort.cohort_column.is_some() {
            return Err(CalibrationError::SeveralCohorts);
        }
        let (cohort, file, names) = (&dataset.cohort, expression_file(dataset), self.class_names());
        let (classes, _) = true_classes(self.outcome(), cohort, truth)?;
        let labelled: Vec<usize> =
            (0..classes.len()).filter(|&sample| classes[sample].is_some()).collect();
        let scale = scale
            .or(cohort.scales.first().copied())
            .unwrap_or_else(|| self.scale_at(cohort, &labelled));
        let referenced = self.against_references(&cohort.features).filter(|_| scale == Scale::Ct);
        let mut pipeline = referenced.map_or_else(|| self.pipeline.clone(), |it| it.pipeline);
        let rows = locate(&pipeline, cohort, &Matcher::new(&cohort.features), file)?;
        pipeline.preparation = site_steps(&pipeline, cohort, &labelled, &rows, scale);
        pipeline.landmarks = Landmarks::unfitted(&site_features(&pipeline, cohort, &rows));
        let known = read_known(&pipeline, cohort, file, &classes)?;
        let counts: Vec<usize> = (0..names.len())
            .map(|class| known.iter().filter(|it| it.class == class).count())
            .collect();
        if let Some(class) = counts.iter().position(|&count| count < FEWEST_IN_A_CLASS) {
            return Err(CalibrationError::TooFew {
                file: file.into(),
                class: names[class].into(),
                found: counts[class],
            });
        }
        recentre(&mut pipeline, &known);
        place_threshold(&mut pipeline, &known, names.len());

        let scored: Vec<(usize, Vec<f64>)> =
            known.iter().map(|it| (it.class, pipeline.predictor.scores_of(&it.inputs))).collect();
        let (priors, cutoff) = (trained.priors.clone(), self.aim().cutoff(&scored));
        let calibration = Calibration { priors, cutoff, ..Calibration::fit(&counts, &scored) };
        let threshold = (names.len() == 2).then(|| ThresholdError::estimate(&scored, &calibration));

        if threshold.is_some_and(|it| it.separation < CLEARLY_REVERSED * separation_error(&counts))
        {
            return Err(CalibrationError::Reversed {
                file: file.into(),
                scale,
                positive: names[1].into(),
            });
        }
        let local = LocalCalibration {
            parent: self.fingerprint(),
            files: FileDigest::hashes_in_use(&FileDigest::of(dataset)),
            samples: counts,
            correct: scored
                .iter()
                .filter(|(class, scores)| calibration.call(scores) == *class)
                .count(),
            threshold,
        };
        pipeline.predictor.link = Link::Classes(calibration);
        let sightings = known.into_iter().map(|it| it.sighting).collect();
        pipeline.landmarks = Landmarks::from_sightings(
            pipeline.landmarks.features,
            &[sightings],
            !pipeline.predictor.is_ratio(),
        );
        let made_by = env!("CARGO_PKG_VERSION").into();
        Ok(Self { pipeline, local: Some(local), made_by, first_fingerprint: None, ..self.clone() })
    }

    /// The scale that most of these samples would be scored on.
    fn scale_at(&self, cohort: &Cohort, samples: &[usize]) -> Scale {
        let Ok(reader) = Reader::new(&self.pipeline, cohort, "") else {
            return Scale::recognise(cohort.values.view());
        };
        Scale::commonest(&Vec::from_iter(
            samples.iter().map(|&sample| reader.admit(sample, None).scale),
        ))
    }
}

/// The standard error of the separation of classes with this many samples each.
pub(crate) fn separation_error(samples: &[usize]) -> f64 {
    samples.iter().map(|&count| 1.0 / count as f64).sum::<f64>().sqrt()
}

/// The site's features, with the model's genes under the model's names.
fn site_features(pipeline: &Pipeline, cohort: &Cohort, rows: &[Vec<usize>]) -> Vec<Feature> {
    let is_other = |(row, _): &(usize, &Feature)| rows.iter().all(|rows| !rows.contains(row));
    let others = cohort.features.iter().enumerate().filter(is_other).map(|(_, feature)| feature);
    pipeline.genes.iter().map(|gene| &gene.feature).chain(others).cloned().collect()
}

fn site_steps(
    pipeline: &Pipeline,
    cohort: &Cohort,
    samples: &[usize],
    rows: &[Vec<usize>],
    scale: Scale,
) -> FrozenSteps {
    let preparation = Preparation { scale: Some(scale), ..Preparation::default() };
    let profiles = Profiles::prepare(cohort, preparation);
    let mut steps =
        FrozenSteps::learn(&profiles, cohort, samples, preparation.steps(scale, profiles.level()));
    if pipeline.predictor.model.is_rank_based() {
        steps.reference.clear();
    } else if !steps.reference.is_empty() {
        let own = pipeline.genes.iter().zip(rows).map(|(gene, rows)| {
            ReferenceGene(gene.feature.id.clone(), gene.feature.entrez, steps.reference[rows[0]].2)
        });
        let others = steps
            .reference
            .iter()
            .zip(0..)
            .filter(|(_, row)| rows.iter().all(|rows| !rows.contains(row)));
        // A laboratory that runs qPCR will run only the model's own genes.
        let others = others.filter(|_| scale != Scale::Ct);
        steps.reference = own.chain(others.map(|(gene, _)| gene.clone())).collect();
    }
    steps
}

fn read_known(
    pipeline: &Pipeline,
    cohort: &Cohort,
    file: &str,
    classes: &[Option<usize>],
) -> Result<Vec<Known>, ScoreError> {
    let (reader, scale) = (Reader::new(pipeline, cohort, file)?, pipeline.preparation.scale);
    let known = |(sample, class): (usize, &Option<usize>)| {
        let (class, admitted) = ((*class)?, reader.admit(sample, Some(scale)));
        let is_empty = |flag: &Flag| matches!(flag, Flag::TooFewValues | Flag::Blank);
        let sighting = reader.prepared(&reader.column(sample), scale);
        let is_ranked = pipeline.predictor.model.is_rank_based();
        let inputs = if is_ranked { admitted.inputs } else { sighting.signature.clone() };
        (!admitted.flags.iter().any(is_empty)).then_some(Known { class, sighting, inputs })
    };
    Ok(classes.iter().enumerate().filter_map(known).collect())
}

/// Moves each gene so that the point midway between the classes is where it was in training.
fn recentre(pipeline: &mut Pipeline, known: &[Known]) {
    let genes = pipeline.genes.iter_mut().zip(&mut pipeline.predictor.scaling);
    for (place, (gene, scaling)) in genes.enumerate() {
        let values = |class: Option<usize>| -> Vec<f64> {
            let members = known.iter().filter(|it| class.is_none_or(|class| it.class == class));
            members
                .map(|it| f64::from(it.sighting.signature[place]))
                .filter(|it| it.is_finite())
                .collect()
        };
        let (all, before) = (values(None), mean(gene.class_means.iter().copied()));
        let centre = if all.is_empty() { before } else { mean(all.iter().copied()) };
        for (class, class_mean) in gene.class_means.iter_mut().enumerate() {
            let own = values(Some(class));
            *class_mean = if own.is_empty() { centre } else { mean(own) };
        }
        scaling.mean += (mean(gene.class_means.iter().copied()) - before) as f32;
        let reach = RANGE * variance(&all).sqrt();
        gene.least = all.iter().copied().fold(centre - reach, f64::min) as f32;
        gene.greatest = all.iter().copied().fold(centre + reach, f64::max) as f32;
    }
    // Samples lie closer to their own means than later ones will.
    let distances = known.iter().map(|it| 1.5 * pipeline.distance(&it.sighting.signature));
    pipeline.farthest = distances.fold(pipeline.farthest, f64::max);
}

/// Sets a weighted sum's intercepts so that the classes' mean scores lie equally far from the
/// threshold. Other classifiers have none, and rely on the genes' new levels alone.
fn place_threshold(pipeline: &mut Pipeline, known: &[Known], classes: usize) {
    let mean_scores = |class: usize| {
        let members = known.iter().filter(|it| it.class == class);
        let scores: Vec<_> = members.map(|it| pipeline.predictor.scores_of(&it.inputs)).collect();
        let lead = |of: usize| mean(scores.iter().map(|it| it[of] - mean(it.iter().copied())));
        (0..classes).map(lead).collect()
    };
    let scores: Vec<Vec<f64>> = (0..classes).map(mean_scores).collect();
    let intercepts = match &mut pipeline.predictor.model {
        Model::Linear(linear) => &mut linear.intercepts,
        Model::Pairs(pairs) => &mut pairs.votes.intercepts,
        _ => return,
    };
    for (class, intercept) in intercepts.iter_mut().enumerate() {
        *intercept -= scores[class][class].midpoint(mean(scores.iter().map(|it| it[class])));
    }
}

impl ThresholdError {
    fn estimate(scored: &[(usize, Vec<f64>)], calibration: &Calibration) -> Self {
        let [negative, positive] = [0, 1].map(|class| {
            Vec::from_iter(scored.iter().filter(|it| it.0 == class).map(|(_, it)| it[1] - it[0]))
        });
        let squares = |scores: &[f64]| variance(scores) * (scores.len() - 1) as f64;
        let freedom = scored.len() - 2;
        let deviation = ((squares(&negative) + squares(&positive)) / freedom as f64).sqrt();
        let (cut, aim) =
            (calibration.margin(), calibration.cutoff.map(|it| it.aim).unwrap_or_default());
        // A cut for one class's sake lies some deviations from its mean, so both their errors count.
        let of_class = |scores: &[f64]| {
            let (reach, count) =
                (ratio(cut - mean(scores.iter().copied()), deviation), scores.len() as f64);
            1.0 / count + reach * reach / (2.0 * (count - 1.0))
        };
        let squared_error = match (aim.sensitivity, aim.specificity) {
            (Some(_), _) => of_class(&positive),
            (_, Some(_)) => of_class(&negative),
            _ => (1.0 / negative.len() as f64 + 1.0 / positive.len() as f64) / 4.0,
        };
        let margin = quantiles::student(0.975, freedom) * squared_error.sqrt();
        let [low, high] = [-margin, margin]
            .map(|end| calibration.probabilities(&[0.0, cut + end * deviation])[1]);
        Self { separation: ratio(mean(positive) - mean(negative), deviation), margin, low, high }
    }
}
