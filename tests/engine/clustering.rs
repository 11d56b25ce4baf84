//! Selection by clustering, against R and its paper.

use crate::simulated::{Population, plan, run};
use fewgenes::cohort::{Labels, Training};
use fewgenes::dataset::Dataset;
use fewgenes::formats::{Bytes, Corrections};
use fewgenes::knowledge::Bundled;
use fewgenes::papers::Details;
use fewgenes::progress::{Task, Unwatched};
use fewgenes::report::{document, result_json};
use fewgenes::select::clusters::{Forest, Linkage};
use fewgenes::stats::hierarchy::Tree;
use fewgenes::store::SavedStudy;
use fewgenes::study::{Findings, Plan, Protocol, Study};
use serde::Deserialize;

fn colon() -> Dataset {
    let genes = Bytes::new("e.tsv.gz", include_bytes!("../../www/examples/alon/expression.tsv.gz"));
    let samples = Bytes::new("s.tsv", include_bytes!("../../www/examples/alon/samples.tsv"));
    Dataset::open(&[&genes, &samples], &Corrections::default(), &Bundled, &Unwatched).unwrap()
}

fn with(settings: &[(&str, &str)]) -> Plan {
    let mut plan = Plan { folds: 3, ..plan("cluster", 1) };
    plan.request.settings.extend(settings.iter().map(|&(key, value)| (key.into(), value.into())));
    plan
}

#[derive(Deserialize)]
struct Expected {
    cuts: Vec<usize>,
    trees: [ExpectedTree; 3],
}

#[derive(Deserialize)]
struct ExpectedTree {
    heights: Vec<f32>,
    clusters: Vec<Vec<usize>>,
    silhouettes: Vec<f32>,
}

/// As R's `cutree` numbers them: from 1, in the order of their first points.
fn cluster_numbers(tree: &Tree, cut: usize) -> Vec<usize> {
    let mut clusters: Vec<_> = tree.clusters(cut).into_iter().map(|run| &tree.order[run]).collect();
    clusters.sort_by_key(|points| points.iter().min());
    let number = |point| 1 + clusters.iter().position(|points| points.contains(&point)).unwrap();
    (0..tree.order.len()).map(number).collect()
}

#[test]
fn the_three_trees_and_their_silhouettes_are_those_of_r() {
    let r: Expected = serde_json::from_str(include_str!("../fixtures/clustering.json")).unwrap();
    let values = colon().cohort.values;
    let profiles: Vec<Vec<f32>> = values.columns().into_iter().map(|it| it.to_vec()).collect();
    let labels = Labels::independent(vec![0; profiles.len()], 1);
    let training = Training::new(profiles.iter().map(Vec::as_slice).collect(), labels);
    let genes = (0..=r.trees[0].heights.len()).collect();
    let forest = Forest::grow(&training, genes, &Linkage::ALL, usize::MAX, Task::unwatched(1));
    assert_eq!(forest.trees.len(), 3);
    for (ours, theirs) in forest.trees.iter().zip(r.trees) {
        for (our, their) in ours.tree.heights.iter().zip(theirs.heights) {
            assert!((our - their).abs() < 1e-3, "{:?}: {our} against {their}", ours.linkage);
        }
        for (place, &cut) in r.cuts.iter().enumerate() {
            assert_eq!(cluster_numbers(&ours.tree, cut), theirs.clusters[place], "{cut}");
            assert!((ours.silhouettes[cut - 2] - theirs.silhouettes[place]).abs() < 1e-4);
        }
    }
}

#[test]
fn the_published_protocol_gives_the_papers_silhouette() {
    let mut plan = with(&[("tree", "AGNES"), ("clusters", "44")]);
    (plan.question.outcome_mut().name, plan.protocol) = ("tissue".into(), Protocol::Published);
    let findings = run(&colon(), plan);
    let published = findings.results.paper.published.as_ref().unwrap();
    let Details::Clusters(trees) = &published.search else { panic!("no trees") };
    let [agnes] = &trees[..] else { panic!("one tree was asked for") };
    assert_eq!((agnes.best_level, (1000.0 * agnes.best_silhouette).round()), (2, 912.0));
    assert!(agnes.genes == 41 + 3 * 10 && published.accuracy > 0.8, "{agnes:?}");
    assert!(!result_json(&findings).contains("borders"), "whole trees would swell it");
}

#[test]
fn shuffling_within_folds_tells_signal_from_noise() {
    let signal = |effect, copies, seed| {
        let dataset = Population { genes: 40, effect }.dataset(&[15, 12], copies, seed);
        let plan = Plan { permutations: 19, ..with(&[("clusters", "4"), ("tree", "diana")]) };
        run(&dataset, plan).results.verdict.signal == Some(true)
    };
    assert!(signal(2.0, 1, 0));
    assert!((0..40).filter(|&seed| signal(0.0, 1 + seed as usize % 2, seed)).count() <= 5);
}

#[test]
fn a_saved_study_draws_the_same_figures_without_any_patients_profile() {
    let findings = run(&Population { genes: 60, effect: 1.5 }.dataset(&[9, 9, 9], 1, 1), with(&[]));
    let json = SavedStudy { corrections: Default::default(), findings: findings.clone() }.to_json();
    let mut saved = SavedStudy::from_json("study.json", json.as_bytes()).unwrap().findings;
    let columns =
        |findings: &Findings| findings.atlas.as_ref().unwrap().for_screen().heat.columns();
    assert_eq!((columns(&findings), columns(&saved)), (27, 3));
    let has_tree = |it: &Findings| document(it).files().any(|(name, _)| name == "dendrogram.svg");
    assert!(has_tree(&saved) && document(&saved) == document(&findings));
    saved.atlas.as_mut().unwrap().trees[0].tree.order[0] = 999;
    assert!(!has_tree(&saved));
}

#[test]
fn one_gene_or_more_clusters_than_genes_is_no_fault() {
    let dataset = Population { genes: 10, effect: 2.0 }.dataset(&[9, 9], 1, 1);
    for (genes, clusters) in [(1, "0"), (2, "0"), (3, "500"), (3, "1")] {
        let mut plan = with(&[("clusters", clusters)]);
        plan.question.candidates = (0..genes).map(|gene| format!("gene{gene}")).collect();
        let findings = run(&dataset, plan);
        assert_eq!(findings.results.signature.len(), if clusters == "1" { 1 } else { genes });
        assert!(document(&findings).sections.iter().any(|section| section.id == "clusters"));
    }
}

#[test]
fn what_cannot_fit_is_refused_with_a_remedy() {
    let dataset = Population { genes: 20_000, effect: 0.0 }.dataset(&[9, 9], 1, 1);
    let refusal = |plan| Study::new(&dataset, plan, &Bundled).err().map(|it| it.to_string());
    assert_eq!(refusal(with(&[])), None);
    let memory = refusal(with(&[("clustered-genes", "20000")])).unwrap();
    assert!(memory.contains("2403 MB") && memory.contains("to 12800 or fewer"), "{memory}");
    let long = Plan { folds: 9, repeats: 200, ..with(&[("clustered-genes", "12000")]) };
    assert!(refusal(long).unwrap().contains("fewer repeats"));
}
