//! A whole PAFS search.

use crate::{Job, Work, cohort};
use fewgenes::classify::{Classifier, Kernels};
use fewgenes::progress::Task;
use fewgenes::select::pafs::{Options, Search, Space};
use std::hint::black_box;

/// The quick search with its default settings, on 102 samples and the 100 genes of a filter.
pub const PAFS_SEARCH: Job = Job { name: "pafs-search", unit: "search", prepare: pafs_search };

fn pafs_search() -> Work {
    let training = cohort::two_classes(102, 140);
    let space =
        Space { classifier: Classifier::SvmGrid(Kernels::Rbf), also_neighbours: false, grid: true };
    let (options, task) =
        (Options { space, size: 5, beam: 40, is_full: false }, Task::unwatched(1));
    Box::new(move || {
        black_box(Search::start(&training, (40..140).collect(), options, task).finish(task));
        1
    })
}
