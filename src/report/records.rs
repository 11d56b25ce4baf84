//! The files that scripts read: `result.json` and `predictions.tsv`.

use super::spreadsheet_text;
use super::table::delimited;
use crate::cohort::Response;
use crate::stats::survival::Step;
use crate::study::{FileDigest, Findings};
use sha2::{Digest, Sha256};

/// The results without what would tell of one patient: a sample's own file, or a follow-up time.
pub fn result_json(findings: &Findings) -> String {
    let mut results = findings.results.clone();
    let of_classes = results.survival.iter_mut().flat_map(|it| &mut it.curves);
    let of_risk = results.prognosis.iter_mut().flat_map(|it| &mut it.curves);
    of_classes.chain(of_risk).for_each(|curve| *curve = on_a_grid(curve));
    results.data.files = with_samples_pooled(&results.data.files, findings);
    serde_json::to_string_pretty(&results).expect("results have only text for keys") + "\n"
}

/// Where there is a file for each sample, the files are named after patients. One entry stands for
/// them all, with a digest of their digests.
fn with_samples_pooled(files: &[FileDigest], findings: &Findings) -> Vec<FileDigest> {
    // Some samples may have come in one table, and the rest on their own.
    if 2 * files.len() < findings.samples.len().clamp(12, 40) {
        return files.to_vec();
    }
    let digests: Vec<&str> = files.iter().map(|file| file.sha256.as_str()).collect();
    let sha256 =
        Sha256::digest(digests.concat()).iter().map(|byte| format!("{byte:02x}")).collect();
    vec![FileDigest { name: format!("{} files", files.len()), sha256, held_back: false }]
}

/// A curve as a life table: where it stands at the end of each half year, with that period's counts.
fn on_a_grid(curve: &[Step]) -> Vec<Step> {
    let end = |step: &Step| (2.0 * step.time).ceil().max(1.0) / 2.0;
    let period = |steps: &[Step]| Step {
        time: end(&steps[0]),
        at_risk: steps[0].at_risk,
        events: steps.iter().map(|step| step.events).sum(),
        censored: steps.iter().map(|step| step.censored).sum(),
        ..steps[steps.len() - 1]
    };
    curve.chunk_by(|a, b| end(a) == end(b)).map(period).collect()
}

/// One row for each held-out prediction, with repeats and folds counted from one.
pub fn predictions_tsv(findings: &Findings) -> String {
    if findings.results.plan.question.has_several_outcomes() {
        return several_outcomes_tsv(findings);
    }
    if let Some(response) = &findings.response {
        return scores_tsv(findings, response);
    }
    let classes = findings.results.data.classes();
    let class = |index: usize| spreadsheet_text(&classes[index].name).into_owned();
    let header = ["sample", "repeat", "fold", "truth", "predicted"].map(String::from).into_iter();
    let header: Vec<String> =
        header.chain(classes.iter().map(|class| format!("p_{}", class.name))).collect();
    let rows = findings.predictions.classes().iter().map(|prediction| {
        let mut row = vec![
            spreadsheet_text(&findings.samples[prediction.sample].name).into_owned(),
            (prediction.repeat + 1).to_string(),
            (prediction.fold + 1).to_string(),
            class(prediction.call.truth),
            class(prediction.call.predicted),
        ];
        row.extend(prediction.call.probabilities.iter().map(f64::to_string));
        row
    });
    tsv(std::iter::once(header).chain(rows))
}

fn scores_tsv(findings: &Findings, response: &Response) -> String {
    let own: &[&str] = match response {
        Response::Times { .. } => &["risk", "risk_group", "p_event", "time", "event"],
        Response::Numbers(_) => &["truth", "predicted", "low", "high"],
    };
    let header = ["sample", "repeat", "fold"].iter().chain(own).map(|&name| name.into()).collect();
    let rows = findings.predictions.scores().iter().map(|it| {
        let name = spreadsheet_text(&findings.samples[it.sample].name).into_owned();
        let mut row = vec![name, (it.repeat + 1).to_string(), (it.fold + 1).to_string()];
        let (score, margin) = (it.call.score(), it.call.margin());
        let numbers = match response {
            Response::Times { times, .. } => {
                row.extend([
                    score.to_string(),
                    if it.call.is_high_risk() { "high" } else { "low" }.into(),
                ]);
                vec![it.call.probability(), times[it.sample].0, times[it.sample].1.into()]
            }
            Response::Numbers(truth) => {
                vec![truth[it.sample], score, score - margin, score + margin]
            }
        };
        row.extend(numbers.iter().map(f64::to_string));
        row
    });
    tsv(std::iter::once(header).chain(rows))
}

fn several_outcomes_tsv(findings: &Findings) -> String {
    let names = findings.results.plan.question.outcome_names();
    let classes = &findings.results.data.outcomes;
    let header = ["sample", "repeat", "fold", "truth", "predicted", "p_positive", "outcome"];
    let clean = |text: &str| spreadsheet_text(text).into_owned();
    let rows = findings.predictions.classes().iter().map(|p| {
        vec![
            clean(&findings.samples[p.sample].name),
            (p.repeat + 1).to_string(),
            (p.fold + 1).to_string(),
            clean(&classes[p.outcome][p.call.truth].name),
            clean(&classes[p.outcome][p.call.predicted].name),
            p.call.probabilities[1].to_string(),
            clean(names[p.outcome]),
        ]
    });
    tsv(std::iter::once(header.map(String::from).to_vec()).chain(rows))
}

pub fn tsv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    delimited(b'\t', rows)
}
