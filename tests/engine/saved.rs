//! Model files and saved studies, through the command line.
//!
//! The files of version 1 in `tests/fixtures/model` came from `fewgenes run cohort.tsv --outcome
//! response --genes 3 --repeats 1 --permutations 19`. The cohort is made up. Those named `v1` are
//! older than the default method of 0.1.0, so they open but do not replay.

use fewgenes::model::LockedModel;
use fewgenes::store::{FileError, SavedStudy};
use std::process::Command;

const COHORT: &str = "tests/fixtures/model/cohort.tsv";
const MODEL: &str = "tests/fixtures/model/model-v1.json";
const STUDY: &str = "tests/fixtures/model/study-v1.json";

/// Standard output, or the message of a refusal.
pub fn fewgenes(args: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_fewgenes")).args(args).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(matches!(output.status.code(), Some(0 | 1)), "{error}");
    if output.status.success() { Ok(out) } else { Err(error) }
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

pub fn folder() -> (tempfile::TempDir, impl Fn(&str) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().to_owned();
    (folder, move |name: &str| root.join(name).to_str().unwrap().to_owned())
}

#[test]
fn a_model_of_version_1_scores_one_patient_under_other_identifiers() {
    let (_folder, path) = folder();
    let patient = "gene\tnew\nENSG00000141510\t8\nENSG00000141736\t11.5\nENSG00000091831\t7\nENSG00000148773\t9.25\n";
    std::fs::write(path("new.tsv"), patient).unwrap();
    let table = fewgenes(&["predict", MODEL, &path("new.tsv")]).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows[0][..3], ["sample", "predicted", "probability"]);
    assert_eq!(rows[1][..2], ["new", "yes"]);
    // Worked out from the file's numbers by the formula in docs/models.md.
    assert!((rows[1][2].parse::<f64>().unwrap() - 0.9640591).abs() < 1e-6, "{table}");
}

#[test]
fn a_gene_with_a_mistyped_value_is_not_called_absent() {
    let (_folder, path) = folder();
    std::fs::write(path("new.csv"), "sample,ERBB2,ESR1,MKI67\nnew,11.5 high,7,9.25\n").unwrap();
    let refusal = fewgenes(&["predict", MODEL, &path("new.csv")]).unwrap_err();
    assert!(refusal.contains("ERBB2") && refusal.contains("“11.5 high”"), "{refusal}");
}

#[test]
fn a_study_of_version_1_opens_with_its_model_and_report() {
    let (_folder, path) = folder();
    let verdict = fewgenes(&["replay", STUDY, "--out", &path(""), "--figures"]).unwrap();
    assert!(verdict.starts_with("There is a signal"), "{verdict}");
    assert!(
        read(&path("report.html")).contains("ERBB2")
            && read(&path("figures/roc.svg")).starts_with("<svg")
    );
    let scores = |model: &str| fewgenes(&["predict", model, COHORT]).unwrap();
    assert_eq!(scores(&path("model.json")), scores(MODEL));
}

#[test]
fn a_replay_gives_the_same_files_and_refuses_other_data() {
    let (_folder, path) = folder();
    let options = ["--outcome", "response", "--repeats", "2", "--method", "tsp", "--seed", "7"];
    fewgenes(&[&["run", COHORT, "--out", &path("first")], &options[..]].concat()).unwrap();
    let replay = |data: &str| {
        fewgenes(&["replay", &path("first/study.json"), data, "--out", &path("again")])
    };
    assert!(replay(COHORT).unwrap().contains("the same genes"));
    for export in fewgenes::report::EXPORTS {
        let [first, again] =
            ["first", "again"].map(|run| read(&path(&format!("{run}/{}", export.name))));
        assert!(first == again, "{}", export.name);
    }
    std::fs::write(path("cohort.tsv"), read(COHORT).replacen("\t8.", "\t9.", 1)).unwrap();
    assert!(replay(&path("cohort.tsv")).unwrap_err().contains("cohort.tsv has changed"));
}

#[test]
fn a_second_platform_restricts_the_choice_of_genes() {
    let (_folder, path) = folder();
    std::fs::write(
        path("chip.tsv"),
        "id\ta\tb\nENSG00000091831\t1.5\t2.5\nENSG00000141510\t3.5\t1.5\n",
    )
    .unwrap();
    let options = ["--outcome", "response", "--repeats", "1", "--platform", &path("chip.tsv")];
    fewgenes(&[&["run", COHORT, "--out", &path("")], &options[..]].concat()).unwrap();
    let set = read(&path("signature.gmt"));
    let mut genes: Vec<&str> = set.trim_end().split('\t').skip(2).collect();
    genes.sort_unstable();
    assert_eq!(genes, ["ESR1", "TP53"]);
}

#[test]
fn a_study_of_the_first_release_says_which_version_can_repeat_it() {
    let (_folder, path) = folder();
    let study = "tests/fixtures/model/study-0.1.0.json";
    let refusal = fewgenes(&["replay", study, COHORT, "--out", &path("")]).unwrap_err();
    assert!(refusal.contains("has changed since fewgenes 0.1.0 made it"));
}

#[test]
fn the_training_file_is_not_taken_for_an_external_cohort() {
    let (_folder, path) = folder();
    fewgenes(&["predict", MODEL, COHORT, "--outcome", "response", "--out", &path("")]).unwrap();
    assert!(read(&path("scores.html")).contains("this is no validation"));
}

#[test]
fn a_newer_changed_cut_or_foreign_file_is_refused() {
    let json = read(MODEL);
    let open = |text: &str| LockedModel::from_json("m.json", text.as_bytes());
    let newer = open(&json.replace("\"version\": 1", "\"version\": 3, \"more\": 1"));
    assert_eq!(newer, Err(FileError::Newer { file: "m.json".into(), version: 3 }));
    assert!(matches!(open(&json.replace("\"ERBB2\"", "\"EGFR\"")), Err(FileError::Damaged { .. })));
    assert!(matches!(open(&read(STUDY)), Err(FileError::OtherKind { .. })));
    assert!(matches!(open(&read(COHORT)), Err(FileError::Foreign { .. })));
    for end in (40..json.len() - 2).step_by(37) {
        let cut = &json.as_bytes()[..end];
        assert!(matches!(LockedModel::from_json("m", cut), Err(FileError::Damaged { .. })));
    }
    assert!(matches!(
        SavedStudy::from_json("s", json.as_bytes()),
        Err(FileError::OtherKind { .. })
    ));
    // An editor that saves it with other line ends and a byte-order mark changes nothing.
    assert_eq!(
        open(&format!("\u{feff}{}", json.replace('\n', "\r\n"))).unwrap(),
        open(&json).unwrap()
    );
}

#[test]
fn a_mistaken_argument_is_named_with_its_remedy() {
    let (_folder, path) = folder();
    let (out, empty) = (path("out"), path("empty.txt"));
    let bare = path("bare");
    std::fs::write(&empty, "").unwrap();
    std::fs::create_dir(&bare).unwrap();
    let mistakes: [(&[&str], &str); 7] = [
        (&[&bare], "is a folder with no files"),
        (&["-"], "is a stream"),
        (&[MODEL], "it is JSON"),
        (&["--candidates", &empty], "it is empty"),
        (&["--sheet", "values"], "not a workbook"),
        (&["--method", "tsp", "--genes", "1"], "at least 2 genes"),
        (&["--compare", "mrmr,nothing"], "no method “nothing”"),
    ];
    for (mistake, remedy) in mistakes {
        let run = ["run", COHORT, "--outcome", "response", "--out", &out];
        let refusal = fewgenes(&[&run, mistake].concat()).unwrap_err();
        assert!(refusal.contains(remedy), "{refusal}");
    }
}
