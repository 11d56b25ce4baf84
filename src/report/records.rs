//! The files that scripts read: `result.json` and `predictions.tsv`.

use super::continuous::interval;
use super::spreadsheet_text;
use super::table::delimited;
use crate::cohort::{OutcomeKind, Response};
use crate::measure::{ClassCall, Prediction, ScoreCall};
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
    let (data, outcomes) = (&findings.results.data, &findings.results.plan.question.outcomes);
    if let Some(response) = &findings.response {
        return scores_tsv(findings, response);
    }
    let mut records = held_out::<ClassCall>(findings);
    records.column("truth", |it| Some(&data.outcomes[it.outcome][it.call.truth].name));
    records.column("predicted", |it| Some(&data.outcomes[it.outcome][it.call.predicted].name));
    if data.kind == OutcomeKind::Labels {
        records.column("p_positive", |it| Some(it.call.probabilities[1]));
        records.column("outcome", |it| Some(&outcomes[it.outcome].name));
    } else {
        for (place, class) in data.classes().iter().enumerate() {
            records
                .column(format!("p_{}", class.name), move |it| Some(it.call.probabilities[place]));
        }
    }
    records.tsv(findings.predictions.classes())
}

fn scores_tsv(findings: &Findings, response: &Response) -> String {
    let mut records = held_out::<ScoreCall>(findings);
    match response {
        Response::Times { times, .. } => {
            records.score(OutcomeKind::Survival, |it| Some(it.call));
            records.column("p_event", |it| Some(it.call.probability()));
            records.column("time", |it| Some(times[it.sample].0));
            records.column("event", |it| Some(u8::from(times[it.sample].1)));
        }
        Response::Numbers(numbers) => {
            records.column("truth", |it| Some(numbers[it.sample]));
            records.score(OutcomeKind::Number, |it| Some(it.call));
        }
    }
    records.tsv(findings.predictions.scores())
}

fn held_out<C>(findings: &Findings) -> Records<'_, &Prediction<C>> {
    let mut records = Records::<&Prediction<C>>::default();
    records.column("sample", |it| Some(&findings.samples[it.sample].name));
    records.column("repeat", |it| Some(it.repeat + 1));
    records.column("fold", |it| Some(it.fold + 1));
    records
}

/// The columns of a TSV file that has a record for each `T`. No field can run as a formula.
pub struct Records<'a, T>(Vec<(String, Field<'a, T>)>);

type Field<'a, T> = Box<dyn Fn(T) -> Option<String> + 'a>;

impl<T> Default for Records<'_, T> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<'a, T: Copy> Records<'a, T> {
    pub fn column<V: ToString>(
        &mut self,
        heading: impl Into<String>,
        field: impl Fn(T) -> Option<V> + 'a,
    ) {
        self.0.push((heading.into(), Box::new(move |item| Some(field(item)?.to_string()))));
    }

    /// A risk with its group, or a number with its interval.
    pub(super) fn score(
        &mut self,
        kind: OutcomeKind,
        call: impl Fn(T) -> Option<ScoreCall> + Copy + 'a,
    ) {
        if kind == OutcomeKind::Survival {
            self.column("risk", move |it| Some(call(it)?.score()));
            self.column("risk_group", move |it| {
                Some(["low", "high"][usize::from(call(it)?.is_high_risk())])
            });
        } else {
            self.column("predicted", move |it| Some(call(it)?.score()));
            self.column("low", move |it| Some(interval(call(it)?).low));
            self.column("high", move |it| Some(interval(call(it)?).high));
        }
    }

    pub fn tsv(&self, items: impl IntoIterator<Item = T>) -> String {
        let header = self.0.iter().map(|(heading, _)| heading.clone()).collect();
        let record = |item| {
            let fields = self.0.iter().map(|(_, field)| field(item).unwrap_or_default());
            fields.map(|field| spreadsheet_text(&field).into_owned()).collect()
        };
        delimited(b'\t', std::iter::once(header).chain(items.into_iter().map(record)))
    }
}
