//! The methods and classifiers as plain data, from which the page builds its form.

use super::{METHODS, Method, SettingCard, Trait};
use crate::classify::{CLASSIFIERS, ClassifierChoice};
use crate::cohort::Question;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    /// The first is the default.
    pub methods: Vec<MethodCard>,
    pub classifiers: Vec<ClassifierCard>,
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
    pub has_published_protocol: bool,
    pub settings: Vec<SettingCard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassifierCard {
    pub id: String,
    pub name: String,
    pub advice: String,
}

impl MethodCard {
    pub fn suits(&self, question: &Question) -> bool {
        self.takes_several_outcomes || !question.has_several_outcomes()
    }
}

pub fn catalogue() -> Catalogue {
    Catalogue {
        methods: METHODS.iter().copied().map(method_card).collect(),
        classifiers: CLASSIFIERS.iter().map(classifier_card).collect(),
    }
}

fn method_card(method: &Method) -> MethodCard {
    MethodCard {
        id: method.id.into(),
        name: method.name.into(),
        advice: method.advice.into(),
        classifier: method.classifier.into(),
        is_featured: method.traits.contains(&Trait::Featured),
        takes_several_outcomes: method.takes_several_outcomes(),
        has_published_protocol: method.published.is_some(),
        settings: method.settings(),
    }
}

fn classifier_card(choice: &ClassifierChoice) -> ClassifierCard {
    ClassifierCard { id: choice.id.into(), name: choice.name.into(), advice: choice.advice.into() }
}
