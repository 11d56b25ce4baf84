//! From a new file's values to the prepared values of a model's genes, one sample at a time.

use crate::cohort::{ClinicalError, Cohort, Feature, QuestionError};
use crate::dataset::Matcher;
use crate::pipeline::{Pipeline, Sighting};
use crate::prepare::Scale;
use rustc_hash::FxHashMap;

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
        "{file} has only {found} of the {wanted} features that the model normalises each sample over. Give each sample's whole profile, or calibrate a model of classes on a few samples of known class from this panel."
    )]
    NeedsWholeProfile { file: String, found: usize, wanted: usize },
    #[error(
        "The values in {file} are on another scale than the model was trained on ({trained}): {evidence}. Process them as the training data were, or give a model of classes a local calibration on a few such samples of known class."
    )]
    OtherScale { file: String, trained: &'static str, evidence: String },
    #[error(
        "Each gene in {file} has been standardised across the samples, so which of two genes is higher no longer means what it did in training. Give the values from before that step."
    )]
    Standardised { file: String },
    #[error(
        "No sample in {file} has values for at least half of the model's genes, other than one repeated value. Check that the values were exported."
    )]
    NoValues { file: String },
    #[error("No value of “{column}” is one of the model's classes ({}); it has {}. Say which value means which class, or rename them in the sample table.", .classes.join(", "), .levels.join(", "))]
    OtherLabels { column: String, classes: Vec<String>, levels: Vec<String> },
    #[error("The model has no class “{name}”. Choose from: {}.", .classes.join(", "))]
    NoClass { name: String, classes: Vec<String> },
    #[error(transparent)]
    Clinical(#[from] ClinicalError),
    #[error(transparent)]
    Question(#[from] QuestionError),
}

/// A model's genes, located in one file.
pub(super) struct Reader<'a> {
    pub pipeline: &'a Pipeline,
    cohort: &'a Cohort,
    /// The file's rows for each of the model's genes, and for each of its landmarks.
    pub gene_rows: Vec<Vec<usize>>,
    landmark_rows: Vec<Vec<usize>>,
    /// The file's rows for each value of the profile that the preparation works on.
    profile_rows: Vec<Vec<usize>>,
    /// The places in that profile of the model's genes, and of the landmarks that the file has.
    places: Vec<usize>,
    landmark_places: Vec<Option<usize>>,
    absent: Vec<usize>,
    /// Guesses made in matching, in plain words.
    pub notes: Vec<String>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(
        pipeline: &'a Pipeline,
        cohort: &'a Cohort,
        file: &str,
    ) -> Result<Self, ScoreError> {
        let matcher = Matcher::new(&cohort.features);
        let gene_rows = locate(pipeline, cohort, &matcher, file)?;
        let named = |is_meant: &dyn Fn(&[usize]) -> bool| -> Vec<String> {
            let genes = pipeline.genes.iter().zip(&gene_rows).filter(|(_, rows)| is_meant(rows));
            genes.map(|(gene, _)| full_name(&gene.feature)).collect()
        };
        let landmarks = &pipeline.landmarks.features;
        let landmark_rows: Vec<_> = landmarks.iter().map(|it| matcher.rows_of(it)).collect();

        let reference = &pipeline.preparation.reference;
        let (profile_rows, places, landmark_places) = if reference.is_empty() {
            let mut rows = gene_rows.clone();
            let append = |found: &Vec<usize>| {
                (!found.is_empty()).then(|| {
                    rows.push(found.clone());
                    rows.len() - 1
                })
            };
            let landmark_places = landmark_rows.iter().map(append).collect();
            (rows, (0..gene_rows.len()).collect(), landmark_places)
        } else {
            let mut rows: Vec<_> =
                reference.iter().map(|gene| matcher.rows(&gene.0, None, gene.1)).collect();
            let by_id: FxHashMap<&str, usize> =
                reference.iter().map(|gene| gene.0.as_str()).zip(0..).collect();
            let place = |feature: &Feature| by_id.get(feature.id.as_str()).copied();
            let places: Vec<usize> =
                pipeline.genes.iter().filter_map(|gene| place(&gene.feature)).collect();
            places.iter().zip(&gene_rows).for_each(|(&place, found)| rows[place].clone_from(found));
            let found = |feature| place(feature).filter(|&place| !rows[place].is_empty());
            let landmark_places = landmarks.iter().map(found).collect();
            (rows, places, landmark_places)
        };
        let absent: Vec<usize> =
            (0..profile_rows.len()).filter(|&i| profile_rows[i].is_empty()).collect();
        let (wanted, found) = (profile_rows.len(), profile_rows.len() - absent.len());
        if (found as f64) < LEAST_REFERENCE_SHARE * wanted as f64 && pipeline.needs_whole_profile()
        {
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
            (!absent.is_empty() && pipeline.needs_whole_profile()).then(|| {
                format!("The file has {found} of the {wanted} features that samples are normalised over. The others were given their usual level in training.")
            }),
        ];
        let notes = notes.into_iter().flatten().collect();
        Ok(Self {
            pipeline,
            cohort,
            gene_rows,
            landmark_rows,
            profile_rows,
            places,
            landmark_places,
            absent,
            notes,
        })
    }

    /// One sample's values as read, for every feature of the file.
    pub(crate) fn column(&self, sample: usize) -> Vec<f32> {
        self.cohort.values.column(sample).to_vec()
    }

    /// One sample's prepared values, taking it to be on this scale. No other sample is used.
    pub(crate) fn prepared(&self, column: &[f32], scale: Scale) -> Sighting {
        let Pipeline { preparation, predictor, .. } = self.pipeline;
        if scale != preparation.scale || predictor.model.is_rank_based() {
            let mut column = column.to_vec();
            scale.transform(&mut column);
            let values =
                |rows: &[Vec<usize>]| rows.iter().map(|it| most(&column, it, false)).collect();
            return Sighting {
                landmarks: values(&self.landmark_rows),
                signature: values(&self.gene_rows),
            };
        }
        let value = |rows: &Vec<usize>| most(column, rows, scale == Scale::Ct);
        let mut profile: Vec<f32> = self.profile_rows.iter().map(value).collect();
        self.pipeline.prepare(&mut profile, &self.absent);
        let landmark = |place: &Option<usize>| place.map_or(f32::NAN, |place| profile[place]);
        Sighting {
            landmarks: self.landmark_places.iter().map(landmark).collect(),
            signature: self.places.iter().map(|&place| profile[place]).collect(),
        }
    }

    /// The model's genes in an order that rises with expression, which is all that pairs need.
    pub(crate) fn ordered(&self, column: &[f32], scale: Scale) -> Vec<f32> {
        let value = |rows: &Vec<usize>| most(column, rows, scale == Scale::Ct);
        let mut values: Vec<f32> = self.gene_rows.iter().map(value).collect();
        match scale {
            Scale::Ct => scale.transform(&mut values),
            _ => scale.fill_non_detects(&mut values),
        }
        values
    }
}

/// The file's rows for each of the model's genes, all of which it must have.
pub(super) fn locate(
    pipeline: &Pipeline,
    cohort: &Cohort,
    matcher: &Matcher,
    file: &str,
) -> Result<Vec<Vec<usize>>, ScoreError> {
    let (genes, file) = (&pipeline.genes, file.to_owned());
    genes.first().ok_or(ScoreError::NoGenes)?;
    let rows: Vec<_> = genes.iter().map(|gene| matcher.rows_of(&gene.feature)).collect();
    let unmatched = genes.iter().zip(&rows).filter(|(_, rows)| rows.is_empty());
    let unmatched: Vec<&Feature> = unmatched.map(|(gene, _)| &gene.feature).collect();
    let mut names = unmatched.iter().flat_map(|feature| [&feature.id, feature.name()]);
    if let Some(column) = names.find_map(|name| cohort.column(name)) {
        let value = column.values.iter().flatten().next().cloned().unwrap_or_default();
        return Err(ScoreError::NotNumbers { file, gene: column.name.clone(), value });
    }
    if !unmatched.is_empty() {
        let missing = unmatched.into_iter().map(full_name).collect();
        return Err(ScoreError::MissingGenes { file, missing, wanted: genes.len() });
    }
    Ok(rows)
}

/// Of a gene's rows, the value that means most expression: the highest, or the earliest cycle.
fn most(column: &[f32], rows: &[usize], are_cycles: bool) -> f32 {
    let values = rows.iter().map(|&row| column[row]);
    let cycles = values.clone().filter(|&value| are_cycles && value > 0.0);
    cycles.reduce(f32::min).unwrap_or_else(|| values.fold(f32::NAN, f32::max))
}

fn full_name(feature: &Feature) -> String {
    match feature.name() {
        name if name == feature.id => name.into(),
        name => format!("{name} ({})", feature.id),
    }
}
