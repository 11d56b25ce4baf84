//! A result as data, which the page and the HTML report lay out without knowing what it says.

use super::{Table, Text};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    pub verdict: Verdict,
    /// If there is one, it is laid out in place of the verdict's paragraphs, which say the same.
    pub summary: Option<Summary>,
    pub sections: Vec<Section>,
}

impl Document {
    pub(crate) fn new(title: impl Into<String>, verdict: Verdict, sections: Vec<Section>) -> Self {
        Self { title: title.into(), verdict, summary: None, sections }
    }

    /// The title and the first section's ID of each part, or of each section if there are no parts.
    pub fn contents(&self) -> impl Iterator<Item = (&str, &str)> {
        let has_parts = self.sections.iter().any(|section| section.opens.is_some());
        self.sections.iter().filter_map(move |section| {
            let title = if has_parts { section.opens.as_ref()? } else { &section.title };
            Some((title.as_str(), section.id.as_str()))
        })
    }

    /// Every block, in reading order.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }

    /// The name and content of each figure as SVG and each table as CSV.
    pub fn files(&self) -> impl Iterator<Item = (String, String)> {
        self.blocks().filter_map(Block::file)
    }
}

/// The answer, in plain words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub tone: Tone,
    /// A few words, such as "No reliable signal".
    pub headline: String,
    pub paragraphs: Vec<Text>,
}

impl Verdict {
    pub(crate) fn new(
        tone: Tone,
        headline: impl Into<String>,
        paragraphs: impl IntoIterator<Item = Option<Text>>,
    ) -> Self {
        Self {
            tone,
            headline: headline.into(),
            paragraphs: paragraphs.into_iter().flatten().collect(),
        }
    }
}

/// One screen, or one printed page, around a verdict's headline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub question: String,
    pub answer: Vec<Text>,
    pub figures: Vec<KeyFigure>,
    /// A few words, such as "Genes", and what there is to say under them.
    pub points: Vec<(String, Text)>,
    /// The small print.
    pub notes: Vec<Text>,
}

impl Summary {
    /// All its prose, in order.
    pub(super) fn paragraphs(&self) -> Vec<Text> {
        let points = self.points.iter().map(|(_, text)| text);
        self.answer.iter().chain(points).chain(&self.notes).cloned().collect()
    }
}

/// As plain text.
impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.", self.headline)?;
        self.paragraphs.iter().try_for_each(|paragraph| write!(out, "\n{paragraph}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Good,
    Neutral,
    Caution,
    /// A check is still running.
    Pending,
}

impl Tone {
    /// The name that stylesheets know it by.
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Neutral => "neutral",
            Self::Caution => "caution",
            Self::Pending => "pending",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// Stays the same while a result fills in, so that the page can remember what is unfolded.
    pub id: String,
    pub title: String,
    pub explanation: Text,
    /// Whether the page shows only the title at first. The report prints everything.
    pub folded: bool,
    /// The heading of the part of the document that begins with it, if one does.
    pub opens: Option<String>,
    pub blocks: Vec<Block>,
}

impl Section {
    pub(crate) fn open(id: &str, title: impl Into<String>, explanation: impl Into<Text>) -> Self {
        let (id, title, explanation) = (id.into(), title.into(), explanation.into());
        Self { id, title, explanation, folded: false, opens: None, blocks: Vec::new() }
    }

    pub(crate) fn folded(id: &str, title: impl Into<String>, explanation: impl Into<Text>) -> Self {
        Self { folded: true, ..Self::open(id, title, explanation) }
    }

    pub fn with(self, block: impl Into<Block>) -> Self {
        self.with_all([block])
    }

    /// Removes its key figures, for a summary to show.
    pub(super) fn take_key_figures(&mut self) -> Vec<KeyFigure> {
        let taken = self.blocks.extract_if(.., |block| matches!(block, Block::KeyFigures(_)));
        taken
            .flat_map(|block| if let Block::KeyFigures(it) = block { it } else { vec![] })
            .collect()
    }

    /// Takes an `Option` too.
    pub(crate) fn with_all(mut self, blocks: impl IntoIterator<Item = impl Into<Block>>) -> Self {
        self.blocks.extend(blocks.into_iter().map(Into::into));
        self
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Paragraph(Text),
    List(Vec<Text>),
    Notice(Tone, Text),
    KeyFigures(Vec<KeyFigure>),
    Table(Table),
    Figure(Figure),
}

/// One number, shown large.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyFigure {
    pub label: Text,
    pub value: String,
    /// Its interval, or what to compare it with.
    pub detail: String,
}

impl KeyFigure {
    pub(crate) fn new(label: impl Into<Text>, value: String, detail: impl Into<String>) -> Self {
        Self { label: label.into(), value, detail: detail.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The name of its download, without an extension.
    pub name: String,
    pub title: String,
    pub caption: Text,
    /// What it shows, for a reader who cannot see it.
    pub alt: String,
    /// A complete SVG file in the light theme, safe to place in a page as it is.
    pub svg: String,
    pub width: u32,
    pub height: u32,
    /// Whether it needs a whole row. Other figures may stand two abreast.
    pub wide: bool,
}

impl Block {
    /// The name and content of a figure as SVG, or of a table as CSV.
    pub fn file(&self) -> Option<(String, String)> {
        match self {
            Self::Figure(figure) => Some((format!("{}.svg", figure.name), figure.svg.clone())),
            Self::Table(table) => Some((format!("{}.csv", table.name), table.csv())),
            _ => None,
        }
    }

    pub(crate) fn notice(tone: Tone, text: impl Into<Text>) -> Self {
        Self::Notice(tone, text.into())
    }
}

impl From<Text> for Block {
    fn from(text: Text) -> Self {
        Self::Paragraph(text)
    }
}

impl From<Vec<KeyFigure>> for Block {
    fn from(figures: Vec<KeyFigure>) -> Self {
        Self::KeyFigures(figures)
    }
}

impl From<Table> for Block {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

impl From<Figure> for Block {
    fn from(figure: Figure) -> Self {
        Self::Figure(figure)
    }
}
