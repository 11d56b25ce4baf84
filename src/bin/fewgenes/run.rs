//! `fewgenes run`: find and validate a signature.

use crate::bar::Bar;
use crate::inputs::Inputs;
use crate::outputs::Folder;
use crate::planning::PlanArgs;
use fewgenes::knowledge::Bundled;
use fewgenes::report;
use fewgenes::study::{Ledger, Study};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The column to predict
    #[arg(long, value_name = "NAME")]
    outcome: String,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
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
    let plan = args.plan.plan(&args.outcome)?;
    let dataset = args.inputs.open(std::slice::from_ref(&args.outcome), &bar)?;
    let study = Study::new(&dataset, plan, &Bundled)?;
    let out = Folder::create(&args.out)?;
    let findings = study.run(&mut Ledger::default(), &bar, &|_| ())?;
    drop(bar);

    let document = report::document(&findings);
    out.write("result.json", &report::result_json(&findings))?;
    out.write("predictions.tsv", &report::predictions_tsv(&findings))?;
    out.write("signature.gmt", &report::gmt(&findings))?;
    out.write_report("report.html", &document, args.figures)?;
    Ok(writeln!(std::io::stdout(), "{}\n{}", document.verdict, report::RESEARCH_USE)?)
}
