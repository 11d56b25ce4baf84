//! Values too low to measure, and Ct values, of which lower means more.

use super::{files, open_with};
use fewgenes::prepare::{Preparation, Profiles, Scale};

/// The scale, and the first gene's prepared value in each sample.
fn prepared(first: &str, level: f32, scale: Option<Scale>) -> (Scale, Vec<f32>) {
    let row =
        |gene: u8| format!("g{gene}{}\n", format!(",{}", level + f32::from(gene) / 7.0).repeat(3));
    let table = format!("gene,a,b,c\nTP53,{first}\n{}", (0..20).map(row).collect::<String>());
    let cohort = open_with(&files(&[&table]), "{}").unwrap().cohort;
    let profiles = Profiles::of(&cohort, Preparation { scale, ..Preparation::default() });
    (profiles.scale(), (0..3).map(|sample| profiles.row(sample)[0]).collect())
}

#[test]
fn a_non_detect_is_below_every_measured_value() {
    for (first, level, expected) in [
        ("Undetermined,35.5,22.5", 24.0, Scale::Ct),
        ("999,35.5,22.5", 24.0, Scale::Ct),
        ("0,35.5,22.5", 24.0, Scale::Ct),
        ("-Inf,1.5,6.5", 7.0, Scale::AsGiven),
        ("-Inf,-1.5,6.5", -4.0, Scale::AsGiven),
        ("ND,3,900", 500.0, Scale::Panel),
        ("<LOD,3,900", 500.0, Scale::Panel),
    ] {
        let (scale, values) = prepared(first, level, None);
        assert_eq!(scale, expected, "{first}");
        assert!(values[0].is_finite() && values.is_sorted_by(|a, b| a < b), "{first}: {values:?}");
    }
}

#[test]
fn differences_of_cycles_are_reversed_on_request() {
    let (_, values) = prepared("Undetermined,0,-3.5", 2.0, Some(Scale::Ct));
    assert!(values.is_sorted_by(|a, b| a < b), "{values:?}");
}
