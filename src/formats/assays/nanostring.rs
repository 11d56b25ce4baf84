//! NanoString's counts, from RCC files or nSolver's tables: controls, housekeeping genes and lanes.

use super::{CARTRIDGE, QUALITY, RUN_DATE, plain};
use crate::cohort::{Cohort, Column};
use crate::formats::error::{Fault, Problem};
use crate::formats::guess::layout::Layout;
use crate::formats::guess::words::{among, squash};
use crate::formats::notes::Notes;
use crate::formats::table::{Declared, Format, Row, Table};
use crate::formats::text::cells::is_number;
use crate::formats::{ColumnRole, RowRole, SamplesIn};
use crate::stats::summary::{mean, standardise, variance};
use ndarray::Axis;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;

/// A larger panel's own level stands for the amount of RNA, and is removed when it is prepared.
const FEWEST_GENES_FOR_A_LEVEL: usize = 50;
/// The housekeeping genes of a smaller one are brought to this geometric mean.
const HOUSEKEEPING_LEVEL: f64 = 1000.0;
/// The positive controls that are within the linear range. Each has a quarter of the last one's RNA.
const LADDER: [&str; 5] = ["POS_A", "POS_B", "POS_C", "POS_D", "POS_E"];

#[derive(Clone, Copy, PartialEq)]
enum Probe {
    Gene,
    Housekeeping,
    Negative,
    OtherControl,
}

impl Probe {
    fn of_class(class: &str) -> Option<Self> {
        // Most of the cells that are tested are counts.
        let class = plain(Some(class).filter(|it| it.starts_with(char::is_alphabetic))?);
        let class = class.trim_end_matches(|c: char| c.is_numeric() || c == '.');
        let is = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(class));
        let kinds = [
            ("Endogenous", Self::Gene),
            ("Housekeeping", Self::Housekeeping),
            ("Negative", Self::Negative),
            ("Positive Ligation SpikeIn Binding Purification", Self::OtherControl),
        ];
        kinds.into_iter().find(|(names, _)| is(names)).map(|(_, kind)| kind)
    }

    fn of_name(name: &str) -> Self {
        match control_name(name) {
            Some(name) if name.starts_with("NEG") => Self::Negative,
            Some(_) => Self::OtherControl,
            None => Self::Gene,
        }
    }
}

/// `POS_A` for `POS_A(128)`, and for what R or a typist makes of it, such as `pos_a.128.`.
fn control_name(name: &str) -> Option<String> {
    // Few genes have a gap after three letters, so few need be normalised.
    name.chars().nth(3).filter(|gap| !gap.is_alphanumeric())?;
    let name = plain(name).to_uppercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    let (kind, letter) = words.next().zip(words.next())?;
    let is_control = matches!((kind, letter.as_bytes()), ("POS" | "NEG", [b'A'..=b'H']))
        && !words.any(|word| word.contains(char::is_alphabetic));
    is_control.then(|| format!("{kind}_{letter}"))
}

/// The column of classes, wherever it stands, and the first row of probes.
fn class_column(head: &[Row]) -> Option<(usize, usize)> {
    let sampled = head.iter().rev().step_by(head.len() / 8 + 1);
    let classes = sampled.filter_map(|row| row.iter().position(|it| Probe::of_class(it).is_some()));
    classes.collect::<BTreeSet<_>>().into_iter().find_map(|at| {
        let probes = || head.iter().map(|row| Probe::of_class(row.cell(at)));
        let first = probes().position(|probe| probe.is_some())?;
        // "Endogenous" alone may be a diagnosis.
        let heads_classes = |row: &Row| {
            let heading = squash(row.cell(at));
            heading.contains("class") || heading == "filename"
        };
        let is_classes = probes().any(|probe| probe == Some(Probe::Gene))
            && (probes().flatten().any(|probe| probe != Probe::Gene)
                || head[..first].iter().any(heads_classes))
            && 10 * probes().flatten().count() >= 8 * (head.len() - first);
        is_classes.then_some((at, first))
    })
}

/// A table with a class for each probe. Only one with rows of the lanes' attributes, between its
/// header and its probes, needs more than the usual guesses.
pub(crate) fn recognise(table: &Table) -> Option<Format> {
    let (classes, first) = class_column(&table.head)?;
    let (above, probes) = table.head.split_at(first);
    let is_counts = |&at: &usize| {
        2 * probes.iter().filter(|row| is_number(row.cell(at))).count() > probes.len()
    };
    let texts = || (0..probes[0].width()).filter(|at| *at != classes && !is_counts(at));
    // Accessions name the probes too, but only their own names tell the controls apart.
    let names = texts().find(|&at| probes.iter().any(|row| control_name(row.cell(at)).is_some()));
    let mut declared = Declared { samples_in: Some(SamplesIn::Columns), ..Declared::default() };
    if let Some(header) = above.iter().find(|row| squash(row.cell(classes)) == "filename") {
        let names = names.or(texts().min_by_key(|at| at.abs_diff(classes)));
        declared = Declared::expression(SamplesIn::Columns, header.line);
        let is_attribute = |row: &Row| names.is_none_or(|at| row.cell(at).is_empty());
        let role = |row| if is_attribute(row) { RowRole::Label } else { RowRole::Ignored };
        declared.rows.extend(
            above.iter().filter(|row| row.line > header.line).map(|row| (row.line, role(row))),
        );
        let role = |at| if is_counts(&at) { ColumnRole::Values } else { ColumnRole::Ignored };
        declared.columns.extend((0..header.width()).map(|at| (at, role(at))));
        declared.columns.extend(names.map(|at| (at, ColumnRole::Id)));
    } else if above.last().is_some_and(|header| header.width() == probes[0].width()) {
        declared.columns.extend(names.map(|at| (at, ColumnRole::Id)));
    }
    Some(("nSolver table", declared))
}

/// The class of each row of values, if the table gives them.
pub(crate) fn classes(table: &Table, layout: &Layout) -> Result<Vec<String>, Fault> {
    let mut classes = Vec::new();
    if let Some((at, _)) =
        class_column(&table.head).filter(|_| layout.samples_in == SamplesIn::Columns)
    {
        table.each(|row| {
            classes.extend(
                (layout.role(row) == RowRole::Values)
                    .then(|| row.cell(at).chars().take(20).collect()),
            );
            Ok(())
        })?;
    }
    Ok(classes)
}

/// Checks each lane, and takes the controls out. A table that is not NanoString's is left alone.
pub(crate) fn finish(
    cohort: &mut Cohort,
    classes: &[String],
    notes: &mut Notes,
) -> Result<(), Problem> {
    if classes.iter().any(|class| class.strip_suffix('s').and_then(Probe::of_class).is_some()) {
        return Err(Problem::Unsupported(
            "a PlexSet lane, whose eight samples need calibrating against each other",
            "Import the lanes into nSolver, and export its table of normalised counts.",
        ));
    }
    let probe = |(at, name): (usize, &str)| {
        classes.get(at).and_then(|it| Probe::of_class(it)).unwrap_or_else(|| Probe::of_name(name))
    };
    let probes: Vec<Probe> =
        cohort.features.iter().map(|it| &*it.id).enumerate().map(probe).collect();
    let genes: Vec<usize> = (0..probes.len())
        .filter(|&at| matches!(probes[at], Probe::Gene | Probe::Housekeeping))
        .collect();
    if classes.is_empty() && probes.len() - genes.len() < 3 {
        return Ok(());
    } else if genes.is_empty() {
        return Err(Problem::NoRows);
    }
    let lanes: Vec<Lane> =
        (0..cohort.samples.len()).map(|sample| Lane { cohort, probes: &probes, sample }).collect();
    let faults: Vec<String> = lanes.iter().map(|lane| lane.faults().join(", ")).collect();
    let levels: Option<Vec<f64>> = lanes.iter().map(Lane::housekeeping).collect();
    if !classes.is_empty() {
        keep_batches(cohort);
    }
    let verdict =
        |it: &String| if it.is_empty() { "passed".into() } else { format!("flagged: {it}") };
    cohort.columns.push(Column::of(QUALITY, faults.iter().map(verdict)));
    if let Some(levels) = levels.filter(|_| genes.len() < FEWEST_GENES_FOR_A_LEVEL) {
        for (mut lane, level) in cohort.values.columns_mut().into_iter().zip(levels) {
            lane *= (HOUSEKEEPING_LEVEL / level) as f32;
        }
        notes.add("Each lane's counts were scaled so that its housekeeping genes have a geometric mean of 1,000.");
    }
    let controls = NonZero::new(probes.len() - genes.len());
    notes.add_list("Control probes were used to check the lanes, and are not genes", controls);
    cohort.values = cohort.values.select(Axis(0), &genes).as_standard_layout().into_owned();
    cohort.features = genes.iter().map(|&at| std::mem::take(&mut cohort.features[at])).collect();
    Ok(())
}

/// Names the lanes that were flagged, in however many files.
pub(crate) fn note_flagged_lanes(cohort: &mut Cohort, notes: &mut Notes) {
    let Some(verdicts) = cohort.columns.iter_mut().find(|column| column.name == QUALITY) else {
        return;
    };
    let mut flagged = Vec::new();
    for (sample, verdict) in cohort.samples.iter().zip(&mut verdicts.values) {
        if let Some(faults) = verdict.as_deref().and_then(|it| it.strip_prefix("flagged: ")) {
            flagged.push((sample, faults.to_owned()));
            *verdict = Some("flagged".into());
        }
    }
    let lead = format!(
        "Lanes that fail NanoString's checks were kept, and are \"flagged\" in the column \"{QUALITY}\" ({})",
        flagged.len()
    );
    notes.caution_list(&lead, flagged.iter().map(|(sample, _)| sample));
    let mut by_check: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for (sample, faults) in &flagged {
        faults.split(", ").for_each(|check| by_check.entry(check).or_default().push(sample));
    }
    for (check, lanes) in by_check {
        notes.add_list(&format!("Lanes that fail on {check}"), lanes);
    }
}

/// Of the lanes' attributes, keeps the sample's own name and those that may be batches.
fn keep_batches(cohort: &mut Cohort) {
    const OTHERS: &str = "id laneid owner comments description generlf systemapf fileversion fovcount fovcounted scannerid stageposition bindingdensity cartridgebarcode messages assaytype";
    cohort.columns.retain(|column| !among(&squash(&column.name), OTHERS));
    for column in &mut cohort.columns {
        match &*squash(&column.name) {
            "cartridgeid" => column.name = CARTRIDGE.into(),
            "date" | "sampledate" => column.name = RUN_DATE.into(),
            _ => {}
        }
    }
}

struct Lane<'l> {
    cohort: &'l Cohort,
    probes: &'l [Probe],
    sample: usize,
}

impl Lane<'_> {
    fn count(&self, row: usize) -> Option<f64> {
        Some(f64::from(self.cohort.values[(row, self.sample)])).filter(|count| count.is_finite())
    }

    fn counts(&self, kind: Probe) -> Vec<f64> {
        (0..self.probes.len())
            .filter(|&row| self.probes[row] == kind)
            .filter_map(|row| self.count(row))
            .collect()
    }

    fn attribute(&self, name: &str) -> Option<f64> {
        let column = self.cohort.columns.iter().find(|column| squash(&column.name) == name)?;
        column.values[self.sample].as_ref()?.parse().ok()
    }

    /// Logged or standardised tables have no such level.
    fn has_counts(&self) -> bool {
        let lane = self.cohort.values.column(self.sample);
        lane.iter().any(|&it| it > 30.0) && !lane.iter().any(|&it| it < 0.0)
    }

    /// The geometric mean of the housekeeping genes.
    fn housekeeping(&self) -> Option<f64> {
        let counts = Some(self.counts(Probe::Housekeeping))
            .filter(|it| !it.is_empty() && self.has_counts())?;
        Some(libm::exp(mean(counts.into_iter().map(|count| libm::log(count.max(1.0))))))
    }

    /// By the default limits of NanoString's own NanoStringNCTools.
    fn faults(&self) -> Vec<&'static str> {
        let rung = |name: &str| {
            let mut names = self.cohort.features.iter().map(|it| control_name(&it.id));
            self.count(names.position(|it| it.as_deref() == Some(name))?)
        };
        let ladder = LADDER
            .into_iter()
            .map(rung)
            .collect::<Option<Vec<f64>>>()
            .filter(|_| self.has_counts());
        let negatives = self.counts(Probe::Negative);
        let background = mean(negatives.iter().copied()) + 2.0 * variance(&negatives).sqrt();
        let imaged = self.attribute("fovcounted").zip(self.attribute("fovcount"));
        let checks = [
            ("imaging", imaged.is_some_and(|(counted, all)| counted < 0.75 * all)),
            (
                "binding density",
                self.attribute("bindingdensity").is_some_and(|it| !(0.1..=2.25).contains(&it)),
            ),
            ("positive controls", ladder.as_deref().is_some_and(|it| linearity(it) < 0.95)),
            ("limit of detection", ladder.is_some_and(|it| it[LADDER.len() - 1] <= background)),
            ("housekeeping genes", self.housekeeping().is_some_and(|level| level < 32.0)),
        ];
        checks.into_iter().filter(|(_, fails)| *fails).map(|(check, _)| check).collect()
    }
}

/// The squared correlation of the logged counts with their logged concentrations; zero if they rise.
fn linearity(ladder: &[f64]) -> f64 {
    let logs: Vec<f64> = ladder.iter().map(|count| libm::log2(count + 1.0)).collect();
    let [logs, steps] = [&logs[..], &[5.0, 4.0, 3.0, 2.0, 1.0]].map(|it| standardise(it).1);
    mean(logs.iter().zip(steps).map(|(log, step)| log * step)).max(0.0).powi(2)
}
