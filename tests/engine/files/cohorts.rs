//! Several cohorts dropped together, each with its own sheet, identifiers and scale.

use super::{Files, column, named, open_with, outline};
use fewgenes::cohort::{Question, Scale, Target};
use fewgenes::dataset::Dataset;
use fewgenes::formats::{Bytes, Corrections, Input};
use fewgenes::knowledge::Bundled;
use fewgenes::prepare::{Preparation, Profiles};
use fewgenes::progress::Unwatched;
use fewgenes::stats::Seed;
use rand::RngExt;
use std::io::{Cursor, Write};

const SYMBOLS: &str = "gene,s1,s2,s3,s4\nTP53,1,2,3,4\nMYC,5,6,7,8\nEGFR,2,2,3,3\n";
const ENSEMBL: &str = "id,s1,s2,s3,s4\nENSG00000136997.5,9,8,7,6\nENSG00000141510.1,4,3,2,1\n";
const FIRST: &str = "sample,Response,patient\ns1,yes,1\ns2,yes,2\ns3,no,3\ns4,no,3\n";
const SECOND: &str = "sample,response,subject_id\ns1,No,1\ns2,YES,2\ns3,No,3\ns4,YES,4\n";

fn in_folders(second: &str) -> Files {
    named(&[
        ("oslo/x.csv", SYMBOLS),
        ("oslo/y.csv", FIRST),
        ("rome/x.csv", ENSEMBL),
        ("rome/y.csv", second),
    ])
}

fn zipped(files: &Files) -> Files {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    vec![("all.zip".into(), archive.finish().unwrap().into_inner())]
}

fn classes(dataset: &Dataset) -> Result<Vec<String>, String> {
    let question = Question::about("response");
    Target::new(&dataset.cohort, &question)
        .map(|it| it.class_names().to_vec())
        .map_err(|it| it.to_string())
}

#[test]
fn each_sheet_goes_with_its_own_cohort() {
    let flat = |names: [&str; 4]| {
        named(&[(names[0], SYMBOLS), (names[1], FIRST), (names[2], ENSEMBL), (names[3], SECOND)])
    };
    let master = "study,sample,response\n".to_owned()
        + "Rome,s1,no\nRome,s2,yes\nRome,s3,no\nRome,s4,yes\nOslo,s1,yes\nOslo,s2,yes\nOslo,s3,no\nOslo,s4,no\n";
    for (files, names) in [
        (in_folders(SECOND), ["oslo", "rome"]),
        (zipped(&in_folders(SECOND)), ["oslo", "rome"]),
        (flat(["oslo_expr.csv", "z_oslo.csv", "rome_expr.csv", "a_rome.csv"]), ["oslo", "rome"]),
        (flat(["expr1.csv", "clin1.csv", "expr2.csv", "clin2.csv"]), ["expr1", "expr2"]),
        (flat(["x (2).csv", "y (2).csv", "x.csv", "y.csv"]), ["x (2)", "x"]),
        (
            named(&[("oslo.csv", SYMBOLS), ("rome.csv", ENSEMBL), ("all.csv", &master)]),
            ["oslo", "rome"],
        ),
    ] {
        let dataset = open_with(&files, "{}").unwrap();
        assert_eq!(column(&dataset, "response").to_lowercase(), "yes yes no no no yes no yes");
        assert_eq!(classes(&dataset).unwrap().len(), 2);
        assert_eq!(column(&dataset, "cohort"), names.map(|name| [name; 4].join(" ")).join(" "));
        assert!(outline(&dataset).contains("| TP53 MYC | 1 2 3 4 4 3 2 1 5 6 7 8 9 8 7 6 |"));
        assert_eq!(dataset.cohort.samples[4], format!("{}/s1", names[1]));
    }
}

#[test]
fn classes_that_share_the_cohorts_names_do_not_say_which_rows_are_whose() {
    let sheet = |it: &str| format!("sample,type\n{it}1,A\n{it}2,B\n{it}3,B\n{it}4,A\n");
    let (later, second) = (SYMBOLS.replace(",s", ",t"), sheet("t"));
    let both = sheet("s") + second.trim_start_matches("sample,type\n");
    let reversed = "sample,type\ns1,B\ns2,A\ns3,A\ns4,B\n";
    let subset = "site,sample,type\na,s1,x\na,s2,y\nb,s3,y\nb,s4,x\n";
    let namesakes = subset.replace("b,", "a,") + "b,s1,y\n";
    for (files, types) in [
        (named(&[("a.csv", SYMBOLS), ("b.csv", &later), ("y.csv", &both)]), "A B B A A B B A"),
        (
            named(&[
                ("a.csv", SYMBOLS),
                ("b.csv", &later),
                ("y.csv", &sheet("s")),
                ("z.csv", &second),
            ]),
            "A B B A A B B A",
        ),
        (
            named(&[
                ("a/x.csv", SYMBOLS),
                ("b/x.csv", ENSEMBL),
                ("a/y.csv", &sheet("s")),
                ("b/y.csv", reversed),
            ]),
            "A B B A B A A B",
        ),
        (named(&[("a.csv", SYMBOLS), ("b.csv", ENSEMBL), ("z.csv", subset)]), "x y _ _ _ _ y x"),
        (
            named(&[
                ("a.csv", SYMBOLS),
                ("b.csv", ENSEMBL),
                ("y.csv", FIRST),
                ("z.csv", &namesakes),
            ]),
            "x y y x y _ _ _",
        ),
    ] {
        assert_eq!(column(&open_with(&files, "{}").unwrap(), "type"), types);
    }
}

#[test]
fn patients_are_shared_only_where_one_sheet_says_so() {
    let apart = open_with(&in_folders(SECOND), "{}").unwrap();
    assert_eq!(column(&apart, "patient"), "1 2 3 3 rome/1 rome/2 rome/3 4");
    let sheet = format!("{FIRST}t1,no,1\nt2,no,2\nt3,no,4\nt4,no,5\n");
    let later = SYMBOLS.replace(",s", ",t");
    let together =
        open_with(&named(&[("a.csv", SYMBOLS), ("b.csv", &later), ("c.csv", &sheet)]), "{}")
            .unwrap();
    assert_eq!(column(&together, "patient"), "1 2 3 3 1 2 4 5");
    assert!(!together.notes.concat().contains("Rows left out"), "{:?}", together.notes);
}

#[test]
fn other_spellings_are_asked_about_and_can_be_matched() {
    let files = in_folders("sample,benefit\ns1,NR\ns2,R\ns3,NR\ns4,R\n");
    let columns = r#""same_columns": {"benefit": "response"}"#;
    let unmatched = open_with(&files, &format!("{{{columns}}}")).unwrap();
    assert!(classes(&unmatched).unwrap_err().contains("oslo has no, yes, and rome has NR, R"));
    let levels = r#""same_levels": {"response": {"R": "yes", "nr": "NO"}}"#;
    let matched = open_with(&files, &format!("{{{columns}, {levels}}}")).unwrap();
    assert_eq!(column(&matched, "response"), "yes yes no no no yes no yes");
}

/// Made-up genes on a log scale, as `spell` writes them.
fn table(prefix: &str, genes: std::ops::Range<usize>, seed: u64, spell: fn(f64) -> f64) -> String {
    let mut rng = Seed::new(seed).rng();
    let header: String = (0..8).map(|sample| format!(",{prefix}{sample}")).collect();
    let mut row = |gene: usize| {
        let values: String = (0..8)
            .map(|_| format!(",{}", spell((gene % 11) as f64 + rng.random::<f64>())))
            .collect();
        format!("probe{gene}{values}\n")
    };
    format!("gene{header}\n{}", genes.map(&mut row).collect::<String>())
}

fn three_platforms() -> Files {
    let counts = table("a", 0..1500, 1, |log| log.exp2().round());
    let (logs, cycles) =
        (table("b", 100..1400, 2, |log| log), table("c", 90..300, 3, |log| 34.0 - log));
    named(&[("seq.csv", &counts), ("chip.csv", &logs), ("pcr.csv", &cycles)])
}

#[test]
fn each_cohort_keeps_its_own_scale_and_a_costly_one_is_named() {
    let dataset = open_with(&three_platforms(), "{}").unwrap();
    let scales: Vec<_> = dataset.cohorts.iter().map(|it| it.scale).collect();
    assert_eq!(scales, [Scale::AsGiven, Scale::Ct, Scale::Counts]);
    assert!(
        dataset
            .cautions
            .concat()
            .contains("pcr costs most of the genes: 200 are shared with it, and 1300 without")
    );
    let profiles = Profiles::prepare(&dataset.cohort, Preparation::default());
    // These two genes are six doublings apart on every platform.
    let [dim, bright] = ["probe114", "probe120"]
        .map(|id| dataset.cohort.features.iter().position(|it| it.id == id).unwrap());
    assert!(
        (0..24)
            .all(|sample| (profiles.row(sample)[bright] - profiles.row(sample)[dim] - 6.0).abs()
                < 1.1)
    );
}

#[test]
fn cohorts_can_be_renamed_joined_and_held_back() {
    let open =
        |cohorts: &str| open_with(&three_platforms(), &format!(r#"{{"cohorts": {{{cohorts}}}}}"#));
    let held = open(r#""pcr": {"held_back": true}, "seq": {"name": "Lyon"}"#).unwrap();
    assert_eq!(held.cohort.values.dim(), (1300, 16));
    assert!(column(&held, "cohort").ends_with("chip Lyon Lyon Lyon Lyon Lyon Lyon Lyon Lyon"));
    let joined = open(r#""pcr": {"name": "chip"}, "seq": {"name": "chip"}"#).unwrap();
    assert_eq!((joined.cohort.cohort_column, joined.cohort.scales[8]), (None, Scale::Ct));
    assert!(
        open(r#""rna": {"held_back": true}"#).unwrap_err().to_string().contains("chip, pcr, seq")
    );
}

#[test]
fn for_scoring_each_cohort_stays_whole() {
    let files: Vec<_> =
        three_platforms().into_iter().map(|(name, bytes)| Bytes::new(name, bytes)).collect();
    let inputs: Vec<&dyn Input> = files.iter().map(|file| file as _).collect();
    let each = Dataset::open_each(&inputs, &Corrections::default(), &Bundled, &Unwatched).unwrap();
    let sizes: Vec<_> = each.iter().map(|(name, it)| (&**name, it.cohort.features.len())).collect();
    assert_eq!(sizes, [("chip", 1300), ("pcr", 210), ("seq", 1500)]);
}

#[test]
fn the_same_samples_on_two_scales_are_not_two_cohorts() {
    let logs = table("s", 0..200, 1, |log| log);
    let with = |other: String| open_with(&named(&[("a/x.csv", &logs), ("b/x.csv", &other)]), "{}");
    assert!(
        with(table("s", 0..200, 1, f64::exp2))
            .unwrap_err()
            .to_string()
            .contains("a and b hold the same samples")
    );
    assert_eq!(with(table("s", 0..200, 2, f64::exp2)).unwrap().cohorts.len(), 2);
}

#[test]
fn another_platform_is_never_taken_for_annotation() {
    let (first, second) = (table("a", 2000..2600, 1, |log| log), table("b", 0..2100, 2, |log| log));
    assert_eq!(
        open_with(&named(&[("a.csv", &first), ("b.csv", &second)]), "{}")
            .unwrap()
            .cohort
            .values
            .dim(),
        (100, 16)
    );
    let unrelated = open_with(&named(&[("a.csv", &first), ("b.csv", SYMBOLS)]), "{}");
    assert!(unrelated.unwrap_err().to_string().contains("shares no gene"));
}
