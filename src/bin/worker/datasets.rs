//! The datasets that are open.

use crate::files::ChosenFile;
use fewgenes::api::Engine;
use fewgenes::dataset::{Dataset, Error};
use fewgenes::formats::{Corrections, Input};
use fewgenes::prepare::Preparation;
use fewgenes::protocol::{Chosen, Sources};
use fewgenes::study::Prepared;
use std::rc::Rc;
use std::sync::Arc;

/// For each slot, the revision of its sources and the dataset that they gave.
#[derive(Default)]
pub struct Datasets([Option<(u32, Rc<Dataset>)>; 2]);

impl Datasets {
    /// Reads the files unless this revision is open. Bad files leave the last good ones open.
    pub fn get(&mut self, sources: &Sources, engine: Engine) -> Result<Rc<Dataset>, Error> {
        let slot = &mut self.0[sources.slot as usize];
        if let Some((_, dataset)) = slot.as_ref().filter(|open| open.0 == sources.revision) {
            return Ok(Rc::clone(dataset));
        }
        let opened = read(&sources.files, &sources.corrections, engine).map(Rc::new);
        match &opened {
            Ok(dataset) => *slot = Some((sources.revision, Rc::clone(dataset))),
            Err(error) if error.is_incomplete() => *slot = None,
            Err(_) => {}
        }
        opened
    }
}

/// Kept for one revision of the files and one preparation, since no question changes it.
#[derive(Default)]
pub struct KeptPrepared(Option<((u32, Preparation), Arc<Prepared>)>);

impl KeptPrepared {
    pub fn get(&mut self, revision: u32, preparation: Preparation) -> Arc<Prepared> {
        self.0.take_if(|(key, _)| *key != (revision, preparation));
        self.0.get_or_insert_with(|| ((revision, preparation), Arc::default())).1.clone()
    }
}

pub fn read(files: &[Chosen], corrections: &Corrections, engine: Engine) -> Result<Dataset, Error> {
    as_inputs(files, |inputs| engine.open(inputs, corrections))
}

pub fn as_inputs<T>(files: &[Chosen], read: impl FnOnce(&[&dyn Input]) -> T) -> T {
    let files: Vec<_> = files.iter().map(|file| ChosenFile::new(&file.0)).collect();
    read(&Vec::from_iter(files.iter().map(|file| file as _)))
}
