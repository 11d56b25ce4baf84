//! The plan: what the user entered, what the forms show of it, and what a run is given.

use super::data::Data;
use super::fit::fit_to_columns;
use fewgenes::catalogue::MethodCard;
use fewgenes::cohort::Question;
use fewgenes::dataset::ColumnSummary;
use fewgenes::methods::Request;
use fewgenes::study::{Plan, Protocol};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Form {
    data: Data,
    /// What was entered, and for which lineage of files.
    entered: RwSignal<(u32, Plan)>,
    /// What was entered, less what the files no longer allow. It keeps the settings of methods
    /// that are not chosen now, for when they are chosen again.
    pub plan: Memo<Plan>,
    /// The names of the entries that the files no longer allow.
    pub dropped: Memo<Vec<String>>,
    /// The column of the outcome, once there is one.
    pub outcome: Memo<Option<ColumnSummary>>,
    /// The part of the plan that the preview and the checks depend on.
    pub asked: Memo<Plan>,
    /// Exactly what the forms show.
    pub to_run: Memo<Plan>,
}

impl Form {
    pub fn new(data: Data, catalogue: RwSignal<Vec<MethodCard>>) -> Self {
        let entered = RwSignal::new((0, Plan::default()));
        let fitted = Memo::new(move |_| {
            let (lineage, plan) = entered.get();
            let mut plan = if lineage == data.lineage() { plan } else { Plan::default() };
            let summary = data.summary.read();
            let dropped = summary.as_ref().map(|it| fit_to_columns(&mut plan, it));
            fit_methods(&mut plan, &catalogue.read());
            (plan, dropped.unwrap_or_default())
        });
        let plan = Memo::new(move |_| fitted.read().0.clone());
        let outcome = Memo::new(move |_| {
            let (summary, plan) = (data.summary.read(), plan.read());
            summary
                .as_ref()?
                .columns
                .iter()
                .find(|it| it.name == plan.question.outcome().name)
                .cloned()
        });
        let asked = Memo::new(move |_| {
            let Plan { question, preparation, folds, .. } = plan.get();
            Plan { question, preparation, folds, ..Plan::default() }
        });
        Self {
            data,
            entered,
            plan,
            dropped: Memo::new(move |_| fitted.read().1.clone()),
            outcome,
            asked,
            to_run: Memo::new(move |_| without_hidden_settings(plan.get(), &catalogue.read())),
        }
    }

    /// Changes the plan as it is shown, so whatever had been dropped from it goes for good.
    pub fn edit(self, edit: impl FnOnce(&mut Plan)) {
        let mut plan = self.plan.get_untracked();
        untrack(|| edit(&mut plan));
        self.set(plan);
    }

    pub fn set(self, plan: Plan) {
        self.entered.set((untrack(|| self.data.lineage()), plan));
    }
}

/// The method that a request names, or else the default for this question.
pub fn card<'a>(
    catalogue: &'a [MethodCard],
    request: &Request,
    question: &Question,
) -> Option<&'a MethodCard> {
    let is_asked_for = |card: &&MethodCard| request.method.as_ref().is_none_or(|id| *id == card.id);
    catalogue.iter().filter(|card| card.suits(question)).find(is_asked_for)
}

/// Drops the methods that cannot answer the question.
fn fit_methods(plan: &mut Plan, catalogue: &[MethodCard]) {
    let Plan { request, compare, question, .. } = plan;
    if question.is_continuous() {
        std::iter::once(&mut *request).chain(&mut *compare).for_each(|it| it.classifier = None);
    }
    if card(catalogue, request, question).is_none() {
        request.method = None;
    }
    compare.retain(|rival| card(catalogue, rival, question).is_some());
}

fn without_hidden_settings(mut plan: Plan, catalogue: &[MethodCard]) -> Plan {
    let Plan { request, compare, question, protocol, .. } = &mut plan;
    let is_published =
        card(catalogue, request, question).is_some_and(|card| card.has_published_protocol);
    if !is_published || question.is_continuous() {
        *protocol = Protocol::HeldOut;
    }
    let genes = request.genes;
    for request in [request].into_iter().chain(compare) {
        let shown = card(catalogue, request, question).map_or(&[][..], |card| &card.settings);
        request.settings.retain(|key, _| shown.iter().any(|setting| setting.key == *key));
        request.genes = request.genes.or(genes);
    }
    plan
}
