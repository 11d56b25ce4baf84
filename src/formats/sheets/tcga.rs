//! The kind of tissue that a TCGA barcode or a GDC sample sheet gives each sample.

use crate::cohort::{Cohort, Column};
use crate::formats::names::tcga_patient;
use crate::formats::notes::Notes;

/// The two digits after the patient, as the GDC's table of sample type codes has them.
fn sample_type(barcode: &str) -> Option<&'static str> {
    let code = barcode.get(tcga_patient(barcode)?.len() + 1..)?.get(..2)?;
    match code.parse::<u8>().ok()? {
        1 | 3 | 5 | 9 => Some("primary tumour"),
        2 | 4 => Some("recurrent tumour"),
        6 | 7 => Some("metastatic tumour"),
        8 => Some("tumour"),
        10..=19 => Some("normal"),
        _ => None,
    }
}

/// Adds the column of sample types, unless a sheet gave one, and says what becomes of the normals.
pub(crate) fn add_sample_types(cohort: &mut Cohort, notes: &mut Notes) {
    let types = |names: Vec<&str>| names.into_iter().map(sample_type).collect::<Option<Vec<_>>>();
    let found = types(cohort.samples.iter().map(String::as_str).collect())
        .or_else(|| cohort.columns.iter().find_map(|column| types(column.texts().collect())));
    if let Some(types) = found
        .filter(|types| types.iter().any(|&it| it != types[0]) && cohort.normal_tissue().is_none())
    {
        let name = if cohort.column("sample type").is_some() {
            "barcode sample type"
        } else {
            "sample type"
        };
        cohort.columns.push(Column::of(name, types));
        notes.add(format!("The column \"{name}\" was made from the TCGA barcodes."));
    }
    if let Some((column, normal)) = cohort.normal_tissue() {
        let normals = normal.iter().filter(|&&is_normal| is_normal).count();
        notes.caution(format!(
            "{normals} of the samples are normal tissue. An outcome of the patient, such as survival, uses only the {} others, unless a subset of \"{}\" is chosen.",
            normal.len() - normals,
            column.name
        ));
    }
}
