//! A plan, its run on a dataset, and what was found.

mod added_value;
mod candidates;
mod continuous;
mod error;
mod findings;
mod history;
mod outcomes;
mod participants;
mod plan;
mod prepared;
mod preview;
mod reference_genes;
mod review;
mod run;
mod signature;
mod transfer;
mod verdict;

pub use added_value::{AddedValue, MissingValues};
pub use error::StudyError;
pub use findings::{
    ClassSummary, DataSummary, FileDigest, Findings, MethodSummary, Results, Sample, Work,
};
pub use history::RunHistory;
pub use outcomes::{LabelResult, MultiLabel};
pub use participants::{Characteristics, Distribution, Exclusion, Group, Subgroup};
pub use plan::{Plan, Protocol};
pub use prepared::Prepared;
pub use preview::{Preview, preview};
pub use run::Study;
pub use signature::{FrequentGene, SignatureGene, Substitute};
pub use transfer::{CohortResult, Transfer, TransferFinding};
