//! Prints the simulation tables of docs/validation.md: `cargo run --release --example simulate`.

#[path = "../tests/engine/simulated.rs"]
mod simulated;

use fewgenes::measure::{ClassCall, Confusion, Estimate, Measure, Prediction, Ranking};
use fewgenes::stats::Seed;
use fewgenes::stats::summary::{mean, quantile};
use fewgenes::study::Plan;
use rayon::prelude::*;
use simulated::{Population, Repeats, plan, run};

const RUNS: u64 = 200;
const GENES: usize = 1000;
const FRESH_SAMPLES: usize = 4000;
const SIGNALS: [(&str, f32); 3] = [("none", 0.0), ("moderate", 1.0), ("near-perfect", 2.5)];
const DESIGNS: [[usize; 2]; 4] = [[15, 15], [24, 6], [50, 50], [80, 20]];

/// One study, and how its final model did on fresh samples.
struct Trial {
    /// Accuracy, balanced accuracy, MCC, AUC, sensitivity and specificity: the interval, and the truth.
    measures: [(Estimate, f64); 6],
    slope: f64,
    brier: f64,
}

fn main() {
    println!("| Patients | Samples a patient | Noise called signal |\n|---|---|---|");
    for (sizes, copies) in
        [[20, 20], [32, 8]].into_iter().flat_map(|sizes| [(sizes, 1), (sizes, 2)])
    {
        let is_signal = |seed: u64| {
            let dataset = Population { genes: GENES, effect: 0.0 }.repeated(
                &sizes,
                Repeats { samples: copies, correlation: 0.8 },
                seed,
            );
            let plan = Plan { permutations: 99, seed, ..plan("recommended", 1) };
            f64::from(run(&dataset, plan).results.verdict.signal == Some(true))
        };
        let share = mean((0..RUNS).into_par_iter().map(is_signal).collect::<Vec<_>>());
        println!("| {} + {} | {copies} | {:.1}% |", sizes[0], sizes[1], 100.0 * share);
    }

    println!(
        "\n| Patients | Signal | True balanced accuracy | Accuracy | Balanced accuracy | MCC | AUC | Sensitivity | Specificity | Calibration slope | Brier (prevalence's) |"
    );
    println!("{}|", "|---".repeat(11));
    for (sizes, (name, effect)) in
        DESIGNS.into_iter().flat_map(|sizes| SIGNALS.map(|signal| (sizes, signal)))
    {
        let population = Population { genes: GENES, effect };
        let prevalence = sizes[1] as f64 / (sizes[0] + sizes[1]) as f64;
        let rng = &mut Seed::new(0).named("fresh").rng();
        let classes = (0..FRESH_SAMPLES)
            .map(|sample| usize::from((sample as f64) < prevalence * FRESH_SAMPLES as f64));
        let fresh: Vec<_> = classes.map(|class| (class, population.profile(class, rng))).collect();
        let trials: Vec<Trial> =
            (0..RUNS).into_par_iter().map(|seed| trial(population, &sizes, &fresh, seed)).collect();

        print!(
            "| {} + {} | {name} | {:.2} ",
            sizes[0],
            sizes[1],
            mean(trials.iter().map(|trial| trial.measures[1].1))
        );
        for measure in 0..6 {
            let all = || trials.iter().map(|trial| trial.measures[measure]);
            let covered = mean(all().map(|(interval, truth)| {
                f64::from((interval.low..=interval.high).contains(&truth))
            }));
            print!(
                "| {:.1}% ({:.2}) ",
                100.0 * covered,
                mean(all().map(|(interval, _)| interval.high - interval.low))
            );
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
        let (predicted, probabilities) = findings.pipeline.predictor.predict(profile);
        Prediction {
            sample,
            repeat: 0,
            fold: 0,
            outcome: 0,
            call: ClassCall { truth: *truth, predicted, probabilities },
        }
    };
    let predictions: Vec<Prediction> = fresh.iter().enumerate().map(predict).collect();
    let (held_out, truth) = (findings.results.performance.unwrap(), Confusion::of(&predictions, 2));
    Trial {
        measures: [
            (held_out[Measure::Accuracy], truth.accuracy()),
            (held_out[Measure::BalancedAccuracy], truth.balanced_accuracy()),
            (held_out[Measure::Mcc], truth.mcc()),
            (held_out[Measure::Auc], Ranking::macro_auc(&predictions, 2)),
            (held_out.classes[1].sensitivity, truth.sensitivity(1)),
            (held_out.classes[1].specificity, truth.specificity(1)),
        ],
        slope: calibration_slope(&predictions),
        brier: mean(
            predictions.iter().map(|p| (p.call.probabilities[1] - p.call.truth as f64).powi(2)),
        ),
    }
}

/// The coefficient of the predicted log odds in a logistic regression of the truth, by Newton's method.
fn calibration_slope(predictions: &[Prediction]) -> f64 {
    let (mut intercept, mut slope) = (0.0_f64, 0.0);
    for _ in 0..15 {
        let [mut r, mut rx, mut w, mut wx, mut wxx] = [0.0; 5];
        for prediction in predictions {
            let x = (prediction.call.probabilities[1] / prediction.call.probabilities[0]).ln();
            let fitted = 1.0 / (1.0 + (-intercept - slope * x).exp());
            let (residual, weight) =
                (prediction.call.truth as f64 - fitted, fitted * (1.0 - fitted));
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
