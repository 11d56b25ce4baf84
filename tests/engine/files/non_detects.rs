//! Values too low to measure, and Ct values, of which lower means more.

use super::{files, open_with, outline};
use fewgenes::prepare::{Preparation, Profiles, Scale};
use fewgenes::report::CheckReport;
use fewgenes::study::{Plan, Prepared};

/// The scale, and the first gene's prepared value in each sample.
fn prepared(first: &str, level: f32, scale: Option<Scale>) -> (Scale, Vec<f32>) {
    let row =
        |gene: u8| format!("g{gene}{}\n", format!(",{}", level + f32::from(gene) / 7.0).repeat(3));
    let table = format!("gene,a,b,c\nTP53,{first}\n{}", (0..20).map(row).collect::<String>());
    let cohort = open_with(&files(&[&table]), "{}").unwrap().cohort;
    let profiles = Profiles::prepare(&cohort, Preparation { scale, ..Preparation::default() });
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

#[test]
fn only_gaps_that_follow_the_outcome_are_pointed_out() {
    let row = |name: &str, is_gap: &dyn Fn(usize) -> bool| {
        let cell = |sample: usize| {
            if is_gap(sample) { ",NA".into() } else { format!(",{}.5", sample % 7) }
        };
        format!("{name}{}\n", (0..40).map(cell).collect::<String>())
    };
    let header: String =
        (0..40).map(|sample| format!(",{}{sample}", ["ill", "well"][sample % 2])).collect();
    let table = format!(
        "gene{header}\n{}{}{}",
        row("TP53", &|it| it % 2 == 0 && it < 30),
        row("MYC", &|it| it < 14),
        row("EGFR", &|_| false)
    );
    let cohort = open_with(&files(&[&table]), "{}").unwrap().cohort;
    let mut plan = Plan::default();
    plan.question.outcome_mut().name = "name group".into();
    let prepared = Prepared::default();
    let checks = prepared.checks(&cohort, plan.preparation);
    let remarks = CheckReport::new(checks, &cohort, &plan, None).remarks;
    let remark = remarks.iter().find(|remark| remark.topic == "Missing values by class").unwrap();
    assert!(remark.caution && remark.text.contains("class: TP53."), "{}", remark.text);
}

#[test]
fn a_gene_or_a_sample_of_non_detects_stays_one_in_any_spelling() {
    for none in ["Undetermined", "<LOD", "No Ct", "BDL"] {
        for table in [
            "gene,a,b,c\nTP53,1,_,3\nMYC,_,_,_\nEGFR,7,8,9\n",
            "sample,TP53,MYC,EGFR\na,1,_,7\nb,_,_,8\nc,3,_,9\n",
        ] {
            let dataset = open_with(&files(&[&table.replace('_', none)]), "{}").unwrap();
            assert_eq!(outline(&dataset), "a b c | TP53 MYC EGFR | 1 -inf 3 -inf -inf -inf 7 8 9");
        }
    }
}
