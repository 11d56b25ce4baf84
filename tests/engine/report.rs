//! What a reader is told.

use crate::simulated::{Population, plan, run};
use fewgenes::catalogue::METHODS;
use fewgenes::formats::Corrections;
use fewgenes::knowledge::Bundled;
use fewgenes::methods::Request;
use fewgenes::model::LockedModel;
use fewgenes::progress::Unwatched;
use fewgenes::report::{self, Block, Document, Tone};
use fewgenes::store::SavedStudy;
use fewgenes::study::{Plan, Protocol, RunHistory, Study};
use std::collections::BTreeSet;
use std::sync::Mutex;

const SIGNAL: Population = Population { genes: 40, effect: 2.5 };

fn section<'a>(document: &'a Document, id: &str) -> Option<&'a report::Section> {
    document.sections.iter().find(|section| section.id == id)
}

fn assert_well_formed(document: &Document) {
    let mut names = BTreeSet::new();
    assert!(document.sections.iter().all(|section| names.insert(section.id.clone())));
    assert!(document.files().all(|(name, content)| names.insert(name) && !content.contains("NaN")));
    for block in document.blocks() {
        match block {
            Block::Table(table) => {
                assert!(table.rows.iter().all(|row| row.len() == table.headings.len()))
            }
            Block::Figure(figure) => {
                assert!(!figure.alt.is_empty() && !figure.svg.contains("style"))
            }
            _ => {}
        }
    }
}

#[test]
fn the_verdict_is_pending_until_the_permutation_test_ends() {
    let (dataset, partial) = (SIGNAL.dataset(&[15, 15], 1, 1), Mutex::new(vec![]));
    let study = Study::new(&dataset, Plan { permutations: 19, ..plan("recommended", 2) }, &Bundled)
        .unwrap();
    let keep = |findings: &_| partial.lock().unwrap().push(report::document(findings));
    let findings = study.run(&mut RunHistory::default(), &Unwatched, &keep).unwrap();
    let partial = partial.into_inner().unwrap();
    assert!(partial.len() >= 2);
    for document in &partial {
        assert!(document.verdict.tone == Tone::Pending && section(document, "signature").is_some());
        assert_well_formed(document);
    }

    let document = report::document(&findings);
    let (verdict, estimate) = (document.verdict.to_string(), findings.results.performance.unwrap());
    assert!(
        verdict.starts_with("There is a signal.") && verdict.contains("belongs to the procedure")
    );
    assert!(verdict.contains(&report::number::percent(estimate.headline().1.low)));
    assert!(findings.results.signature.iter().all(|gene| verdict.contains(&gene.feature.id)));
    let open = document.sections.iter().filter(|section| !section.folded).flat_map(|s| &s.blocks);
    assert!(open.filter(|block| matches!(block, Block::Figure(_))).count() <= 4);
}

#[test]
fn genes_from_noise_are_not_presented_as_a_finding() {
    let noise = Population { effect: 0.0, ..SIGNAL }.dataset(&[15, 15], 1, 1);
    for (permutations, opening) in
        [(19, "No reliable signal."), (0, "Not clearly better than guessing.")]
    {
        let findings = run(&noise, Plan { permutations, ..plan("recommended", 2) });
        let document = report::document(&findings);
        let verdict = document.verdict.to_string();
        assert!(verdict.starts_with(opening), "{verdict}");
        assert!(findings.results.signature.iter().all(|gene| !verdict.contains(&gene.feature.id)));
        assert!(
            section(&document, "signature").is_none()
                && section(&document, "picked").unwrap().folded
        );
        let card = report::model_document(&LockedModel::lock(&findings));
        assert!(card.verdict.to_string().contains("no reliable signal"));
    }
}

#[test]
fn every_method_has_a_sound_document_and_a_study_that_reopens() {
    let dataset = SIGNAL.dataset(&[7, 7, 7], 1, 1);
    for method in METHODS {
        let mut plan = Plan { folds: 2, ..plan(method.id, 1) };
        plan.compare = vec![Request { genes: Some(1), ..Request::default() }];
        let saved =
            SavedStudy { corrections: Corrections::default(), findings: run(&dataset, plan) };
        let document = report::document(&saved.findings);
        assert_well_formed(&document);
        assert!(section(&document, "comparison").is_some());
        assert!(SavedStudy::from_json(method.id, saved.to_json().as_bytes()).unwrap() == saved);
    }
}

#[test]
fn the_checks_of_the_data_reach_the_report_and_outlast_saving() {
    let mut dataset = SIGNAL.dataset(&[10, 10], 1, 1);
    let plates = (0..20).map(|sample| Some(["A", "B"][sample / 10].into())).collect();
    dataset.cohort.columns.push(fewgenes::cohort::Column { name: "plate".into(), values: plates });
    let findings = run(&dataset, plan("recommended", 1));
    let saved = SavedStudy { corrections: Corrections::default(), findings };

    let document = report::document(&saved.findings);
    assert_well_formed(&document);
    assert!(document.verdict.to_string().contains("batches"));
    let files = section(&document, "checks").unwrap().blocks.iter().filter_map(Block::file);
    let names: Vec<String> = files.map(|(name, _)| name).collect();
    assert_eq!(names, ["sample-map.svg", "sample-distributions.svg", "batches-1.csv"]);
    assert!(SavedStudy::from_json("study.json", saved.to_json().as_bytes()).unwrap() == saved);
}

#[test]
fn a_study_that_finds_no_gene_says_so() {
    let mut constant = SIGNAL.dataset(&[6, 6], 1, 1);
    constant.cohort.values = ndarray::Array2::ones((3, 12));
    constant.cohort.features.truncate(3);
    let findings = run(&constant, plan("recommended", 1));
    assert_well_formed(&report::document(&findings));
    assert!(report::html(&report::document(&findings)).contains("picked no gene"));
    assert!(LockedModel::lock(&findings).score(&constant, None).is_err());
}

#[test]
fn a_published_figure_is_called_optimistic_and_has_the_held_out_one_beside_it() {
    let mut plan = Plan { protocol: Protocol::Published, ..plan("pathway-ga", 1) };
    let settings =
        [("search", "single"), ("strategies", "true"), ("population", "10"), ("generations", "1")];
    plan.request.settings = settings.map(|(key, value)| (key.into(), value.into())).into();
    let document = report::document(&run(&SIGNAL.dataset(&[8, 8], 1, 1), plan));
    assert_well_formed(&document);
    for name in ["protocols.csv", "published-strategies.csv"] {
        let table = document.files().find(|file| file.0 == name).unwrap().1.to_lowercase();
        assert!(table.contains("optimistic") && table.contains("held-out"), "{table}");
    }
}

#[test]
fn hostile_names_stay_text_in_every_file() {
    const NAMES: [&str; 3] = ["<script>", "=1+1", "a\"b,c"];
    let mut dataset = Population { effect: 1.0, ..SIGNAL }.dataset(&[10, 10, 10], 1, 1);
    let cohort = &mut dataset.cohort;
    let ids = cohort.features.iter_mut().map(|feature| &mut feature.id);
    ids.chain(&mut cohort.samples)
        .enumerate()
        .for_each(|(i, name)| *name = format!("{}{i}", NAMES[i % 3]));
    cohort.columns[0].values = (0..30).map(|sample| Some(NAMES[sample / 10].into())).collect();
    cohort.columns[0].name = NAMES[0].into();
    let mut plan = plan("recommended", 2);
    plan.question.outcome_mut().name = NAMES[0].into();
    let findings = run(&dataset, plan.clone());
    let model = LockedModel::lock(&findings);
    let scored = model.score(&dataset, Some(&plan.question)).unwrap();

    let mut sheets =
        vec![(b'\t', report::scored_tsv(&model, &scored)), (b'\t', report::gmt(&findings))];
    for document in [report::document(&findings), report::scored_document(&model, &scored)] {
        let html = report::html(&document);
        assert!(
            html.contains("&lt;script&gt;") && !html.contains("<script") && !html.contains("a\"b")
        );
        sheets.extend(
            document.files().filter(|file| file.0.ends_with(".csv")).map(|file| (b',', file.1)),
        );
    }
    let mut cells = BTreeSet::new();
    for (delimiter, sheet) in sheets {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(delimiter)
            .from_reader(sheet.as_bytes());
        reader.records().for_each(|record| cells.extend(record.unwrap().iter().map(String::from)));
    }
    assert!(cells.iter().all(|cell| !cell.starts_with('=')));
    assert!(cells.contains("'=1+1") && cells.contains(NAMES[2]));
}
