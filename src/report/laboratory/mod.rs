//! What a laboratory gets: one printable page, and a workbook with the model's formula.

mod sheet;
mod workbook;
mod xlsx;

use super::html::html_with_style;
use crate::model::{LockedModel, NoFormula};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LaboratoryFiles {
    pub sheet: String,
    pub workbook: Vec<u8>,
}

impl LaboratoryFiles {
    pub const SHEET: &str = "laboratory.html";
    pub const WORKBOOK: &str = "laboratory.xlsx";

    pub fn for_model(model: &LockedModel) -> Result<Self, NoFormula> {
        let formula = model.formula()?;
        Ok(Self {
            sheet: html_with_style(&sheet::document(model, &formula)?, include_str!("sheet.css")),
            workbook: workbook::workbook(model, &formula),
        })
    }
}
