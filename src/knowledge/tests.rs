use super::*;
use crate::cohort::{Feature, UserGeneSet};
use std::{borrow::Cow, sync::Mutex};

fn features<T: ToString>(ids: impl IntoIterator<Item = T>) -> Vec<Feature> {
    ids.into_iter().map(|id| Feature { id: id.to_string(), ..Feature::default() }).collect()
}

fn annotated<T: ToString>(ids: impl IntoIterator<Item = T>) -> (Vec<Feature>, Mapping) {
    let mut features = features(ids);
    let mapping = annotate(&mut features, &Tables::new(&Bundled)).unwrap();
    (features, mapping)
}

fn example_ids(name: &str) -> Vec<String> {
    let path = format!("{}/www/examples/{name}/expression.tsv.gz", env!("CARGO_MANIFEST_DIR"));
    let file = flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap());
    let text = std::io::read_to_string(file).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').next().unwrap().into()).collect()
}

/// The bundled files but one, with a record of those asked for.
struct Without(&'static str, Mutex<Vec<String>>);

impl Source for Without {
    fn load(&self, file: &str) -> Result<Option<Cow<'_, [u8]>>, KnowledgeError> {
        self.1.lock().unwrap().push(file.into());
        if file == self.0 { Ok(None) } else { Bundled.load(file) }
    }
}

#[test]
fn every_kind_of_identifier_finds_the_same_genes() {
    for (by, ids) in [
        (IdType::Symbol, ["tp53", "HER2", "Cst3#2"]),
        (IdType::Entrez, ["7157", "2064", "1471"]),
        (IdType::Entrez, ["TP53|7157", "?|2064", "CST3|1471"]),
        (IdType::Ensembl, ["ENSG00000141510.17", "ENSG00000141736", "ENSG00000101439.9"]),
        (IdType::Accession, ["NM_000546.6", "M11730", "nm_000099"]),
        (IdType::Affymetrix, ["201746_at", "33218_at", "M27891_at"]),
        (IdType::Affymetrix, ["M22898_at", "X216836_s_at", "201360_at"]),
        (IdType::Illumina, ["ILMN_1779356", "ILMN_2352131", "ILMN_1800354"]),
    ] {
        let (features, mapping) = annotated(ids);
        let found: Vec<_> = features.iter().map(|f| (f.name(), f.entrez.unwrap_or(0))).collect();
        assert_eq!(found, [("TP53", 7157), ("ERBB2", 2064), ("CST3", 1471)], "{ids:?}");
        assert_eq!(mapping, Mapping { mapped: 3, total: 3, by: Some(by), ..Mapping::default() });
    }
}

#[test]
fn a_name_of_several_genes_is_reported_and_not_guessed() {
    let (features, mapping) = annotated(["TP53", "EGFR", "p40"]);
    assert_eq!((features[2].entrez, mapping.mapped, mapping.ambiguous), (None, 2, 1));
}

#[test]
fn a_locus_and_a_shared_or_mixed_case_symbol_are_known() {
    let (features, mapping) = annotated(["loc105370002", "C1ORF43", "HBD", "LOC7157", "TP53"]);
    let found: Vec<_> = features.iter().map(|f| (f.name(), f.entrez.unwrap_or(0))).collect();
    let expected = [("LOC105370002", 105370002), ("C1orf43", 25912), ("HBD", 0), ("LOC7157", 0)];
    assert_eq!((&found[..4], mapping.ambiguous), (&expected[..], 1));
}

#[test]
fn other_names_and_numbers_are_not_genes() {
    let numbered = |stem: &str, last| (1..=last).map(|i| format!("{stem}{i}")).collect::<Vec<_>>();
    for ids in [
        numbered("", 3),
        numbered("", 2000),
        numbered("F", 12),
        (1..12_000).step_by(7).map(|i| i.to_string()).collect(),
        (7_892_501..7_899_000).step_by(3).map(|i| i.to_string()).collect(),
        ["erythema", "scaling", "itching", "Age", "CRP"].map(String::from).into(),
        example_ids("khan"),
        example_ids("alon"),
    ] {
        assert_eq!(annotated(&ids).1.mapped, 0, "{:?}", &ids[..3]);
    }
}

#[test]
fn the_users_annotation_is_kept_and_not_topped_up() {
    let mut features = features(["201746_at", "33218_at", "201360_at"]);
    features[0].entrez = Some(1956);
    features[1].symbol = Some("Myc".into());
    let mapping = annotate(&mut features, &Tables::new(&Bundled)).unwrap();
    let found: Vec<_> = features.iter().map(|f| (f.name(), f.entrez)).collect();
    assert_eq!(found, [("EGFR", Some(1956)), ("Myc", Some(4609)), ("201360_at", None)]);
    assert_eq!(mapping.by, Some(IdType::Annotation));
}

#[test]
fn a_u95_chip_loads_two_tables_and_has_the_papers_number_of_kegg_probes() {
    let source = Without("", Mutex::default());
    let mut features = features(example_ids("chiaretti"));
    annotate(&mut features, &Tables::new(&source)).unwrap();
    assert_eq!(*source.1.lock().unwrap(), ["affymetrix.tsv.gz", "genes.tsv.gz"]);
    let kegg = pathways("kegg", &features, &[], &source).unwrap();
    let probes: std::collections::BTreeSet<_> = kegg.iter().flat_map(|p| &p.features).collect();
    assert!(probes.len().abs_diff(5489) < 60, "{}", probes.len());
}

#[test]
fn leukemia_keywords_find_blood_pathways_and_not_metabolism() {
    let kegg = pathways("kegg", &annotated(example_ids("golub")).0, &[], &Bundled).unwrap();
    let keywords = preset_keywords("leukemia").unwrap();
    let hits = |id| keyword_hits(kegg.iter().find(|p| p.id == id).unwrap(), &keywords).len();
    assert!(hits("04640") >= 3 && hits("05340") >= 3);
    assert_eq!(hits("00480"), 0);
}

#[test]
fn every_bundled_collection_loads_without_kegg() {
    let source = Without("kegg.tsv.gz", Mutex::default());
    let (features, _) = annotated(["TP53", "CCND1"]);
    for Collection { id, .. } in COLLECTIONS {
        match (*id, pathways(id, &features, &[], &source)) {
            ("kegg", found) => assert!(matches!(found, Err(KnowledgeError::NotInstalled { .. }))),
            ("own", found) => assert_eq!(found, Err(KnowledgeError::NoOwnSets)),
            (_, found) => assert!(!found.unwrap().is_empty(), "{id}"),
        }
    }
}

/// A host that has the browser unpack each file, and answers with a page where KEGG is missing.
struct OddHost;

impl Source for OddHost {
    fn load(&self, file: &str) -> Result<Option<Cow<'_, [u8]>>, KnowledgeError> {
        let packed = Bundled.load(file)?.unwrap();
        let text = std::io::read_to_string(flate2::read::GzDecoder::new(&*packed)).unwrap();
        let answer = if file == "kegg.tsv.gz" { "\n<!doctype html>".into() } else { text };
        Ok(Some(answer.into_bytes().into()))
    }
}

#[test]
fn a_host_may_unpack_the_files_and_answer_with_a_page() {
    let (features, _) = annotated(["TP53", "CCND1"]);
    let from = |source: &dyn Source, id| pathways(id, &features, &[], source);
    assert_eq!(from(&OddHost, "hallmark").unwrap(), from(&Bundled, "hallmark").unwrap());
    assert!(matches!(from(&OddHost, "kegg"), Err(KnowledgeError::NotInstalled { .. })));
}

#[test]
fn own_sets_match_by_name_or_by_gene() {
    let (features, _) = annotated(["201746_at", "33218_at", "custom", "custom#2", "201360_at"]);
    let set = |members: &[&str]| UserGeneSet {
        name: members[0].into(),
        description: String::new(),
        members: members.iter().map(|&member| member.into()).collect(),
    };
    let own = [set(&["her2", "tp53", "CUSTOM"]), set(&["EGFR"]), set(&["201360_at", "CST3"])];
    let found = pathways("own", &features, &own, &Bundled).unwrap();
    let found: Vec<_> = found.iter().map(|p| (&*p.id, &p.features[..])).collect();
    assert_eq!(found, [("her2", &[0, 1, 2, 3][..]), ("201360_at", &[4])]);
}

#[test]
fn full_names_follow_the_order_asked() {
    let names = full_names(&[7157, 0, 1471], &Bundled).unwrap();
    assert_eq!(names, [Some("tumor protein p53".into()), None, Some("cystatin C".into())]);
}

#[test]
fn probes_with_lower_case_endings_are_not_taken_for_a_rodents_symbols() {
    let (features, mapping) = annotated(example_ids("golub"));
    assert!(!mapping.other_species);
    assert!(features.iter().any(|feature| feature.name() == "CST3"));
}
