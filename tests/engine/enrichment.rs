//! Looking a signature up in gene sets, on data with a planted module.

use crate::{filters::training, irda::noise};
use fewgenes::cohort::{Cohort, Feature, UserGeneSet};
use fewgenes::enrich::{CollectionResult, Library, Signature};
use fewgenes::knowledge::Bundled;
use fewgenes::progress::Task;

/// 400 genes in 20 sets. The first set rises with the second class by `effect`, and the second
/// set falls. The last feature is another probe of the first gene.
fn look_up(genes: &[usize], effect: f32, seed: u64) -> CollectionResult {
    let (mut values, classes) = noise(60, 401, 2, seed);
    for (profile, &class) in values.iter_mut().zip(&classes) {
        profile[..20].iter_mut().for_each(|value| *value += effect * class as f32);
        profile[20..40].iter_mut().for_each(|value| *value -= effect * class as f32);
    }
    let feature =
        |i: u32| Feature { id: format!("probe {i}"), symbol: None, entrez: Some(i % 400) };
    let set = |set: usize| UserGeneSet {
        name: format!("set {set}"),
        description: String::new(),
        members: (20 * set..20 * set + 20).map(|i| format!("probe {i}")).collect(),
    };
    let cohort = Cohort {
        features: (0..401).map(feature).collect(),
        gene_sets: (0..20).map(set).collect(),
        ..Cohort::default()
    };
    let training = training(&values, &classes);
    let library =
        Library::load(Some(&["own".into()]), &cohort, training.candidates(), &Bundled).unwrap();
    let score = |profile: &Vec<f32>| vec![0.0, genes.iter().map(|&g| f64::from(profile[g])).sum()];
    let scores: Vec<_> = values.iter().map(score).collect();
    let signature = Signature { genes, scores: &scores, guide: Some("own") };
    library.explain(&training, &signature, Task::unwatched(seed)).collections.remove(0)
}

#[test]
fn a_planted_module_is_found_and_two_probes_of_a_gene_count_once() {
    let CollectionResult { over_representation: over, gsea, circular, .. } =
        look_up(&[0, 1, 2, 400], 1.5, 1);
    assert!(circular);
    assert_eq!((over.background, over.signature, over.tested, over.rows.len()), (400, 3, 20, 1));
    let chance = 20.0 / 400.0 * 19.0 / 399.0 * 18.0 / 398.0;
    assert!((over.rows[0].fdr / (20.0 * chance) - 1.0).abs() < 1e-9);

    let row = |name| gsea.rows[..2].iter().find(|row| row.name == name).unwrap();
    let (rising, falling) = (row("set 0"), row("set 1"));
    assert_eq!((gsea.ranked, rising.size, falling.size), (397, 17, 20));
    assert!(rising.normalised > 1.5 && falling.normalised < -1.5);
    assert!(rising.fdr < 0.05 && falling.p_value < 0.02 && falling.leading_edge.len() >= 15);
}

#[test]
fn gsea_p_values_are_honest_on_noise() {
    let tallies: Vec<_> =
        (0..15).map(|seed| look_up(&[0, 50, 100], 0.0, seed).gsea.tally).collect();
    let nominal: usize = tallies.iter().map(|tally| tally.nominal).sum();
    assert!((4..=27).contains(&nominal), "{nominal} of 300 tests");
}
