//! What the other columns of a long table say: which rows are no sample's, and what each sample is.

use super::QUALITY;
use super::long::WELLS;
use crate::cohort::{Cohort, Column, mentions};
use crate::formats::ColumnRole;
use crate::formats::guess::layout::Layout;
use crate::formats::guess::words::{among, is_clinical, squash};
use crate::formats::limits::{Limit, TextBudget};
use crate::formats::notes::Notes;
use crate::formats::table::{Row, Table};
use crate::formats::text::cells::is_number;

fn columns(names: &[String], list: &str) -> Vec<usize> {
    (0..names.len()).filter(|&at| among(&names[at], list)).collect()
}

/// Counts the control, omitted and unnamed wells.
pub(crate) struct SetAside {
    /// Each column that says what a well is for, and whether "control" there is the assay's own.
    kinds: Vec<(usize, bool)>,
    omitted: Vec<usize>,
    included: Vec<usize>,
    is_instruments: bool,
    counts: [usize; 3],
}

impl SetAside {
    pub(crate) fn new(table: &Table, names: &[String], is_instruments: bool) -> Self {
        let own = |list| columns(names, if is_instruments { list } else { "-" });
        // Beside "Unknown" a control is the assay's. Beside "Tumour" it is a healthy person.
        let has_unknowns = |at: usize| {
            let is_unknown = |cell: &str| {
                ["unknown", "unkn", "sample", "assay"]
                    .contains(&squash(cell).trim_end_matches(char::is_numeric))
            };
            table.head.iter().any(|row| is_unknown(row.cell(at)))
        };
        Self {
            kinds: own("task content type sampletype assaytype")
                .into_iter()
                .map(|at| (at, has_unknowns(at)))
                .collect(),
            omitted: own("omit omitted exclude excluded throughholeoutlier"),
            included: own("include"),
            is_instruments,
            counts: [0; 3],
        }
    }

    pub(crate) fn takes(&mut self, row: &Row, sample: &str, target: &str) -> bool {
        const BLANKS: &str = "ntc nrt nac h2o water blank";
        let is_control = |&(at, is_assays): &(usize, bool)| {
            let kind = row.cell(at);
            mentions(kind, BLANKS)
                || mentions(kind, "std standard")
                || is_assays && mentions(kind, "control ctrl") && !mentions(kind, "endogenous")
        };
        let is_blank = || {
            mentions(sample, BLANKS) && squash(sample).trim_end_matches(char::is_numeric).len() <= 5
        };
        let says = |places: &[usize], words: [&str; 3]| {
            places.iter().any(|&at| words.iter().any(|it| it.eq_ignore_ascii_case(row.cell(at))))
        };
        let reasons = [
            self.is_instruments
                && (self.kinds.iter().any(is_control)
                    || is_blank()
                    || sample.starts_with("CONTROL_SAMPLE")),
            says(&self.omitted, ["true", "yes", "1"]) || says(&self.included, ["false", "no", "0"]),
            sample.is_empty() || target.is_empty(),
        ];
        reasons.iter().position(|&holds| holds).map(|reason| self.counts[reason] += 1).is_some()
    }

    pub(crate) fn explain(&self, notes: &mut Notes) {
        let reasons = self.counts.iter().zip([
            "of controls and standards",
            "marked as omitted",
            "with no sample or no target",
        ]);
        notes.add_list(
            "Rows set aside",
            reasons.filter(|(count, _)| **count > 0).map(|(count, why)| format!("{count} {why}")),
        );
    }
}

/// The columns that have one value for each sample, such as its class or its plate.
#[derive(Default)]
pub(crate) struct Remarks {
    /// Each column's place, and each sample's value so far.
    columns: Vec<(usize, Vec<String>)>,
    /// The places of those that turned out to have several.
    varying: Vec<usize>,
    /// Olink's own verdicts on a sample, of which a wide table has one for each panel.
    quality: Vec<usize>,
    failed: Vec<bool>,
    is_plate: bool,
    budget: TextBudget,
}

impl Remarks {
    pub(crate) fn new(layout: &Layout, names: &[String], is_plate: bool) -> Self {
        let quality = columns(names, "qcwarning sampleqc");
        let places =
            [columns(names, WELLS), columns(names, "index wellid color"), quality.clone()].concat();
        let is_free = |at: &usize| {
            matches!(layout.columns[*at], ColumnRole::Ignored | ColumnRole::Label)
                && !names[*at].is_empty()
                && !places.contains(at)
        };
        let columns = (0..names.len()).filter(is_free).map(|at| (at, Vec::new())).collect();
        Self { columns, quality, is_plate, ..Self::default() }
    }

    pub(crate) fn add(&mut self, sample: usize, row: &Row) -> Result<(), Limit> {
        if sample == self.failed.len() {
            self.failed.push(false);
            for (at, values) in &mut self.columns {
                values.push(self.budget.keep(row.cell(*at))?);
            }
        }
        let varying = self.columns.extract_if(.., |(at, values)| values[sample] != row.cell(*at));
        self.varying.extend(varying.map(|(at, _)| at));
        self.failed[sample] |=
            self.quality.iter().any(|&at| mentions(row.cell(at), "warn warning fail"));
        Ok(())
    }

    /// Rows that were averaged as replicates may be one patient's visits or tissues.
    pub(crate) fn note_conditions(&self, layout: &Layout, notes: &mut Notes) {
        const OF_WELLS: &str = "replicate rep plate run lane batch amp cq ct qc assay target";
        let names = self.varying.iter().map(|&at| &layout.names[at]);
        notes.caution_list(
            "Rows of one sample and target were averaged, although these columns differ within a sample. If they tell samples apart, give each sample its own name",
            names.filter(|name| is_clinical(name) && !mentions(name, OF_WELLS)),
        );
    }

    pub(crate) fn finish(self, layout: &Layout, cohort: &mut Cohort, notes: &mut Notes) {
        for (at, values) in self.columns {
            // An instrument's numbers are about the wells, and could give the values away.
            let is_measured =
                self.is_plate && values.iter().any(|it| is_number(it) && it.contains(['.', ',']));
            if !is_measured && values.iter().any(|value| *value != values[0]) {
                cohort.columns.push(Column::of(&layout.column_name(at), values));
            }
        }
        if self.failed.contains(&true) {
            let verdicts = self.failed.iter().map(|&it| if it { "flagged" } else { "passed" });
            cohort.columns.push(Column::of(QUALITY, verdicts));
            let flagged = cohort.samples.iter().zip(&self.failed).filter(|(_, failed)| **failed);
            notes.caution_list(
                "The file flags the quality of these samples, which were kept",
                flagged.map(|(name, _)| name),
            );
        }
    }
}
