//! The information filters and the SVM, on data the size of the Singh prostate cohort.

use crate::{Job, Work, cohort, search};
use fewgenes::classify::{Classifier, Kernel, Kernels, SvmParameters};
use fewgenes::select::information::{BIN_WIDTH, Binned, Irda, cmim, jmi, mrmr};
use fewgenes::stats::Seed;
use std::hint::black_box;

const SAMPLES: usize = 102;
const GENES: usize = 12_600;
const PICKED: usize = 50;

/// Binning the genes, and picking 50.
pub const MRMR: Job = Job { name: "mrmr", unit: "run", prepare: || filter(mrmr) };
pub const CMIM: Job = Job { name: "cmim", unit: "run", prepare: || filter(cmim) };
pub const JMI: Job = Job { name: "jmi", unit: "run", prepare: || filter(jmi) };
pub const IRDA: Job = Job {
    name: "irda",
    unit: "run",
    prepare: || filter(|binned, count| Irda::run(binned, count).genes),
};

/// Five random genes, scored in 5 folds by an SVM with e1071's defaults.
pub const SVM_CANDIDATE: Job = Job {
    name: "svm-candidate",
    unit: "candidate",
    prepare: || {
        search::candidates(Classifier::Svm(SvmParameters {
            kernel: Kernel::Rbf { gamma: 1.0 },
            cost: 1.0,
        }))
    },
};

/// The paper's 1,832 settings on ten uninformative genes, where few can be dropped early.
pub const SVM_GRID: Job = Job { name: "svm-grid", unit: "search", prepare: svm_grid };

fn filter(pick: fn(&Binned, usize) -> Vec<usize>) -> Work {
    let training = cohort::two_classes(SAMPLES, GENES);
    Box::new(move || {
        black_box(pick(&Binned::new(&training, BIN_WIDTH), PICKED));
        1
    })
}

fn svm_grid() -> Work {
    let panel = cohort::two_classes(SAMPLES, 100).panel(&(90..100).collect::<Vec<_>>());
    Box::new(move || {
        black_box(Kernels::All.tune(&panel, Seed::new(1)));
        1
    })
}
