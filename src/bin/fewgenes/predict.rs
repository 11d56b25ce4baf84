//! `fewgenes predict`: score new samples with a locked model or a fixed signature.

use crate::bar::Bar;
use crate::folder::Folder;
use crate::follow_up::ReadingArgs;
use crate::inputs::Inputs;
use crate::terminal::{note, print, say};
use crate::{outputs, question};
use fewgenes::api::Scoring;
use fewgenes::cohort::{ClassRule, FollowUp, OutcomeKind, Patients, Question, Scale};
use fewgenes::model::{LockedModel, RESEARCH_USE};
use fewgenes::report;
use fewgenes::store::Scorer;
use std::path::PathBuf;

const FILES: [&str; 3] = ["scores.html", "validation.json", "scores.tsv"];

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("endpoint").args(["outcome"])))]
pub struct Args {
    /// The model.json that an analysis saved, or a table of genes with weights or directions
    model: PathBuf,
    /// The column of true classes, which makes this an external validation
    #[arg(long, value_name = "NAME")]
    outcome: Option<String>,
    /// The levels of that column that mean one of the model's classes; repeatable
    #[arg(long, value_name = "CLASS=LEVEL,LEVEL", value_parser = question::class, requires = "outcome")]
    class: Vec<ClassRule>,
    /// For a signature, the class that its higher scores stand for [default: told from the names]
    #[arg(long, value_name = "CLASS", requires = "outcome")]
    positive: Option<String>,
    /// The column that names each sample's patient [default: recognised by its name]
    #[arg(long, value_name = "COLUMN", requires = "outcome")]
    patient: Option<String>,
    /// For a survival model, a time at which to give each probability; repeatable [default: round times]
    #[arg(long, value_name = "YEARS")]
    at: Vec<f64>,
    /// What the values are [default: as in training, unless they look otherwise]
    #[arg(long, value_parser = crate::planning::scale())]
    scale: Option<Scale>,
    /// A folder for scores.html and scores.tsv and, with --outcome, validation.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write each figure as SVG and each table as CSV
    #[arg(long, requires = "out")]
    figures: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(
        flatten,
        next_help_heading = "Follow-up of the new patients (--outcome is then their status)"
    )]
    follow_up: ReadingArgs,
}

/// The table goes to standard output, and everything else to standard error.
pub fn run(args: &Args) -> crate::Outcome {
    let scorer = outputs::read(&args.model, Scorer::read)?;
    let inputs = [args.inputs.places()?, vec![args.model.clone()]].concat();
    let open = |path| Folder::open(path, "predict", &FILES, args.figures, &inputs);
    let out = args.out.as_deref().map(open).transpose()?;
    let mut labels: Vec<String> = args.outcome.iter().cloned().collect();
    let follow_up = match &scorer {
        Scorer::Model(model) => {
            check_positive(model, args.positive.as_deref())?;
            if model.kind() == OutcomeKind::Labels {
                labels.extend(model.outcomes.iter().map(|outcome| outcome.name.clone()));
            }
            args.follow_up.of_new_patients(model.outcome().follow_up.is_some())?
        }
        Scorer::Fixed(table)
            if !args.at.is_empty() || args.follow_up.follow_up() != FollowUp::default() =>
        {
            return Err(format!("{} is a signature, which `predict` tests only against two classes. Drop the options of time, or give it to `run --signature`.", table.name).into());
        }
        Scorer::Fixed(_) => None,
    };
    labels.extend(follow_up.iter().flat_map(FollowUp::named_columns).cloned());
    let truth = args.outcome.as_ref().map(|outcome| Question {
        follow_up,
        patients: args.patient.clone().map_or(Patients::Recognised, Patients::Column),
        ..question::truth(outcome, &args.class, &args.positive)
    });
    let (bar, corrections) = (Bar::new(), &args.inputs.corrections(&labels));
    let (dataset, files) = (args.inputs.open(&labels, &bar)?, &args.inputs.inputs()?);
    let scoring =
        Scoring { files, corrections, truth: truth.as_ref(), scale: args.scale, times: &args.at };
    let scores = crate::engine(&bar).predict(scorer, &dataset, scoring)?;
    drop(bar);

    let (document, table) = (scores.document(), scores.table());
    if let Some(out) = out {
        let contents =
            [Some(report::html(&document)), scores.validation_json(), Some(table.clone())];
        let files =
            FILES.into_iter().zip(contents).filter_map(|(name, content)| Some((name, content?)));
        out.replace(files, document.files())?;
    }
    scores.notes().iter().for_each(note);
    say(format!("{}\n{RESEARCH_USE}", document.verdict));
    print(&table)
}

/// A model has its positive class already.
pub fn check_positive(model: &LockedModel, asked: Option<&str>) -> crate::Outcome {
    let own = model.class_names().pop().unwrap_or_default();
    match asked.filter(|asked| !asked.eq_ignore_ascii_case(own)) {
        Some(asked) => Err(format!("The model's positive class is “{own}”, and cannot become “{asked}”. Drop --positive, or map levels with --class.").into()),
        None => Ok(()),
    }
}
