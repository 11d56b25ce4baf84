//! `fewgenes calibrate`: make a model for one laboratory from a few of its samples.

use crate::bar::Bar;
use crate::inputs::Inputs;
use crate::{outputs, planning, question};
use fewgenes::cohort::{ClassRule, Question, Scale};
use fewgenes::model::{LockedModel, RESEARCH_USE};
use fewgenes::report;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The model.json that an analysis saved
    model: PathBuf,
    /// The column of the local samples' true classes; five of each class should do
    #[arg(long, value_name = "NAME")]
    outcome: String,
    /// The levels of that column that mean one of the model's classes; repeatable
    #[arg(long, value_name = "CLASS=LEVEL,LEVEL", value_parser = question::class)]
    class: Vec<ClassRule>,
    /// What the local values are [default: recognised from the values]
    #[arg(long, value_parser = planning::scale())]
    scale: Option<Scale>,
    /// The file to write the new model to
    #[arg(long, value_name = "NEW_MODEL")]
    out: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args) -> crate::Outcome {
    let model = outputs::read(&args.model, LockedModel::from_json)?;
    let name = args.out.display();
    let is_out = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|it| args.out.canonicalize().is_ok_and(|out| out == it))
    };
    if args.inputs.files.iter().chain([&args.model]).any(is_out) {
        return Err(format!("{name} is one of the input files. Choose another --out.").into());
    }
    let dataset = args.inputs.open(std::slice::from_ref(&args.outcome), &Bar::new())?;
    let truth = Question {
        outcome: args.outcome.clone(),
        classes: args.class.clone(),
        ..Question::default()
    };
    let calibrated = model.calibrate(&dataset, &truth, args.scale)?;
    std::fs::write(&args.out, calibrated.to_json())
        .map_err(|error| format!("{name} cannot be written: {error}. Choose another --out."))?;
    dataset.notes.iter().for_each(|note| eprintln!("note: {note}"));
    calibrated.warning().into_iter().for_each(|warning| eprintln!("{name}: {warning}"));
    outputs::print(&format!("{}\n{RESEARCH_USE}\n", report::model_document(&calibrated).verdict))
}
