//! iRDA and the other filters that work on three bins a gene.

mod details;
pub(super) mod protocol;
mod size_curves;

pub use details::{IrdaDetails, RatioPlot, SubsetGene};
pub use size_curves::{SizeCurve, SizePoint};

use crate::cohort::Training;
use crate::methods::{Form, Method, PublishedProtocol, Recipe, Selection, Selector, Trait, ranker};
use crate::papers::Details;
use crate::progress::Task;
use crate::select::information::{BIN_WIDTH, Binned, Irda, cmim, fcbf, jmi, mrmr};

/// The size of the signatures in the iRDA paper.
const PAPER_GENES: usize = 8;

fn bin_width(form: &mut Form) -> f32 {
    let help = "A gene is low or high when it is this many standard deviations from its mean.";
    form.field("bin-width", "Width of the middle bin", help).number(BIN_WIDTH, 0.05..=3.0)
}

fn binning(width: f32) -> String {
    format!("Each gene was cut into three bins, at its mean ± {width} standard deviations.")
}

fn greedy(
    form: &mut Form,
    filter: fn(&Binned, usize) -> Vec<usize>,
    name: &str,
) -> Box<dyn Selector> {
    let width = bin_width(form);
    let description = format!("{} Genes were then chosen by {name}.", binning(width));
    ranker(description, move |training, size| filter(&Binned::new(training, width), size))
}

pub(crate) static MRMR: Method = Method {
    id: "mrmr",
    name: "mRMR",
    advice: "When the top genes all say the same: picks relevant ones that repeat each other least.",
    classifier: "shrinkage-lda",
    traits: &[],
    calibration_folds: 5,
    published: Some(PublishedProtocol::LeaveOneOut),
    configure: |form| {
        greedy(form, mrmr, "minimum redundancy and maximum relevance (Ding and Peng, 2005)")
    },
};

pub(crate) static CMIM: Method = Method {
    id: "cmim",
    name: "CMIM",
    advice: "For a short list in which each gene adds to every one before it.",
    configure: |form| {
        greedy(form, cmim, "conditional mutual information maximisation (Fleuret, 2004)")
    },
    ..MRMR
};

pub(crate) static JMI: Method = Method {
    id: "jmi",
    name: "JMI",
    advice: "When genes may complement each other: judges each in pairs with those already chosen.",
    calibration_folds: 3,
    configure: |form| greedy(form, jmi, "joint mutual information (Yang and Moody, 1999)"),
    ..MRMR
};

pub(crate) static FCBF: Method = Method {
    id: "fcbf",
    name: "FCBF",
    advice: "To prune hard: drops each gene that a stronger one makes redundant.",
    configure: |form| greedy(form, fcbf, "the fast correlation-based filter (Yu and Liu, 2004)"),
    ..MRMR
};

pub(crate) static IRDA: Method = Method {
    id: "irda",
    name: "iRDA",
    advice: "To find genes that inform only beside a stronger partner, and to see the pairs.",
    calibration_folds: 3,
    traits: &[Trait::Featured],
    configure: |form| {
        let (width, label) = (bin_width(form), "Compare with mRMR, CMIM and FCBF");
        let help = "Draws each filter's error, AUC and MCC against the number of genes.";
        let compares_filters = form.field("compare-filters", label, help).flag(true);
        Box::new(IrdaSelector { width, compares_filters })
    },
    ..MRMR
};

struct IrdaSelector {
    width: f32,
    compares_filters: bool,
}

impl Selector for IrdaSelector {
    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection {
        let binned = Binned::new(training, self.width);
        let irda = Irda::run(&binned, recipe.genes.unwrap_or(PAPER_GENES));
        let details = IrdaDetails::describe(&irda, &binned, recipe.features, task.seed);
        Selection::ranked(irda.genes, recipe).with_details(Details::Irda(details))
    }

    fn describe(&self, recipe: &Recipe) -> String {
        format!(
            "{} iRDA (Lai et al., 2014) gathered the interdependent partners of each strongly relevant seed gene, removed the redundant ones, and merged the subsets in order of seed relevance, up to a size of {}.",
            binning(self.width),
            recipe.genes.unwrap_or(PAPER_GENES),
        )
    }
}

/// The four filters that the iRDA paper compares, on one binning.
pub(crate) struct FourFilters {
    width: f32,
    /// The most genes that each picks.
    pub(crate) genes: usize,
}

impl FourFilters {
    pub(crate) const NAMES: [&str; 4] = ["iRDA", "mRMR", "CMIM", "FCBF"];
    /// Curves beyond this size cost much and show little.
    const MOST_GENES: usize = 20;

    /// None unless the recipe asks for the comparison.
    pub(crate) fn of(recipe: &Recipe) -> Option<Self> {
        let irda = recipe.selector_as::<IrdaSelector>()?;
        irda.compares_filters.then(|| Self {
            width: irda.width,
            genes: recipe.genes.unwrap_or(PAPER_GENES).min(Self::MOST_GENES),
        })
    }

    pub(crate) fn select(&self, training: &Training) -> [Vec<usize>; 4] {
        let (binned, count) = (&Binned::new(training, self.width), self.genes);
        [
            Irda::run(binned, count).genes,
            mrmr(binned, count),
            cmim(binned, count),
            fcbf(binned, count),
        ]
    }
}
