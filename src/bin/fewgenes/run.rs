//! `fewgenes run`: find and validate a signature.

use crate::bar::Bar;
use crate::inputs::Inputs;
use crate::outputs::Folder;
use crate::planning::PlanArgs;
use fewgenes::knowledge::Bundled;
use fewgenes::model::{SavedStudy, shared_genes};
use fewgenes::study::{Ledger, Study};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The column to predict
    #[arg(long, value_name = "NAME")]
    outcome: String,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Choose only genes that this other platform's expression file has; repeat to add its annotation
    #[arg(long, value_name = "FILE", conflicts_with = "candidates")]
    platform: Vec<PathBuf>,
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
    let mut plan = args.plan.plan(&args.outcome)?;
    let time = plan.question.follow_up.as_ref().and_then(|follow_up| follow_up.time.clone());
    let labels: Vec<String> = [args.outcome.clone()].into_iter().chain(time).collect();
    let corrections = args.inputs.corrections(&labels);
    let dataset = args.inputs.open_with(corrections.clone(), &bar)?;
    if !args.platform.is_empty() {
        let other = Inputs::of(&args.platform).open(&[], &bar)?.cohort.features;
        plan.question.candidates = shared_genes(&dataset.cohort.features, &other)?;
    }
    let study = Study::new(&dataset, plan, &Bundled)?;
    if let Some(wait) = study.forecast(rayon::current_num_threads()) {
        eprintln!("{wait}");
    }
    let out = Folder::create(&args.out)?;
    let findings = study.run(&mut Ledger::default(), &bar, &|_| ())?;
    drop(bar);

    out.write_study(&SavedStudy { corrections, findings }, args.figures)
}
