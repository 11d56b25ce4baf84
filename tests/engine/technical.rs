//! A technical difference between the classes is not a signal.

use crate::simulated::{Population, Sequencing, plan, run};
use fewgenes::checks::Technical;
use fewgenes::cohort::{Column, Scale};
use fewgenes::dataset::Dataset;
use fewgenes::measure::Measure;
use fewgenes::model::LockedModel;
use fewgenes::prepare::Level;
use fewgenes::report;
use fewgenes::stats::summary::mean;
use fewgenes::study::{Findings, Plan};
use fewgenes::validate::{Qualification, Standing};

const PANEL: Sequencing = Sequencing { genes: 200, reads: 100.0, depth: 2.0, is_logged: false };
const SIGNAL: Population = Population { genes: 100, effect: 2.0 };

fn tested(dataset: &Dataset, change: impl FnOnce(&mut Plan)) -> Findings {
    let mut plan = Plan { permutations: 19, ..plan("recommended", 2) };
    change(&mut plan);
    run(dataset, plan)
}

fn confounders(findings: &Findings) -> Vec<Technical> {
    let by = |it: &Qualification| match it {
        Qualification::Confounded { by, .. } => Some(by.clone()),
        _ => None,
    };
    findings.results.verdict.qualifications.iter().filter_map(by).collect()
}

fn with_column(name: &str, value: impl Fn(usize) -> String) -> Dataset {
    let mut dataset = SIGNAL.dataset(&[16, 16], 1, 1);
    let values = (0..32).map(|sample| Some(value(sample))).collect();
    dataset.cohort.columns.push(Column { name: name.into(), values });
    dataset
}

#[test]
fn depth_alone_predicts_nothing() {
    let shallow = Sequencing { genes: 1000, reads: 2.0, depth: 3.0, ..PANEL };
    for sequencing in [PANEL, Sequencing { reads: 5.0, is_logged: true, ..PANEL }, shallow] {
        let score = |seed| {
            let results = run(&sequencing.dataset([15, 15], seed), plan("moderated-t", 1)).results;
            results.performance.unwrap()[Measure::BalancedAccuracy].estimate
        };
        assert!(mean((0..8).map(score)) < 0.58, "{} reads", sequencing.reads);
    }
}

#[test]
fn thinning_gives_the_mean_over_all_draws_of_the_reads() {
    let mut counts = [0.0, 1.0, 2.0, 3.0, 2.0];
    Level::Thinned { size: 4.0 }.transform(Scale::Panel, &mut counts);
    // Half of the reads are kept: of two, none with chance 1/4, one with 1/2 and both with 1/4.
    let expected = [0.0, 0.5, 0.5 + 3f32.log2() / 4.0, (3.0 + 3.0 * 3f32.log2() + 2.0) / 8.0];
    assert!(counts.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{counts:?}");
}

#[test]
fn a_shift_of_logged_values_is_removed_in_training_and_in_new_samples() {
    let shifted = |shift: fn(usize) -> f32| {
        let mut dataset = SIGNAL.dataset(&[16, 16], 1, 1);
        dataset.cohort.values.indexed_iter_mut().for_each(|((_, sample), it)| *it += shift(sample));
        dataset
    };
    let training = shifted(|sample| 8.0 + (sample % 3) as f32);
    let model = LockedModel::lock(&run(&training, plan("moderated-t", 1)));
    let model = LockedModel::from_json("model.json", model.to_json().as_bytes()).unwrap();
    let [usual, deeper] = [training, shifted(|_| 11.0)].map(|it| model.score(&it, None).unwrap());
    for (a, b) in usual.samples.iter().zip(&deeper.samples) {
        let [a, b] = [a, b].map(|it| it.calls[0].probabilities[1]);
        assert!((a - b).abs() < 1e-3);
    }
}

#[test]
fn a_level_that_stays_takes_the_headline() {
    let few = tested(&Sequencing { genes: 20, ..PANEL }.dataset([15, 15], 1), |it| {
        it.request.method = Some("moderated-t".into())
    });
    assert_eq!(confounders(&few), [Technical::Depth]);
    assert!(few.results.verdict.headline.contains("cannot be told apart from the samples’ depth"));
    assert!(report::html(&report::document(&few)).contains("tested and not removed"));
}

#[test]
fn a_batch_that_follows_the_outcome_takes_the_headline_however_it_is_named() {
    let late = |sample: usize| usize::from(sample >= 16);
    let columns = [
        with_column("RunID", |it| format!("R{}", late(it))),
        with_column("seqbatch2", |it| late(it).to_string()),
        with_column("when", |it| format!("2020-0{}-{}", 1 + 5 * late(it), 10 + it % 16)),
        with_column("x", |it| format!("plate{}", it / 8)),
    ];
    for dataset in columns {
        let (findings, name) = (tested(&dataset, |_| ()), &dataset.cohort.columns[2].name);
        assert_eq!(confounders(&findings), [Technical::Batch(name.clone())]);
        assert!(report::document(&findings).verdict.headline.contains(name));
    }
    let mut dated = SIGNAL.dataset(&[16, 16], 1, 1);
    dated.cohort.samples = (0..32).map(|it| format!("20160{}15_S{it}", 3 + late(it))).collect();
    assert_eq!(confounders(&tested(&dated, |_| ())), [Technical::DateInNames]);

    let unnamed = with_column("colour", |it| ["red", "blue"][late(it)].into());
    assert_eq!(tested(&unnamed, |_| ()).results.verdict.standing, Standing::Signal);
    let picked = tested(&unnamed, |plan| plan.question.batch = Some("colour".into()));
    assert_eq!(picked.results.verdict.standing, Standing::Confounded);
    let balanced = with_column("batch", |it| (it % 2).to_string());
    assert_eq!(tested(&balanced, |_| ()).results.verdict.standing, Standing::Signal);
}

#[test]
fn a_batch_is_named_even_without_a_signal() {
    let mut dataset = with_column("ScanDate", |it| format!("B{}", it / 16));
    dataset.cohort.values =
        Population { effect: 0.0, ..SIGNAL }.dataset(&[16, 16], 1, 1).cohort.values;
    let verdict = report::document(&tested(&dataset, |_| ())).verdict.to_string();
    assert!(verdict.starts_with("No reliable signal") && verdict.contains("ScanDate"), "{verdict}");
}

#[test]
fn missing_values_that_follow_the_outcome_take_the_headline() {
    let mut dataset = SIGNAL.dataset(&[16, 16], 1, 1);
    (0..16).for_each(|sample| {
        (0..4).for_each(|gap| dataset.cohort.values[[20 + sample + 16 * gap, sample]] = f32::NAN)
    });
    assert_eq!(confounders(&tested(&dataset, |_| ())), [Technical::MissingValues]);
}
