//! The flow of samples, the patients' characteristics, and what a question loses on the way.

use crate::simulated::{Population, plan, run};
use fewgenes::cohort::{Column, SampleFilter};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::report::{document, losses};
use fewgenes::study::{Plan, preview};

/// Forty patients with two samples each. Two have no arm, six are in arm B, and one has no class.
fn cohort() -> Dataset {
    let mut dataset = Population { genes: 300, effect: 2.0 }.dataset(&[20, 20], 2, 1);
    let column = |name: &str, value: fn(usize) -> Option<String>| Column {
        name: name.into(),
        values: (0..80).map(|sample| value(sample / 2)).collect(),
    };
    dataset.cohort.columns[0].values[16..18].fill(None);
    dataset.cohort.columns.extend([
        column("arm", |patient| (patient > 1).then(|| if patient < 8 { "B" } else { "A" }.into())),
        column("age", |patient| (patient != 39).then(|| (40 + patient * 7 % 20).to_string())),
        column("sex", |patient| Some(if patient % 4 == 0 { "male" } else { "female" }.into())),
        column("os_months", |patient| Some(patient.to_string())),
        column("site", |patient| Some(format!("site {}", patient % 2))),
    ]);
    dataset
}

fn in_arms(levels: &[&str]) -> Plan {
    let mut plan = plan("recommended", 1);
    let levels = levels.iter().map(|&level| level.into()).collect();
    plan.question.subset = vec![SampleFilter { column: "arm".into(), levels }];
    plan
}

#[test]
fn blanks_in_a_subset_and_unmatched_candidates_are_named() {
    let mut plan = in_arms(&["A"]);
    plan.question.candidates = ["gene1", "NOSUCH1", "GENE2", "gene999"].map(String::from).into();
    let data = preview(&cohort(), &plan, &Bundled).unwrap().data;
    assert_eq!(
        losses(&data),
        [
            "Left out: 4 samples with a blank in “arm”, by which the subset is taken.",
            "Not found in the data: 2 candidate genes (NOSUCH1 and gene999)."
        ]
    );
    let with_blanks =
        preview(&cohort(), &in_arms(&["A", SampleFilter::BLANK]), &Bundled).unwrap().data;
    assert_eq!((data.samples, with_blanks.samples, losses(&with_blanks).len()), (62, 66, 0));
}

#[test]
fn the_flow_adds_up_and_the_table_counts_patients() {
    let mut dataset = cohort();
    dataset.cohort.cohort_column = Some("site".into());
    let files: Vec<_> = document(&run(&dataset, in_arms(&["A"]))).files().collect();
    let file =
        |name: &str| files.iter().find(|file| file.0 == name).unwrap().1.replace('\u{a0}', " ");
    for words in [
        "80 samples read",
        "18 left out",
        "12 samples outside",
        "2 samples with no outcome",
        "62 samples analysed, from 31 patients",
    ] {
        assert!(file("sample-flow.svg").contains(words), "{words} in {}", file("sample-flow.svg"));
    }
    let table = file("characteristics.csv");
    // The quartiles are those of R's quantile().
    for row in [
        "Patients,31,11,20",
        "age: missing,1,0,1",
        "sex: male,7 (23%),2 (18%),5 (25%)",
        "age,50.0 (45.0 to 54.8),51.0 (45.5 to 55.0),49.0 (44.5 to 54.5)",
    ] {
        assert!(table.contains(row), "{row} in {table}");
    }
    assert!(!table.contains("os_months"));
    assert!(file("characteristics-by-cohort.csv").contains("Patients,31,15,16"));
}

#[test]
fn long_class_names_that_differ_in_the_middle_never_share_a_label() {
    let mut dataset = Population { genes: 30, effect: 2.0 }.dataset(&[12, 12], 1, 1);
    let (start, end) = (
        "Invasive ductal carcinoma of the breast, ".repeat(3),
        ", after surgery and adjuvant therapy".repeat(2),
    );
    for class in dataset.cohort.columns[0].values.iter_mut().flatten() {
        *class = format!("{start}{class}{end}");
    }
    for (name, svg) in document(&run(&dataset, plan("recommended", 1))).files() {
        let mut whole_of = std::collections::BTreeMap::new();
        for group in svg.split("<g><title>").skip(1) {
            let (whole, rest) = group.split_once("</title>").unwrap();
            let label = rest.strip_prefix("<text").and_then(|it| it.split(['>', '<']).nth(1));
            if let Some(label) = label.filter(|label| label.contains('…')) {
                assert_eq!(*whole_of.entry(label).or_insert(whole), whole, "{name}");
            }
        }
    }
}
