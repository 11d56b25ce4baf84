//! Every method by its ID, and the methods as plain data for the page's form.

use crate::cohort::{Cohort, Question};
use crate::knowledge::Source;
use crate::methods::{
    Method, Recipe, RecipeError, Request, SettingCard, Trait, filters, find, recommended,
    regression, tsp,
};
use crate::papers::pafs::{self, class_tree, wrappers};
use crate::papers::{clustering, irda, ml_cfs, pathway_ga};
use serde::{Deserialize, Serialize};

/// In the order of the method picker. The first is the default.
pub static METHODS: &[&Method] = &[
    &recommended::METHOD,
    &pathway_ga::METHOD,
    &pathway_ga::KEGG_GA,
    &pathway_ga::GA,
    &irda::IRDA,
    &irda::MRMR,
    &irda::CMIM,
    &irda::JMI,
    &irda::FCBF,
    &filters::INFO_GAIN,
    &filters::GAIN_RATIO,
    &filters::CONSISTENCY,
    &filters::RELIEFF,
    &pafs::METHOD,
    &class_tree::METHOD,
    &wrappers::FORWARD,
    &wrappers::BACKWARD,
    &wrappers::FLOATING,
    &wrappers::SWARM,
    &ml_cfs::METHOD,
    &clustering::METHOD,
    &tsp::METHOD,
    &regression::MODERATED,
    &regression::ELASTIC_NET,
    &regression::SCORE_TEST,
];

/// The default for several outcomes.
pub(crate) static MULTI_LABEL: &Method = &ml_cfs::METHOD;

/// Reads the cohort's features and gene sets, never its values.
pub fn recipe<'a>(
    request: &Request,
    cohort: &'a Cohort,
    source: &dyn Source,
) -> Result<Recipe<'a>, RecipeError> {
    let id = request.method.as_deref().unwrap_or(METHODS[0].id);
    Recipe::new(find("method", METHODS, |method| method.id, id)?, request, cohort, source)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MethodCard {
    pub id: String,
    pub name: String,
    pub advice: String,
    /// The ID of its default classifier.
    pub classifier: String,
    pub is_featured: bool,
    pub takes_several_outcomes: bool,
    /// The time to an event, and numbers.
    pub takes_continuous: bool,
    pub has_published_protocol: bool,
    pub settings: Vec<SettingCard>,
}

impl MethodCard {
    pub fn suits(&self, question: &Question) -> bool {
        (self.takes_several_outcomes || !question.has_several_outcomes())
            && (self.takes_continuous || !question.is_continuous())
    }
}

/// The first is the default.
pub fn catalogue() -> Vec<MethodCard> {
    let card = |method: &&Method| MethodCard {
        id: method.id.into(),
        name: method.name.into(),
        advice: method.advice.into(),
        classifier: method.classifier.into(),
        is_featured: method.traits.contains(&Trait::Featured),
        takes_several_outcomes: method.takes_several_outcomes(),
        takes_continuous: method.takes_continuous(),
        has_published_protocol: method.published.is_some(),
        settings: method.settings(),
    };
    METHODS.iter().map(card).collect()
}
