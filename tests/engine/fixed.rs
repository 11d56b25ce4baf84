//! A published signature, scored as it stands.

use crate::followed::{Prognostic, number_plan, survival_plan};
use crate::simulated::{MODULE, Population, plan, run};
use fewgenes::cohort::Question;
use fewgenes::dataset::Dataset;
use fewgenes::formats::SignatureTable;
use fewgenes::knowledge::Bundled;
use fewgenes::measure::Measure;
use fewgenes::model::{FixedScores, LockedModel, score_fixed};
use fewgenes::prepare::Scale;
use fewgenes::report::{document, fixed_document};
use fewgenes::stats::Seed;
use fewgenes::store::SavedStudy;
use fewgenes::study::Plan;
use rand::RngExt;

const PANEL: Population = Population { genes: 40, effect: 1.5 };
const THREE_GENES: &str = "gene0 up\ngene1 up\ngene20 down";

fn table(text: &str) -> SignatureTable {
    SignatureTable::decode("paper.csv", text.as_bytes()).unwrap()
}

fn truth() -> Question {
    Question::about("class")
}

fn score(text: &str, dataset: &Dataset) -> Result<FixedScores, String> {
    let scale = Some(Scale::AsGiven);
    score_fixed(&table(text), dataset, Some(&truth()), scale, &Bundled).map_err(|it| it.to_string())
}

#[test]
fn a_table_gives_the_same_scores_however_it_is_written() {
    let dataset = PANEL.dataset(&[20, 20], 1, 1);
    let value = |gene, sample| f64::from(dataset.cohort.values[[gene, sample]]);
    let tables = [
        THREE_GENES,
        "gene0 up, GENE1 Up, gene20 down",
        "gene\tweight\ngene0\t0.5\ngene1\t.5\ngene20\t−1\n",
        "\u{feff}Gene;Coefficient\r\ngene0;0,5\r\ngene1;0,5\r\ngene20;-1\r\n;\r\n",
        "# Table 2\nName,Symbol,P,Beta\n\"a, b\",gene0,0.01,0.5\nc,gene1,0.2,5e-1\nd,gene20,0.03,-1\ne,gene7,1,0",
        "gene,direction\ngene0,1\ngene1,+1\ngene20,-1",
        "gene0  +\ngene1 +\n\ngene20   -",
    ];
    for text in tables {
        for (sample, (_, score)) in score(text, &dataset).unwrap().samples.iter().enumerate() {
            let expected = value(0, sample).midpoint(value(1, sample)) - value(20, sample);
            assert!((score.unwrap() - expected).abs() < 1e-9, "{text}");
        }
    }
}

#[test]
fn a_faulty_table_is_refused_at_its_line_and_no_text_panics() {
    let refusal = |text: &str| table(text).weights().unwrap_err().to_string();
    assert!(refusal("A,1\nB,2\nC,lots").starts_with("paper.csv, line 3: “lots”"));
    assert!(refusal("A,1\nB,2\na,3").contains("line 3: a is listed twice"));
    assert!(refusal("A up\nB 0.5").contains("mixed"));
    assert!(refusal("A,1,2\nB,3,4").contains("several columns"));
    for text in ["", "A\nB\nC", "A,0\nB,0", "A,NaN\nB,inf"] {
        assert!(refusal(text).contains("no gene has a weight"), "{text}");
    }
    let (pieces, rng) =
        (["A", "b", "1", "-", "up", ",", ";", "\t", " ", "\n", "\"", "é"], &mut Seed::new(1).rng());
    for _ in 0..3000 {
        let text: String = (0..rng.random_range(0..16))
            .map(|_| pieces[rng.random_range(0..pieces.len())])
            .collect();
        if let Ok(weights) = table(&text).weights() {
            assert!(
                weights.genes.iter().all(|(gene, weight)| !gene.is_empty() && weight.is_normal()),
                "{text:?}"
            );
        }
    }
}

#[test]
fn the_auc_is_the_share_of_ordered_pairs_and_a_reversed_score_is_not_flipped() {
    let dataset = PANEL.dataset(&[30, 20], 1, 2);
    let auc = |scored: &FixedScores| {
        scored.truth.as_ref().unwrap().result.as_ref().unwrap().overall.fixed.estimate
    };
    let scored = score(THREE_GENES, &dataset).unwrap();
    let (controls, cases) = scored.samples.split_at(30);
    let ordered = cases.iter().flat_map(|case| controls.iter().filter(|it| it.1 < case.1)).count();
    assert!((auc(&scored) - ordered as f64 / 600.0).abs() < 1e-12);

    let reversed = score("gene0 down\ngene1 down\ngene20 up", &dataset).unwrap();
    assert!((auc(&reversed) + auc(&scored) - 1.0).abs() < 1e-12);
    assert!(fixed_document(&reversed).verdict.to_string().contains("the other way"));
}

#[test]
fn missing_genes_are_named_and_too_many_are_refused() {
    let dataset = PANEL.dataset(&[10, 10], 1, 3);
    let partial = score("gene0 up\ngene1 up\nLOST up\ngene20 down", &dataset).unwrap();
    assert_eq!(partial.samples, score(THREE_GENES, &dataset).unwrap().samples);
    assert!(fixed_document(&partial).verdict.to_string().contains("lack LOST"));
    assert!(score("gene0 up\ngene1 up\nLOST down", &dataset).err().unwrap().contains(": LOST."));
}

#[test]
fn the_paired_difference_tells_a_poor_rival_from_a_good_one() {
    let dataset = PANEL.dataset(&[50, 50], 1, 4);
    let beside =
        |text: &str| run(&dataset, Plan { signature: Some(table(text)), ..plan("recommended", 2) });
    let poor = beside("gene30 up\ngene20 down");
    let pairing = &poor.results.fixed_signature.as_ref().unwrap().overall;
    let (ours, difference) = (pairing.held_out.unwrap(), pairing.difference.unwrap());
    assert_eq!(ours.estimate, poor.results.performance.as_ref().unwrap()[Measure::Auc].estimate);
    assert!((difference.estimate - (ours.estimate - pairing.fixed.estimate)).abs() < 1e-12);
    assert!(difference.low > 0.2, "{difference:?}");
    assert_eq!(poor.predictions, run(&dataset, plan("recommended", 2)).predictions);

    let json = SavedStudy { corrections: Default::default(), findings: poor.clone() }.to_json();
    let reopened = SavedStudy::from_json("study.json", json.as_bytes()).unwrap().findings;
    assert_eq!(document(&reopened), document(&poor));

    let truth: String = (0..10).map(|gene| format!("gene{gene} up\n")).collect();
    let close = beside(&truth).results.fixed_signature.unwrap().overall.difference.unwrap();
    assert!(close.low < 0.0 && close.estimate.abs() < 0.06, "{close:?}");
}

#[test]
fn a_signature_is_calibrated_like_a_model() {
    let on_ct = |sizes: &[usize], seed| {
        let mut dataset = Population { effect: 3.0, ..PANEL }.dataset(sizes, 1, seed);
        dataset.cohort.values.mapv_inplace(|value| 26.0 - value);
        dataset.cohort.values.row_mut(20).mapv_inplace(|cycle| cycle + 4.0);
        dataset
    };
    let local = on_ct(&[8, 8], 5);
    let model = LockedModel::of_fixed(&table(THREE_GENES), &local, &truth(), &Bundled).unwrap();
    let json = model.calibrate(&local, &truth(), Some(Scale::Ct)).unwrap().to_json();
    let model = LockedModel::from_json("site.json", json.as_bytes()).unwrap();
    assert_eq!(model.formula().unwrap().weights, [0.5, 0.5, -1.0]);
    let scored = model.score(&on_ct(&[100, 100], 6), Some(&truth())).unwrap();
    let performance = scored.validation().unwrap().performance.as_ref().unwrap();
    assert!(performance[Measure::BalancedAccuracy].estimate > 0.8, "{performance:?}");
}

#[test]
fn a_signature_is_set_beside_a_study_of_survival_or_of_a_number() {
    let dataset = Prognostic { genes: 40, effect: 1.0, followed_for: 12.0 }.dataset(150, 1);
    let name = |gene: usize| &dataset.cohort.features[gene].id;
    let studies = [(survival_plan("recommended", 1), 0.5), (number_plan("recommended", 1), 0.0)];
    for ((plan, chance), sign) in studies.iter().flat_map(|it| [(it, 1), (it, -1)]) {
        let text = format!("gene\tweight\n{}\t{sign}\n{}\t{}\n", name(0), name(MODULE), -sign);
        let signature = Some(SignatureTable::decode("paper.tsv", text.as_bytes()).unwrap());
        let findings = run(&dataset, Plan { signature, ..plan.clone() });
        let result = findings.results.fixed_signature.as_ref().unwrap().overall.fixed;
        assert!(if sign > 0 { result.low > *chance } else { result.high < *chance }, "{result:?}");
        let report = fewgenes::report::html(&fewgenes::report::document(&findings));
        assert_eq!(report.contains("Check the signs of the weights."), sign < 0);
        assert!(!report.contains("which class is the positive one"));
    }
}
