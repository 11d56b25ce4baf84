//! PAFS, the class tree and the random forest.

use crate::simulated::{Population, plan, run};
use fewgenes::classify::{Classifier, Kernel, Kernels, Model, SvmParameters, TenFolds};
use fewgenes::cohort::{Labels, Training};
use fewgenes::measure::Measure;
use fewgenes::model::LockedModel;
use fewgenes::papers::Details;
use fewgenes::progress::Task;
use fewgenes::report::{document, html};
use fewgenes::select::pafs::{Options, Parameters, Search, Space};
use fewgenes::stats::Seed;
use fewgenes::stats::summary::{argmax, mean};
use fewgenes::study::{Plan, Protocol};
use serde_json::{Value, from_value};

fn profiles(effect: f32, samples: usize) -> (Vec<Vec<f32>>, Labels) {
    let (population, rng) = (Population { genes: 10, effect }, &mut Seed::new(3).rng());
    let classes: Vec<usize> = (0..samples).map(|sample| sample % 2).collect();
    (
        classes.iter().map(|&class| population.profile(class, rng)).collect(),
        Labels::independent(classes, 2),
    )
}

fn view<'a>(profiles: &'a [Vec<f32>], labels: &Labels) -> Training<'a> {
    Training::new(profiles.iter().map(Vec::as_slice).collect(), labels.clone())
}

fn full(classifier: Classifier, also_neighbours: bool, size: usize) -> Options {
    Options {
        space: Space { classifier, also_neighbours, grid: true },
        size,
        beam: 40,
        is_full: true,
    }
}

#[test]
fn the_full_search_returns_what_trying_everything_afresh_does() {
    let (profiles, labels) = profiles(0.8, 40);
    let (training, task) = (view(&profiles, &labels), Task::unwatched(1));
    let pool: Vec<usize> = (0..7).collect();
    let options = full(Classifier::Neighbours(3), false, 3);
    let found = Search::start(&training, pool.clone(), options, task).finish(task);

    let ground = TenFolds::new(training.panel(&pool), task.seed);
    let subsets = (1u8..128).filter(|bits| bits.count_ones() <= 3);
    let scored = subsets.map(|bits| {
        let genes: Vec<usize> = (0..7).filter(|gene| bits >> gene & 1 == 1).collect();
        let mcc = |k| {
            let mut validator = ground.validator();
            validator.load(genes.clone());
            validator.test(Classifier::Neighbours(k)).mcc
        };
        ((1..=6).map(mcc).fold(f64::MIN, f64::max), genes)
    });
    let scored: Vec<_> = scored.collect();
    let highest = scored.iter().map(|(mcc, _)| *mcc).fold(0.0, f64::max);
    let mut expected: Vec<_> =
        scored.into_iter().filter(|it| it.0 == highest).map(|it| it.1).collect();
    let mut returned: Vec<_> = found.best.iter().map(|it| it.genes.clone()).collect();
    returned.iter_mut().for_each(|genes| genes.sort_unstable());
    returned.sort();
    expected.sort();
    assert_eq!(
        (found.best[0].merit.mcc, returned, found.candidates),
        (highest, expected, 7 + 21 + 35)
    );
}

#[test]
fn warm_solvers_score_as_cold_ones_do() {
    let (profiles, labels) = profiles(1.0, 60);
    let ground = TenFolds::new(view(&profiles, &labels).panel(&[0, 1, 2, 3]), Seed::new(1));
    let mut warm = ground.validator();
    for genes in [vec![0, 1], vec![1, 2, 3]] {
        warm.load(genes.clone());
        for (gamma, cost) in [(1.0, 1.0), (1.0, 8.0), (1.0, 2.0), (0.1, 4.0), (0.1, 16.0)] {
            let svm = Classifier::Svm(SvmParameters { kernel: Kernel::Rbf { gamma }, cost });
            let mut cold = ground.validator();
            cold.load(genes.clone());
            assert_eq!(warm.test_against(svm, 0.99), None);
            assert_eq!(warm.test(svm), cold.test(svm), "{genes:?} {gamma} {cost}");
        }
    }
}

#[test]
fn a_perfect_size_ends_the_search_with_every_tie_and_the_svm_first() {
    let (profiles, labels) = profiles(12.0, 30);
    let (training, task) = (view(&profiles, &labels), Task::unwatched(1));
    let options = full(Classifier::SvmGrid(Kernels::Rbf), true, 5);
    let found = Search::start(&training, (0..10).collect(), options, task).finish(task);
    assert_eq!((found.best.len(), found.candidates), (10, 10));
    assert!(found.best.iter().all(|it| it.parameters == Parameters::Rbf { gamma: 0.0, cost: 1.0 }));
}

#[test]
fn on_noise_only_the_published_figure_is_high() {
    let held_out = mean((0..6).map(|seed| {
        let dataset = Population { genes: 2000, effect: 0.0 }.dataset(&[30, 30], 1, seed);
        let mut plan = Plan { protocol: Protocol::Published, folds: 3, ..plan("pafs", 1) };
        plan.request.settings.insert("beam".into(), "8".into());
        let results = run(&dataset, plan).results;
        assert!(results.paper.published.unwrap().accuracy > 0.8);
        results.performance.unwrap()[Measure::Accuracy].estimate
    }));
    assert!((held_out - 0.5).abs() < 0.1, "{held_out}");
}

#[test]
fn a_class_tree_is_saved_and_calls_new_patients() {
    let population = Population { genes: 60, effect: 2.5 };
    let mut plan = Plan { folds: 3, ..plan("class-tree", 1) };
    plan.request.genes = Some(7);
    let findings = run(&population.dataset(&[20; 4], 1, 1), plan);
    let Details::Tree(tree) = &findings.results.paper.details else { panic!("no tree") };
    let mut order: Vec<usize> =
        tree.nodes.iter().map(|node| node.class).chain([tree.last]).collect();
    assert_ne!(order[0], 0, "the class with no markers of its own is not the easiest");
    order.sort_unstable();
    assert_eq!(order, [0, 1, 2, 3]);
    assert_eq!(tree.nodes.iter().map(|node| node.samples).collect::<Vec<_>>(), [80, 60, 40]);
    assert!(findings.results.signature.len() <= 7);
    assert!(html(&document(&findings)).contains("Is it class"));

    let model =
        LockedModel::from_json("model.json", LockedModel::lock(&findings).to_json().as_bytes())
            .unwrap();
    assert!(matches!(model.classifier(), Model::Tree(_)) && model.warning().is_some());
    let question = &findings.results.plan.question;
    let scored = model.score(&population.dataset(&[25; 4], 1, 2), Some(question)).unwrap();
    assert!(
        scored.validation().unwrap().performance.clone().unwrap()[Measure::Accuracy].estimate
            > 0.75
    );
}

#[test]
fn supplied_genes_join_those_of_the_filter() {
    let mut plan = Plan { folds: 3, ..plan("pafs", 1) };
    let settings = [("pool", "2"), ("always-search", "GENE35, gene36 absent")];
    plan.request.settings.extend(settings.map(|(key, value)| (key.into(), value.into())));
    let findings = run(&Population { genes: 40, effect: 2.0 }.dataset(&[15, 15], 1, 1), plan);
    let Details::Subsets(best) = &findings.results.paper.details else { panic!("no subsets") };
    assert_eq!(best.pool, 4);
}

#[test]
fn the_forest_is_as_accurate_as_scikit_learns() {
    let fixture: Value = include_str!("../fixtures/forest.json").parse().unwrap();
    let profiles: Vec<Vec<f32>> = from_value(fixture["profiles"].clone()).unwrap();
    let (trained, tested) = profiles.split_at(fixture["trained"].as_u64().unwrap() as usize);
    let labels = Labels::independent((0..trained.len()).map(|sample| sample % 3).collect(), 3);
    let panel = view(trained, &labels).panel(&[0, 1, 2, 3, 4, 5]);
    let accuracy = mean((0..10).map(|seed| {
        let model = Classifier::Forest.fit(&panel, Seed::new(seed));
        assert!(model.has_shape(6, 3) && !model.has_shape(2, 3));
        mean(tested.iter().enumerate().map(|(sample, profile)| {
            let values: Vec<f32> =
                profile.iter().zip(&panel.scaling).map(|(&v, s)| s.apply(v)).collect();
            f64::from(argmax(&model.scores(&values)) == sample % 3)
        }))
    }));
    let [expected, noise] = ["accuracy", "deviation"].map(|key| fixture[key].as_f64().unwrap());
    println!("{accuracy} against {expected}");
    assert!((accuracy - expected).abs() < noise, "{accuracy} against {expected}");
}
