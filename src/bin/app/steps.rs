//! The four steps: the rail that always shows them, and the panel of each.

use crate::document::section_anchor;
use crate::engine::Task;
use crate::session::Session;
use fewgenes::report::number::counted;
use leptos::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Data = 1,
    Question,
    Signature,
    Use,
}

impl Step {
    fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn anchor(self) -> String {
        self.name().to_lowercase()
    }

    /// What the step has come to, once it is done.
    fn outcome(self, session: Session) -> Option<String> {
        match self {
            Self::Data => Some(counted(session.data.summary.read().as_ref()?.samples, "sample")),
            Self::Question => {
                session.previewed(|_| session.plan.read().question.outcome().name.clone())
            }
            Self::Signature if session.run.is_outdated() => None,
            Self::Signature => Some(session.run.finished()?.document.verdict.headline.clone()),
            Self::Use => Some(session.scoring.scored()?.document.verdict.headline.clone()),
        }
    }

    fn purpose(self, session: Session) -> &'static str {
        match self {
            Self::Data => "Add your files",
            Self::Question => "Pick the outcome",
            Self::Signature if session.run.is_outdated() => "Out of date: run it again",
            Self::Signature => "Find and test it",
            Self::Use => "Score new patients",
        }
    }

    fn before(self) -> Option<Self> {
        STEPS.into_iter().take_while(|&step| step != self).last()
    }

    fn number(self, session: Session) -> impl IntoView {
        let is_done = move |step: Self| step.outcome(session).is_some();
        let state = move || match (is_done(self), self.before().is_none_or(is_done)) {
            (true, _) => "done",
            (false, true) => "open",
            (false, false) => "waiting",
        };
        view! { <span class="step-number" data-state=state aria-hidden="true">{self as u8}</span> }
    }
}

const STEPS: [Step; 4] = [Step::Data, Step::Question, Step::Signature, Step::Use];

#[component]
pub fn Panel(step: Step, children: Children) -> impl IntoView {
    view! {
        <section class="step stack" id=step.anchor() aria-label=step.name() tabindex="-1">
            <header>{step.number(Session::get())} <h2>{step.name()}</h2></header>
            {children()}
        </section>
    }
}

#[component]
pub fn Rail() -> impl IntoView {
    let session = Session::get();
    let entry = move |step: Step| {
        let gist = move || step.outcome(session).unwrap_or_else(|| step.purpose(session).into());
        view! {
            <li>
                <a class="rail-step" href=format!("#{}", step.anchor())>
                    {step.number(session)}
                    <span>{step.name()} <span class="hint">{gist}</span></span>
                </a>
                {(step == Step::Signature).then(Contents)}
            </li>
        }
    };
    let threads = move |count| {
        view! { <span data-testid="threads">{counted(count, "thread")}</span> " on this computer" }
    };
    view! {
        <aside class="rail">
            <div class="brand"><img src="icon.svg" alt="" width="24" height="24" /> "fewgenes"</div>
            <nav aria-label="Steps"><ol>{STEPS.map(entry)}</ol></nav>
            <footer class="hint">
                <p>
                    {move || session.engine.is_doing(Task::Start).then_some("Loading…")}
                    {move || session.threads.get().map(threads)}
                </p>
                <p class="once-offline">"Ready to work offline"</p>
                <p>"For research use only"</p>
            </footer>
        </aside>
    }
}

/// The parts of the result.
#[component]
fn Contents() -> impl IntoView {
    let run = Session::get().run;
    let link = |anchor: String, title: String| {
        let href = format!("#{anchor}");
        let unfold = move |_| {
            document().get_element_by_id(&anchor).map(|section| section.set_attribute("open", ""));
        };
        view! { <li><a href=href on:click=unfold>{title}</a></li> }
    };
    let links = move || {
        let shown = run.document.read();
        let parts = shown.iter().flat_map(|document| document.contents());
        parts.map(|(title, id)| link(section_anchor("result", id), title.into())).collect_view()
    };
    view! { <ul class="contents">{links} {move || run.finished().map(|_| link("downloads".into(), "Downloads".into()))}</ul> }
}
