//! The one door to the engine. The command line and the page's worker are thin callers of it.
//!
//! ```
//! use fewgenes::api::Engine;
//! use fewgenes::formats::{Bytes, Corrections};
//! use fewgenes::model::LockedModel;
//! use fewgenes::progress::Unwatched;
//! use fewgenes::study::{Plan, RunHistory};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let engine = Engine { knowledge: &fewgenes::knowledge::Bundled, watcher: &Unwatched };
//! let file = Bytes::new("cohort.tsv", std::fs::read("tests/fixtures/model/cohort.tsv")?);
//! let dataset = engine.open(&[&file], &Corrections::default())?;
//!
//! let mut plan = Plan { repeats: 1, permutations: 19, ..Plan::default() };
//! plan.question.outcome = "response".into();
//! assert_eq!(engine.preview(&dataset, &plan)?.data.classes.len(), 2);
//!
//! let study = engine.check(&dataset, plan)?;
//! let findings = engine.run(&study, &mut RunHistory::default(), &|_so_far| ())?;
//! assert_eq!(findings.results.verdict.signal, Some(true));
//!
//! let scored = LockedModel::of(&findings).score(&dataset, None)?;
//! assert_eq!(scored.samples.len(), dataset.cohort.samples.len());
//! # Ok(())
//! # }
//! ```
//!
//! What needs neither gene knowledge nor progress belongs to the model itself:
//! [`score_new`](crate::model::LockedModel::score_new) and
//! [`calibrate`](crate::model::LockedModel::calibrate).

use crate::dataset::{self, Dataset};
use crate::formats::{Corrections, Input};
use crate::knowledge::Source;
use crate::progress::{Cancelled, Watcher};
use crate::store::{OtherFiles, SavedStudy};
use crate::study::{self, Findings, Plan, Preview, RunHistory, Study, StudyError};

/// Where gene knowledge comes from, and who follows the work and may cancel it.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub knowledge: &'a dyn Source,
    pub watcher: &'a dyn Watcher,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    OtherFiles(#[from] OtherFiles),
    #[error(transparent)]
    Study(#[from] StudyError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(
        "The replay differs from the saved result, because the method or its validation has changed since fewgenes {0} made it. The saved result still opens. Replay it with that version, or run a new analysis."
    )]
    MethodChanged(String),
    #[error(
        "The replay differs from the saved result. Give the files their original names, or run a new analysis."
    )]
    Differs,
}

impl Engine<'_> {
    /// Reads files of any known format, in any order, and joins them.
    pub fn open(
        self,
        files: &[&dyn Input],
        corrections: &Corrections,
    ) -> Result<Dataset, dataset::Error> {
        Dataset::open(files, corrections, self.knowledge, self.watcher)
    }

    /// Each cohort whole, where `joined` came from these files and holds several. A model scores
    /// those, since joining keeps only the genes that they share.
    pub fn open_each(
        self,
        joined: &Dataset,
        files: &[&dyn Input],
        corrections: &Corrections,
    ) -> Result<Vec<(String, Dataset)>, dataset::Error> {
        if joined.cohorts.is_empty() {
            return Ok(vec![]);
        }
        Dataset::open_each(files, corrections, self.knowledge, self.watcher)
    }

    /// What a plan would do. It is quick enough to follow every change of the question.
    pub fn preview(self, dataset: &Dataset, plan: &Plan) -> Result<Preview, StudyError> {
        study::preview(dataset, plan, self.knowledge)
    }

    /// Refuses a plan that cannot run, before any long work begins.
    pub fn check<'d>(self, dataset: &'d Dataset, plan: Plan) -> Result<Study<'d>, StudyError> {
        Study::new(dataset, plan, self.knowledge)
    }

    /// `history` counts the analyses tried on one dataset, and `on_partial` gets the findings so far.
    pub fn run(
        self,
        study: &Study,
        history: &mut RunHistory,
        on_partial: &dyn Fn(&Findings),
    ) -> Result<Findings, Cancelled> {
        study.run(history, self.watcher, on_partial)
    }

    /// Runs a saved study again on its files, and fails unless the genes, the model, the held-out
    /// predictions and the verdict come out the same.
    pub fn replay(self, saved: &SavedStudy, dataset: &Dataset) -> Result<(), ReplayError> {
        let study = self.check(dataset, saved.plan_for(dataset)?)?;
        let findings = self.run(&study, &mut RunHistory::default(), &|_| ())?;
        match &saved.findings.results.version {
            _ if saved.is_reproduced_by(&findings) => Ok(()),
            version if *version == findings.results.version => Err(ReplayError::Differs),
            version => Err(ReplayError::MethodChanged(version.clone())),
        }
    }
}
