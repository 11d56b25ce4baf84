//! Filters, classifiers and enrichment statistics against `tools/expected/filters.py`.

use fewgenes::classify::{Classifier, Kernel, Kernels, Model, SvmParameters, inner_folds};
use fewgenes::cohort::{Labels, Outcome, Panel, Training};
use fewgenes::select::filters::{consistency, gain_ratios, information_gains, relieff_weights};
use fewgenes::select::information::{BIN_WIDTH, Binned, cmim, jmi, mrmr};
use fewgenes::stats::Seed;
use fewgenes::stats::enrichment::{benjamini_hochberg, enrichment_score, hypergeometric_tail};
use fewgenes::stats::summary::argmax;
use serde::Deserialize;
use std::collections::BTreeMap;

const PANEL: [usize; 5] = [0, 1, 2, 3, 4];
const KERNELS: [(&str, Kernel); 4] = [
    ("linear", Kernel::Linear),
    ("poly", Kernel::Polynomial { gamma: 0.6, offset: 1.0, degree: 3 }),
    ("rbf", Kernel::Rbf { gamma: 0.6 }),
    ("sigmoid", Kernel::Sigmoid { gamma: 0.1, offset: 1.0 }),
];

#[derive(Deserialize)]
struct Expected {
    studies: Vec<Study>,
    enrichment: Enrichment,
}

#[derive(Deserialize)]
struct Study {
    values: Vec<Vec<f32>>,
    classes: Vec<usize>,
    new: Vec<Vec<f32>>,
    mrmr: Vec<usize>,
    cmim: Vec<usize>,
    jmi: Vec<usize>,
    info_gain: Vec<f64>,
    gain_ratio: Vec<f64>,
    relieff: Vec<f64>,
    svm: BTreeMap<String, Vec<Vec<f64>>>,
    neighbours: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
struct Enrichment {
    tails: Vec<([usize; 4], f64)>,
    p_values: Vec<f64>,
    rates: Vec<f64>,
    statistics: Vec<f32>,
    sets: Vec<(Vec<u32>, f64, usize)>,
}

fn expected() -> Expected {
    serde_json::from_str(include_str!("../fixtures/filters.json")).unwrap()
}

pub fn training<'a>(values: &'a [Vec<f32>], classes: &[usize]) -> Training<'a> {
    let labels = Labels::independent(classes.into(), classes.iter().max().unwrap() + 1);
    Training::new(values.iter().map(Vec::as_slice).collect(), labels)
}

#[track_caller]
fn assert_close<T: Copy + Into<f64>>(found: &[T], expected: &[f64], tolerance: f64) {
    let found: Vec<f64> = found.iter().map(|&value| value.into()).collect();
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn mrmr_cmim_and_jmi_pick_the_genes_that_praznik_picks() {
    for study in expected().studies {
        let training = training(&study.values, &study.classes);
        let binned = Binned::new(&training, BIN_WIDTH);
        assert_eq!(mrmr(&binned, 10), study.mrmr);
        assert_eq!(cmim(&binned, 10), study.cmim);
        assert_eq!(jmi(&binned, 10), study.jmi);
    }
}

#[test]
fn information_gain_gain_ratio_and_relieff_agree_with_weka() {
    for study in expected().studies {
        let training = training(&study.values, &study.classes);
        assert_close(&information_gains(&training), &study.info_gain, 6e-4);
        assert_close(&gain_ratios(&training), &study.gain_ratio, 6e-4);
        assert_close(&relieff_weights(&training), &study.relieff, 1e-4);
    }
}

#[test]
fn the_consistency_filter_skips_a_copy_and_stops_when_the_classes_are_apart() {
    // The class is high only where both the first and the last gene are.
    let sample = |i: usize| [i % 2, i % 2, i % 5, i / 2 % 2].map(|value| value as f32).to_vec();
    let values: Vec<Vec<f32>> = (0..80).map(sample).collect();
    let classes: Vec<usize> = values.iter().map(|v| usize::from(v[0] + v[3] == 2.0)).collect();
    assert_eq!(consistency(&training(&values, &classes), 10), [0, 3]);
}

#[test]
fn all_four_svm_kernels_agree_with_scikit_learn() {
    for study in expected().studies {
        let panel = training(&study.values, &study.classes).panel(&PANEL);
        for (name, kernel) in KERNELS {
            let model = SvmParameters { kernel, cost: 3.0 }.fit(&panel);
            assert_eq!(model.kept_samples() > 0, name != "linear");
            for (sample, values) in study.new.iter().enumerate() {
                let duels: Vec<f64> = study.svm[name].iter().map(|duel| duel[sample]).collect();
                let worst = match duels[..] {
                    [ab, ac, bc] => vec![ab.min(ac), bc.min(-ab), (-ac).min(-bc)],
                    _ => vec![duels[0], -duels[0]],
                };
                assert_close(&model.scores(values), &worst, 0.01);
            }
        }
    }
}

#[test]
fn nearest_neighbours_agree_with_scikit_learn() {
    for study in expected().studies {
        let panel = training(&study.values, &study.classes).panel(&PANEL);
        let model = Classifier::THREE_NEIGHBOURS.fit(&panel, Seed::new(1));
        for (values, votes) in study.new.iter().zip(&study.neighbours) {
            let weighted = votes.iter().zip(panel.labels.counts()).map(|(v, n)| v / n as f64);
            let total: f64 = weighted.clone().sum();
            assert_close(
                &model.scores(values),
                &weighted.map(|v| v / total).collect::<Vec<_>>(),
                1e-5,
            );
        }
    }
}

#[test]
fn subset_scorers_make_the_mistakes_of_refitting_in_each_fold() {
    let svms = KERNELS.map(|(_, kernel)| Classifier::Svm(SvmParameters { kernel, cost: 3.0 }));
    for study in expected().studies {
        let training = training(&study.values, &study.classes);
        let (panel, folds) = (training.panel(&PANEL), inner_folds(&training, Seed::new(1)));
        let without = |fold: usize| {
            let kept: Vec<usize> = (0..folds.len()).filter(|&s| folds[s] != fold).collect();
            let values =
                PANEL.iter().flat_map(|&gene| kept.iter().map(move |&sample| (gene, sample)));
            let values = values.map(|(gene, sample)| panel.gene(gene)[sample]).collect();
            Panel { values, labels: panel.labels.subset(&kept), ..panel.clone() }
        };
        for classifier in svms.into_iter().chain([Classifier::THREE_NEIGHBOURS]) {
            let models: Vec<Model> =
                (0..5).map(|fold| classifier.fit(&without(fold), Seed::new(1))).collect();
            let call =
                |s: usize| argmax(&models[folds[s]].scores(&panel.sample(s).collect::<Vec<_>>()));
            let wrong = (0..folds.len()).filter(|&s| call(s) != study.classes[s]).count();
            let error = classifier.score_whole(&panel, &folds).error;
            assert_eq!((error * folds.len() as f32).round() as usize, wrong, "{classifier:?}");
        }
    }
}

#[test]
fn the_grid_search_bends_the_boundary_only_when_it_must() {
    let point = |i: usize| vec![(i % 10) as f32 - 4.5, (i / 10) as f32 - 4.5];
    let values: Vec<Vec<f32>> = (0..100).map(point).collect();
    let kernel = |class: fn(&[f32]) -> bool| {
        let classes: Vec<usize> = values.iter().map(|v| class(v).into()).collect();
        Kernels::All.tune(&training(&values, &classes).panel(&[0, 1]), Seed::new(1)).kernel
    };
    assert_eq!(kernel(|v| v[0] > 0.0), Kernel::Linear);
    assert_ne!(kernel(|v| v[0] * v[1] > 0.0), Kernel::Linear);
}

#[test]
fn enrichment_statistics_agree_with_scipy_and_gseapy() {
    let Enrichment { tails, p_values, rates, statistics, sets } = expected().enrichment;
    for ([overlap, size, drawn, universe], tail) in tails {
        assert_close(&[hypergeometric_tail(overlap, size, drawn, universe) / tail], &[1.0], 1e-8);
    }
    assert_close(&benjamini_hochberg(&p_values), &rates, 1e-12);
    for (ranks, expected, leading_edge) in sets {
        let (score, peak) = enrichment_score(&statistics, &ranks);
        assert_close(&[score], &[expected], 1e-5);
        assert_eq!(if score > 0.0 { peak + 1 } else { ranks.len() - peak }, leading_edge);
    }
}
