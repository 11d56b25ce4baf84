//! Turns each request into calls on the library.

use crate::datasets::{self, Datasets, KeptPrepared};
use crate::files::{ChosenFile, Site};
use crate::kept::KeptStudy;
use crate::page::{self, PageWatcher};
use crate::results;
use fewgenes::api::{Engine, Scoring};
use fewgenes::cohort::printable;
use fewgenes::dataset::{self, Dataset};
use fewgenes::formats::{Corrections, Input, SignatureTable};
use fewgenes::progress::Watcher;
use fewgenes::protocol::{Reply, Request, Sources};
use fewgenes::store::{FileKind, SavedStudy, Scorer};
use fewgenes::study::Findings;
use fewgenes::{catalogue, report};
use std::rc::Rc;

/// An error is shown to the user as it is.
type Answer = Result<Reply, Box<dyn std::error::Error>>;

/// The page keeps the text of a model or signature, and not the name of its file.
const IN_USE: &str = "the published signature";

#[derive(Default)]
pub struct Desk {
    site: Site,
    datasets: Datasets,
    study: KeptStudy,
    prepared: KeptPrepared,
}

impl Desk {
    pub fn new(site: Site) -> Self {
        Self { site, ..Self::default() }
    }

    pub fn answer(&mut self, request: Request) -> Reply {
        let watcher = PageWatcher::default();
        let answer = self.attempt(request, &watcher);
        if watcher.is_cancelled() {
            return Reply::Cancelled;
        }
        answer.unwrap_or_else(|error| Reply::Failed(printable(&error.to_string()).into()))
    }

    fn attempt(&mut self, request: Request, watcher: &dyn Watcher) -> Answer {
        let engine = Engine { knowledge: &self.site, watcher };
        // The prepared matrix is as large as the data, and must make room for other files.
        if matches!(
            request,
            Request::Open(_) | Request::SharedGenes { .. } | Request::Replay { .. }
        ) {
            self.prepared = KeptPrepared::default();
        }
        let mut open = |sources: &Sources| self.datasets.get(sources, engine);
        Ok(match request {
            Request::Start => Reply::Started {
                catalogue: catalogue::catalogue(),
                threads: rayon::current_num_threads(),
            },
            Request::Open(sources) => describe(open(&sources)),
            Request::Check { sources, plan, colour } => {
                let cohort = &open(&sources)?.cohort;
                let prepared = self.prepared.get(sources.revision, plan.preparation);
                let checks = prepared.checks(cohort, plan.preparation);
                Reply::Checked(report::CheckReport::new(checks, cohort, &plan, colour.as_deref()))
            }
            Request::Preview { sources, plan } => {
                Reply::Previewed(engine.preview(&*open(&sources)?, &plan)?)
            }
            Request::Run { sources, plan, mut history } => {
                let dataset = open(&sources)?;
                let show =
                    |so_far: &Findings| page::reply(&Reply::Partial(report::document(so_far)));
                let prepared = self.prepared.get(sources.revision, plan.preparation);
                let study = engine.check(&dataset, plan)?.sharing(prepared);
                let findings = engine.run(&study, &mut history, &show)?;
                let study = SavedStudy { corrections: sources.corrections, findings };
                let result = results::finished(&study);
                self.study.keep(result.serial, study);
                Reply::Finished { result, history }
            }
            Request::SharedGenes { sources, other } => {
                let other =
                    datasets::read(&other, &Corrections::default(), engine)?.cohort.features;
                Reply::Genes(dataset::shared_genes(&open(&sources)?.cohort.features, &other)?)
            }
            Request::Reopen(file) => reopen(&ChosenFile::new(&file.0), &mut self.study)?,
            Request::ReadSignature(file) => {
                let file = ChosenFile::new(&file.0);
                Reply::Signature(SignatureTable::decode(file.name(), &read(&file)?)?)
            }
            Request::OpenSignature(table) => Reply::Model(results::open_signature(table)?),
            Request::Restate(asked) => self.study.restate(asked)?,
            Request::Replay { sources, study } => {
                let saved = SavedStudy::from_json(FileKind::Study.file_name(), study.as_bytes())?;
                engine.replay(&saved, &*open(&sources)?)?;
                Reply::Reproduced
            }
            Request::Predict { sources, model, truth, time } => {
                let (dataset, scorer) = (open(&sources)?, Scorer::read(IN_USE, model.as_bytes())?);
                let (corrections, truth, times) =
                    (&sources.corrections, truth.as_ref(), time.as_slice());
                results::predicted(&datasets::as_inputs(&sources.files, |files| {
                    let scoring = Scoring { files, corrections, truth, scale: None, times };
                    engine.predict(scorer, &dataset, scoring)
                })?)
            }
            Request::Calibrate { sources, model, truth, scale } => {
                let (dataset, scorer) = (open(&sources)?, Scorer::read(IN_USE, model.as_bytes())?);
                let model =
                    engine.calibrate(scorer, &dataset, &truth, scale, Default::default())?;
                Reply::Model(results::open_model(&model))
            }
        })
    }
}

fn describe(opened: Result<Rc<Dataset>, dataset::Error>) -> Reply {
    match opened {
        Ok(dataset) => Reply::Opened(dataset.summary()),
        Err(error) if error.is_incomplete() => {
            Reply::Incomplete { lack: error.to_string(), files: error.reports().into() }
        }
        Err(error) if !error.unknown_samples().is_empty() => {
            Reply::UnknownSamples(error.unknown_samples().into())
        }
        Err(error) => match error.file() {
            Some(name) => Reply::BadFile {
                name: name.into(),
                message: printable(&error.to_string()).into(),
                files: error.reports().into(),
            },
            None => Reply::Failed(error.to_string()),
        },
    }
}

fn read(file: &dyn Input) -> Result<Vec<u8>, String> {
    let name = file.name();
    FileKind::check_size(name, file.size()).map_err(|error| error.to_string())?;
    let read = file.open().and_then(FileKind::read_bytes);
    read.map_err(|cause| format!("{name} cannot be read: {cause}. Choose it again."))
}

fn reopen(file: &dyn Input, kept: &mut KeptStudy) -> Answer {
    let (name, bytes) = (file.name(), read(file)?);
    Ok(match FileKind::of(&bytes) {
        Some(FileKind::Study) => results::reopened(SavedStudy::from_json(name, &bytes)?, kept),
        _ => Reply::Model(match Scorer::read(name, &bytes)? {
            Scorer::Model(model) => results::open_model(&model),
            Scorer::Fixed(table) => results::open_signature(table)?,
        }),
    })
}
