//! Lays out any document of the library's report, without knowing what it says.

mod figure;
mod table;
mod text;

use text::prose;

use fewgenes::report::{Block, Document, KeyFigure, Section, Summary, Text, Verdict};
use leptos::prelude::*;

/// The ID of a section, and an interactive view to end it with.
pub type Insert = (&'static str, fn() -> AnyView);

/// As a result fills in, only the sections that changed are drawn again.
#[component]
pub fn DocumentView(
    name: &'static str,
    document: Memo<Option<Document>>,
    #[prop(optional)] insert: Option<Insert>,
    /// What follows the verdict.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let verdict = Memo::new(move |_| {
        document.read().as_ref().map(|doc| (doc.verdict.clone(), doc.summary.clone()))
    });
    let sections = move || {
        let document = document.read();
        let sections = document.iter().flat_map(|document| &document.sections);
        sections.map(|section| (section.id.clone(), section.folded)).collect::<Vec<_>>()
    };
    let section = move |(id, folded): (String, bool)| {
        let anchor = section_anchor(name, &id);
        let insert = insert.filter(|(section, _)| *section == id).map(|(_, view)| view());
        let section = Memo::new(move |_| {
            document.read().as_ref()?.sections.iter().find(|section| section.id == id).cloned()
        });
        section_view(anchor, folded, section, insert)
    };
    view! {
        {move || verdict.get().map(|(verdict, summary)| verdict_view(section_anchor(name, "verdict"), verdict, summary))}
        {children.map(|children| children())}
        <For each=sections key=Clone::clone children=section />
    }
}

pub fn section_anchor(document: &str, section: &str) -> String {
    format!("{document}-{section}")
}

fn verdict_view(anchor: String, verdict: Verdict, summary: Option<Summary>) -> impl IntoView {
    let question = summary.as_ref().map(|it| view! { <p class="muted">{it.question.clone()}</p> });
    let body = match summary {
        Some(summary) => summary_view(summary).into_any(),
        None => paragraphs(verdict.paragraphs, "").into_any(),
    };
    view! {
        <div class=format!("verdict stack-tight {}", verdict.tone.class()) id=anchor data-testid="verdict">
            {question}
            <h3 role="status">{verdict.headline}</h3>
            {body}
        </div>
    }
}

fn summary_view(Summary { answer, figures, points, notes, .. }: Summary) -> impl IntoView {
    let point = |(topic, text)| view! { <dt>{topic}</dt><dd>{prose(text)}</dd> };
    view! {
        {paragraphs(answer, "")}
        {(!figures.is_empty()).then(|| block_view(Block::KeyFigures(figures)))}
        {(!points.is_empty()).then(|| view! { <dl class="points">{points.into_iter().map(point).collect_view()}</dl> })}
        <div>{paragraphs(notes, "hint")}</div>
    }
}

fn paragraphs(texts: Vec<Text>, class: &'static str) -> impl IntoView {
    texts.into_iter().map(|text| view! { <p class=class>{prose(text)}</p> }).collect_view()
}

fn section_view(
    anchor: String,
    folded: bool,
    section: Memo<Option<Section>>,
    insert: Option<AnyView>,
) -> impl IntoView {
    let body = |section: Section| {
        view! {
            <p class="muted explanation">{prose(section.explanation)}</p>
            <Blocks blocks=section.blocks />
        }
    };
    view! {
        {move || section.read().as_ref()?.opens.clone().map(|part| view! { <h3 class="result-part">{part}</h3> })}
        <details class="section" id=anchor open=!folded>
            <summary><h3>{move || section.read().as_ref().map(|it| it.title.clone())}</h3></summary>
            {move || section.get().map(body)}
            {insert}
        </details>
    }
}

#[component]
pub fn Blocks(blocks: Vec<Block>) -> impl IntoView {
    view! { <div class="blocks">{blocks.into_iter().map(block_view).collect_view()}</div> }
}

fn block_view(block: Block) -> AnyView {
    match block {
        Block::Paragraph(text) => view! { <p>{prose(text)}</p> }.into_any(),
        Block::List(items) => {
            let items = items.into_iter().map(|item| view! { <li>{prose(item)}</li> });
            view! { <ul>{items.collect_view()}</ul> }.into_any()
        }
        Block::Notice(tone, text) => {
            view! { <p class=format!("notice {}", tone.class())>{prose(text)}</p> }.into_any()
        }
        Block::KeyFigures(figures) => {
            let figures = figures.into_iter().map(key_figure).collect_view();
            view! { <dl class="facts">{figures}</dl> }.into_any()
        }
        Block::Table(table) => view! { <table::TableView table /> }.into_any(),
        Block::Figure(figure) => view! { <figure::FigureView figure /> }.into_any(),
    }
}

fn key_figure(figure: KeyFigure) -> impl IntoView {
    view! {
        <div>
            <dt>{prose(figure.label)}</dt>
            <dd>{figure.value}<div class="hint">{figure.detail}</div></dd>
        </div>
    }
}
