//! The model file, laid out as docs/models.md describes it.

use super::envelope::checksum;
use super::{FileError, FileKind, consistency};
use crate::classify::{Calibration, Model};
use crate::cohort::{Covariate, Scaling, Sketch};
use crate::measure::Performance;
use crate::model::{
    AssayGenes, Decision, LocalCalibration, LockedModel, OutcomeDefinition, RESEARCH_USE,
};
use crate::pipeline::{FrozenSteps, Gene, Landmarks, Link, Pipeline, Predictor};
use crate::study::{LabelResult, MethodSummary};
use crate::validate::Verdict;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct ModelFile {
    intended_use: String,
    made_by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_fingerprint: Option<String>,
    /// The first or only outcome, which `calibration` belongs to.
    outcome: OutcomeDefinition,
    method: MethodSummary,
    genes: Vec<Input<Gene>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    clinical: Vec<Input<Covariate>>,
    classifier: Model,
    calibration: Link,
    /// Every outcome, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    outcomes: Vec<(OutcomeDefinition, Calibration)>,
    decision: Decision,
    verdict: Verdict,
    performance: Option<Performance>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<LabelResult>,
    training: TrainingEntry,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    local_calibration: Option<LocalCalibration>,
    #[serde(default, skip_serializing_if = "AssayGenes::is_empty")]
    assay: AssayGenes,
    preparation: FrozenSteps,
    #[serde(default, skip_serializing_if = "Landmarks::is_empty")]
    landmarks: Landmarks,
}

#[derive(Serialize, Deserialize)]
struct Input<T> {
    #[serde(flatten)]
    what: T,
    #[serde(flatten)]
    scaling: Scaling,
}

impl<T> Input<T> {
    fn paired(inputs: Vec<T>, scaling: &mut impl Iterator<Item = Scaling>) -> Vec<Self> {
        inputs.into_iter().zip(scaling).map(|(what, scaling)| Self { what, scaling }).collect()
    }

    fn parted(inputs: Vec<Self>, scaling: &mut Vec<Scaling>) -> Vec<T> {
        scaling.extend(inputs.iter().map(|input| input.scaling));
        inputs.into_iter().map(|input| input.what).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct TrainingEntry {
    farthest: f64,
    files: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sketch: Option<Sketch>,
}

impl LockedModel {
    pub fn to_json(&self) -> String {
        FileKind::Model.write(&ModelFile::from(self.clone()))
    }

    pub fn from_json(file: &str, bytes: &[u8]) -> Result<Self, FileError> {
        let model = Self::from(FileKind::Model.read::<ModelFile>(file, bytes)?);
        consistency::of_model(&model).map_err(|part| FileError::inconsistent(file, part))?;
        Ok(model)
    }

    /// Names this exact model in reports. It is the checksum of the file that it was first saved in.
    pub fn fingerprint(&self) -> String {
        self.first_fingerprint.clone().unwrap_or_else(|| checksum(&ModelFile::from(self.clone())))
    }
}

impl From<LockedModel> for ModelFile {
    fn from(model: LockedModel) -> Self {
        let decision = model.decision();
        let Pipeline { genes, clinical, preparation, predictor, farthest, landmarks } =
            model.pipeline;
        let outcome = model.outcomes[0].clone();
        let (calibration, outcomes) = match predictor.link {
            Link::Labels(each) => {
                (Link::Classes(each[0].clone()), model.outcomes.into_iter().zip(each).collect())
            }
            link => (link, vec![]),
        };
        let scaling = &mut predictor.scaling.into_iter();
        Self {
            intended_use: RESEARCH_USE.into(),
            made_by: model.made_by,
            first_fingerprint: model.first_fingerprint,
            outcome,
            method: model.method,
            genes: Input::paired(genes, scaling),
            clinical: Input::paired(clinical, scaling),
            classifier: predictor.model,
            calibration,
            outcomes,
            decision,
            verdict: model.verdict,
            performance: model.performance,
            labels: model.labels,
            training: TrainingEntry { farthest, files: model.training_files, sketch: model.sketch },
            local_calibration: model.local,
            assay: model.assay,
            preparation,
            landmarks,
        }
    }
}

impl From<ModelFile> for LockedModel {
    fn from(mut file: ModelFile) -> Self {
        file.verdict.restore(file.performance.as_ref());
        let mut scaling = vec![];
        let (genes, clinical) =
            (Input::parted(file.genes, &mut scaling), Input::parted(file.clinical, &mut scaling));
        let (outcomes, link) = if file.outcomes.is_empty() {
            (vec![file.outcome], file.calibration)
        } else {
            let (outcomes, calibrations) = file.outcomes.into_iter().unzip();
            (outcomes, Link::Labels(calibrations))
        };
        let predictor =
            Predictor { genes: (0..genes.len()).collect(), scaling, model: file.classifier, link };
        let TrainingEntry { farthest, files, sketch } = file.training;
        Self {
            made_by: file.made_by,
            first_fingerprint: file.first_fingerprint,
            outcomes,
            method: file.method,
            pipeline: Pipeline {
                clinical,
                genes,
                preparation: file.preparation,
                predictor,
                farthest,
                landmarks: file.landmarks,
            },
            verdict: file.verdict,
            performance: file.performance,
            labels: file.labels,
            training_files: files,
            sketch,
            local: file.local_calibration,
            assay: file.assay,
        }
    }
}
