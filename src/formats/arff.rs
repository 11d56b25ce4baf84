//! Weka's ARFF, dense and sparse, with Mulan's list of labels or MEKA's `-C` for several outcomes.

use super::error::{Fault, Problem};
use super::limits::{TextBudget, check_shape};
use super::table::{Declared, Row, Rows, Table, Visit};
use super::text::cells::is_number;
use super::text::stream::{Stream, damaged};
use super::{ColumnRole, SamplesIn};
use quick_xml::events::Event;
use std::borrow::Cow;
use std::io::BufReader;
use std::ops::ControlFlow::{Break, Continue};

#[derive(PartialEq)]
enum Kind {
    Numeric,
    /// Nominal, with only numbers for values.
    Coded,
    Nominal,
    Text,
}

struct Arff<'a> {
    stream: Stream<'a>,
    /// The names of the attributes, on the line of `@data`.
    header: Row,
    /// What each attribute is where a sparse row leaves it out.
    omitted: Vec<String>,
}

fn keyword<'l>(line: &'l str, word: &str) -> Option<&'l str> {
    let (start, rest) = line.trim_start().split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then(|| rest.trim())
}

pub(crate) fn recognise(lines: &[String]) -> bool {
    let first = lines.iter().find(|line| !line.trim_start().starts_with('%'));
    first.is_none_or(|line| keyword(line, "@relation").is_some())
}

/// Takes one value, quoted or not, from the start of `rest`.
fn token<'l>(rest: &mut &'l str) -> Result<Cow<'l, str>, Problem> {
    let text = rest.trim_start_matches([' ', '\t', ',']);
    let Some(quote) = text.chars().next().filter(|first| matches!(first, '\'' | '"')) else {
        let end = text.bytes().position(|byte| b" \t,{}%".contains(&byte)).unwrap_or(text.len());
        *rest = &text[end..];
        return Ok(text[..end].into());
    };
    let (mut value, mut chars) = (String::new(), text[1..].chars());
    loop {
        match chars.next().ok_or(Problem::OpenQuote)? {
            '\\' => value.extend(chars.next()),
            end if end == quote => break,
            other => value.push(other),
        }
    }
    *rest = chars.as_str();
    Ok(value.into())
}

/// Whether the values have ended, at a comment, a weight or a closing brace.
fn at_end(rest: &str) -> bool {
    let rest = rest.trim_start_matches([' ', '\t', ',']);
    rest.is_empty() || rest.starts_with(['%', '{', '}'])
}

/// The name, the kind, and the value that a sparse row leaves out.
fn attribute(mut rest: &str) -> Result<(String, Kind, String), Problem> {
    let name = token(&mut rest)?.into_owned();
    if let Some(mut rest) = rest.trim_start().strip_prefix('{') {
        let first = token(&mut rest)?.into_owned();
        let mut numbers = is_number(&first);
        while !at_end(rest) {
            numbers &= is_number(&token(&mut rest)?);
        }
        return Ok((name, if numbers { Kind::Coded } else { Kind::Nominal }, first));
    }
    let kind = token(&mut rest)?.to_ascii_lowercase();
    if ["numeric", "real", "integer"].iter().any(|word| kind.starts_with(word)) {
        Ok((name, Kind::Numeric, "0".into()))
    } else if kind == "string" || kind == "date" {
        Ok((name, Kind::Text, String::new()))
    } else {
        Err(Problem::Malformed("an attribute must be numeric, nominal, a string or a date"))
    }
}

/// The columns that MEKA's `-C n` makes labels: the first n, or the last if n is negative.
fn meka_labels(relation: &str, width: usize) -> Option<std::ops::Range<usize>> {
    // A filter adds its name to the relation, and may have moved or removed the labels.
    let count = relation.split_once("-C ").filter(|_| !relation.contains("weka.filters"))?.1;
    let count: isize = count.split([' ', '\'', '"']).next()?.parse().ok()?;
    let size = count.unsigned_abs();
    Some(if count < 0 { width.saturating_sub(size)..width } else { 0..size })
}

/// `labels` are the names that a Mulan XML file lists.
pub(crate) fn table<'a>(
    stream: Stream<'a>,
    labels: &[String],
    head: usize,
) -> Result<Table<'a>, Fault> {
    let (mut header, mut kinds, mut relation) = (Row::default(), Vec::new(), String::new());
    let (mut omitted, mut budget) = (Vec::new(), TextBudget::default());
    stream.lines(|number, line| {
        if let Some(rest) = keyword(line, "@attribute") {
            let (name, kind, value) = attribute(rest).map_err(|problem| problem.at(number))?;
            header.cells.push_field(&budget.keep(&name)?);
            kinds.push(kind);
            omitted.push(value);
            check_shape(kinds.len(), 1)?;
        } else if let Some(rest) = keyword(line, "@relation") {
            relation = rest.into();
        } else if keyword(line, "@data").is_some() {
            header.line = number;
            return Ok(Break(()));
        } else if !line.trim_start().starts_with('%') {
            return Err(Problem::Malformed("@attribute or @data is expected here").at(number));
        }
        Ok(Continue(()))
    })?;
    if header.line == 0 || kinds.is_empty() {
        return Err(damaged("its attributes or its @data line are missing").into());
    }
    let mut declared = Declared::expression(SamplesIn::Rows, header.line);
    let listed: Vec<bool> = match meka_labels(&relation, kinds.len()) {
        Some(range) if labels.is_empty() => {
            (0..kinds.len()).map(|at| range.contains(&at)).collect()
        }
        _ => header.iter().map(|name| labels.iter().any(|label| label == name)).collect(),
    };
    let any_listed = listed.contains(&true);
    let any_numeric = kinds.contains(&Kind::Numeric);
    if !any_listed && !any_numeric {
        declared.notes.push("No attribute is numeric, so the last was taken for the outcome and the others for features. If there are several outcomes, add the XML file that lists them.".into());
    }
    for (at, kind) in kinds.iter().enumerate() {
        let is_feature = any_listed || !any_numeric && at + 1 < kinds.len();
        let role = match kind {
            _ if listed[at] => ColumnRole::Label,
            Kind::Numeric | Kind::Coded if is_feature => ColumnRole::Values,
            // The outcome may be numeric too.
            Kind::Numeric => continue,
            _ => ColumnRole::Label,
        };
        declared.columns.insert(at, role);
        declared.texts.extend(matches!(kind, Kind::Text).then_some(at));
    }
    let rows = Arff { stream, header, omitted };
    Ok(Table { declared, ..Table::new("ARFF", rows, head)? })
}

impl Arff<'_> {
    fn fill(&self, row: &mut Row, line: &str) -> Result<(), Problem> {
        row.cells.clear();
        let Some(mut rest) = line.trim_start().strip_prefix('{') else {
            let mut rest = line;
            while !at_end(rest) {
                row.cells.push_field(&token(&mut rest)?);
            }
            let (found, expected) = (row.cells.len(), self.omitted.len());
            return if found == expected {
                Ok(())
            } else {
                Err(Problem::Ragged { found, expected })
            };
        };
        while !at_end(rest) {
            let index = token(&mut rest)?.parse().ok().filter(|&index| index < self.omitted.len());
            let gap = index.and_then(|index| self.omitted.get(row.cells.len()..index));
            row.cells.extend(gap.ok_or(Problem::Malformed(
                "a sparse row's indices must rise, from 0 to the last attribute",
            ))?);
            row.cells.push_field(&token(&mut rest)?);
        }
        if !rest.contains('}') {
            return Err(damaged("a sparse row has no closing brace"));
        }
        row.cells.extend(&self.omitted[row.cells.len()..]);
        Ok(())
    }
}

impl Rows for Arff<'_> {
    fn each(&self, visit: &mut Visit) -> Result<(), Fault> {
        let mut row = Row::default();
        self.stream.lines(|number, line| {
            if number == self.header.line {
                return visit(&self.header);
            }
            if number < self.header.line || line.trim_start().starts_with('%') {
                return Ok(Continue(()));
            }
            row.line = number;
            self.fill(&mut row, line).map_err(|problem| problem.at(number))?;
            visit(&row)
        })
    }

    fn stream(&self) -> Option<&Stream<'_>> {
        Some(&self.stream)
    }
}

pub(crate) fn is_label_list(lines: &[String]) -> bool {
    lines[0].starts_with('<') && lines.iter().take(3).any(|line| line.contains("<labels"))
}

pub(crate) fn label_list(stream: &Stream) -> Result<Vec<String>, Fault> {
    stream.text(|text| {
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(text));
        let (mut names, mut buffer) = (Vec::new(), Vec::new());
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Start(tag) | Event::Empty(tag) => {
                    if let Some(name) = tag.try_get_attribute("name").map_err(damaged)? {
                        let version = quick_xml::XmlVersion::Implicit1_0;
                        names.push(name.normalized_value(version).map_err(damaged)?.into_owned());
                    }
                }
                Event::Eof => return Ok(names),
                _ => {}
            }
        }
    })
}
