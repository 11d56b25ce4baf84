//! `fewgenes run`: find and validate a signature.

use crate::bar::Bar;
use crate::inputs::Inputs;
use crate::outputs;
use crate::planning::PlanArgs;
use crate::terminal::note;
use fewgenes::dataset::{Dataset, shared_genes};
use fewgenes::formats::SignatureTable;
use fewgenes::store::SavedStudy;
use fewgenes::study::RunHistory;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The column to predict, as `inspect` lists them; repeat it to predict several yes/no outcomes with the same genes
    #[arg(long, value_name = "NAME", required_unless_present = "all_outcomes")]
    outcome: Vec<String>,
    /// Predict every yes/no column that has a sample of each kind for each fold, such as a Mulan file's labels
    #[arg(long, conflicts_with = "outcome")]
    all_outcomes: bool,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Choose only genes that this other platform's expression file has; repeat to add its annotation
    #[arg(long, value_name = "FILE", conflicts_with = "candidates")]
    platform: Vec<PathBuf>,
    /// A published signature to score on the same patients: a table of genes with weights, or with "up" and "down"
    #[arg(long, value_name = "FILE")]
    signature: Option<PathBuf>,
    /// Also write each figure as SVG and each table as CSV
    #[arg(long)]
    figures: bool,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    plan: PlanArgs,
}

pub fn run(args: &Args) -> crate::Outcome {
    rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.map_or(0, usize::from))
        .build_global()?;
    let bar = Bar::new();
    let labels: Vec<String> = args.outcome.iter().cloned().chain(args.plan.time()).collect();
    let corrections = args.inputs.corrections(&labels);
    let dataset = args.inputs.open_with(corrections.clone(), &bar)?;
    let outcomes = if args.all_outcomes {
        yes_or_no_columns(&dataset, args.plan.folds)?
    } else {
        args.outcome.clone()
    };
    let mut plan = args.plan.plan(&outcomes)?;
    if let Some(path) = &args.signature {
        let table = crate::outputs::read(path, SignatureTable::decode)?;
        // The folder is no part of the result, which is the same wherever it is run.
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        plan.signature = Some(SignatureTable { name, ..table });
    }
    if !args.platform.is_empty() {
        let other = Inputs::of(&args.platform).open(&[], &bar)?.cohort.features;
        plan.question.candidates = shared_genes(&dataset.cohort.features, &other)?;
    }
    let study = crate::engine(&bar).check(&dataset, plan.clone())?;
    let inputs = [
        args.inputs.places()?,
        Inputs::of(&args.platform).places()?,
        args.plan.question.candidates.iter().chain(&args.signature).cloned().collect(),
    ]
    .concat();
    let out = outputs::open(&args.out, args.figures, &inputs, None)?;
    for column in labels.iter().chain(&plan.clinical).filter_map(|name| dataset.cohort.column(name))
    {
        let mention = format!("In \"{}\",", column.name);
        let notes = dataset.notes.iter().filter(|note| note.contains(&mention));
        notes.for_each(note);
    }
    if dataset.cohort.ignores_censoring(&plan.question) {
        note(
            "The outcome is a status with a follow-up time beside it. As plain classes, censoring is ignored: a patient seen briefly counts as one who stayed well. Add --survival to predict the time to the event.",
        );
    }
    let findings = crate::engine(&bar).run(&study, &mut RunHistory::default(), &|_| ())?;
    drop(study);
    drop(bar);

    outputs::write(&out, &SavedStudy { corrections, findings })
}

fn yes_or_no_columns(dataset: &Dataset, folds: usize) -> crate::Outcome<Vec<String>> {
    let columns = dataset.summary().columns.into_iter().filter(|column| column.distinct == 2);
    let (usable, rare): (Vec<_>, Vec<_>) = columns.partition(|column| column.is_yes_or_no(folds));
    for column in rare {
        note(format!(
            "“{}” is left out, since one of its classes has fewer than {folds} samples.",
            column.name
        ));
    }
    if usable.is_empty() {
        return Err(format!("No column has two classes of at least {folds} samples each. Add a sample table, or name a column with --outcome.").into());
    }
    Ok(usable.into_iter().map(|column| column.name).collect())
}
