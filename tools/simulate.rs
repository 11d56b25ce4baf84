//! Prints the simulation tables of docs/validation.md.
//!
//! `cargo run --release --example simulate -- [TABLE [RUNS [ROW]]]`, where a table is `noise`, `repeats`,
//! `depth`, `strangers`, `seeds` or `intervals`. By default it prints every row of each, from 400 runs.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/engine/simulated.rs"]
mod simulated;

use fewgenes::cohort::Patients;
use fewgenes::dataset::Dataset;
use fewgenes::measure::{ClassCall, Confusion, Estimate, Measure, Prediction, Ranking};
use fewgenes::stats::Seed;
use fewgenes::stats::summary::{mean, quantile};
use fewgenes::study::{Plan, Results};
use rayon::prelude::*;
use simulated::{Population, Repeats, Sequencing, plan, run};

const GENES: usize = 200;
const NOISE: Population = Population { genes: GENES, effect: 0.0 };
const FRESH_SAMPLES: usize = 4000;
const SIGNALS: [(&str, f32); 3] = [("none", 0.0), ("moderate", 1.0), ("near-perfect", 2.5)];
const DESIGNS: [[usize; 2]; 4] = [[15, 15], [24, 6], [50, 50], [80, 20]];

type Table = fn(Scope);

#[derive(Clone, Copy)]
struct Scope {
    /// Cohorts for each row.
    runs: u64,
    /// The only row to print, from one.
    row: Option<usize>,
}

impl Scope {
    fn rows<T>(self, rows: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let is_wanted = move |place| self.row.is_none_or(|row| row == place);
        rows.into_iter().zip(1..).filter(move |it| is_wanted(it.1)).map(|it| it.0)
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let runs = arguments.get(1).map_or(400, |runs| runs.parse().expect("a number of runs"));
    let row = arguments.get(2).map(|row| row.parse().expect("the number of a row"));
    let tables: [(&str, Table); 6] = [
        ("noise", noise),
        ("repeats", repeats),
        ("depth", depth),
        ("strangers", strangers),
        ("seeds", seeds),
        ("intervals", intervals),
    ];
    for (_, table) in
        tables.iter().filter(|(name, _)| arguments.first().is_none_or(|it| it == name))
    {
        table(Scope { runs, row });
    }
}

fn head(headings: &[&str]) {
    println!("\n| {} |\n{}|", headings.join(" | "), "|---".repeat(headings.len()));
}

fn each<T: Send>(runs: u64, trial: impl Fn(u64) -> T + Sync + Send) -> Vec<T> {
    (0..runs).into_par_iter().map(trial).collect()
}

fn share<T>(trials: &[T], holds: impl Fn(&T) -> bool) -> String {
    format!("{:.1}%", 100.0 * mean(trials.iter().map(|trial| f64::from(holds(trial)))))
}

/// The default study.
fn study(dataset: &Dataset, seed: u64) -> Results {
    run(dataset, Plan { permutations: 99, seed, ..plan("recommended", 10) }).results
}

fn is_signal(results: &Results) -> bool {
    results.verdict.signal == Some(true)
}

fn noise(scope: Scope) {
    head(&["Patients", "Noise called signal"]);
    for sizes in scope.rows([[20, 20], [32, 8]]) {
        let trials = each(scope.runs, |seed| study(&NOISE.dataset(&sizes, 1, seed), seed));
        println!("| {} + {} | {} |", sizes[0], sizes[1], share(&trials, is_signal));
    }
}

fn repeats(scope: Scope) {
    head(&["Samples a patient", "Correlation", "Patients counted rightly", "Noise called signal"]);
    for (samples, correlation) in scope.rows([(2, 0.5), (2, 0.95), (3, 0.7), (6, 0.5), (6, 0.95)]) {
        let repeats = Repeats { samples, correlation };
        let trials =
            each(scope.runs, |seed| study(&NOISE.repeated(&[10, 10], repeats, seed), seed));
        let right = share(&trials, |it| it.data.patients == 20);
        println!("| {samples} | {correlation} | {right} | {} |", share(&trials, is_signal));
    }
}

fn depth(scope: Scope) {
    head(&["Values", "Genes", "Median reads", "Depth ratio", "Noise called signal"]);
    let settings = [
        (200, 100.0, 1.5, false),
        (200, 100.0, 3.0, false),
        (200, 5.0, 2.0, true),
        (1000, 2.0, 3.0, false),
    ];
    for (genes, reads, depth, is_logged) in scope.rows(settings) {
        let sequencing = Sequencing { genes, reads, depth, is_logged };
        let trials = each(scope.runs, |seed| study(&sequencing.dataset([15, 15], seed), seed));
        let kind = if is_logged { "Logged counts" } else { "Counts" };
        println!("| {kind} | {genes} | {reads} | {depth} | {} |", share(&trials, is_signal));
    }
}

fn strangers(scope: Scope) {
    head(&["Patients", "Samples joined", "Change in balanced accuracy"]);
    for sizes in scope.rows([[15, 15], [50, 50]]) {
        let trials = each(scope.runs, |seed| {
            let dataset = Population { effect: 1.0, ..NOISE }.dataset(&sizes, 1, seed);
            let mut plan = Plan { seed, ..plan("recommended", 2) };
            let found = run(&dataset, plan.clone());
            plan.question.patients = Patients::OnePerSample;
            let score = |it: Results| it.performance.unwrap()[Measure::BalancedAccuracy].estimate;
            let has_partner =
                |own: usize| found.samples.iter().filter(|it| it.patient == own).count() > 1;
            let joined = mean(found.samples.iter().map(|it| f64::from(has_partner(it.patient))));
            (joined, score(found.results) - score(run(&dataset, plan).results))
        });
        let (joined, change) =
            (mean(trials.iter().map(|it| it.0)), mean(trials.iter().map(|it| it.1)));
        println!(
            "| {} + {} | {:.2}% | {:+.2} points |",
            sizes[0],
            sizes[1],
            100.0 * joined,
            100.0 * change
        );
    }
}

fn seeds(scope: Scope) {
    head(&["Patients", "Effect", "Called a signal", "Two seeds disagree"]);
    for (sizes, effect) in scope.rows([([20, 20], 0.7), ([32, 8], 1.0)]) {
        let trials = each(scope.runs, |seed| {
            let dataset = Population { effect, ..NOISE }.dataset(&sizes, 1, seed);
            [1, 2].map(|offset| is_signal(&study(&dataset, 2 * seed + offset)))
        });
        let (power, disagree) =
            (share(trials.as_flattened(), |&it| it), share(&trials, |it| it[0] != it[1]));
        println!("| {} + {} | {effect} | {power} | {disagree} |", sizes[0], sizes[1]);
    }
}

/// One study, and how its final model did on fresh samples.
struct Trial {
    /// Accuracy, balanced accuracy, MCC, AUC, sensitivity and specificity: the interval, and the truth.
    measures: [(Estimate, f64); 6],
    slope: f64,
    brier: f64,
}

fn intervals(scope: Scope) {
    head(&[
        "Patients",
        "Signal",
        "True balanced accuracy",
        "Accuracy",
        "Balanced accuracy",
        "MCC",
        "AUC",
        "Sensitivity",
        "Specificity",
        "Calibration slope",
        "Brier (prevalence's)",
    ]);
    for (sizes, (name, effect)) in
        scope.rows(DESIGNS.into_iter().flat_map(|sizes| SIGNALS.map(|it| (sizes, it))))
    {
        let population = Population { effect, ..NOISE };
        let prevalence = sizes[1] as f64 / (sizes[0] + sizes[1]) as f64;
        let rng = &mut Seed::new(0).named("fresh").rng();
        let classes = (0..FRESH_SAMPLES)
            .map(|sample| usize::from((sample as f64) < prevalence * FRESH_SAMPLES as f64));
        let fresh: Vec<_> = classes.map(|class| (class, population.profile(class, rng))).collect();
        let trials = each(scope.runs, |seed| trial(population, &sizes, &fresh, seed));

        let truth = mean(trials.iter().map(|trial| trial.measures[1].1));
        print!("| {} + {} | {name} | {truth:.2} ", sizes[0], sizes[1]);
        for measure in 0..6 {
            let all: Vec<_> = trials.iter().map(|trial| trial.measures[measure]).collect();
            let covered =
                share(&all, |(interval, truth)| (interval.low..=interval.high).contains(truth));
            print!("| {covered} ({:.2}) ", mean(all.iter().map(|(it, _)| it.high - it.low)));
        }
        let median =
            |of: fn(&Trial) -> f64| quantile(&mut trials.iter().map(of).collect::<Vec<_>>(), 0.5);
        let slope =
            if effect > 0.0 { format!("{:.2}", median(|trial| trial.slope)) } else { "–".into() };
        println!(
            "| {slope} | {:.3} ({:.3}) |",
            median(|trial| trial.brier),
            prevalence * (1.0 - prevalence)
        );
    }
}

fn trial(population: Population, sizes: &[usize], fresh: &[(usize, Vec<f32>)], seed: u64) -> Trial {
    let findings =
        run(&population.dataset(sizes, 1, seed), Plan { seed, ..plan("recommended", 10) });
    let predict = |(sample, (truth, profile)): (usize, &(usize, Vec<f32>))| {
        let mut profile = profile.clone();
        findings.pipeline.prepare(&mut profile, &[]);
        let (predicted, probabilities) = findings.pipeline.predictor.predict(&profile);
        let call = ClassCall { truth: *truth, predicted, probabilities: probabilities.into() };
        Prediction { sample, repeat: 0, fold: 0, outcome: 0, call }
    };
    let predictions: Vec<Prediction> = fresh.iter().enumerate().map(predict).collect();
    let (held_out, truth) = (findings.results.performance.unwrap(), Confusion::of(&predictions, 2));
    let calls: Vec<&ClassCall> = predictions.iter().map(|prediction| &prediction.call).collect();
    Trial {
        measures: [
            (held_out[Measure::Accuracy], truth.accuracy()),
            (held_out[Measure::BalancedAccuracy], truth.balanced_accuracy()),
            (held_out[Measure::Mcc], truth.mcc()),
            (held_out[Measure::Auc], Ranking::macro_auc(&predictions, 2)),
            (held_out.classes[1].sensitivity, truth.sensitivity(1)),
            (held_out.classes[1].specificity, truth.specificities()[1]),
        ],
        slope: calibration_slope(&calls),
        brier: mean(calls.iter().map(|call| (call.probabilities[1] - call.truth as f64).powi(2))),
    }
}

/// The coefficient of the predicted log odds in a logistic regression of the truth, by Newton's method.
fn calibration_slope(calls: &[&ClassCall]) -> f64 {
    let (mut intercept, mut slope) = (0.0_f64, 0.0);
    for _ in 0..15 {
        let [mut r, mut rx, mut w, mut wx, mut wxx] = [0.0; 5];
        for call in calls {
            let x = (call.probabilities[1] / call.probabilities[0]).ln();
            let fitted = 1.0 / (1.0 + (-intercept - slope * x).exp());
            let (residual, weight) = (call.truth as f64 - fitted, fitted * (1.0 - fitted));
            (r, rx, w, wx, wxx) = (
                r + residual,
                rx + residual * x,
                w + weight,
                wx + weight * x,
                wxx + weight * x * x,
            );
        }
        let determinant = w * wxx - wx * wx;
        intercept += (wxx * r - wx * rx) / determinant;
        slope += (w * rx - wx * r) / determinant;
    }
    slope
}
