//! `fewgenes replay`: write a saved study's files again, from its findings or from a fresh run.

use crate::bar::Bar;
use crate::inputs::Inputs;
use crate::outputs;
use fewgenes::store::SavedStudy;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The study.json that an analysis saved
    study: PathBuf,
    /// Its original files, to run it again and check that the result is the same
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write each figure as SVG and each table as CSV
    #[arg(long)]
    figures: bool,
}

pub fn run(args: &Args) -> crate::Outcome {
    let saved = outputs::read(&args.study, SavedStudy::from_json)?;
    let inputs = Inputs::of(&args.files);
    let out = outputs::open(&args.out, args.figures, &inputs.places()?, Some(&args.study))?;
    if args.files.is_empty() {
        return outputs::write(&out, &saved);
    }
    let bar = Bar::new();
    let dataset = inputs.open_with(saved.corrections.clone(), &bar)?;
    // After a difference nothing is written, since the folder may be the one that holds the saved study.
    let replayed = crate::engine(&bar).replay(&saved, &dataset);
    drop(bar);
    replayed.map_err(|error| format!("{}: {error}", args.study.display()))?;
    outputs::write(&out, &saved)?;
    crate::terminal::print("The replay gave the same genes, model, predictions and verdict.\n")
}
