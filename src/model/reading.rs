//! From a new file's values to the prepared values of a model's genes, one sample at a time.

use crate::cohort::{Cohort, Feature, QuestionError};
use crate::dataset::Matcher;
use crate::pipeline::{Gene, Pipeline};
use crate::prepare::Scale;

/// With less of the reference than this, what is there says too little of a sample's overall level.
const LEAST_REFERENCE_SHARE: f64 = 0.2;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ScoreError {
    #[error(
        "This model does not predict the time to an event, so it gives no probability at a time. Leave the times out."
    )]
    NoTimes,
    #[error(
        "The model says nothing of {time}{unit}, since its patients were followed for at most {longest:.2}{unit}. Give a time above zero and up to that."
    )]
    BeyondFollowUp { time: f64, longest: f64, unit: &'static str },
    #[error(
        "The model has no gene, so it cannot tell samples apart. Use a model from another analysis."
    )]
    NoGenes,
    #[error("{file} lacks {} of the model's {wanted} genes: {}. Add them, or annotation that names them; or train again with the candidates restricted to this platform's genes.", .missing.len(), .missing.join(", "))]
    MissingGenes { file: String, missing: Vec<String>, wanted: usize },
    #[error(
        "In {file}, the values of {gene} were not read as numbers; the first is “{value}”. Correct them, or mark {gene} as values."
    )]
    NotNumbers { file: String, gene: String, value: String },
    #[error(
        "{file} has only {found} of the {wanted} features that the model normalises each sample over. Give each sample's whole profile, or train with the method “Top-scoring pairs”, which needs only its own genes."
    )]
    NeedsWholeProfile { file: String, found: usize, wanted: usize },
    #[error(
        "The values in {file} are on another scale than the model was trained on ({trained}): {evidence}. Process them as the training data were, or train with the method “Top-scoring pairs”, which needs no common scale."
    )]
    OtherScale { file: String, trained: &'static str, evidence: String },
    #[error(
        "Each gene in {file} has been standardised across the samples, so which of two genes is higher no longer means what it did in training. Give the values from before that step."
    )]
    Standardised { file: String },
    #[error(
        "No sample in {file} has values for at least half of the model's genes. Check that the values were exported."
    )]
    NoValues { file: String },
    #[error("No value of “{column}” is one of the model's classes ({}); it has {}. Say which value means which class, or rename them in the sample table.", .classes.join(", "), .levels.join(", "))]
    OtherLabels { column: String, classes: Vec<String>, levels: Vec<String> },
    #[error("The model has no class “{name}”. Choose from: {}.", .classes.join(", "))]
    NoClass { name: String, classes: Vec<String> },
    #[error(transparent)]
    Question(#[from] QuestionError),
}

/// A model's genes, located in one file.
pub(super) struct Reader<'a> {
    pipeline: &'a Pipeline,
    cohort: &'a Cohort,
    /// The file's rows for each of the model's genes.
    pub gene_rows: Vec<Vec<usize>>,
    /// The file's rows for each value of the profile that the preparation works on.
    profile_rows: Vec<Vec<usize>>,
    /// Each of the model's genes' place in that profile.
    places: Vec<usize>,
    absent: Vec<usize>,
    /// Guesses made in matching, in plain words.
    pub notes: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(pipeline: &'a Pipeline, cohort: &'a Cohort, file: &str) -> Result<Self, ScoreError> {
        pipeline.genes.first().ok_or(ScoreError::NoGenes)?;
        let matcher = Matcher::new(&cohort.features);
        let gene_rows: Vec<_> =
            pipeline.genes.iter().map(|gene| matcher.rows_of(&gene.feature)).collect();
        let named = |is_meant: &dyn Fn(&[usize]) -> bool| -> Vec<String> {
            let genes = pipeline.genes.iter().zip(&gene_rows).filter(|(_, rows)| is_meant(rows));
            genes.map(|(gene, _)| full_name(&gene.feature)).collect()
        };
        let unmatched = pipeline.genes.iter().zip(&gene_rows).filter(|(_, rows)| rows.is_empty());
        let mut names = unmatched.flat_map(|(gene, _)| [&gene.feature.id, gene.feature.name()]);
        if let Some(column) = names.find_map(|name| cohort.column(name)) {
            let value = column.values.iter().flatten().next().cloned().unwrap_or_default();
            return Err(ScoreError::NotNumbers {
                file: file.into(),
                gene: column.name.clone(),
                value,
            });
        }
        let missing = named(&<[usize]>::is_empty);
        if !missing.is_empty() {
            return Err(ScoreError::MissingGenes {
                file: file.into(),
                missing,
                wanted: pipeline.genes.len(),
            });
        }

        let reference = &pipeline.preparation.reference;
        let (profile_rows, places) = if reference.is_empty() {
            (gene_rows.clone(), (0..gene_rows.len()).collect())
        } else {
            let mut rows: Vec<_> =
                reference.iter().map(|gene| matcher.rows(&gene.0, None, gene.1)).collect();
            let place = |gene: &Gene| reference.iter().position(|other| other.0 == gene.feature.id);
            let places: Vec<usize> = pipeline.genes.iter().filter_map(place).collect();
            places.iter().zip(&gene_rows).for_each(|(&place, found)| rows[place].clone_from(found));
            (rows, places)
        };
        let absent: Vec<usize> =
            (0..profile_rows.len()).filter(|&i| profile_rows[i].is_empty()).collect();
        let (wanted, found) = (profile_rows.len(), profile_rows.len() - absent.len());
        if (found as f64) < LEAST_REFERENCE_SHARE * wanted as f64 {
            return Err(ScoreError::NeedsWholeProfile { file: file.into(), found, wanted });
        }

        let listing = |names: Vec<String>, lead: &str| {
            (!names.is_empty()).then(|| format!("{lead}: {}.", names.join(", ")))
        };
        let notes = [
            listing(named(&|rows| rows.len() > 1), "Where the file has several rows for a gene, each sample's highest value was used"),
            listing(
                named(&|rows| rows.len() == 1 && matcher.is_repeated(rows[0])),
                "These identifiers occur more than once in the file, and their copies were taken in the training file's order",
            ),
            (!absent.is_empty()).then(|| {
                format!("The file has {found} of the {wanted} features that samples are normalised over. The others were given their usual level in training.")
            }),
        ];
        let notes = notes.into_iter().flatten().collect();
        Ok(Self { pipeline, cohort, gene_rows, profile_rows, places, absent, notes })
    }

    /// Uses no other sample.
    pub fn prepared(&self, sample: usize) -> Vec<f32> {
        let values = self.cohort.values.column(sample);
        let highest =
            |rows: &Vec<usize>| rows.iter().map(|&row| values[row]).fold(f32::NAN, f32::max);
        let mut profile: Vec<f32> = self.profile_rows.iter().map(highest).collect();
        self.pipeline.prepare(&mut profile, &self.absent);
        self.places.iter().map(|&place| profile[place]).collect()
    }

    /// What a sample's values look like, if that is nothing that a training sample looked like.
    pub fn foreign_scale(&self, sample: usize) -> Option<Scale> {
        let known = &self.pipeline.preparation.apparent_scales;
        if known.is_empty() {
            return None;
        }
        Scale::apparent(self.cohort.values.view(), sample).filter(|scale| !known.contains(scale))
    }
}

fn full_name(feature: &Feature) -> String {
    match feature.name() {
        name if name == feature.id => name.into(),
        name => format!("{name} ({})", feature.id),
    }
}
