//! `fewgenes inspect`: the data as read, before any transform.

use crate::inputs::Inputs;
use fewgenes::dataset::Summary;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> crate::Outcome {
    let summary = args.inputs.open(&[], &fewgenes::progress::Unwatched)?.summary();
    let out = &mut io::stdout().lock();
    if args.json {
        writeln!(out, "{:#}", as_json(&summary))?;
    } else {
        describe(&summary, out)?;
    }
    Ok(())
}

fn as_json(summary: &Summary) -> Value {
    let counts = |levels: &[(String, usize)]| levels.iter().cloned().collect::<Value>();
    let outcomes: Map<_, _> =
        summary.outcomes().map(|column| (column.name.clone(), counts(&column.levels))).collect();
    let files: Vec<_> = (summary.files.iter())
        .map(|f| json!({"name": f.name, "format": f.format, "role": f.role, "sha256": f.sha256}))
        .collect();
    json!({
        "samples": summary.samples,
        "features": summary.features,
        "missing": summary.missing,
        "sum": summary.sum,
        "outcomes": outcomes,
        "columns": summary.columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
        "mapped": summary.mapping.mapped,
        "gene_sets": summary.gene_sets,
        "files": files,
        "notes": summary.notes,
    })
}

fn describe(summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let Summary { samples, features, missing, mapping, .. } = summary;
    writeln!(out, "Samples: {samples}\nFeatures: {features}. {mapping}")?;
    writeln!(out, "Missing values: {missing}\n\nFiles")?;
    for file in &summary.files {
        writeln!(out, "  {}: {} ({})", file.name, file.role.words(), file.format)?;
    }
    writeln!(out, "\nPossible outcomes")?;
    for column in summary.outcomes() {
        let levels: Vec<_> = column.levels.iter().map(|(name, n)| format!("{name} {n}")).collect();
        writeln!(out, "  {}: {}", column.name, levels.join(", "))?;
    }
    if summary.outcomes().next().is_none() {
        writeln!(
            out,
            "  None. Add a table with a row for each sample and a column for its class."
        )?;
    }
    if !summary.notes.is_empty() {
        writeln!(out, "\nGuesses and repairs\n  {}", summary.notes.join("\n  "))?;
    }
    Ok(())
}
