//! The state that the steps share. It lives in this tab's memory and nowhere else.
//!
//! The inputs are the files with their corrections, and the plan. All else is a function of them,
//! or carries the inputs that it was made from, so "out of date" and "unsaved" are computed.

pub mod answer;
pub mod data;
pub mod example;
pub mod fit;
pub mod form;
pub mod run;
pub mod scoring;
pub mod shared;

use crate::browser;
use crate::engine::{Engine, Task};
use answer::Answer;
use data::Data;
use example::Example;
use fewgenes::catalogue::MethodCard;
use fewgenes::dataset::ColumnSummary;
use fewgenes::protocol::{Chosen, Reply, Request, Slot};
use fewgenes::study::{Plan, Preview};
use form::Form;
use leptos::prelude::*;
use run::Run;
use scoring::Scoring;

#[derive(Clone, Copy)]
pub struct Session {
    pub engine: Engine,
    pub catalogue: RwSignal<Vec<MethodCard>>,
    pub threads: RwSignal<Option<usize>>,
    /// Why the engine did not start.
    pub problem: RwSignal<Option<String>>,
    pub data: Data,
    /// The example that was opened last, with its files.
    pub last_example: RwSignal<Option<(Example, Vec<Chosen>)>, LocalStorage>,
    pub form: Form,
    /// The plan as the forms show it. Change it with `edit` or `writes`.
    pub plan: Memo<Plan>,
    /// What the question comes to, or why it cannot be asked.
    pub preview: Memo<Option<Result<Preview, String>>>,
    pub run: Run,
    pub scoring: Scoring,
}

impl Session {
    pub fn start() -> Self {
        let (engine, catalogue) = (Engine::default(), RwSignal::default());
        let data = Data::new(engine, Slot::Training);
        let form = Form::new(data, catalogue);
        let run = Run::new(engine, data, form);
        let session = Self {
            engine,
            catalogue,
            threads: RwSignal::default(),
            problem: RwSignal::default(),
            data,
            last_example: RwSignal::new_local(None),
            form,
            plan: form.plan,
            preview: preview(engine, data, form),
            run,
            scoring: Scoring::new(engine, run),
        };
        engine.send(Task::Start, Request::Start, move |reply| match reply {
            Reply::Started { catalogue, threads } => {
                session.catalogue.set(catalogue);
                session.threads.set(Some(threads));
                browser::keep_offline();
            }
            Reply::Failed(message) => session.problem.set(Some(message)),
            _ => {}
        });
        session
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn is_running(self) -> bool {
        self.engine.is_doing(Task::Run)
    }

    /// Whether closing the tab would lose anything that took work to make.
    pub fn has_unsaved_work(self) -> bool {
        self.is_running() || self.run.is_unsaved() || self.scoring.is_unsaved()
    }

    /// The example that is open, for as long as one of its files is.
    pub fn example(self) -> Option<Example> {
        let (example, files) = self.last_example.get()?;
        self.data.sources().files.iter().any(|file| files.contains(file)).then_some(example)
    }

    /// Whether there is a model that came from a file, with no result beside it.
    pub fn has_opened_model(self) -> bool {
        self.scoring.model.read().is_some() && self.run.document.read().is_none()
    }

    /// Whether the files are read, and nothing that will change the plan is under way.
    pub fn has_settled_data(self) -> bool {
        let is_unsettled = [self.data.task(), Task::SharedGenes].map(|it| self.engine.is_doing(it));
        self.data.summary.read().is_some() && !is_unsettled.contains(&true)
    }

    pub fn find_signature(self) {
        // Running accepts what the form chose by itself, such as a sole possible outcome.
        self.edit(|_| ());
        self.run.start();
        browser::fold("#signature form details");
        browser::go_to("findings");
    }

    pub fn edit(self, edit: impl FnOnce(&mut Plan)) {
        self.form.edit(edit);
    }

    /// A part of the plan, as a function that a control can follow.
    pub fn reads<T>(self, part: impl Fn(&Plan) -> T + Copy) -> impl Fn() -> T + Copy {
        move || part(&self.plan.read())
    }

    /// A change to the plan, as a function that a control can call.
    pub fn writes<T>(self, edit: impl Fn(&mut Plan, T) + Copy) -> impl Fn(T) + Copy {
        move |value| self.edit(|plan| edit(plan, value))
    }

    /// A part of the preview, where there is one.
    pub fn previewed<T>(self, part: impl FnOnce(&Preview) -> T) -> Option<T> {
        self.preview.read().as_ref()?.as_ref().ok().map(part)
    }

    /// The columns of the sample table that pass a test.
    pub fn columns(self, test: impl Fn(&ColumnSummary) -> bool) -> Vec<ColumnSummary> {
        let summary = self.data.summary.read();
        summary.iter().flat_map(|summary| &summary.columns).filter(|it| test(it)).cloned().collect()
    }
}

fn preview(engine: Engine, data: Data, form: Form) -> Memo<Option<Result<Preview, String>>> {
    let answer = Answer::follow(
        engine,
        Task::Preview,
        move || form.outcome.read().is_some().then(|| (data.revision(), form.asked.get())),
        move |(_, plan)| Request::Preview { sources: data.sources(), plan },
        |reply| if let Reply::Previewed(preview) = reply { Some(preview) } else { None },
    );
    // The last preview stands in until the next arrives, so that no control loses the focus.
    Memo::new(move |_| answer.get_if(|_, _| true))
}
