//! `fewgenes run`: find and validate a signature.

use crate::bar::Bar;
use crate::inputs::Inputs;
use crate::planning::PlanArgs;
use fewgenes::knowledge::Bundled;
use fewgenes::report;
use fewgenes::study::{Ledger, Study};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The column to predict
    #[arg(long, value_name = "NAME")]
    outcome: String,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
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
    std::fs::create_dir_all(&args.out).map_err(unwritable(&args.out))?;
    let findings = study.run(&mut Ledger::default(), &bar, &|_| ())?;
    drop(bar);

    let files = [
        ("result.json", report::result_json(&findings)),
        ("predictions.tsv", report::predictions_tsv(&findings)),
    ];
    for (name, content) in files {
        let path = args.out.join(name);
        std::fs::write(&path, content).map_err(unwritable(&path))?;
    }
    Ok(())
}

fn unwritable(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{} cannot be written: {error}. Choose another --out.", path.display())
}
