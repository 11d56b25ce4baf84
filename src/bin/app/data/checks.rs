//! The checks before a run.

use crate::document::Blocks;
use crate::engine::Task;
use crate::session::Session;
use crate::session::answer::Answer;
use crate::widgets::{Field, Part, Problem, Select, TextInput, as_written, or_none};
use fewgenes::protocol::{Reply, Request};
use fewgenes::report::CheckReport;
use leptos::prelude::*;

#[component]
pub fn Checks() -> impl IntoView {
    let session = Session::get();
    let chosen_colour = RwSignal::new(None::<String>);
    let colour = Memo::new(move |_| {
        chosen_colour.get().filter(|name| !session.columns(|it| it.name == *name).is_empty())
    });
    let answer = follow(session, colour);
    let report = Memo::new(move |_| answer.get()?.ok());
    let strays = move || {
        let strays = Some(session.data.strays()).filter(|strays| !strays.is_empty())?;
        let names = strays.join("” or “");
        Some(format!(
            "No sample of these files is named “{names}”. Correct the list; the other names are left out."
        ))
    };
    let concerns = move || {
        let found = report.read().as_ref().and_then(|report| report.concerns.clone());
        let topics = strays().map(|_| "samples to leave out".into()).into_iter().chain(found);
        topics.reduce(|first, second| format!("{first}, {second}"))
    };
    let gist = move || match (concerns(), &*answer.read()) {
        (Some(topics), _) => format!("Look at: {topics}"),
        (None, Some(Ok(_))) => "Nothing of concern".into(),
        (None, Some(Err(_))) => "Not done".into(),
        (None, None) => "Checking…".into(),
    };
    let columns = move || {
        let varied = session.columns(|it| it.distinct > 1).into_iter().map(|it| it.name);
        or_none("The outcome", as_written(varied))
    };
    let left_out = move || {
        [session.data.sources().corrections.without, session.data.strays()].concat().join(", ")
    };
    let leave_out = move |text: String| {
        let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
        session
            .data
            .change(|sources| sources.corrections.without = names.map(String::from).collect());
    };
    view! {
        <Show when=move || session.data.summary.read().is_some()>
            <Part
                title="Checks"
                gist=Signal::derive(gist)
                warns=Signal::derive(move || concerns().is_some())
                attr:data-testid="checks"
            >
                <Problem message=Signal::derive(move || answer.get()?.err()) />
                {move || report.get().map(|report| view! { <Blocks blocks=report.prose /> })}
                <div class="columns">
                    <Field label="Colour the map by">
                        <Select options=columns value=move || colour.get() on_change=move |name| chosen_colour.set(name) />
                    </Field>
                    <div class="stack-tight">
                        <Field label="Samples to leave out" hint="Their names, with commas between them.">
                            <TextInput value=left_out on_change=leave_out attr:aria-invalid=move || strays().map(|_| "true") />
                        </Field>
                        <Problem message=Signal::derive(strays) />
                    </div>
                </div>
                {move || report.get().map(|report| view! { <Blocks blocks=report.exhibits /> })}
            </Part>
        </Show>
    }
}

/// The checks of the present files. Those for the last question stand in until the next arrive.
fn follow(
    session: Session,
    colour: Memo<Option<String>>,
) -> Memo<Option<Result<CheckReport, String>>> {
    let (data, asked) = (session.data, session.form.asked);
    let answer = Answer::follow(
        session.engine,
        Task::Check,
        move || data.summary.read().is_some().then(|| (data.revision(), asked.get(), colour.get())),
        move |(_, plan, colour)| Request::Check { sources: data.sources(), plan, colour },
        |reply| if let Reply::Checked(report) = reply { Some(report) } else { None },
    );
    Memo::new(move |_| answer.get_if(|then, now| then.0 == now.0))
}
