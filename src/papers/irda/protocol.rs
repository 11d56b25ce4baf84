//! The iRDA paper's evaluation: genes chosen on all samples, then leave-one-out 3-NN.

use super::{FourFilters, SizeCurve};
use crate::classify::{Calibration, Classifier, Model};
use crate::cohort::Training;
use crate::measure::{ClassCall, Confusion, Prediction};
use crate::methods::{PublishedProtocol, Recipe};
use crate::papers::Published;
use crate::pipeline::{Link, Predictor};
use crate::progress::Task;
use crate::select::narrowed;
use crate::stats::parallel;
use crate::validate::Experiment;

pub fn run(experiment: Experiment, recipe: &Recipe, task: Task) -> (Published, u64) {
    let (selection, predictions) = experiment.on_all(|all| {
        let selection = recipe.select(&all.training, task);
        let predictions = leave_one_out(&all.training, &selection.genes, task);
        (selection, predictions)
    });
    let curves = |filters| SizeCurve::published(experiment, &filters, task);
    let accuracy = Confusion::of(&predictions, experiment.outcome.class_count).accuracy();
    let published = Published {
        size_curves: FourFilters::of(recipe).map(curves).unwrap_or_default(),
        ..Published::of(PublishedProtocol::LeaveOneOut, accuracy, selection.genes.len() as f64)
    };
    (published, selection.candidates)
}

/// Calls each sample by a plain vote of its three nearest neighbours, on genes that it helped to choose.
pub(super) fn leave_one_out(all: &Training, genes: &[usize], task: Task) -> Vec<Prediction> {
    let profiles = narrowed(all, genes);
    let all = Training::new(profiles.iter().map(Vec::as_slice).collect(), all.labels().clone());
    let counts = all.labels().counts();
    let predict = |sample: usize| {
        let others: Vec<usize> = (0..profiles.len()).filter(|&other| other != sample).collect();
        let mut predictor = Predictor::fit(
            &all.subset(&others),
            all.candidates(),
            Classifier::THREE_NEIGHBOURS,
            task.seed,
        );
        // Class sizes without the sample would reveal its class, and bias the AUC of tied votes.
        predictor.link = Link::Classes(Calibration::new(&counts, 1.0));
        if let Model::Neighbours(neighbours) = &mut predictor.model {
            neighbours.weights.fill(1.0);
        }
        let (predicted, probabilities) = predictor.predict(&profiles[sample]);
        let truth = all.labels().classes()[sample];
        let call = ClassCall { truth, predicted, probabilities: probabilities.into() };
        Prediction { fold: sample, ..Prediction::once(sample, call) }
    };
    parallel::times(profiles.len(), predict)
}
