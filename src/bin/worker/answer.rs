//! Turns each request into calls on the library.

use crate::files::{ChosenFile, Site};
use crate::page::{self, PageWatcher};
use fewgenes::dataset::{self, Dataset};
use fewgenes::formats::Input;
use fewgenes::progress::Watcher;
use fewgenes::protocol::{Download, Finished, Reply, Request, Sources};
use fewgenes::study::{self, Findings, Study};
use fewgenes::{methods, report};
use std::error::Error;
use std::rc::Rc;

pub struct Desk {
    site: Site,
    /// For each slot, the revision of its sources and the dataset that they gave.
    open: [Option<(u32, Rc<Dataset>)>; 2],
}

impl Desk {
    pub fn new(site: Site) -> Self {
        Self { site, open: [None, None] }
    }

    pub fn answer(&mut self, request: Request) -> Reply {
        let watcher = PageWatcher::default();
        let reply = self.attempt(request, &watcher);
        if watcher.is_cancelled() {
            return Reply::Cancelled;
        }
        reply.unwrap_or_else(|error| Reply::Failed(error.to_string()))
    }

    fn attempt(
        &mut self,
        request: Request,
        watcher: &dyn Watcher,
    ) -> Result<Reply, Box<dyn Error>> {
        Ok(match request {
            Request::Start => Reply::Started {
                catalogue: methods::catalogue(),
                threads: rayon::current_num_threads(),
            },
            Request::Open(sources) => self.describe(&sources, watcher)?,
            Request::Preview { sources, plan } => {
                let dataset = self.dataset(&sources, watcher)?;
                Reply::Previewed(study::preview(&dataset, &plan, &self.site)?)
            }
            Request::Run { sources, plan, mut ledger } => {
                let dataset = self.dataset(&sources, watcher)?;
                let show =
                    |so_far: &Findings| page::reply(&Reply::Partial(report::document(so_far)));
                let findings =
                    Study::new(&dataset, plan, &self.site)?.run(&mut ledger, watcher, &show)?;
                Reply::Finished { result: finished(&findings), ledger }
            }
        })
    }

    fn describe(
        &mut self,
        sources: &Sources,
        watcher: &dyn Watcher,
    ) -> Result<Reply, dataset::Error> {
        match self.dataset(sources, watcher) {
            Ok(dataset) => Ok(Reply::Opened(dataset.summary())),
            Err(error) if error.is_incomplete() => {
                self.open[sources.slot as usize] = None;
                Ok(Reply::Incomplete(error.to_string()))
            }
            Err(error) => match error.file() {
                Some(name) => Ok(Reply::BadFile { name: name.into(), message: error.to_string() }),
                None => Err(error),
            },
        }
    }

    fn dataset(
        &mut self,
        sources: &Sources,
        watcher: &dyn Watcher,
    ) -> Result<Rc<Dataset>, dataset::Error> {
        let slot = sources.slot as usize;
        if let Some((revision, dataset)) = &self.open[slot]
            && *revision == sources.revision
        {
            return Ok(Rc::clone(dataset));
        }
        let dataset = Rc::new(self.read(sources, watcher)?);
        self.open[slot] = Some((sources.revision, Rc::clone(&dataset)));
        Ok(dataset)
    }

    fn read(&self, sources: &Sources, watcher: &dyn Watcher) -> Result<Dataset, dataset::Error> {
        let files: Vec<_> = sources.files.iter().map(|file| ChosenFile::new(&file.0)).collect();
        let inputs: Vec<&dyn Input> = files.iter().map(|file| file as _).collect();
        Dataset::open(&inputs, &sources.corrections, &self.site, watcher)
    }
}

fn finished(findings: &Findings) -> Finished {
    let files = [
        ("result.json", report::result_json(findings)),
        ("predictions.tsv", report::predictions_tsv(findings)),
    ];
    let downloads = files.map(|(name, content)| Download { name: name.into(), content }).into();
    Finished { document: report::document(findings), downloads }
}
