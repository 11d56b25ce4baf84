//! `fewgenes inspect`: the data as read, and the checks before a run.

use crate::folder::Folder;
use crate::inputs::Inputs;
use crate::terminal::print;
use fewgenes::cohort::{Question, Target};
use fewgenes::dataset::{CohortSummary, Dataset, Summary};
use fewgenes::progress::Unwatched;
use fewgenes::report::number::listed;
use fewgenes::report::{Block, CheckReport};
use fewgenes::study::{Plan, Prepared};
use serde_json::{Map, Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON instead of text; it has the checks only with --outcome or --out
    #[arg(long)]
    json: bool,
    /// Also check this outcome's class sizes and batches [default: the only possible one]
    #[arg(long, value_name = "NAME")]
    outcome: Option<String>,
    /// Write the checks' figures and tables into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The column that colours the map of the samples [default: the outcome]
    #[arg(long, value_name = "NAME", requires = "out")]
    colour: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args) -> crate::Outcome {
    let dataset = args.inputs.open(args.outcome.as_slice(), &Unwatched)?;
    let summary = dataset.summary();
    if !args.json {
        return print(&describe(&summary, &check(args, &dataset, &summary)?));
    }
    let mut json = as_json(&summary);
    if args.outcome.is_some() || args.out.is_some() {
        let remarks = check(args, &dataset, &summary)?.remarks.into_iter();
        json["checks"] = remarks
            .map(|it| json!({"topic": it.topic, "caution": it.caution, "text": it.text}))
            .collect();
    }
    print(&format!("{json:#}\n"))
}

fn check(args: &Args, dataset: &Dataset, summary: &Summary) -> crate::Outcome<CheckReport> {
    let (cohort, mut plan) = (&dataset.cohort, Plan::default());
    if let Some(outcome) = &args.outcome {
        plan.question = Question::about(outcome);
        Target::new(cohort, &plan.question)?;
    } else if let [only] = summary.outcomes().collect::<Vec<_>>()[..] {
        plan.question = Question::about(&only.name);
    }
    args.colour.iter().try_for_each(|name| cohort.required_column(name).map(drop))?;
    let prepared = Prepared::default();
    let checks = prepared.checks(cohort, plan.preparation);
    let report = CheckReport::new(checks, cohort, &plan, args.colour.as_deref());
    if let Some(path) = &args.out {
        let out = Folder::open(path, "inspect", &[], true, &args.inputs.places()?)?;
        out.replace(None::<(_, String)>, report.exhibits.iter().filter_map(Block::file))?;
    }
    Ok(report)
}

fn as_json(summary: &Summary) -> Value {
    let counts = |levels: &[(String, usize)]| levels.iter().cloned().collect::<Value>();
    let outcomes: Map<_, _> =
        summary.outcomes().map(|column| (column.name.clone(), counts(&column.levels))).collect();
    let files: Vec<_> = (summary.files.iter())
        .map(|f| json!({"name": f.name, "format": f.format, "role": f.role, "sha256": f.sha256}))
        .collect();
    let cohort = |it: &CohortSummary| json!({"name": it.name, "samples": it.samples, "features": it.mapping.total, "scale": it.scale, "held_back": it.held_back});
    json!({
        "samples": summary.samples,
        "features": summary.features,
        "missing": summary.missing,
        "sum": summary.sum,
        "outcomes": outcomes,
        "columns": summary.columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
        "kinds": summary.columns.iter().map(|it| (it.name.clone(), json!(it.kind))).collect::<Map<_, _>>(),
        "mapped": summary.mapping.mapped,
        "gene_sets": summary.gene_sets,
        "files": files,
        "cohorts": summary.cohorts.iter().map(cohort).collect::<Vec<_>>(),
        "notes": summary.notes,
        "cautions": summary.cautions,
    })
}

fn describe(summary: &Summary, checks: &CheckReport) -> String {
    let Summary { samples, features, missing, mapping, .. } = summary;
    let files = summary
        .files
        .iter()
        .map(|file| format!("{}: {} ({})", file.name, file.role.words(), file.format));
    let mut outcomes: Vec<_> = (summary.outcomes())
        .map(|column| {
            let levels: Vec<_> =
                column.levels.iter().map(|(name, n)| format!("{name} {n}")).collect();
            format!("{}: {}", column.name, listed(&levels, 12))
        })
        .collect();
    if outcomes.is_empty() {
        outcomes.push(
            "None. Add a table with a row for each sample and a column for its class.".into(),
        );
    }
    let remarks = checks.remarks.iter().map(|it| {
        format!("{}{}. {}", if it.caution { "CAUTION: " } else { "" }, it.topic, it.text)
    });
    let cohorts = summary.cohorts.iter().map(|it| {
        let (scale, held_back) = (it.scale.name(), if it.held_back { " Held back." } else { "" });
        format!("{}: {} samples. {} Scale: {scale}.{held_back}", it.name, it.samples, it.mapping)
    });
    let notes = summary.notes.iter().map(|note| {
        format!("{}{note}", if summary.cautions.contains(note) { "CAUTION: " } else { "" })
    });
    let parts = [
        ("Files", files.collect()),
        ("Cohorts", cohorts.collect()),
        ("Possible outcomes", outcomes),
        ("Guesses and repairs", notes.collect()),
        ("Checks", remarks.collect()),
    ];
    let mut text =
        format!("Samples: {samples}\nFeatures: {features}. {mapping}\nMissing values: {missing}\n");
    for (title, lines) in parts.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("\n{title}\n  {}\n", lines.join("\n  "));
    }
    text
}
