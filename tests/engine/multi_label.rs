//! Whole studies of several outcomes.

use crate::honesty::assert_no_leak;
use crate::simulated::{MODULE, Population, run};
use fewgenes::cohort::{Column, OutcomeColumn};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::measure::Measure;
use fewgenes::model::LockedModel;
use fewgenes::report::{self, predictions_tsv, result_json};
use fewgenes::stats::Seed;
use fewgenes::stats::summary::mean;
use fewgenes::store::SavedStudy;
use fewgenes::study::{Findings, Plan, Study};
use rand::RngExt;

const CLASSIFIERS: [&str; 4] = ["ml-knn", "bp-mll", "shrinkage-lda", "pairs"];

/// “a” and “b” each raise a module of genes by `effect`. “dose” is a number that raises none.
fn cohort(samples: usize, effect: f32, seed: u64) -> Dataset {
    let mut dataset = Population { genes: 100, effect: 0.0 }.dataset(&[samples], 1, seed);
    let (cohort, rng) = (&mut dataset.cohort, &mut Seed::new(seed).named("outcomes").rng());
    for (module, name) in ["a", "b"].into_iter().enumerate() {
        let has: Vec<bool> = (0..samples).map(|_| rng.random_bool(0.4)).collect();
        for ((gene, sample), value) in cohort.values.indexed_iter_mut() {
            *value += effect * f32::from(has[sample] && gene / MODULE == module);
        }
        let values = has.iter().map(|&has| Some(if has { "yes" } else { "no" }.into())).collect();
        cohort.columns.push(Column { name: name.into(), values });
    }
    let values = (0..samples).map(|_| Some(rng.random_range(0..10).to_string())).collect();
    cohort.columns.push(Column { name: "dose".into(), values });
    dataset
}

fn plan(classifier: &str, settings: &[(&str, &str)]) -> Plan {
    let mut plan = Plan { folds: 3, repeats: 1, permutations: 0, ..Plan::default() };
    plan.question.outcomes = [("a", None), ("b", None), ("dose", Some(4.0))]
        .map(|(name, threshold)| OutcomeColumn { threshold, ..OutcomeColumn::named(name) })
        .into();
    plan.request.classifier = Some(classifier.into());
    plan.request.settings =
        settings.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    plan
}

fn genes(findings: &Findings) -> &[usize] {
    &findings.pipeline.predictor.genes
}

#[test]
fn it_is_at_chance_on_noise() {
    for classifier in CLASSIFIERS {
        let score = |seed| {
            let results = run(&cohort(40, 0.0, seed), plan(classifier, &[])).results;
            results.performance.unwrap()[Measure::BalancedAccuracy].estimate
        };
        let mean = mean((0..8).map(score));
        assert!((mean - 0.5).abs() < 0.06, "{classifier}: {mean}");
    }
}

#[test]
fn it_predicts_the_outcomes_that_have_a_signal_and_no_other() {
    let dataset = cohort(120, 2.0, 1);
    for classifier in CLASSIFIERS {
        let findings = run(&dataset, plan(classifier, &[]));
        let labels = &findings.results.labels;
        let clear: Vec<bool> =
            labels.iter().map(|it| it.performance[Measure::Auc].low > 0.6).collect();
        assert_eq!(clear, [true, true, false], "{classifier}");
        let each = mean(labels.iter().map(|it| it.performance[Measure::Auc].estimate));
        assert!(
            (findings.results.performance.as_ref().unwrap()[Measure::Auc].estimate - each).abs()
                < 1e-12
        );
        assert_eq!(predictions_tsv(&findings).lines().count(), 1 + 120 * 3);
    }
}

#[test]
fn nothing_is_learned_from_a_held_out_sample() {
    let dataset = cohort(36, 2.0, 2);
    CLASSIFIERS.iter().for_each(|classifier| assert_no_leak(&dataset, &plan(classifier, &[])));
}

#[test]
fn thread_count_changes_nothing() {
    let dataset = cohort(36, 2.0, 3);
    for classifier in ["ml-knn", "bp-mll"] {
        let plan = Plan { permutations: 19, ..plan(classifier, &[("baselines", "true")]) };
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let findings = pool.install(|| run(&dataset, plan.clone()));
            (result_json(&findings), predictions_tsv(&findings))
        });
        assert!(one == three, "{classifier}");
    }
}

#[test]
fn the_verdict_tells_signal_from_noise() {
    let signal = |dataset| {
        run(&dataset, Plan { permutations: 19, ..plan("ml-knn", &[]) }).results.verdict.signal
    };
    assert_eq!(signal(cohort(60, 2.0, 4)), Some(true));
    assert!((0..12).filter(|&seed| signal(cohort(40, 0.0, seed)) == Some(true)).count() <= 2);
}

#[test]
fn pathways_steer_the_search_and_join_the_ranking() {
    let dataset = cohort(60, 1.0, 5);
    let listed = |how| {
        let settings = [("pathway-list", "module1, module5"), ("pathway-use", how)];
        let findings = run(&dataset, plan("ml-knn", &settings));
        mean(genes(&findings).iter().map(|gene| f64::from([1, 5].contains(&(gene / MODULE)))))
    };
    assert_eq!(listed("only"), 1.0);
    assert!(listed("blended") > listed("none") && listed("embedded") > listed("none"));

    let findings = run(
        &cohort(90, 2.0, 5),
        plan("ml-knn", &[("pathway-list", "module1"), ("baselines", "true")]),
    );
    let html = report::html(&report::document(&findings));
    for title in
        ["Average ranks", "Correlation with each outcome", "module1", "against its base rate"]
    {
        assert!(html.contains(title), "{title}");
    }
    let contenders = findings.results.paper.average_ranks.unwrap().contenders;
    assert_eq!(contenders.len(), 11);
    assert!((mean(contenders.iter().map(|it| it.average_rank)) - 6.0).abs() < 1e-9);
}

#[test]
fn the_model_and_the_study_survive_their_files() {
    let (dataset, new) = (cohort(80, 2.0, 6), cohort(60, 2.0, 7));
    for classifier in CLASSIFIERS {
        let findings = run(&dataset, plan(classifier, &[]));
        let json = LockedModel::lock(&findings).to_json();
        let model = LockedModel::from_json("model.json", json.as_bytes()).unwrap();
        assert_eq!(model.warning().is_some(), classifier == "ml-knn");
        let scored = model.score(&new, None).unwrap();
        let mut profile = new.cohort.values.column(0).to_vec();
        findings.pipeline.prepare(&mut profile, &[]);
        let inputs: Vec<f32> = genes(&findings).iter().map(|&gene| profile[gene]).collect();
        for (outcome, (class, probabilities)) in
            findings.pipeline.predictor.classify(&inputs).into_iter().enumerate()
        {
            let call = scored.samples[0].calls.get(outcome).unwrap();
            assert_eq!((call.class, &call.probabilities), (class, &probabilities));
        }
        let auc = |outcome: usize| {
            scored.validations[outcome].clone().unwrap().performance.unwrap()[Measure::Auc]
        };
        assert!(auc(1).estimate > 0.8 && auc(2).low < 0.5, "{classifier}");
        assert_eq!(report::scored_tsv(&model, &scored).lines().count(), 1 + 60 * 3);
        assert!(
            report::html(&report::scored_document(&model, &scored)).contains("External validation")
        );

        let saved = SavedStudy { corrections: Default::default(), findings };
        assert_eq!(SavedStudy::from_json("study.json", saved.to_json().as_bytes()).unwrap(), saved);
    }
}

#[test]
fn a_sample_that_lacks_any_outcome_is_left_out() {
    let mut dataset = cohort(40, 2.0, 8);
    dataset.cohort.columns[2].values[0] = None;
    dataset.cohort.columns[3].values[5] = None;
    let findings = run(&dataset, plan("ml-knn", &[]));
    assert_eq!((findings.results.data.samples, findings.results.data.without_outcome), (38, 2));
    for prediction in findings.predictions.classes().iter().filter(|it| it.outcome == 1) {
        let place: usize =
            findings.samples[prediction.sample].name["sample".len()..].parse().unwrap();
        assert_eq!(
            dataset.cohort.columns[3].values[place].as_deref(),
            Some(["no", "yes"][prediction.call.truth])
        );
    }
}

#[test]
fn what_cannot_work_is_refused_by_name() {
    let dataset = cohort(40, 0.0, 9);
    let refused = |words: &str, change: fn(&mut Plan)| {
        let mut plan = plan("ml-knn", &[]);
        change(&mut plan);
        let message = Study::new(&dataset, plan, &Bundled).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    };
    refused("takes one outcome", |plan| plan.request.method = Some("mrmr".into()));
    refused("“dose” has 10 different values", |plan| {
        plan.question.outcomes[2].threshold = None
    });
    refused("“a” is among the outcomes twice", |plan| {
        plan.question.outcomes[1].name = "A".into()
    });
    refused("“dose: above 8” has", |plan| {
        (plan.folds, plan.question.outcomes[2].threshold) = (10, Some(8.0))
    });
    refused("single outcome", |plan| plan.clinical = vec!["class".into()]);
    refused("“apoptosys”", |plan| {
        plan.request.settings = [("pathway-list".into(), "apoptosys".into())].into()
    });
    refused("belong to a pathway", |plan| {
        plan.request.settings = [("pathway-use".into(), "only".into())].into()
    });
}
