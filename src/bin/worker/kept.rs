//! The study of the last result, kept so that the page need not send it back to have it restated.

use fewgenes::protocol::{Reply, Restatement};
use fewgenes::report::{self, Document, EXPORTS};
use fewgenes::store::{FileKind, SavedStudy};

/// The serial number of a result, its study, and its document as the page first had it.
#[derive(Default)]
pub struct KeptStudy(Option<(u64, SavedStudy, Option<Document>)>);

impl KeptStudy {
    pub fn keep(&mut self, serial: u64, study: SavedStudy) {
        self.0 = Some((serial, study, None));
    }

    pub fn restate(&mut self, asked: Restatement) -> Result<Reply, Box<dyn std::error::Error>> {
        if let Some(text) = asked.study {
            let study = SavedStudy::from_json(FileKind::Study.file_name(), text.as_bytes())?;
            self.keep(asked.serial, study);
        }
        let Some((_, study, first)) = self.0.as_mut().filter(|kept| kept.0 == asked.serial) else {
            return Ok(Reply::Forgotten);
        };
        let first = first.get_or_insert_with(|| report::document(&study.findings));
        study.findings.results.plan.prevalence = asked.prevalence;
        if let Some(export) = EXPORTS.iter().find(|it| Some(it.name) == asked.file.as_deref()) {
            return Ok(Reply::File((export.content)(study)));
        }
        let mut document = report::document(&study.findings);
        document.sections.retain(|section| !first.sections.contains(section));
        Ok(Reply::Restated(document))
    }
}
