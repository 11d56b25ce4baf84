//! Multi-label CFS and its classifiers, on data the size of a panel of cell lines and drugs.

use crate::{Job, Work, cohort};
use fewgenes::classify::Classifier;
use fewgenes::cohort::{Labels, Training};
use fewgenes::select::multi_label::{Correlations, Knowledge, Merit, Search};
use fewgenes::stats::Seed;
use std::hint::black_box;

const SAMPLES: usize = 500;
const GENES: usize = 5000;
const OUTCOMES: usize = 7;
const CHOSEN: usize = 30;

/// Every gene's correlations with the outcomes, then a climb among all the genes.
pub const ML_CFS: Job = Job { name: "ml-cfs", unit: "search", prepare: ml_cfs };
pub const ML_KNN: Job = Job { name: "ml-knn", unit: "fit", prepare: || fit(Classifier::MlKnn) };
pub const BP_MLL: Job = Job { name: "bp-mll", unit: "fit", prepare: || fit(Classifier::BpMll) };

/// Each further outcome is the first, with some samples changed.
fn training() -> Training<'static> {
    let first = cohort::two_classes(SAMPLES, GENES);
    let changed = |outcome: usize| {
        let classes = first.labels().classes.iter().enumerate();
        classes.map(|(sample, &class)| class ^ usize::from(sample % (outcome + 3) == 0)).collect()
    };
    let labels = Labels { further: (1..OUTCOMES).map(changed).collect(), ..first.labels().clone() };
    Training::new(first.profiles().to_vec(), labels)
}

fn ml_cfs() -> Work {
    let training = training();
    Box::new(move || {
        let relevance = Correlations::of(&training).relevance(Merit::Shared);
        let search = Search::new(&training, training.candidates(), CHOSEN);
        black_box(search.climb(&relevance, Merit::Shared, Knowledge::None));
        1
    })
}

fn fit(classifier: Classifier) -> Work {
    let panel = training().panel(&Vec::from_iter(0..CHOSEN));
    Box::new(move || {
        black_box(classifier.fit_outcomes(&panel, Seed::new(1)));
        1
    })
}
