use super::*;
use crate::cohort::{Column, Feature, Question, Target};
use crate::prepare::Preparation;
use crate::stats::Seed;
use ndarray::Array2;
use rand::RngExt;

#[derive(serde::Deserialize)]
struct Expected {
    values: Vec<Vec<f32>>,
    scores: Vec<(f64, f64)>,
    shares: [f64; 2],
    counts: Vec<Vec<usize>>,
    strength: f64,
    p_value: f64,
}

fn expected() -> Expected {
    serde_json::from_str(include_str!("../../tests/fixtures/checks.json")).unwrap()
}

fn cohort(values: Array2<f32>) -> Cohort {
    let features = (0..values.nrows())
        .map(|gene| Feature { id: gene.to_string(), ..Feature::default() })
        .collect();
    let samples = (0..values.ncols()).map(|sample| sample.to_string()).collect();
    Cohort { values, features, samples, ..Cohort::default() }
}

fn check(cohort: &Cohort, scale: Option<Scale>) -> Checks {
    Checks::of_prepared(
        cohort,
        &Profiles::prepare(cohort, Preparation { scale, ..Default::default() }),
    )
}

/// 200 genes in 40 samples, of which the first five are a distinct class.
fn plain() -> Array2<f32> {
    let mut rng = Seed::new(2).rng();
    Array2::from_shape_fn((200, 40), |(gene, sample)| {
        (gene % 8) as f32 + rng.random::<f32>() + if sample < 5 && gene < 40 { 2.0 } else { 0.0 }
    })
}

#[test]
fn components_agree_with_scikit_learn() {
    let expected = expected();
    let values = Array2::from_shape_vec((9, 12), expected.values.concat()).unwrap();
    let found = check(&cohort(values), None).components.unwrap();
    let (first, wanted) = (found.scores[0], expected.scores[0]);
    let signs = ((first.0 * wanted.0).signum(), (first.1 * wanted.1).signum());
    for (found, wanted) in found.scores.iter().zip(expected.scores) {
        assert!((found.0 * signs.0 - wanted.0).abs() + (found.1 * signs.1 - wanted.1).abs() < 5e-3);
    }
    assert!((0..2).all(|at| (found.shares[at] - expected.shares[at]).abs() < 1e-4));
}

#[test]
fn a_small_class_is_not_odd() {
    let checks = check(&cohort(plain()), None);
    let Oddities { outliers, shifted } = checks.oddities.unwrap();
    assert_eq!((outliers, shifted), (vec![], vec![]));
}

#[test]
fn planted_faults_are_found() {
    let mut values = plain();
    for (gene, mut row) in values.rows_mut().into_iter().enumerate() {
        row[11] = row[10];
        row[30] = ((gene * 5) % 8) as f32 + 0.5;
        row[35] += 6.0;
    }
    values.row_mut(7).fill(1.1);
    values.row_mut(8).iter_mut().skip(12).for_each(|value| *value = f32::NAN);
    let cohort = cohort(values);
    let checks = check(&cohort, Some(Scale::AsGiven));
    assert_eq!((checks.constant_genes, checks.sparse_genes), (1, 1));
    assert_eq!(
        (checks.missing[11], checks.missing[12], cohort.copies()),
        (0, 1, &[vec![10, 11]][..])
    );
    let Oddities { outliers, shifted } = checks.oddities.unwrap();
    assert_eq!((outliers, shifted), (vec![30, 35], vec![35]));
}

#[test]
fn degenerate_data_are_checked_without_judgement() {
    for (shape, value) in [((1, 1), 1.0), ((50, 9), 0.0), ((50, 9), f32::NAN), ((1, 9), f32::MAX)] {
        let checks = check(&cohort(Array2::from_elem(shape, value)), None);
        assert!(checks.components.is_none() && checks.oddities.is_none());
    }
}

#[test]
fn confounding_agrees_with_scipy() {
    let expected = expected();
    let (mut batches, mut classes) = (Vec::new(), Vec::new());
    for (batch, row) in expected.counts.iter().enumerate() {
        for (class, &count) in row.iter().enumerate() {
            batches.extend(vec![Some(batch.to_string()); count]);
            classes.extend(vec![Some(class.to_string()); count]);
        }
    }
    let mut cohort = cohort(Array2::zeros((1, classes.len())));
    let named = [("Scan date", batches.clone()), ("grade", batches), ("class", classes)];
    cohort.columns = named.map(|(name, values)| Column { name: name.into(), values }).into();
    let question = Question::about("class");
    let target = Target::new(&cohort, &question).unwrap();
    let [factor] = &Factor::batches(&cohort, &question, &[])[..] else {
        panic!("one batch column")
    };
    let batch = factor.against(&target.samples, &target.labels).unwrap();
    assert!((batch.strength - expected.strength).abs() < 1e-9);
    assert!((batch.p_value - expected.p_value).abs() < 1e-9 && batch.is_confounded);
}
