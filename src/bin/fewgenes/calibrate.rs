//! `fewgenes calibrate`: make a model for one laboratory from a few of its samples.

use crate::bar::Bar;
use crate::folder::Folder;
use crate::follow_up::ReadingArgs;
use crate::inputs::Inputs;
use crate::predict::check_positive;
use crate::terminal::{note, print, say};
use crate::{outputs, planning, question};
use fewgenes::cohort::{ClassRule, Scale};
use fewgenes::model::RESEARCH_USE;
use fewgenes::progress::Unwatched;
use fewgenes::report;
use fewgenes::store::Scorer;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("endpoint").args(["outcome"])))]
pub struct Args {
    /// The model.json that an analysis saved, or a table of genes with weights or directions
    model: PathBuf,
    /// The column of the local samples' true classes; five of each class should do
    #[arg(long, value_name = "NAME")]
    outcome: String,
    /// The levels of that column that mean one of the model's classes; repeatable
    #[arg(long, value_name = "CLASS=LEVEL,LEVEL", value_parser = question::class)]
    class: Vec<ClassRule>,
    /// For a signature, the class that its higher scores stand for [default: told from the names]
    #[arg(long, value_name = "CLASS")]
    positive: Option<String>,
    /// What the local values are [default: recognised from the values]
    #[arg(long, value_parser = planning::scale())]
    scale: Option<Scale>,
    /// The file to write the new model to
    #[arg(long, value_name = "NEW_MODEL")]
    out: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    aim: planning::AimArgs,
    #[command(
        flatten,
        next_help_heading = "Follow-up of the local patients (--outcome is then their status)"
    )]
    follow_up: ReadingArgs,
}

pub fn run(args: &Args) -> crate::Outcome {
    let scorer = outputs::read(&args.model, Scorer::read)?;
    let name = args.out.display();
    let (Some(parent), Some(file)) =
        (args.out.parent(), args.out.file_name().and_then(OsStr::to_str))
    else {
        return Err(format!("{name} is not the name of a file. Choose another --out.").into());
    };
    let inputs = [args.inputs.places()?, vec![args.model.clone()]].concat();
    let parent = if parent == Path::new("") { Path::new(".") } else { parent };
    let out = Folder::open(parent, "calibrate", &[file], false, &inputs)?;
    let dataset = args.inputs.open(std::slice::from_ref(&args.outcome), &Bar::new())?;
    let mut truth = question::truth(&args.outcome, &args.class, &args.positive);
    truth.follow_up = match &scorer {
        Scorer::Model(model) => {
            check_positive(model, args.positive.as_deref())?;
            args.follow_up.of_new_patients(model.outcome().follow_up.is_some())?
        }
        Scorer::Fixed(_) => args.follow_up.of_new_patients(false)?,
    };
    let calibrated = crate::engine(&Unwatched).calibrate(
        scorer,
        &dataset,
        &truth,
        args.scale,
        args.aim.aim(),
    )?;
    out.replace(vec![(file, calibrated.to_json())], vec![])?;
    dataset.notes.iter().for_each(note);
    calibrated.warning().into_iter().for_each(|warning| say(format!("{name}: {warning}")));
    print(&format!("{}\n{RESEARCH_USE}\n", report::model_document(&calibrated).verdict))
}
