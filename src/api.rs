//! The one door to the engine. The command line and the page's worker are thin callers of it.
//!
//! ```
//! use fewgenes::api::{Engine, Scoring};
//! use fewgenes::cohort::Question;
//! use fewgenes::formats::{Bytes, Corrections};
//! use fewgenes::model::LockedModel;
//! use fewgenes::progress::Unwatched;
//! use fewgenes::store::{SavedStudy, Scorer};
//! use fewgenes::study::{Plan, RunHistory};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let engine = Engine { knowledge: &fewgenes::knowledge::Bundled, watcher: &Unwatched };
//!
//! // Open some files, and see what a plan would do with them.
//! let file = Bytes::new("cohort.tsv", std::fs::read("tests/fixtures/model/cohort.tsv")?);
//! let corrections = Corrections::default();
//! let dataset = engine.open(&[&file], &corrections)?;
//! let question = Question::about("response");
//! let plan = Plan { question: question.clone(), repeats: 1, permutations: 19, ..Plan::default() };
//! assert_eq!(engine.preview(&dataset, &plan)?.data.classes().len(), 2);
//!
//! // Run it.
//! let study = engine.check(&dataset, plan)?;
//! let findings = engine.run(&study, &mut RunHistory::default(), &|_so_far| ())?;
//! assert_eq!(findings.results.verdict.signal, Some(true));
//!
//! // Predict with its model. These samples stand in for new ones.
//! let model = || Scorer::Model(LockedModel::lock(&findings).into());
//! let scoring = Scoring { files: &[&file], corrections: &corrections, truth: None, scale: None, times: &[] };
//! let scores = engine.predict(model(), &dataset, scoring)?;
//! assert_eq!(scores.table().lines().count(), 1 + dataset.cohort.samples.len());
//!
//! // Calibrate the model on one laboratory's samples of known class.
//! let local = engine.calibrate(model(), &dataset, &question, None, Default::default())?;
//! assert!(local.local.is_some());
//!
//! // Save the study, and replay it on the same files.
//! let json = SavedStudy { corrections, findings }.to_json();
//! engine.replay(&SavedStudy::from_json("study.json", json.as_bytes())?, &dataset)?;
//! # Ok(())
//! # }
//! ```

use crate::classify::Aim;
use crate::cohort::{Question, Scale};
use crate::dataset::{self, Dataset};
use crate::formats::{Corrections, Input};
use crate::knowledge::Source;
use crate::model::{self, CalibrationError, FixedError, LockedModel, ScoreError};
use crate::progress::{Cancelled, Watcher};
use crate::report::Scores;
use crate::store::{OtherFiles, SavedStudy, Scorer};
use crate::study::{self, Findings, Plan, Preview, RunHistory, Study, StudyError};

/// Where gene knowledge comes from, and who follows the work and may cancel it.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub knowledge: &'a dyn Source,
    pub watcher: &'a dyn Watcher,
}

/// How to score a dataset.
#[derive(Clone, Copy)]
pub struct Scoring<'a> {
    /// What it was opened from. Joining cohorts keeps only the genes that they share, so each is
    /// read again, whole.
    pub files: &'a [&'a dyn Input],
    pub corrections: &'a Corrections,
    /// Names the column of true outcomes, which makes this an external validation.
    pub truth: Option<&'a Question>,
    /// What the values are, if not as they look.
    pub scale: Option<Scale>,
    /// When a survival model gives its probabilities, if not at round times.
    pub times: &'a [f64],
}

/// Why a model or a signature cannot be used on some samples.
#[derive(Debug, thiserror::Error)]
pub enum UseError {
    #[error(transparent)]
    Files(#[from] dataset::Error),
    #[error(transparent)]
    Score(#[from] ScoreError),
    #[error(transparent)]
    Signature(#[from] FixedError),
    #[error(transparent)]
    Calibration(#[from] CalibrationError),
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

    /// Scores new samples with a model or a published signature.
    pub fn predict(
        self,
        scorer: Scorer,
        dataset: &Dataset,
        scoring: Scoring,
    ) -> Result<Scores, UseError> {
        let Scoring { files, corrections, truth, scale, times } = scoring;
        let model = match scorer {
            Scorer::Model(model) => model,
            Scorer::Fixed(table) => {
                let scores = model::score_fixed(&table, dataset, truth, scale, self.knowledge)?;
                return Ok(Scores::Fixed(scores.into()));
            }
        };
        let times = model.survival_times(times)?;
        let cohorts = match dataset.cohorts[..] {
            [] => vec![],
            _ => Dataset::open_each(files, corrections, self.knowledge, self.watcher)?,
        };
        let scored = model.score_new(dataset, &cohorts, scale, truth)?;
        Ok(Scores::Model(model, model::Scored { times, ..scored }.into()))
    }

    /// Makes a model for one laboratory from a few of its samples, whose classes `truth` names. A
    /// signature takes its classes from them, and the default `aim` keeps the model's own.
    pub fn calibrate(
        self,
        scorer: Scorer,
        dataset: &Dataset,
        truth: &Question,
        scale: Option<Scale>,
        aim: Aim,
    ) -> Result<LockedModel, UseError> {
        let model = match scorer {
            Scorer::Model(model) => *model,
            Scorer::Fixed(table) => LockedModel::of_fixed(&table, dataset, truth, self.knowledge)?,
        };
        Ok(model.aiming_at(aim)?.calibrate(dataset, truth, scale)?)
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
