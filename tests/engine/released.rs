//! What users saved with a released program. `tools/expected/released.py` made the archives.

use crate::saved::{fewgenes, folder, read};
use serde_json::Value;
use std::fs::File;

/// Unpacks a version's archive, and names the folder of each run in it.
pub fn unpack(version: &str, into: &str) -> Vec<String> {
    let file = File::open(format!("tests/fixtures/released/{version}.zip")).unwrap();
    zip::ZipArchive::new(file).unwrap().extract(into).unwrap();
    let entries = std::fs::read_dir(into).unwrap().map(|entry| entry.unwrap());
    let runs = entries.filter(|entry| entry.path().is_dir());
    runs.map(|run| run.file_name().into_string().unwrap()).collect()
}

/// Flags are worded afresh, and columns may be added.
fn assert_same_scores(now: &str, then: &str, run: &str) {
    let rows = |table: &str| -> Vec<Vec<String>> {
        table.lines().map(|line| line.split('\t').map(String::from).collect()).collect()
    };
    let (now, then) = (rows(now), rows(then));
    assert_eq!(now.len(), then.len(), "{run}");
    for (column, name) in then[0].iter().enumerate().filter(|(_, name)| *name != "flags") {
        let place = now[0].iter().position(|it| it == name).expect(name);
        let changed = now.iter().zip(&then).find(|(now, then)| now[place] != then[column]);
        assert_eq!(changed, None, "{run}: {name}");
    }
}

/// The first place at which `then` holds something that `now` does not.
fn lost(now: &Value, then: &Value, place: String) -> Option<String> {
    match then {
        Value::Object(fields) => {
            // The stability index has no interval now, since the old one was far too narrow.
            let mut kept = fields.iter().filter(|(key, _)| !key.starts_with("nogueira_"));
            kept.find_map(|(key, field)| lost(&now[key], field, format!("{place}.{key}")))
        }
        Value::Array(items) => (items.iter().enumerate())
            .find_map(|(index, item)| lost(&now[index], item, format!("{place}[{index}]"))),
        _ => (now != then).then_some(place),
    }
}

#[test]
fn every_released_model_scores_as_it_did() {
    for (version, count) in [("0.2.0", 25), ("0.3.0", 8)] {
        let (_folder, path) = folder();
        let runs = unpack(version, &path(""));
        assert_eq!(runs.len(), count);
        for run in runs {
            let file = |name: &str| path(&format!("{run}/{name}"));
            let scores = fewgenes(&["predict", &file("model.json"), &path("new.tsv")]).unwrap();
            assert_same_scores(&scores, &read(&file("scores.tsv")), &run);
        }
    }
}

/// This pins the layouts in `store`, with every type inside them.
#[test]
fn a_study_of_the_present_format_is_written_again_byte_for_byte() {
    let (_folder, path) = folder();
    for run in unpack("0.3.0", &path("")) {
        let file = |name: &str| path(&format!("{run}/{name}"));
        fewgenes(&["replay", &file("study.json"), "--out", &file("again")]).unwrap();
        for name in ["study.json", "result.json", "model.json", "predictions.tsv"] {
            assert!(read(&file(&format!("again/{name}"))) == read(&file(name)), "{run}: {name}");
        }
    }
}

#[test]
fn every_released_study_opens_whole() {
    let (_folder, path) = folder();
    for run in unpack("0.2.0", &path("")) {
        let file = |name: &str| path(&format!("{run}/{name}"));
        fewgenes(&["replay", &file("study.json"), "--out", &file("again")]).unwrap();
        assert_eq!(read(&file("again/predictions.tsv")), read(&file("predictions.tsv")), "{run}");
        let scores = fewgenes(&["predict", &file("again/model.json"), &path("new.tsv")]).unwrap();
        assert_same_scores(&scores, &read(&file("scores.tsv")), &run);

        let json = |name: &str| serde_json::from_str::<Value>(&read(&file(name))).unwrap();
        let (mut now, then) = (json("again/result.json"), json("result.json"));
        // The curves' own steps are patients' times, which only the study keeps.
        now["survival"] =
            json("again/study.json")["content"]["findings"]["results"]["survival"].take();
        let documented = "signature performance verdict stability yardsticks panel_sizes comparison \
            published survival meaning labels multi_label work method details";
        for key in documented.split_whitespace() {
            assert_eq!(lost(&now[key], &then[key], key.into()), None, "{run}");
        }
        assert_eq!(now["data"]["classes"], then["data"]["classes"], "{run}");
    }
}
