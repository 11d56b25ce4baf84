//! Reads the tables about samples or patients, and joins them in an order that links them all.

use super::Joiner;
use crate::cohort::Cohort;
use crate::formats::error::{Error, Fault};
use crate::formats::layout::Layout;
use crate::formats::roles::Candidate;
use crate::formats::samples::Sheet;
use crate::formats::survey::Survey;
use crate::formats::typing::Spelling;
use crate::formats::{FileRole, RowRole, SamplesIn};

impl Joiner<'_> {
    pub(super) fn sheet(
        &mut self,
        table: &mut Candidate,
        cohort: &Cohort,
    ) -> Result<(Sheet, Option<Layout>), Fault> {
        if let Some(described) = &table.table.declared.described {
            table.table.declared.notes.iter().for_each(|note| self.notes.add(note));
            return Ok((Sheet::described(described), None));
        }
        if let Some(line) = table
            .survey
            .header
            .filter(|_| table.corrections.rows.is_empty() && table.lacks_header(cohort))
        {
            table.corrections.rows.insert(line, RowRole::Values);
            table.survey = Survey::new(&table.table, &table.corrections);
        }
        if table.survey.header.is_none() {
            self.notes.add("No header row was found, so the columns were numbered.");
        }
        let guess =
            || if table.has_samples_across(cohort) { SamplesIn::Columns } else { SamplesIn::Rows };
        let layout = self.layout(
            table,
            FileRole::Samples,
            table.corrections.samples_in.unwrap_or_else(guess),
        )?;
        Ok((Sheet::read(&table.table, &layout)?, Some(layout)))
    }

    /// Tables of samples go first, since a table of patients is joined through one of them.
    pub(super) fn join_sheets(
        &mut self,
        mut sheets: Vec<(&Candidate, (Sheet, Option<Layout>))>,
        cohort: &mut Cohort,
    ) -> Result<(), Error> {
        while !sheets.is_empty() {
            let links = sheets
                .iter()
                .enumerate()
                .filter_map(|(at, (_, (sheet, _)))| Some((at, sheet.link(cohort)?)));
            let Some((at, link)) = links.min_by_key(|(_, link)| link.is_loose()) else { break };
            let (table, (mut sheet, layout)) = sheets.remove(at);
            if let Some((mut layout, key)) = layout.zip(sheet.key_place(&link)) {
                layout.set_id(key);
                self.show(table, &layout);
            }
            let notes = self.notes.about(Some(&table.origin.name));
            let spelling = Spelling::of(&table.table, &table.corrections, self.corrections);
            sheet
                .settle_types(&link, spelling, notes)
                .map_err(|fault| table.origin.blame(fault))?;
            sheet.join(&link, cohort, notes).map_err(|fault| table.origin.blame(fault))?;
        }
        sheets
            .into_iter()
            .try_for_each(|(table, (sheet, _))| self.excuse(table, sheet.mismatch(cohort).into()))
    }
}
