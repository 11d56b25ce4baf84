//! Tables with a row for each sample and target: tidy data, Olink's NPX, and the results that
//! QuantStudio, CFX, LightCycler, BioMark and OpenArray export.

use super::pivot::Pivot;
use super::unread::EXPORT_RESULTS;
use super::wells::{Remarks, SetAside};
use super::{Assay, olink, plain};
use crate::cohort::{Cohort, NON_DETECT, Scale, mentions, words_of};
use crate::formats::body::Body;
use crate::formats::error::{Fault, Problem};
use crate::formats::guess::layout::Layout;
use crate::formats::guess::words::{self, among, squash};
use crate::formats::names::count_distinct;
use crate::formats::notes::{Notes, list};
use crate::formats::parts::Meter;
use crate::formats::table::{Declared, Format, Row, Table};
use crate::formats::text::cells::{is_missing_value, is_non_detect, is_number};
use crate::formats::{ColumnRole, RowRole, SamplesIn};
use rustc_hash::FxHashSet;
use std::ops::ControlFlow::{Break, Continue};

// Each list has the best name first. StepOne writes Ct with a Cyrillic t.
const SAMPLES: &str = "samplename sampleid sampleinfosampleid sample";
const TARGETS: &str = "targetname target assayassayname assayname assay detectorname detector genename genesymbol gene analyte biomarker marker primer";
const CYCLES: &str =
    "ct cq cp crt cт ctvalue cqvalue throughholect ctmean cqmean cтmean meanct meancq meancp";
const PROTEINS: &str = "npx pcnormalizednpx";
pub(super) const WELLS: &str = "well wellposition pos position chamberid throughholeaddress";

/// Instruments put this many lines about the run above the table.
const MOST_TITLES: usize = 80;
const MOST_COLUMNS: usize = 80;

/// The column with the best of these names.
pub(super) fn find(names: &[String], list: &str) -> Option<usize> {
    list.split(' ').find_map(|wanted| names.iter().position(|name| name == wanted))
}

/// A heading without what numbers a replicate: `ct` for `Ct1`, `Ct B` and `Rep 2 Ct`, and nothing
/// for `Replicate 3`.
fn measure(heading: &str) -> String {
    let mut words = words_of(heading);
    let has_letter = words.len() > 1 && words.pop_if(|last| among(last, "a b c d e f")).is_some();
    // "40-Ct" is another measure.
    if !has_letter && heading.find(char::is_numeric).is_none_or(|at| at == 0) {
        return squash(heading);
    }
    let words = words.iter().map(|word| word.trim_end_matches(char::is_numeric));
    words.filter(|word| !among(word, "r rep replicate tech technical well")).collect()
}

struct Columns {
    sample: usize,
    /// A LightCycler names only the wells.
    target: Option<usize>,
    /// Several for replicates side by side, and none where the user must choose.
    values: Vec<usize>,
}

impl Columns {
    fn find(written: &[String], rows: &[Row]) -> Option<Self> {
        let names: Vec<String> = written.iter().map(|name| squash(name)).collect();
        let named = |test: fn(&str) -> bool| written.iter().position(|name| test(name));
        let measures: Vec<String> = written.iter().map(|name| measure(name)).collect();
        let is_plate = find(&measures, CYCLES).is_some() && find(&names, WELLS).is_some();
        let sample = find(&names, SAMPLES)
            .or_else(|| named(words::is_sample_id))
            .or(find(&names, "name").filter(|_| is_plate))?;
        // A BioMark heads its targets with their dye, as in "FAM-MGB Name".
        let is_dye = |at: &usize| {
            names[*at].ends_with("name") && mentions(&written[*at], "fam vic evagreen eva sybr")
        };
        let target = (find(&names, TARGETS)
            .or_else(|| named(words::is_symbol))
            .or_else(|| named(words::is_gene_id)))
        .or_else(|| (0..names.len()).find(is_dye));
        if target.is_none() && !is_plate {
            return None;
        }
        let distinct = |at: usize| count_distinct(rows.iter().map(|row| row.cell(at)));
        let is_numeric = |&at: &usize| {
            at != sample
                && Some(at) != target
                && 2 * rows.iter().filter(|row| is_number(row.cell(at))).count() > rows.len()
        };
        let numeric: Vec<usize> = (0..names.len()).filter(is_numeric).collect();
        let ranked =
            numeric.iter().filter_map(|&at| Some((words::measure_rank(&measures[at])?, at)));
        let alike = |at: usize| {
            let is_alike =
                |&other: &usize| measures[other] == measures[at] && !names[other].is_empty();
            Vec::from_iter((0..names.len()).filter(|other| *other == at || is_alike(other)))
        };
        let is_replicate = |&at: &usize| measures[at].is_empty() && alike(at).len() > 1;
        // With no telling name, it is the most varied of a few columns of numbers.
        let varied = || {
            let measured = numeric.iter().copied().filter(|&at| {
                !words::is_annotation(&written[at]) && !words::is_clinical(&written[at])
            });
            measured.filter(|_| numeric.len() <= 3).max_by_key(|&at| distinct(at))
        };
        let value = find(&measures, CYCLES)
            .or(find(&measures, PROTEINS))
            .or(numeric.iter().copied().find(is_replicate))
            .or(ranked.min().map(|(_, at)| at))
            .or_else(varied)?;
        let (mut values, are_cycles) = (alike(value), among(&measures[value], CYCLES));
        // Other numbered columns may be days, and text between two may name a second target.
        let are_replicates = (are_cycles || is_replicate(&value) || names[value].contains("rep"))
            && (value..values[values.len() - 1])
                .all(|at| values.contains(&at) || numeric.contains(&at) || measures[at].is_empty());
        let is_one_target = are_cycles && values.len() > 1 && target.map(distinct) == Some(1);
        if values.len() > 1 && !are_replicates {
            values.clear();
        }
        let repeats =
            2 * distinct(sample) <= rows.len() && target.is_some_and(|at| distinct(at) > 1);
        (repeats || is_one_target || is_plate && (target.is_some() || names[sample] == "name"))
            .then_some(Self { sample, target, values })
    }
}

pub(crate) fn recognise(table: &Table) -> Option<Format> {
    let head = &table.head;
    let results = head.iter().position(|row| row.cell(0) == "[Results]");
    let mut tops = (results.map_or(0, |at| at + 1)..head.len()).take(MOST_TITLES);
    let (line, Columns { sample, target, values }, names) = tops.find_map(|top| {
        let row = &head[top];
        if !(3..=MOST_COLUMNS).contains(&row.width()) || row.iter().any(is_number) {
            return None;
        }
        let plain: Vec<String> = row.iter().map(String::from).collect();
        // A BioMark spreads each heading over two rows.
        let above = top
            .checked_sub(1)
            .map(|at| &head[at])
            .filter(|above| above.filled().count() == row.width());
        let joined = above
            .map(|above| above.iter().zip(row.iter()).map(|(a, b)| format!("{a} {b}")).collect());
        let body = &head[top + 1..];
        let starts_values = body.first().is_some_and(|next| {
            next.iter().any(|it| is_number(it) || is_non_detect(it))
                || is_missing_value(next.cell(row.width() - 1))
        });
        [Some(plain), joined]
            .into_iter()
            .flatten()
            .filter(|_| starts_values)
            .find_map(|names| Some((row.line, Columns::find(&names, body)?, names)))
    })?;
    let mut declared = Declared::expression(SamplesIn::Columns, line);
    declared.columns.extend((0..names.len()).map(|at| (at, ColumnRole::Ignored)));
    declared.columns.extend(values.iter().map(|&at| (at, ColumnRole::Values)));
    declared.columns.insert(sample, ColumnRole::Id);
    declared.columns.extend(target.map(|at| (at, ColumnRole::Symbol)));
    let format = match values.first().and_then(|&at| scale_named(&names[at])) {
        Some(Scale::Ct) => "qPCR results",
        Some(_) => "Olink NPX",
        None => "long table",
    };
    (declared.names, declared.assay) = (Some(names), Some(Assay::Long));
    Some((format, declared))
}

fn scale_named(name: &str) -> Option<Scale> {
    let name = [measure(name)];
    find(&name, CYCLES).map(|_| Scale::Ct).or(find(&name, PROTEINS).map(|_| Scale::AsGiven))
}

/// Where the targets are, in a table with no column for them.
enum Targets<'t> {
    Column(usize),
    /// As in `patient 3 GAPDH`.
    LastWord,
    File(&'t str),
    /// Olink's wide export has a column for each, and this row of their IDs.
    Headings(&'t Row),
}

fn last_word(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once(|c: char| c.is_whitespace() || c == '_')
        .filter(|(_, word)| word.contains(char::is_alphabetic))
}

impl<'t> Targets<'t> {
    fn find(table: &'t Table, layout: &Layout, file: &'t str) -> Result<Self, Problem> {
        if let Some(at) = layout.column(ColumnRole::Symbol) {
            return Ok(Self::Column(at));
        } else if let Some((_, ids)) = olink::headers(table) {
            return Ok(Self::Headings(ids));
        }
        let rows = table.head.iter().filter(|row| layout.role(row) == RowRole::Values);
        let names: FxHashSet<_> = rows.map(|row| plain(layout.row_name(row))).collect();
        // The instrument calls each well "Sample 1", "Sample 2" and so on until it is given a name.
        let unnamed =
            names.iter().filter(|name| name.strip_prefix("Sample ").is_some_and(is_number)).count();
        let split: Vec<_> = names.iter().filter_map(|name| last_word(name)).collect();
        let samples = count_distinct(split.iter().map(|it| it.0));
        let targets = count_distinct(split.iter().map(|it| it.1));
        let has_targets =
            2 * split.len() > names.len() - unnamed && 3 * samples.max(targets) <= 2 * split.len();
        if !has_targets && 2 * unnamed > names.len() {
            Err(Problem::Unsupported("a plate whose wells have not been named", EXPORT_RESULTS))
        } else if has_targets {
            Ok(Self::LastWord)
        } else {
            Ok(Self::File(file))
        }
    }
}

pub(crate) fn read(body: Body, meter: &mut Meter, notes: &mut Notes) -> Result<Cohort, Fault> {
    let Body { table, layout, notation, name: file, .. } = body;
    // Columns that the user marks as values take the place of those that were recognised.
    let is_chosen = |at: &usize| table.declared.columns.get(at) != Some(&ColumnRole::Values);
    let (chosen, recognised): (Vec<_>, Vec<_>) = layout.values.iter().copied().partition(is_chosen);
    let values = if chosen.is_empty() { recognised } else { chosen };
    let &value = values.last().ok_or(Problem::Unsupported(
        "no single column of values, nor several that are plainly replicates",
        "Mark one column as values, or all those that are to be averaged.",
    ))?;
    let names: Vec<String> = layout.names.iter().map(|name| squash(name)).collect();
    let (targets, assay) = (Targets::find(table, layout, file)?, find(&names, "olinkid"));
    let is_wide = matches!(targets, Targets::Headings(_));
    let scale = if is_wide { Some(Scale::AsGiven) } else { scale_named(&layout.names[value]) };
    let is_plate = scale == Some(Scale::Ct) && find(&names, WELLS).is_some();
    let mut set_aside = SetAside::new(table, &names, is_plate || is_wide || assay.is_some());
    let mut remarks = Remarks::new(layout, &names, is_plate);
    let (mut pivot, mut scratch) = (Pivot::default(), String::new());
    table.rows.each(&mut |row| {
        meter.watcher.check()?;
        meter.show(table.rows.share_read());
        if layout.role(row) != RowRole::Values || is_wide && olink::is_footer(row) {
            return Ok(Continue(()));
        } else if row.cell(0).starts_with('[') && row.width() == 1 {
            return Ok(Break(()));
        } else if is_plate && (row.width() <= 2 || row.cell(value) == layout.names[value])
            || row.first().starts_with('#')
        {
            // Instruments add settings below the table, and repeat its header for each plate.
            return Ok(Continue(()));
        } else if row.cells.len() <= value && !table.rows_are_whole
            || row.width() > names.len() && !is_plate
        {
            return Err(
                Problem::Ragged { found: row.cells.len(), expected: names.len() }.at(row.line)
            );
        }
        let name = layout.row_name(row);
        let (sample, target) = match targets {
            Targets::Column(at) => (name, row.cell(at)),
            Targets::LastWord => last_word(name).unwrap_or((name, "")),
            Targets::File(file) => (name, file),
            Targets::Headings(ids) => (name, ids.cell(value)),
        };
        if set_aside.takes(row, sample, target) {
            return Ok(Continue(()));
        }
        let key = assay.map(|at| row.cell(at)).filter(|id| !id.is_empty()).unwrap_or(target);
        for &at in &values {
            let number = notation.value(row.cell(at), &mut scratch);
            let mut number = number.map_err(|problem| problem.at(row.line).in_column(at))?;
            // Instruments write 0, 99 or 999, or nothing, for a well that never crossed the threshold.
            let is_code = number == 0.0 || number >= 99.0;
            if scale == Some(Scale::Ct) && is_code || is_plate && (number < 0.0 || number.is_nan())
            {
                number = NON_DETECT;
            }
            let (key, target) = match targets {
                Targets::Headings(ids) => (ids.cell(at), &*layout.names[at]),
                _ => (key, target),
            };
            remarks.add(pivot.add(sample, key, target, number)?, row)?;
        }
        Ok(Continue(()))
    })?;
    let source = match targets {
        Targets::Column(at) => format!("\"{}\"", layout.names[at]),
        Targets::LastWord => "the last word of each name".into(),
        Targets::File(_) => "the file's name".into(),
        Targets::Headings(_) => "the header".into(),
    };
    let sample = layout.column(ColumnRole::Id).map_or("", |at| &layout.names[at]);
    let headings = list(values.iter().map(|&at| format!("\"{}\"", layout.names[at])));
    let what = if values.len() > 1 { "several values" } else { "one value" };
    notes.add(format!("Each row is {what}: the sample is in \"{sample}\", the target in {source} and the value in {headings}."));
    set_aside.explain(notes);
    if pivot.has_replicates() {
        remarks.note_conditions(layout, notes);
    }
    let mut cohort = pivot.finish(scale, notes);
    if !cohort.values.iter().any(|value| value.is_finite()) {
        return Err(Problem::Unsupported(
            "no value with both a sample's name and a target",
            EXPORT_RESULTS,
        )
        .into());
    }
    remarks.finish(layout, &mut cohort, notes);
    Ok(cohort)
}
