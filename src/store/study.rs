//! A saved study: its findings to read again, and all that it takes to replay them.

use super::{FileError, FileKind, consistency};
use crate::checks::Record;
use crate::cohort::{Response, Sketch};
use crate::dataset::Dataset;
use crate::formats::Corrections;
use crate::measure::Predictions;
use crate::papers::clustering::Atlas;
use crate::pipeline::Pipeline;
use crate::study::{FileDigest, Findings, Plan, Results, Sample};
use serde::{Deserialize, Serialize};

/// It holds the samples' names and their values of the signature's genes, but not the matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedStudy {
    /// How the files were read.
    pub corrections: Corrections,
    #[serde(with = "FindingsEntry")]
    pub findings: Findings,
}

/// The predictions are large, so this layout is read and written in place, with no copy.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Findings")]
struct FindingsEntry {
    complete: bool,
    results: Results,
    samples: Vec<Sample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response: Option<Response>,
    predictions: Predictions,
    pipeline: Pipeline,
    atlas: Option<Atlas>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sketch: Option<Sketch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<Record>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("These are not the files that the study was run on: {}. Give exactly the original files, or start a new analysis.", .0.join("; "))]
pub struct OtherFiles(Vec<String>);

impl SavedStudy {
    pub fn to_json(&self) -> String {
        FileKind::Study.write(self)
    }

    pub fn from_json(file: &str, bytes: &[u8]) -> Result<Self, FileError> {
        let mut study: Self = FileKind::Study.read(file, bytes)?;
        let results = &mut study.findings.results;
        results.verdict.restore(results.performance.as_ref());
        consistency::of_findings(&study.findings)
            .map_err(|part| FileError::inconsistent(file, part))?;
        Ok(study)
    }

    /// The plan to run again, if `dataset` was opened from files with the same content.
    pub(crate) fn plan_for(&self, dataset: &Dataset) -> Result<Plan, OtherFiles> {
        let (saved, given) = (&self.findings.results.data.files, FileDigest::of(dataset));
        let lacks =
            |files: &[FileDigest], file: &FileDigest| files.iter().all(|f| f.sha256 != file.sha256);
        let has_name =
            |files: &[FileDigest], file: &FileDigest| files.iter().any(|f| f.name == file.name);
        let lost = saved.iter().filter(|file| lacks(&given, file)).map(|file| {
            format!(
                "{} {}",
                file.name,
                if has_name(&given, file) { "has changed" } else { "is missing" }
            )
        });
        let added = given.iter().filter(|file| lacks(saved, file) && !has_name(saved, file));
        let faults: Vec<String> =
            lost.chain(added.map(|file| format!("{} was not among them", file.name))).collect();
        if faults.is_empty() {
            Ok(self.findings.results.plan.clone())
        } else {
            Err(OtherFiles(faults))
        }
    }

    /// Whether a replay gave the same genes, model, held-out predictions and verdict, bit for bit.
    pub(crate) fn is_reproduced_by(&self, replay: &Findings) -> bool {
        let saved = &self.findings;
        saved.results.signature == replay.results.signature
            && saved.pipeline.predictor == replay.pipeline.predictor
            && saved.predictions == replay.predictions
            && saved.results.verdict == replay.results.verdict
    }
}
