//! Rankers and subset searches: a training view in, genes out.

pub mod clusters;
pub(crate) mod consensus;
pub(crate) mod continuous;
pub mod elastic_net;
pub mod filters;
pub mod genetic;
pub mod information;
pub mod moderated;
pub mod multi_label;
pub mod pafs;
pub(crate) mod pathway_ranking;
pub mod relevance;
pub(crate) mod separation;
pub(crate) mod wrappers;

use crate::cohort::{Outcome, Training, pick};

/// Some genes of the training samples as profiles of their own, in which a gene is its place.
pub(crate) fn narrowed(training: &Training<impl Outcome>, genes: &[usize]) -> Vec<Vec<f32>> {
    training.profiles().iter().map(|profile| pick(profile, genes)).collect()
}

/// Takes each list's best remaining gene in turn, until there are `count` different ones.
pub(crate) fn in_turns(lists: &[Vec<usize>], count: usize) -> Vec<usize> {
    let mut remaining: Vec<_> = lists.iter().map(|list| list.iter()).collect();
    let mut chosen = vec![];
    while !remaining.is_empty() && chosen.len() < count {
        remaining.retain_mut(|list| {
            let next = list.find(|gene| !chosen.contains(*gene));
            chosen.extend(next);
            next.is_some()
        });
    }
    chosen.truncate(count);
    chosen
}

/// The classes that need a list of their own against the rest. Of two, one list serves both.
pub(crate) fn contrasted_classes(class_count: usize) -> std::ops::Range<usize> {
    usize::from(class_count == 2)..class_count
}
