//! What the page and its worker say to each other. The matrix never leaves the worker.

use crate::catalogue::MethodCard;
use crate::cohort::{FollowUp, Question, Scale};
use crate::dataset::Summary;
use crate::formats::{Corrections, FileReport, SignatureTable};
use crate::papers::clustering::Atlas;
use crate::progress::Progress;
use crate::report::{CheckReport, Document, LaboratoryFiles};
use crate::store::FileKind;
use crate::study::{Plan, Preview, RunHistory};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU32, Ordering};
use wasm_bindgen::JsValue;

/// A handle on one of the user's files. Passing it copies none of the content.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Chosen(#[serde(with = "serde_wasm_bindgen::preserve")] pub web_sys::File);

/// Which of the worker's two datasets.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    #[default]
    Training,
    NewPatients,
}

/// All that it takes to open a dataset. The worker keeps the latest revision open, and a new
/// worker opens it again, so a crash or a cancel loses nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sources {
    pub slot: Slot,
    pub revision: u32,
    pub files: Vec<Chosen>,
    pub corrections: Corrections,
}

impl Sources {
    pub fn revised(self, slot: Slot) -> Self {
        static REVISIONS: AtomicU32 = AtomicU32::new(1);
        Self { slot, revision: REVISIONS.fetch_add(1, Ordering::Relaxed), ..self }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Start,
    Open(Sources),
    /// `colour` names the column that colours the map of the samples, if not the outcome.
    Check {
        sources: Sources,
        plan: Plan,
        colour: Option<String>,
    },
    Preview {
        sources: Sources,
        plan: Plan,
    },
    Run {
        sources: Sources,
        plan: Plan,
        history: RunHistory,
    },
    /// The features that another platform's files have too.
    SharedGenes {
        sources: Sources,
        other: Vec<Chosen>,
    },
    /// A model file or a saved study.
    Reopen(Chosen),
    /// The text of a signature's file.
    ReadSignature(Chosen),
    /// A signature in place of a model.
    OpenSignature(SignatureTable),
    Restate(Restatement),
    Replay {
        sources: Sources,
        study: String,
    },
    Predict {
        sources: Sources,
        model: String,
        truth: Option<Question>,
        /// For a survival model, the time at which to give each probability, in place of round ones.
        time: Option<f64>,
    },
    /// A model for the site of these patients. The scale is recognised unless given.
    Calibrate {
        sources: Sources,
        model: String,
        truth: Question,
        scale: Option<Scale>,
    },
}

/// Asks for a result's findings as they are told for another prevalence.
#[derive(Clone, Serialize, Deserialize)]
pub struct Restatement {
    /// Which result.
    pub serial: u64,
    /// The text of its study, which is sent only once the worker has said that it lacks it.
    pub study: Option<String>,
    pub prevalence: Option<f64>,
    /// The name of the download that is wanted, if not the document.
    pub file: Option<String>,
}

/// Each request gets one final reply.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Started {
        catalogue: Vec<MethodCard>,
        threads: usize,
    },
    Opened(Summary),
    /// The files are good so far, but something must be added.
    Incomplete {
        lack: String,
        files: Vec<FileReport>,
    },
    BadFile {
        name: String,
        message: String,
        /// What had been made of the files when it failed.
        files: Vec<FileReport>,
    },
    /// No sample has these names, which were among those to leave out.
    UnknownSamples(Vec<String>),
    Checked(CheckReport),
    Previewed(Preview),
    /// The result so far; more follows.
    Partial(Document),
    Finished {
        result: Finished,
        history: RunHistory,
    },
    Genes(Vec<String>),
    Model(OpenModel),
    Signature(SignatureTable),
    Study {
        result: Finished,
        plan: Box<Plan>,
        corrections: Corrections,
    },
    /// The document, with only those of its sections that differ from the result's.
    Restated(Document),
    File(String),
    /// The worker does not have that result's study, as when it has been replaced.
    Forgotten,
    Reproduced,
    Predicted(NewScores),
    Failed(String),
    Cancelled,
}

impl Reply {
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::Partial(_))
    }
}

/// A whole result, which needs nothing more of the worker.
#[derive(Serialize, Deserialize)]
pub struct Finished {
    /// Tells it from the other results of this tab.
    pub serial: u64,
    pub document: Document,
    pub downloads: Vec<Download>,
    pub model: OpenModel,
    /// Gene trees to explore.
    pub atlas: Option<Box<Atlas>>,
}

impl Finished {
    /// The text of one of its downloads.
    pub fn file(&self, name: &str) -> &str {
        let file = self.downloads.iter().find(|it| it.name == name);
        &file.expect("every result has every export").content
    }

    pub fn study(&self) -> String {
        self.file(FileKind::Study.file_name()).into()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OpenModel {
    /// The text of its file, which for a fixed signature is a table.
    pub json: String,
    pub document: Document,
    pub outcome: String,
    /// Of several outcomes, columns of their names are taken as the truth, and there is none to choose.
    pub kind: crate::cohort::OutcomeKind,
    /// Empty for a fixed signature.
    pub classes: Vec<String>,
    pub can_be_calibrated: bool,
    /// Its file, if it is a local calibration, which no result offers to save.
    pub download: Option<Download>,
    pub laboratory: Option<LaboratoryFiles>,
    /// How follow-up was read in training, for a model of an outcome over time.
    pub follow_up: Option<FollowUp>,
}

#[derive(Serialize, Deserialize)]
pub struct NewScores {
    pub document: Document,
    pub downloads: Vec<Download>,
    pub needs_calibration: bool,
    /// How the new patients' follow-up was read, if it was.
    pub read_as: Option<FollowUp>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Download {
    pub name: String,
    pub label: String,
    pub help: String,
    /// What the user must know before saving it.
    pub warning: Option<String>,
    pub content: String,
}

/// What any thread of the worker may tell the page at any time. www/bulletins.js sends the last two.
#[derive(Serialize, Deserialize)]
pub enum Bulletin {
    Progress(Progress),
    OutOfMemory,
    Fault(String),
}

pub fn encode(message: &impl Serialize) -> JsValue {
    // A seed may be too large for a JavaScript number.
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    message.serialize(&serializer).expect("every message has a JavaScript form")
}

pub fn decode<T: DeserializeOwned>(message: JsValue) -> Result<T, serde_wasm_bindgen::Error> {
    serde_wasm_bindgen::from_value(message)
}

impl Download {
    pub fn new(name: &str, label: &str, help: &str, content: String) -> Self {
        Self { name: name.into(), label: label.into(), help: help.into(), warning: None, content }
    }
}
