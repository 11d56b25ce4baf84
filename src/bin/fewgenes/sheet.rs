//! `fewgenes sheet`: a model as a laboratory needs it.

use crate::folder::Folder;
use crate::outputs;
use crate::terminal::say;
use fewgenes::model::{LockedModel, RESEARCH_USE};
use fewgenes::report::LaboratoryFiles;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A model of two classes. For a cut-off on Ct, one that was calibrated on Ct values
    model: PathBuf,
    /// The folder for laboratory.html and laboratory.xlsx
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args) -> crate::Outcome {
    let model = outputs::read(&args.model, LockedModel::from_json)?;
    let files = LaboratoryFiles::for_model(&model)
        .map_err(|why| format!("{}: {why}", args.model.display()))?;
    let names = [LaboratoryFiles::WORKBOOK, LaboratoryFiles::SHEET];
    let out = Folder::open(&args.out, "sheet", &names, false, std::slice::from_ref(&args.model))?;
    out.replace(names.into_iter().zip([files.workbook, files.sheet.into_bytes()]), vec![])?;
    say(format!(
        "The sheet is {}.\n{RESEARCH_USE}",
        out.path.join(LaboratoryFiles::SHEET).display()
    ));
    Ok(())
}
