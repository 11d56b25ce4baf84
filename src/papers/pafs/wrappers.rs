//! The mRMR-ranked wrappers that PAFS was compared with.

use super::BestSubsets;
use crate::methods::{
    Form, Method, PublishedProtocol, SEARCH_CALIBRATION_FOLDS, Selection, Selector, plain,
};
use crate::select::information::{BIN_WIDTH, Binned, mrmr};
use crate::select::wrappers::{LARGEST_POOL, Wrapper};

fn configure(form: &mut Form, wrapper: Wrapper, search: &str) -> Box<dyn Selector> {
    let help = "The search builds its subsets from these.";
    let ranked = form.field("ranked", "Genes kept by mRMR", help).integer(20, 1..=LARGEST_POOL);
    let description = format!(
        "Genes were ranked by minimum redundancy and maximum relevance (Ding and Peng, 2005). Among the best {ranked}, {search} then maximised the classifier's MCC in ten inner folds."
    );
    plain(description, move |training, recipe, task| {
        let pool = mrmr(&Binned::new(training, BIN_WIDTH), ranked);
        if pool.is_empty() {
            return Selection::ranked(pool, recipe);
        }
        let classifier = recipe.classifier.tuned_on(training, &pool, task.seed);
        let found = wrapper.run(training, pool, classifier, recipe.size(), task);
        BestSubsets::selection(&found, recipe)
    })
}

pub(crate) static FORWARD: Method = Method {
    id: "mrmr-forward",
    name: "mRMR, then forward search",
    advice: "To compare with PAFS: adds the gene that helps the classifier most, one at a time.",
    classifier: "svm-rbf",
    traits: &[],
    calibration_folds: SEARCH_CALIBRATION_FOLDS,
    published: Some(PublishedProtocol::SearchScore),
    configure: |form| configure(form, Wrapper::Forward, "a forward search"),
};

pub(crate) static BACKWARD: Method = Method {
    id: "mrmr-backward",
    name: "mRMR, then backward search",
    advice: "When genes may help only together: drops the least missed, one at a time.",
    configure: |form| configure(form, Wrapper::Backward, "a backward search"),
    ..FORWARD
};

pub(crate) static FLOATING: Method = Method {
    id: "mrmr-floating",
    name: "mRMR, then floating search",
    advice: "When a forward search gets stuck: it may take an earlier gene out again.",
    configure: |form| {
        configure(form, Wrapper::Floating, "a floating forward search (Pudil et al., 1994)")
    },
    ..FORWARD
};

pub(crate) static SWARM: Method = Method {
    id: "mrmr-swarm",
    name: "mRMR, then particle swarm",
    advice: "To compare with a random search: twenty subsets drift towards the best so far.",
    configure: |form| {
        configure(
            form,
            Wrapper::Swarm,
            "a binary swarm of 20 particles over 15 rounds (Kennedy and Eberhart, 1997)",
        )
    },
    ..FORWARD
};
