//! NanoString's RCC: one lane's attributes and counts, in sections between tags.

use super::Assay;
use crate::cohort::{Cohort, Column, Feature};
use crate::formats::error::{Fault, Problem};
use crate::formats::limits::{TextBudget, check_shape};
use crate::formats::notes::clip;
use crate::formats::table::{Declared, Format, Table};
use crate::formats::{ColumnRole, SamplesIn};
use ndarray::Array2;

pub(crate) fn recognise(table: &Table) -> Result<Option<Format>, Fault> {
    let head = &table.head;
    if head[0].cell(0) != "<Header>" {
        return Ok(None);
    }
    let header = head.iter().find(|row| row.cell(0) == "CodeClass");
    let header = header.ok_or_else(|| Problem::Damaged("it has no table of counts".into()))?;
    let mut declared = Declared::expression(SamplesIn::Columns, header.line);
    declared.columns.extend((0..).zip([
        ColumnRole::Ignored,
        ColumnRole::Id,
        ColumnRole::Ignored,
        ColumnRole::Values,
    ]));
    declared.assay = Some(Assay::Rcc);
    Ok(Some(("NanoString RCC", declared)))
}

/// The lane with its attributes as columns, and the class of each probe.
pub fn read(table: &Table, name: &str) -> Result<(Cohort, Vec<String>), Fault> {
    let mut cohort = Cohort { samples: vec![name.into()], ..Cohort::default() };
    let (mut counts, mut classes, mut budget) = (Vec::new(), Vec::new(), TextBudget::default());
    let (mut section, mut is_whole) = (String::new(), false);
    table.each(|row| {
        let (key, value) = (row.cell(0), row.cell(1));
        match &*section {
            _ if key.starts_with('<') => {
                is_whole |= key == "</Code_Summary>";
                key.clone_into(&mut section);
            }
            "<Sample_Attributes>" | "<Lane_Attributes>" => {
                let name =
                    if key == "ID" && section.starts_with("<Sample") { "Sample ID" } else { key };
                cohort.columns.push(Column::of(&budget.keep(name)?, [budget.keep(value)?]));
            }
            "<Code_Summary>" if key != "CodeClass" => {
                if row.width() != 4 {
                    return Err(Problem::Ragged { found: row.width(), expected: 4 }.at(row.line));
                }
                let count = row.cell(3).parse().ok().filter(|count: &f32| count.is_finite());
                counts.push(count.ok_or_else(|| {
                    Problem::NotANumber(clip(row.cell(3))).at(row.line).in_column(3)
                })?);
                classes.push(budget.keep(key)?);
                // MicroRNA panels add a correction factor to each name.
                let id = budget.keep(value.split('|').next().unwrap_or(value))?;
                cohort.features.push(Feature { id, ..Feature::default() });
                check_shape(counts.len(), 1)?;
            }
            _ => {}
        }
        Ok(())
    })?;
    if !is_whole {
        return Err(Problem::Damaged("the line that ends the counts is missing".into()).into());
    }
    cohort.values = Array2::from_shape_fn((counts.len(), 1), |(row, _)| counts[row]);
    Ok((cohort, classes))
}
