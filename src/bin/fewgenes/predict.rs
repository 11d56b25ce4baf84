//! `fewgenes predict`: score new samples with a locked model or a fixed signature.

use crate::bar::Bar;
use crate::folder::{Contents, Folder};
use crate::follow_up::ReadingArgs;
use crate::inputs::Inputs;
use crate::terminal::{print, say};
use crate::{outputs, question};
use fewgenes::cohort::{ClassRule, FollowUp, Patients, Question, Scale};
use fewgenes::formats::SignatureTable;
use fewgenes::knowledge::Bundled;
use fewgenes::measure::Performance;
use fewgenes::model::{
    CohortValidation, LockedModel, NewSamples, RESEARCH_USE, Scored, score_fixed,
};
use fewgenes::report::{self, Document};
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

struct Answer {
    document: Document,
    table: String,
    validation: Option<String>,
    notes: Vec<String>,
}

/// The table goes to standard output, and everything else to standard error.
pub fn run(args: &Args) -> crate::Outcome {
    let scorer = outputs::read(&args.model, Scorer::read)?;
    let contents = Contents {
        command: "predict",
        names: &FILES,
        figures: "figures",
        with_figures: args.figures,
    };
    let places = args.inputs.places()?;
    let inputs = places.iter().chain([&args.model]).map(PathBuf::as_path);
    let out = args.out.as_ref().map(|path| Folder::open(path, contents, inputs)).transpose()?;
    let truth = args.outcome.clone().map(|outcome| Question {
        outcome,
        classes: args.class.clone(),
        positive: args.positive.clone(),
        patients: args.patient.clone().map_or(Patients::Recognised, Patients::Column),
        ..Question::default()
    });
    let Answer { document, table, validation, notes } = match &scorer {
        Scorer::Model(model) => with_model(args, model, truth)?,
        Scorer::Fixed(table) => with_signature(args, table, truth)?,
    };
    if let Some(out) = out {
        let contents = [
            Some(report::html(&document)),
            validation.map(|json| json + "\n"),
            Some(table.clone()),
        ];
        let files =
            FILES.into_iter().zip(contents).filter_map(|(name, content)| Some((name, content?)));
        out.replace(
            files.collect(),
            if args.figures { document.files().collect() } else { vec![] },
        )?;
    }
    notes.iter().for_each(|note| say(format!("note: {note}")));
    say(format!("{}\n{RESEARCH_USE}", document.verdict));
    print(&table)
}

fn with_model(args: &Args, model: &LockedModel, truth: Option<Question>) -> crate::Outcome<Answer> {
    check_positive(model, args.positive.as_deref())?;
    let mut labels: Vec<String> = args.outcome.iter().cloned().collect();
    if model.has_several_outcomes() {
        labels.extend(model.outcomes.iter().map(|outcome| outcome.name.clone()));
    }
    let follow_up = args.follow_up.for_model(model)?;
    labels.extend(follow_up.iter().flat_map(FollowUp::named_columns).cloned());
    let truth = truth.map(|truth| Question { follow_up, ..truth });
    let dataset = args.inputs.open(&labels, &Bar::new())?;
    let times = model.survival_times(&args.at)?;
    let cohorts = args.inputs.open_each(&dataset, &labels, &Bar::new())?;
    let new = NewSamples { dataset: &dataset, cohorts: &cohorts, scale: args.scale };
    let scored = Scored { times, ..model.score_new(new, truth.as_ref())? };
    Ok(Answer {
        document: report::scored_document(model, &scored),
        table: report::scored_tsv(model, &scored),
        validation: validation_json(model, &scored)?,
        notes: scored.notes,
    })
}

fn with_signature(
    args: &Args,
    table: &SignatureTable,
    truth: Option<Question>,
) -> crate::Outcome<Answer> {
    if !args.at.is_empty() || args.follow_up.follow_up() != FollowUp::default() {
        return Err(format!("{} is a signature, which `predict` tests only against two classes. Drop the options of time, or give it to `run --signature`.", table.name).into());
    }
    let dataset = args.inputs.open(args.outcome.as_slice(), &Bar::new())?;
    let scored = score_fixed(table, &dataset, truth.as_ref(), args.scale, &Bundled)?;
    let measures = scored.truth.iter().flat_map(|truth| &truth.result).map(|result| {
        let cohorts = result.cohorts.iter().map(|(name, it)| {
            serde_json::json!({ "name": name, "samples": it.samples, "performance": { "auc": it.fixed } })
        });
        serde_json::json!({ "auc": result.overall.fixed, "missing": result.signature.missing, "cohorts": Vec::from_iter(cohorts) })
    });
    Ok(Answer {
        validation: measures.map(|it| format!("{it:#}")).next(),
        document: report::fixed_document(&scored),
        table: report::fixed_tsv(&scored),
        notes: scored.notes,
    })
}

/// A model has its positive class already.
pub fn check_positive(model: &LockedModel, asked: Option<&str>) -> crate::Outcome {
    let own = model.class_names().pop().unwrap_or_default();
    match asked.filter(|asked| !asked.eq_ignore_ascii_case(own)) {
        Some(asked) => Err(format!("The model's positive class is “{own}”, and cannot become “{asked}”. Drop --positive, or map levels with --class.").into()),
        None => Ok(()),
    }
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
    if model.has_several_outcomes() && !each.is_empty() {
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
