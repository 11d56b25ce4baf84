//! `fewgenes predict`: score new samples with a locked model.

use crate::bar::Bar;
use crate::folder::{Contents, Folder};
use crate::follow_up::ReadingArgs;
use crate::inputs::Inputs;
use crate::terminal::{print, say};
use crate::{outputs, question};
use fewgenes::cohort::{ClassRule, FollowUp, Patients, Question, Scale};
use fewgenes::measure::Performance;
use fewgenes::model::{CohortValidation, LockedModel, NewSamples, RESEARCH_USE, Scored};
use fewgenes::report;
use std::path::PathBuf;

const FILES: [&str; 3] = ["scores.html", "validation.json", "scores.tsv"];

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("endpoint").args(["outcome"])))]
pub struct Args {
    /// The model.json that an analysis saved
    model: PathBuf,
    /// The column of true classes, which makes this an external validation
    #[arg(long, value_name = "NAME")]
    outcome: Option<String>,
    /// The levels of that column that mean one of the model's classes; repeatable
    #[arg(long, value_name = "CLASS=LEVEL,LEVEL", value_parser = question::class, requires = "outcome")]
    class: Vec<ClassRule>,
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
    let model = outputs::read(&args.model, LockedModel::from_json)?;
    let mut labels: Vec<String> = args.outcome.iter().cloned().collect();
    if model.has_several_outcomes() {
        labels.extend(model.outcomes.iter().map(|outcome| outcome.name.clone()));
    }
    let follow_up = args.follow_up.for_model(&model)?;
    labels.extend(follow_up.iter().flat_map(FollowUp::named_columns).cloned());
    let contents = Contents {
        command: "predict",
        names: &FILES,
        figures: "figures",
        with_figures: args.figures,
    };
    let places = args.inputs.places()?;
    let inputs = places.iter().chain([&args.model]).map(PathBuf::as_path);
    let out = args.out.as_ref().map(|path| Folder::open(path, contents, inputs)).transpose()?;
    let dataset = args.inputs.open(&labels, &Bar::new())?;
    let truth = args.outcome.clone().map(|outcome| Question {
        outcome,
        classes: args.class.clone(),
        follow_up,
        patients: args.patient.clone().map_or(Patients::Recognised, Patients::Column),
        ..Question::default()
    });
    let times = model.survival_times(&args.at)?;
    let cohorts = args.inputs.open_each(&dataset, &labels, &Bar::new())?;
    let new = NewSamples { dataset: &dataset, cohorts: &cohorts, scale: args.scale };
    let scored = Scored { times, ..model.score_new(new, truth.as_ref())? };
    let (document, table) =
        (report::scored_document(&model, &scored), report::scored_tsv(&model, &scored));
    if let Some(out) = out {
        let contents = [
            Some(report::html(&document)),
            validation_json(&model, &scored)?.map(|json| json + "\n"),
            Some(table.clone()),
        ];
        let files =
            FILES.into_iter().zip(contents).filter_map(|(name, content)| Some((name, content?)));
        out.replace(
            files.collect(),
            if args.figures { document.files().collect() } else { vec![] },
        )?;
    }
    scored.notes.iter().for_each(|note| say(format!("note: {note}")));
    say(format!("{}\n{RESEARCH_USE}", document.verdict));
    print(&table)
}

/// The measures of the one outcome, or a list with those of each.
fn validation_json(model: &LockedModel, scored: &Scored) -> serde_json::Result<Option<String>> {
    if let Some(validation) = &scored.score_validation {
        let Some(performance) = &validation.performance else { return Ok(None) };
        let mut measures = serde_json::to_value(performance)?;
        if let Some(prognosis) = &validation.prognosis {
            measures["prognosis"] = serde_json::to_value(prognosis)?;
        }
        return serde_json::to_string_pretty(&measures).map(Some);
    }
    let each: Vec<_> = (model.outcomes.iter().zip(&scored.validations))
        .filter_map(|(outcome, it)| Some((&outcome.name, it.as_ref()?.performance.as_ref()?)))
        .map(|(name, performance)| serde_json::json!({ "name": name, "performance": performance }))
        .collect();
    if !each.is_empty() {
        return serde_json::to_string_pretty(&each).map(Some);
    }
    let only = scored.validation().and_then(|it| {
        let performance = it.performance.as_ref()?;
        let (unscored, cohorts) = (it.unscored, &it.cohorts[..]);
        Some(Summary { performance, unscored, foreign: scored.foreign(), cohorts })
    });
    only.as_ref().map(serde_json::to_string_pretty).transpose()
}

#[derive(serde::Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    performance: &'a Performance,
    unscored: usize,
    foreign: usize,
    cohorts: &'a [CohortValidation],
}
