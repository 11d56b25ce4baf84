//! A document as one HTML file that needs nothing else and prints well.

use super::{
    Block, Cell, Document, Escaped, Figure, KeyFigure, Section, Span, Summary, Table, Text, number,
};
use crate::model::RESEARCH_USE;
use std::collections::BTreeMap;
use std::fmt::{Formatter, Result, from_fn};

/// As many as fit across A4.
const MOST_COLUMNS: usize = 9;

pub fn html(document: &Document) -> String {
    html_with_style(document, "")
}

/// `style` comes after the report's own.
pub(super) fn html_with_style(document: &Document, style: &str) -> String {
    from_fn(|out| Writer { out, glossary: BTreeMap::new() }.document(document, style)).to_string()
}

struct Writer<'a, 'b> {
    out: &'a mut Formatter<'b>,
    /// Paper has no tooltips, so the terms used are explained again at the end.
    glossary: BTreeMap<&'a str, &'a str>,
}

impl<'a> Writer<'a, '_> {
    fn document(mut self, document: &'a Document, style: &str) -> Result {
        let (title, verdict) = (Escaped(&document.title), &document.verdict);
        write!(
            self.out,
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{}{}{}{style}</style></head>
<body><header><p>fewgenes {} · {RESEARCH_USE}</p><h1>{title}</h1></header>
<main><div class="verdict {}">"#,
            include_str!("theme.css"),
            include_str!("report.css"),
            include_str!("figures.css"),
            env!("CARGO_PKG_VERSION"),
            verdict.tone.class(),
        )?;
        let headline = Escaped(&verdict.headline);
        if let Some(summary) = &document.summary {
            write!(
                self.out,
                r#"<p class="question">{}</p><h2>{headline}</h2>"#,
                Escaped(&summary.question)
            )?;
            self.summary(summary)?;
        } else {
            write!(self.out, "<h2>{headline}</h2>")?;
            verdict.paragraphs.iter().try_for_each(|text| self.element("p", "", text))?;
        }
        self.out.write_str("</div>\n<nav>")?;
        for (title, id) in document.contents() {
            write!(self.out, r##"<a href="#{}">{}</a> "##, Escaped(id), Escaped(title))?;
        }
        self.out.write_str("</nav>")?;
        document.sections.iter().try_for_each(|section| self.section(section))?;
        self.glossary()?;
        writeln!(self.out, "</main><footer>{RESEARCH_USE}</footer></body></html>")
    }

    fn summary(&mut self, summary: &'a Summary) -> Result {
        summary.answer.iter().try_for_each(|text| self.element("p", "", text))?;
        self.key_figures(&summary.figures)?;
        self.out.write_str(r#"<dl class="points">"#)?;
        for (topic, text) in &summary.points {
            write!(self.out, "<dt>{}</dt>", Escaped(topic))?;
            self.element("dd", "", text)?;
        }
        self.out.write_str("</dl>")?;
        summary.notes.iter().try_for_each(|text| self.element("p", "caption", text))
    }

    fn section(&mut self, section: &'a Section) -> Result {
        let (id, title) = (Escaped(&section.id), Escaped(&section.title));
        write!(self.out, "\n<section id=\"{id}\">")?;
        if let Some(part) = &section.opens {
            write!(self.out, r#"<h2 class="part">{}</h2>"#, Escaped(part))?;
        }
        write!(self.out, "<h2>{title}</h2>")?;
        self.element("p", "explanation", &section.explanation)?;
        let narrow = |block: &Block| matches!(block, Block::Figure(figure) if !figure.wide);
        for run in section.blocks.chunk_by(|a, b| narrow(a) && narrow(b)) {
            for row in run.chunks(2) {
                let class = if narrow(&row[0]) { "abreast" } else { "block" };
                write!(self.out, "\n<div class=\"{class}\">")?;
                row.iter().try_for_each(|block| self.block(block))?;
                self.out.write_str("</div>")?;
            }
        }
        self.out.write_str("</section>")
    }

    fn block(&mut self, block: &'a Block) -> Result {
        match block {
            Block::Paragraph(text) => self.element("p", "", text),
            Block::Notice(tone, text) => {
                self.element("p", &format!("notice {}", tone.class()), text)
            }
            Block::List(items) => {
                self.out.write_str("<ul>")?;
                items.iter().try_for_each(|item| self.element("li", "", item))?;
                self.out.write_str("</ul>")
            }
            Block::KeyFigures(figures) => self.key_figures(figures),
            Block::Table(table) => self.table(table),
            Block::Figure(figure) => self.figure(figure),
        }
    }

    fn key_figures(&mut self, figures: &'a [KeyFigure]) -> Result {
        self.out.write_str(r#"<dl class="key-figures">"#)?;
        for KeyFigure { label, value, detail } in figures {
            self.out.write_str("<div>")?;
            self.element("dt", "", label)?;
            write!(self.out, "<dd><b>{}</b>{}</dd></div>", Escaped(value), Escaped(detail))?;
        }
        self.out.write_str("</dl>")
    }

    fn figure(&mut self, figure: &'a Figure) -> Result {
        write!(self.out, "<figure><h3>{}</h3>{}", Escaped(&figure.title), figure.svg)?;
        self.element("figcaption", "caption", &figure.caption)?;
        self.out.write_str("</figure>")
    }

    fn table(&mut self, table: &'a Table) -> Result {
        let rows = &table.rows[..table.rows.len().min(table.printed_rows.unwrap_or(usize::MAX))];
        let length = if rows.len() > 8 { "long" } else { "short" };
        let title = Escaped(&table.title);
        write!(self.out, r#"<div class="table {length}" tabindex="0"><h3>{title}</h3>"#)?;
        // A table too wide for the paper comes in even parts, each with the first column.
        let others: Vec<usize> = (1..table.headings.len()).collect();
        let parts = others.len().div_ceil(MOST_COLUMNS - 1).max(table.headings.len().min(1));
        for part in 0..parts {
            let own = &others[part * others.len() / parts..(part + 1) * others.len() / parts];
            self.columns(table, rows, &[&[0], own].concat())?;
        }
        if rows.len() < table.rows.len() {
            let (shown, all) = (rows.len(), number::count(table.rows.len()));
            write!(self.out, r#"<p class="caption">The first {shown} of {all} rows.</p>"#)?;
        }
        self.element("p", "caption", &table.caption)?;
        self.out.write_str("</div>")
    }

    fn columns(&mut self, table: &'a Table, rows: &'a [Vec<Cell>], columns: &[usize]) -> Result {
        let alignment = |&column: &usize| if table.is_numeric(column) { "number" } else { "" };
        let alignments: Vec<&str> = columns.iter().map(alignment).collect();
        self.out.write_str("<table><thead><tr>")?;
        for (&column, class) in columns.iter().zip(&alignments) {
            self.element("th", class, &table.headings[column])?;
        }
        self.out.write_str("</tr></thead><tbody>")?;
        for row in rows {
            self.out.write_str("\n<tr>")?;
            for (&column, class) in columns.iter().zip(&alignments) {
                self.element("td", class, &row[column].text)?;
            }
            self.out.write_str("</tr>")?;
        }
        self.out.write_str("</tbody></table>")
    }

    fn element(&mut self, tag: &str, class: &str, text: &'a Text) -> Result {
        match class {
            "" => write!(self.out, "<{tag}>")?,
            _ => write!(self.out, r#"<{tag} class="{class}">"#)?,
        }
        for span in &text.0 {
            match span {
                Span::Plain(text) => write!(self.out, "{}", Escaped(text))?,
                Span::Strong(text) => write!(self.out, "<strong>{}</strong>", Escaped(text))?,
                Span::Term { text, meaning } => {
                    self.glossary.entry(meaning).or_insert(text);
                    let (text, meaning) = (Escaped(text), Escaped(meaning));
                    write!(self.out, r#"<abbr title="{meaning}">{text}</abbr>"#)?;
                }
            }
        }
        write!(self.out, "</{tag}>")
    }

    fn glossary(&mut self) -> Result {
        let mut terms: Vec<_> = self.glossary.iter().collect();
        if terms.is_empty() {
            return Ok(());
        }
        terms.sort_by_cached_key(|(_, term)| term.to_lowercase());
        self.out.write_str(r#"<section><h2>Terms</h2><dl class="glossary">"#)?;
        for (meaning, term) in terms {
            write!(self.out, "<div><dt>{}</dt><dd>{}</dd></div>", Escaped(term), Escaped(meaning))?;
        }
        self.out.write_str("</dl></section>")
    }
}
