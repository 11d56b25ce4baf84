//! The verdict's own statistics, and what it says of the rest of the result.

use crate::followed::{Prognostic, survival_plan};
use crate::simulated::{Population, plan, run};
use fewgenes::catalogue::METHODS;
use fewgenes::cohort::{Column, FollowUp};
use fewgenes::measure::Measure;
use fewgenes::methods::Request;
use fewgenes::report;
use fewgenes::study::{Findings, Plan};
use fewgenes::validate::{BaselineKind, Qualification, Standing};
use std::collections::BTreeSet;

const NOISE: Population = Population { genes: 60, effect: 0.0 };
const SIGNAL: Population = Population { genes: 60, effect: 2.0 };

fn tested(method: &str) -> Plan {
    Plan { permutations: 19, ..plan(method, 2) }
}

fn words(findings: &Findings) -> String {
    report::document(findings).verdict.to_string()
}

#[test]
fn a_constant_prediction_has_an_auc_of_one_half() {
    let results = run(&NOISE.dataset(&[32, 8], 1, 1), plan("recommended", 3)).results;
    let majority = results.baselines.iter().find(|it| it.kind == BaselineKind::Majority).unwrap();
    assert!((majority.performance[Measure::Auc].estimate - 0.5).abs() < 1e-9);
}

#[test]
fn more_shuffles_are_drawn_near_the_line_and_seeds_agree() {
    let mut disagreements = 0;
    for cohort in 0..12 {
        let dataset = Population { effect: 0.6, ..NOISE }.dataset(&[12, 12], 1, cohort);
        let [a, b] = [1, 2].map(|seed| {
            run(&dataset, Plan { seed, permutations: 39, ..plan("recommended", 4) }).results.verdict
        });
        disagreements += usize::from(a.signal != b.signal);
        assert!(a.permutations > 39 || !(0.03..0.09).contains(&a.p_value.unwrap()), "{a:?}");
    }
    assert!(disagreements <= 2);
}

#[test]
fn a_method_that_did_well_is_named_when_the_main_one_failed() {
    let mut dataset = Population { genes: 20, ..NOISE }.dataset(&[50, 50], 1, 1);
    for (sample, mut genes) in dataset.cohort.values.columns_mut().into_iter().enumerate() {
        let first = if sample % 2 == 0 { 3.0 } else { -3.0 };
        genes[0] += first;
        genes[10] += if sample < 50 { first } else { -first };
    }
    let rival = Request {
        method: Some("relieff".into()),
        classifier: Some("knn".into()),
        genes: Some(2),
        ..Request::default()
    };
    let findings = run(&dataset, Plan { compare: vec![rival], ..tested("recommended") });
    let verdict = words(&findings);
    assert!(verdict.contains("“Recommended” failed") && verdict.contains("ReliefF"), "{verdict}");
    assert!(
        !verdict.contains("These data do not show")
            && findings.results.verdict.signal == Some(false)
    );
}

#[test]
fn multi_label_neighbours_suit_a_small_cohort() {
    let findings =
        run(&Population { effect: 5.0, ..NOISE }.dataset(&[12, 12], 1, 1), tested("ml-cfs"));
    assert!(findings.results.performance.unwrap()[Measure::BalancedAccuracy].estimate > 0.95);
}

#[test]
fn a_run_that_could_not_have_found_anything_says_so() {
    let mut constant = SIGNAL.dataset(&[6, 6], 1, 1);
    constant.cohort.values = ndarray::Array2::ones((3, 12));
    constant.cohort.features.truncate(3);
    let tiny = Population { effect: 9.0, ..NOISE }.dataset(&[3, 3], 1, 1);
    let cases = [
        (run(&constant, tested("recommended")), Qualification::NoUsableGene),
        (
            run(&tiny, Plan { folds: 3, permutations: 99, ..tested("recommended") }),
            Qualification::TooFewPatients,
        ),
    ];
    for (findings, why) in cases {
        let verdict = &findings.results.verdict;
        assert_eq!(
            (verdict.standing, &verdict.qualifications[..]),
            (Standing::Uninformative, &[why][..])
        );
        assert!(!words(&findings).contains("weak signal"));
    }
}

#[test]
fn the_verdict_says_when_simpler_predictions_do_as_well() {
    let mut dataset = NOISE.dataset(&[15, 15], 1, 1);
    for ((gene, sample), value) in dataset.cohort.values.indexed_iter_mut() {
        *value += if sample < 15 { 0.0 } else { [2.0, -2.0][gene % 2] };
    }
    let ages = (0..30)
        .map(|it| Some((40 + it / 15 * 20 + it % 15 + usize::from(it == 14) * 7).to_string()));
    dataset.cohort.columns.push(Column { name: "age".into(), values: ages.collect() });
    let verdict =
        words(&run(&dataset, Plan { clinical: vec!["age".into()], ..tested("recommended") }));
    assert!(
        verdict.contains("random genes do about as well") && verdict.contains("clinical variables"),
        "{verdict}"
    );
    assert!(
        !words(&run(
            &Population { genes: 400, ..SIGNAL }.dataset(&[15, 15], 1, 1),
            tested("recommended")
        ))
        .contains("random genes")
    );
}

#[test]
fn no_method_gives_one_gene_two_places() {
    let mut dataset = SIGNAL.dataset(&[9, 9], 1, 1);
    for (probe, feature) in dataset.cohort.features.iter_mut().enumerate() {
        feature.symbol = Some(format!("G{}", probe / 3));
    }
    for method in METHODS {
        let signature = run(&dataset, Plan { folds: 2, ..plan(method.id, 1) }).results.signature;
        let genes: BTreeSet<_> = signature.iter().map(|gene| gene.feature.name()).collect();
        assert!(genes.len() == signature.len() && !genes.is_empty(), "{}", method.id);
        assert!(method.id != "recommended" || genes.len() == 10);
    }
}

#[test]
fn without_a_signal_no_section_presents_genes() {
    let dataset = NOISE.dataset(&[7, 7, 7], 1, 1);
    for method in METHODS {
        let mut findings = run(&dataset, Plan { folds: 2, ..plan(method.id, 1) });
        findings.results.verdict.standing = Standing::NoSignal;
        for section in report::document(&findings).sections {
            let text = serde_json::to_string(&section).unwrap();
            let names =
                findings.results.signature.iter().any(|gene| text.contains(&gene.feature.id));
            assert!(
                !names || ["picked", "stability"].contains(&section.id.as_str()),
                "{}: {}",
                method.id,
                section.id
            );
        }
    }
}

#[test]
fn sensitivity_and_specificity_name_the_class_that_is_not_negated() {
    let mut dataset = SIGNAL.dataset(&[8, 8], 1, 1);
    dataset.cohort.columns[0].values =
        (0..16).map(|it| Some(["active", "not_active"][it / 8].into())).collect();
    let findings = run(&dataset, plan("recommended", 1));
    assert_eq!(findings.results.data.classes()[1].name, "active");
    assert!(report::html(&report::document(&findings)).matches(" for active").count() >= 2);
}

#[test]
fn a_result_opens_with_a_summary_and_has_five_parts_at_most() {
    let mut dataset = SIGNAL.dataset(&[12, 12], 1, 1);
    let document = report::document(&run(&dataset, tested("recommended")));
    let summary = document.summary.as_ref().unwrap();
    assert_eq!(summary.question, "Can gene expression tell “class1” from “class0”?");
    let topics: Vec<&str> = summary.points.iter().map(|point| point.0.as_str()).collect();
    assert_eq!((summary.figures.len(), topics), (4, vec!["Genes", "Next step"]));
    let parts: Vec<&str> = document.contents().map(|(title, _)| title).collect();
    assert_eq!(parts, ["Performance", "Genes", "Biology", "Data", "Methods"]);

    let column = |name: &str, value: fn(usize) -> usize| Column {
        name: name.into(),
        values: (0..24).map(|sample| Some(value(sample).to_string())).collect(),
    };
    dataset
        .cohort
        .columns
        .extend([column("os_event", |it| it % 2), column("os_months", |it| 60 - 2 * it)]);
    let mut plan = plan("recommended", 1);
    plan.question.outcome_mut().name = "os_event".into();
    plan.question.follow_up =
        Some(FollowUp { time: Some("os_months".into()), ..FollowUp::default() });
    let summary = report::document(&run(&dataset, plan)).summary.unwrap();
    assert!(summary.question.contains("death from any cause"), "{}", summary.question);
}

#[test]
fn an_event_that_its_columns_do_not_name_is_not_explained_by_itself() {
    let dataset = Prognostic { genes: 40, effect: 1.0, followed_for: 12.0 }.dataset(80, 1);
    let mut plan = survival_plan("recommended", 1);
    plan.question.follow_up = Some(FollowUp { horizon: Some(5.0), ..FollowUp::default() });
    let verdict = report::document(&run(&dataset, plan)).verdict.to_string();
    assert!(verdict.contains(", as recorded in “event”"), "{verdict}");
    assert!(!verdict.contains("the event is the event"), "{verdict}");
}
