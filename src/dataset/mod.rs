//! The user's files as one cohort, with its features matched to known genes.

mod summary;

pub use summary::{ColumnSummary, Range, Summary};

use crate::cohort::Cohort;
use crate::formats::{self, Corrections, FileReport, Input};
use crate::knowledge::{self, KnowledgeError, Mapping, OfficialSymbols};
use crate::progress::Watcher;
use std::cell::LazyCell;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Files(#[from] formats::Error),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeError),
}

impl Error {
    /// The name of the input that is at fault, if one is.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::Files(error) => error.input(),
            Self::Knowledge(_) => None,
        }
    }

    /// What had been made of the files, so that a wrong guess can be seen and corrected.
    pub fn reports(&self) -> &[FileReport] {
        match self {
            Self::Files(error) => &error.files,
            Self::Knowledge(_) => &[],
        }
    }

    /// The samples that were to be left out, and are not in the files.
    pub fn unknown_samples(&self) -> &[String] {
        match self {
            Self::Files(error) => match error.problem() {
                formats::Problem::UnknownSamples { names, .. } => names,
                _ => &[],
            },
            Self::Knowledge(_) => &[],
        }
    }

    /// Nothing is wrong with the files so far, but none holds expression values.
    pub fn is_incomplete(&self) -> bool {
        matches!(self, Self::Files(error) if error.is_incomplete())
    }
}

#[derive(Clone, Debug)]
pub struct Dataset {
    pub cohort: Cohort,
    /// Every guess and repair, in plain words.
    pub notes: Vec<String>,
    pub files: Vec<FileReport>,
    pub mapping: Mapping,
}

impl Dataset {
    /// Reads files of any known format, in any order, and joins them.
    pub fn open(
        inputs: &[&dyn Input],
        corrections: &Corrections,
        knowledge: &dyn knowledge::Source,
        watcher: &dyn Watcher,
    ) -> Result<Self, Error> {
        let symbols = LazyCell::new(|| OfficialSymbols::load(knowledge));
        let upper = LazyCell::new(|| symbols.as_ref().map(OfficialSymbols::in_upper_case));
        // Short symbols, such as C3 and F2, are as often the names of samples.
        let is_gene = |name: &str| {
            name.len() > 2 && upper.as_ref().is_ok_and(|all| all.contains(&*name.to_uppercase()))
        };
        let formats::Joined { mut cohort, notes, files } =
            formats::read(inputs, corrections, &is_gene, watcher)?;
        if let Some(Err(error)) = LazyCell::get(&symbols) {
            return Err(error.clone().into());
        }
        let mapping = knowledge::annotate(&mut cohort.features, knowledge)?;
        Ok(Self { cohort, notes, files, mapping })
    }
}
