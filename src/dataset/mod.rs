//! The user's files as one table of samples, with its features matched to known genes.

mod cohorts;
mod matching;
mod shared;
mod summary;

pub use cohorts::CohortSummary;
pub(crate) use matching::Matcher;
pub use matching::{NoSharedGenes, shared_genes};
pub use summary::{ColumnSummary, Range, Summary};

use crate::cohort::Cohort;
use crate::formats::{self, Corrections, FileReport, Input, Limit};
use crate::knowledge::{self, KnowledgeError, Mapping, Tables};
use crate::progress::Watcher;
use cohorts::Member;
use std::sync::LazyLock;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Files(#[from] formats::Error),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeError),
    #[error("The cohorts are too large together: {0}.")]
    TooLarge(#[from] Limit),
    #[error(
        "{file}: the cohort {name} shares no gene with the others. {mapping} Add a table that gives its features' gene symbols, or leave the file out."
    )]
    NoSharedGenes { name: String, file: String, mapping: Mapping },
    #[error("{} and {} hold the same samples: their names are the same, and their values rise and fall together. Keep only one of them.", .0[0], .0[1])]
    SameSamples([String; 2]),
    #[error("There is no cohort \"{name}\". Choose among: {}.", .known.join(", "))]
    NoCohort { name: String, known: Vec<String> },
    #[error("Every cohort is held back. Keep at least one.")]
    AllHeldBack,
}

impl Error {
    fn in_files(&self) -> Option<&formats::Error> {
        if let Self::Files(error) = self { Some(error) } else { None }
    }

    /// The name of the input that is at fault, if one is.
    pub fn file(&self) -> Option<&str> {
        self.in_files()?.input.as_deref()
    }

    /// What had been made of the files, so that a wrong guess can be seen and corrected.
    pub fn reports(&self) -> &[FileReport] {
        self.in_files().map_or(&[], |error| &error.files)
    }

    /// The samples that were to be left out, and are not in the files.
    pub fn unknown_samples(&self) -> &[String] {
        match self.in_files().map(formats::Error::problem) {
            Some(formats::Problem::UnknownSamples { names, .. }) => names,
            _ => &[],
        }
    }

    /// Nothing is wrong with the files so far, but none holds expression values.
    pub fn is_incomplete(&self) -> bool {
        matches!(self, Self::Files(error) if error.is_incomplete())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Dataset {
    pub cohort: Cohort,
    /// Every guess and repair, in plain words.
    pub notes: Vec<String>,
    /// Those of the notes that could change how a result is read.
    pub cautions: Vec<String>,
    pub files: Vec<FileReport>,
    pub mapping: Mapping,
    /// Empty unless the files hold several cohorts.
    pub cohorts: Vec<CohortSummary>,
}

impl Dataset {
    /// Reads files of any known format, in any order, and joins them. Several cohorts are put
    /// side by side on the genes that they share.
    pub fn open(
        inputs: &[&dyn Input],
        corrections: &Corrections,
        knowledge: &dyn knowledge::Source,
        watcher: &dyn Watcher,
    ) -> Result<Self, Error> {
        let (mut dataset, members) = Self::read(inputs, corrections, knowledge, watcher)?;
        dataset.take(members)?;
        Ok(dataset)
    }

    /// Each cohort of the files by name, with all its own genes, so that what is said of its
    /// samples owes nothing to the others.
    pub fn open_each(
        inputs: &[&dyn Input],
        corrections: &Corrections,
        knowledge: &dyn knowledge::Source,
        watcher: &dyn Watcher,
    ) -> Result<Vec<(String, Self)>, Error> {
        let (shared, members) = Self::read(inputs, corrections, knowledge, watcher)?;
        let alone = |member: Member| {
            let (name, mut dataset) = (member.summary.name.clone(), shared.clone());
            dataset.take(vec![member])?;
            Ok((name, dataset))
        };
        members.into_iter().filter(|member| !member.summary.held_back).map(alone).collect()
    }

    /// What is known of all the files, and the cohorts in them.
    fn read(
        inputs: &[&dyn Input],
        corrections: &Corrections,
        knowledge: &dyn knowledge::Source,
        watcher: &dyn Watcher,
    ) -> Result<(Self, Vec<Member>), Error> {
        let tables = Tables::new(knowledge);
        let symbols = LazyLock::new(|| tables.genes());
        // Short symbols, such as C3 and F2, are as often the names of samples.
        let is_gene = |name: &str| {
            name.len() > 2 && symbols.as_ref().is_ok_and(|all| all.named(name).next().is_some())
        };
        let formats::Joined { cohorts, notes, cautions, files } =
            formats::read(inputs, corrections, &is_gene, watcher)?;
        if let Some(Err(error)) = LazyLock::get(&symbols) {
            return Err(error.clone().into());
        }
        let members = cohorts::members(cohorts, corrections, &tables)?;
        Ok((Self { notes, cautions, files, ..Self::default() }, members))
    }
}
