//! Questions, plans and what a study reports.

use crate::simulated::{MODULE, Population, plan, run};
use fewgenes::cohort::{ClassRule, Column, Question, SampleFilter};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::measure::Measure;
use fewgenes::methods::Request;
use fewgenes::papers::Details;
use fewgenes::prepare::Scale;
use fewgenes::progress::{Cancelled, Progress, Unwatched, Watcher};
use fewgenes::study::{Findings, Plan, Protocol, RunHistory, Study, preview};
use fewgenes::validate::BaselineKind;
use ndarray::Array2;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

const SIGNAL: Population = Population { genes: 200, effect: 2.0 };

fn add_column(dataset: &mut Dataset, name: &str, value: impl Fn(usize) -> Option<String>) {
    let values = (0..dataset.cohort.samples.len()).map(value).collect();
    dataset.cohort.columns.push(Column { name: name.into(), values });
}

fn modules(findings: &Findings) -> Vec<usize> {
    findings.pipeline.predictor.genes.iter().map(|gene| gene / MODULE).collect()
}

fn class_sizes(dataset: &Dataset, plan: &Plan) -> Vec<(String, usize)> {
    let classes = preview(dataset, plan, &Bundled).unwrap().data.outcomes.remove(0);
    classes.into_iter().map(|class| (class.name, class.samples)).collect()
}

fn refusal(dataset: &Dataset, plan: Plan) -> String {
    Study::new(dataset, plan, &Bundled).err().unwrap().to_string()
}

#[test]
fn a_question_merges_filters_and_splits() {
    let mut dataset = SIGNAL.dataset(&[10, 8, 6], 1, 1);
    add_column(&mut dataset, "Age", |sample| (sample > 1).then(|| sample.to_string()));
    add_column(&mut dataset, "site", |sample| Some(["A", "B"][sample % 2].into()));
    let rule = |name: &str, levels: &[&str]| ClassRule {
        name: name.into(),
        levels: levels.iter().map(|&l| l.into()).collect(),
    };

    let mut merged = plan("recommended", 1);
    merged.question.outcome_mut().classes =
        vec![rule("Tumour", &["class1", "CLASS2"]), rule("normal", &["class0"])];
    merged.question.subset = vec![SampleFilter { column: "Site".into(), levels: vec!["a".into()] }];
    assert_eq!(class_sizes(&dataset, &merged), [("normal".into(), 5), ("Tumour".into(), 7)]);
    merged.question.outcome_mut().positive = Some("normal".into());
    assert_eq!(class_sizes(&dataset, &merged)[1].0, "normal");

    let mut split = plan("recommended", 1);
    split.question = Question::about("age");
    split.question.outcome_mut().threshold = Some(10.0);
    assert_eq!(class_sizes(&dataset, &split), [("at most 10".into(), 9), ("above 10".into(), 13)]);
    assert_eq!(preview(&dataset, &split, &Bundled).unwrap().data.without_outcome, 2);
}

#[test]
fn a_refusal_names_its_cause_and_remedy() {
    let mut dataset = SIGNAL.dataset(&[10, 4], 1, 1);
    assert!(refusal(&dataset, plan("recommended", 1)).contains("“class1” has 4. Use 4 folds"));
    let mut typo = plan("ga", 1);
    typo.request.settings.insert("population".into(), "many".into());
    assert!(refusal(&dataset, typo).contains("whole number from 10"));
    dataset.cohort.gene_sets.clear();
    assert!(refusal(&dataset, plan("pathway-ga", 1)).contains("Add an annotation file"));
}

#[test]
fn scales_are_recognised() {
    let logs = Population { genes: 2000, effect: 0.0 }.dataset(&[3, 3], 1, 1).cohort.values;
    let recognise = |genes: usize, value: fn(f32) -> f32| {
        Scale::recognise(Array2::from_shape_fn((genes, 6), |place| value(logs[place])).view())
    };
    assert_eq!(recognise(2000, |z| z), Scale::AsGiven);
    assert_eq!(recognise(2000, |z| 8.0 + 2.0 * z), Scale::AsGiven);
    assert_eq!(recognise(2000, |z| (4.0 + 4.0 * z).exp2().floor()), Scale::Counts);
    assert_eq!(recognise(2000, |z| ((2.0 + 3.0 * z).exp2() - 1.0).max(0.0)), Scale::Abundance);
    assert_eq!(recognise(2000, |z| (8.0 + 2.0 * z).exp2()), Scale::Intensities);
    assert_eq!(recognise(2000, |z| ((7.0 + 2.0 * z).exp2() - 90.0).round()), Scale::Intensities);
    assert_eq!(recognise(50, |z| (8.0 + 2.0 * z).exp2().floor()), Scale::Panel);
}

#[test]
fn the_default_gives_every_class_its_markers() {
    let mut dataset = SIGNAL.dataset(&[20, 20, 20, 20], 1, 2);
    // One class is so easy that an F test would spend every place on it.
    dataset
        .cohort
        .values
        .slice_mut(ndarray::s![..MODULE, 20..40])
        .mapv_inplace(|value| value + 4.0);
    assert_eq!(modules(&run(&dataset, plan("moderated-t", 1))), [0; 10]);
    let chosen = modules(&run(&dataset, plan("recommended", 1)));
    assert!((0..3).all(|module| chosen.contains(&module)), "{chosen:?}");
}

#[test]
fn candidates_and_the_cap_bind_every_search() {
    let dataset = SIGNAL.dataset(&[15, 15], 1, 3);
    for method in ["recommended", "ga", "pathway-ga", "elastic-net"] {
        let mut plan = plan(method, 1);
        plan.request.genes = Some(2);
        plan.question.candidates = (5..25).map(|gene| format!("GENE{gene}")).collect();
        let genes = run(&dataset, plan).pipeline.predictor.genes;
        assert!(
            (1..=2).contains(&genes.len()) && genes.iter().all(|gene| (5..25).contains(gene)),
            "{method}"
        );
    }
}

#[test]
fn with_no_usable_gene_the_majority_is_predicted() {
    let mut dataset = SIGNAL.dataset(&[8, 12], 1, 4);
    dataset.cohort.values = Array2::from_elem((3, 20), 7.0);
    dataset.cohort.features.truncate(3);
    let findings = run(&dataset, plan("recommended", 1));
    assert_eq!(findings.results.work.empty_folds, 5);
    assert!(findings.predictions.classes().iter().all(|prediction| prediction.call.predicted == 1));
}

#[test]
fn the_informative_pathway_ranks_first_and_keywords_earn_a_place() {
    let mut dataset = SIGNAL.dataset(&[20, 20], 1, 5);
    let table = |dataset: &Dataset| {
        let mut plan = plan("pathway-ga", 1);
        plan.request.settings.insert("keywords".into(), "apopt".into());
        let Details::Pathways(table) = run(dataset, plan).results.paper.details else {
            panic!("no table")
        };
        table.rows
    };
    let rows = table(&dataset);
    assert!(rows[0].id == "module0" && rows[0].chosen && !rows[19].chosen);
    dataset.cohort.gene_sets.iter_mut().find(|set| set.name == rows[19].id).unwrap().description =
        "Apoptosis".into();
    assert!(table(&dataset)[19].chosen);
}

#[test]
fn the_published_protocol_flatters_noise_and_the_held_out_one_does_not() {
    let dataset = Population { genes: 200, effect: 0.0 }.dataset(&[20, 20], 1, 6);
    let mut plan = Plan { protocol: Protocol::Published, ..plan("ga", 4) };
    plan.request.settings.insert("generations".into(), "10".into());
    plan.request.genes = Some(10);
    let results = run(&dataset, plan).results;
    assert!(results.paper.published.unwrap().accuracy > 0.65);
    assert!(results.performance.unwrap()[Measure::Accuracy].estimate < 0.62);
}

#[test]
fn a_pathway_steadies_the_search() {
    let mut plan = plan("pathway-ga", 2);
    plan.request.settings =
        [("strategies", "true"), ("generations", "30")].map(|(k, v)| (k.into(), v.into())).into();
    let strategies =
        run(&SIGNAL.dataset(&[20, 20], 1, 7), plan).results.paper.strategies.unwrap().strategies;
    let (plain, guided) = (&strategies[0], &strategies[2]);
    assert_eq!((strategies.len(), guided.pathway.as_ref().unwrap().0.as_str()), (11, "module0"));
    assert!(guided.stability.nogueira > plain.stability.nogueira);
    assert!(
        guided.share_in_pathway.unwrap() > 0.9
            && guided.p_value.is_some()
            && plain.p_value.is_none()
    );
}

#[test]
fn clinical_variables_are_a_baseline_unless_they_define_the_outcome() {
    let mut dataset = Population { genes: 100, effect: 0.0 }.dataset(&[20, 20], 1, 8);
    add_column(&mut dataset, "age", |sample| {
        (sample != 3).then(|| (sample + sample % 5 * 3).to_string())
    });
    add_column(&mut dataset, "sex", |sample| Some(["F", "M"][sample % 2].into()));
    add_column(&mut dataset, "subtype", |sample| Some(format!("type{}", sample / 10)));
    add_column(&mut dataset, "score", |sample| Some(sample.to_string()));
    let mut plan = plan("recommended", 2);
    plan.clinical = preview(&dataset, &plan, &Bundled).unwrap().clinical;
    assert_eq!(plan.clinical, ["age", "sex"]);
    let baselines = run(&dataset, plan.clone()).results.baselines;
    let score = |kind| {
        baselines.iter().find(|y| y.kind == kind).unwrap().performance[Measure::BalancedAccuracy]
            .estimate
    };
    assert!(score(BaselineKind::Majority) == 0.5 && score(BaselineKind::Clinical) > 0.8);
    plan.clinical = vec!["subtype".into()];
    assert!(refusal(&dataset, plan).contains("defines the outcome"));
}

#[test]
fn a_comparison_counts_earlier_runs_and_discounts_the_winner() {
    let (mut winning, mut corrected) = (0.0, 0.0);
    for seed in 0..8 {
        let dataset = Population { genes: 100, effect: 0.0 }.dataset(&[20, 20], 1, seed);
        let mut history = RunHistory::default();
        let mut run = |plan| {
            Study::new(&dataset, plan, &Bundled)
                .unwrap()
                .run(&mut history, &Unwatched, &|_| ())
                .unwrap()
                .results
        };
        assert!(run(plan("elastic-net", 1)).comparison.is_none());
        assert!(run(plan("moderated-t", 2)).comparison.is_some());
        let compare =
            [1, 2, 4, 30].map(|genes| Request { genes: Some(genes), ..Request::default() }).into();
        let comparison = run(Plan { compare, ..plan("recommended", 1) }).comparison.unwrap();
        assert_eq!(comparison.methods.len(), 7);
        winning += comparison.methods[comparison.winner].performance[Measure::BalancedAccuracy]
            .estimate
            / 8.0;
        corrected += comparison.corrected.estimate / 8.0;
    }
    assert!(corrected < winning - 0.03 && corrected < 0.58, "{corrected} against {winning}");
}

#[test]
fn compared_runs_are_named_by_what_differs_and_a_new_seed_counts() {
    let (dataset, mut history) = (SIGNAL.dataset(&[12, 12], 1, 1), RunHistory::default());
    let mut names = |seed, alpha: &str| {
        let mut plan = Plan { seed, ..plan("elastic-net", 1) };
        plan.request.settings.insert("alpha".into(), alpha.into());
        let study = Study::new(&dataset, plan, &Bundled).unwrap();
        let comparison = study.run(&mut history, &Unwatched, &|_| ()).unwrap().results.comparison;
        let methods = comparison.into_iter().flat_map(|it| it.methods);
        Vec::from_iter(methods.map(|it| it.name.split_once("regression").unwrap().1.to_owned()))
    };
    assert!(names(1, "0.5").is_empty() && names(1, "0.5").is_empty());
    assert_eq!(names(1, "1"), ["", ", alpha=1"]);
    assert_eq!(names(2, "1"), [", seed 1", ", alpha=1, seed 1", ", alpha=1, seed 2"]);
}

struct CancelAfter(AtomicUsize);

impl Watcher for CancelAfter {
    fn report(&self, _: Progress) {
        _ = self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1));
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) == 0
    }
}

#[test]
fn a_cancelled_study_gives_no_findings() {
    let dataset = SIGNAL.dataset(&[10, 10], 1, 9);
    let study =
        Study::new(&dataset, Plan { permutations: 19, ..plan("pathway-ga", 1) }, &Bundled).unwrap();
    for reports in [1, 4, 12] {
        assert_eq!(
            study.run(&mut RunHistory::default(), &CancelAfter(reports.into()), &|_| ()).err(),
            Some(Cancelled)
        );
    }
}

#[test]
fn repeats_after_the_first_batch_are_new_splits_that_test_every_sample_once() {
    // With this many samples, a batch has ten repeats.
    const SAMPLES: usize = 10_000;
    let mut dataset = Population { genes: 10, effect: 0.5 }.dataset(&[SAMPLES / 2; 2], 1, 1);
    dataset.cohort.columns.truncate(1);
    let [ten, twelve] = [10, 12].map(|repeats| {
        let mut plan = Plan { folds: 2, enrichment: Some(vec![]), ..plan("moderated-t", repeats) };
        plan.request.genes = Some(3);
        run(&dataset, plan)
    });
    let predictions = twelve.predictions.classes();
    assert_eq!(predictions.len(), 12 * SAMPLES);
    assert_eq!(&predictions[..10 * SAMPLES], ten.predictions.classes());

    let mut splits = BTreeSet::new();
    for (repeat, own) in predictions.chunks(SAMPLES).enumerate() {
        assert!(own.iter().all(|it| it.repeat == repeat));
        let folds = BTreeMap::from_iter(own.iter().map(|it| (it.sample, it.fold)));
        assert_eq!(folds.len(), SAMPLES);
        assert!(splits.insert(folds), "repeat {repeat} has the folds of an earlier one");
    }
    // Shorter panels and random genes are tested in the first batch alone.
    let random = |it: &Findings| {
        let mut baselines = it.results.baselines.iter();
        baselines.find(|it| it.kind == BaselineKind::RandomGenes).unwrap().clone()
    };
    assert_eq!(random(&twelve), random(&ten));
    assert_eq!(twelve.results.panel_sizes, ten.results.panel_sizes);
    assert_ne!(twelve.results.performance, ten.results.performance);
}
