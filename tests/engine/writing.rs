//! What the command line writes, to its folder and to the terminal, and a second cohort's follow-up.

use fewgenes::report::{self, EXPORTS};
use fewgenes::store::SavedStudy;
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[path = "../../src/bin/fewgenes/folder.rs"]
mod folder;

const SAMPLES: usize = 40;
const QUICK: &str = "--repeats 1 --permutations 0 --threads 1";

/// Everything that was printed, as a success or a refusal.
fn fewgenes(folder: &TempDir, args: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fewgenes"));
    let output = command.current_dir(folder).args(args.split(' ')).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{printed}");
    if output.status.success() { Ok(printed) } else { Err(printed) }
}

fn value(gene: usize, sample: usize) -> f64 {
    8.0 + ((gene * 131 + sample * sample * 17 + gene * sample * 29) % 97) as f64 / 40.0
}

/// A fifth are followed for under a year, and all of those die.
fn days(sample: usize) -> usize {
    if sample.is_multiple_of(5) { 101 + sample } else { 500 + 31 * sample }
}

fn write_sheet(folder: &TempDir, name: &str, header: &str, row: impl Fn(usize) -> String) {
    let rows: String = (0..SAMPLES).map(|sample| format!("P{sample},{}\n", row(sample))).collect();
    fs::write(folder.path().join(name), format!("sample,{header}\n{rows}")).unwrap();
}

fn is_dead(sample: usize) -> bool {
    sample % 5 < 3
}

fn study() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let genes: Vec<String> = (0..30).map(|gene| format!("gene{gene}")).collect();
    write_sheet(&folder, "x.csv", &genes.join(","), |sample| {
        (0..30).map(|gene| format!("{:.3}1", value(gene, sample))).collect::<Vec<_>>().join(",")
    });
    write_sheet(&folder, "s.csv", "status,time,group", |sample| {
        let group = ["\u{1b}[31mrésistant", "\u{202e}other"][sample % 2];
        format!("{},{:.3}1,{group}", u8::from(is_dead(sample)), days(sample) as f64 / 30.4375)
    });
    folder
}

fn listing(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn an_input_is_never_replaced() {
    let folder = study();
    let sheet = fs::read(folder.path().join("s.csv")).unwrap();
    for (name, command) in [("predictions.tsv", "run"), ("scores.tsv", "predict o/model.json")] {
        fs::write(folder.path().join(name), &sheet).unwrap();
        let refusal =
            fewgenes(&folder, &format!("{command} x.csv ./{name} --outcome group --out ."))
                .unwrap_err();
        assert!(refusal.contains("is one of the input files"), "{refusal}");
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), sheet);
        fewgenes(&folder, &format!("run x.csv s.csv --outcome group --out o {QUICK}")).unwrap();
    }
    let saved = folder.path().join("o/study.json");
    let spaced = fs::read_to_string(&saved).unwrap() + "\n";
    fs::write(&saved, &spaced).unwrap();
    fewgenes(&folder, "replay o/study.json --out o").unwrap();
    assert_eq!(fs::read_to_string(saved).unwrap(), spaced);
}

/// Ctrl-C leaves the folder as it is at that moment, and nearly all the time goes into making files.
#[test]
fn nothing_hidden_is_in_the_folder_while_its_files_are_made() {
    let (out, names) = (tempfile::tempdir().unwrap(), ["a", "b", "c"]);
    let folder = folder::Folder::open(out.path(), "run", &names, true, &[]).unwrap();
    let make = |name| {
        let seen = listing(out.path());
        assert!(cfg!(windows) || seen.iter().all(|it| !it.starts_with('.')), "{seen:?}");
        (name, name)
    };
    folder.replace(names.into_iter().map(make), [("d.svg".into(), "d".into())]).unwrap();
    assert_eq!(listing(out.path()), ["a", "b", "c", "figures"]);
    for (name, content) in [("a", "a"), ("c", "c"), ("figures/d.svg", "d")] {
        assert_eq!(fs::read_to_string(out.path().join(name)).unwrap(), content);
    }
}

#[test]
fn one_document_gives_the_report_that_the_page_saves_and_the_figures() {
    let folder = study();
    let command = format!("run x.csv s.csv --outcome group --out o --figures {QUICK}");
    fewgenes(&folder, &command).unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join("o").join(name)).unwrap();
    let saved = SavedStudy::from_json("study.json", read("study.json").as_bytes()).unwrap();
    let document = report::document(&saved.findings);
    assert!(read("report.html") == (EXPORTS[0].content)(&saved));
    for (name, content) in document.files() {
        assert!(read(&format!("figures/{name}")) == content, "{name}");
    }
}

#[test]
fn a_result_replaces_the_earlier_one_whole_or_not_at_all() {
    let folder = study();
    let (out, figures) = (folder.path().join("o"), folder.path().join("o/figures"));
    let run = |more: &str| {
        fewgenes(&folder, &format!("run x.csv s.csv --out o {QUICK} --outcome {more}"))
    };
    run("group --figures").unwrap();
    assert!(listing(&figures).len() > 5);
    fs::write(figures.join("mine.svg"), "").unwrap();
    run("status").unwrap();
    assert_eq!(listing(&figures), ["mine.svg"]);

    let (names, model) = (listing(&out), fs::read(out.join("model.json")).unwrap());
    assert!(names.iter().all(|name| !name.starts_with('.')), "{names:?}");
    fs::remove_file(out.join("result.json")).unwrap();
    fs::create_dir(out.join("result.json")).unwrap();
    assert!(run("group").unwrap_err().contains("result.json cannot be written"));
    assert_eq!((listing(&out), fs::read(out.join("model.json")).unwrap()), (names, model));
}

#[test]
fn a_run_that_is_interrupted_while_it_writes_leaves_no_file_cut_short_and_no_mixture() {
    let folder = study();
    let out = folder.path().join("o");
    let command = |outcome: &str, out: &str| {
        format!("run x.csv s.csv --outcome {outcome} --out {out} --repeats 60 --permutations 0")
    };
    let files = |name: &str| -> Vec<(String, Vec<u8>)> {
        let path = folder.path().join(name);
        let read = |name: String| Some((name.clone(), fs::read(path.join(name)).ok()?));
        listing(&path).into_iter().filter_map(read).collect()
    };
    fewgenes(&folder, &command("status", "whole")).unwrap();
    fewgenes(&folder, &command("group", "o")).unwrap();
    let (earlier, later) = (files("o"), files("whole"));

    let mut run = Command::new(env!("CARGO_BIN_EXE_fewgenes"));
    let run = run.current_dir(&folder).args(command("status", "o").split(' '));
    let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let has_drafts = || listing(&out).iter().any(|name| out.join(name).is_dir());
    while !has_drafts() && run.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    // The program handles no signal, so this ends it just as Ctrl-C does.
    run.kill().unwrap();
    run.wait().unwrap();

    let left = files("o");
    let is_part_of = |result: &Vec<_>| left.iter().all(|file| result.contains(file));
    assert!(is_part_of(&earlier) || is_part_of(&later), "{:?}", listing(&out));
    assert!(!out.join("result.json").exists() || left.len() == earlier.len());
}

#[test]
fn names_reach_the_terminal_as_plain_text_and_a_spreadsheet_with_their_accents() {
    let folder = study();
    let printed = [
        fewgenes(&folder, &format!("run x.csv s.csv --outcome group --out o --figures {QUICK}"))
            .unwrap(),
        fewgenes(&folder, "inspect x.csv s.csv").unwrap(),
        fewgenes(&folder, "predict o/model.json x.csv").unwrap(),
        fewgenes(&folder, &format!("inspect \u{1b}[2J\u{202e}{}.csv", "x".repeat(3000)))
            .unwrap_err(),
    ];
    assert!(
        printed.iter().all(|text| text.contains('␛') && !text.contains(['\u{1b}', '\u{202e}'])),
        "{printed:?}"
    );
    assert!(printed[3].len() < 500);
    let tables =
        fs::read_dir(folder.path().join("o/figures")).unwrap().map(|it| it.unwrap().path());
    let tables = tables.filter(|path| path.extension().is_some_and(|it| it == "csv"));
    let accented: Vec<_> =
        tables.map(|it| fs::read_to_string(it).unwrap()).filter(|it| it.contains('é')).collect();
    assert!(!accented.is_empty() && accented.iter().all(|table| table.starts_with('\u{feff}')));
}

#[test]
fn a_file_is_refused_for_its_size_and_so_is_a_plan_whose_study_could_not_be_opened() {
    let folder = study();
    fs::File::create(folder.path().join("big.json")).unwrap().set_len(50_000_000_000).unwrap();
    assert!(fewgenes(&folder, "replay big.json --out o").unwrap_err().contains("is over 200 MB"));

    let dataset = crate::simulated::Population { genes: 10, effect: 0.0 }.dataset(&[100; 25], 1, 1);
    let plan = crate::simulated::plan("recommended", 200);
    let preview = fewgenes::study::preview(&dataset, &plan, &fewgenes::knowledge::Bundled).unwrap();
    assert!(preview.obstacle.unwrap().contains("Use fewer repeats"));
}

#[test]
fn result_json_has_no_patients_file_or_time() {
    let folder = study();
    let mut files = String::new();
    for sample in 0..SAMPLES {
        let rows: String =
            (0..30).map(|gene| format!("gene{gene}\t{:.3}1\n", value(gene, sample))).collect();
        fs::write(folder.path().join(format!("P{sample}.txt")), format!("gene\tvalue\n{rows}"))
            .unwrap();
        files += &format!("P{sample}.txt ");
    }
    let options = "--outcome status --horizon 2 --time-unit months --out o";
    let printed = fewgenes(&folder, &format!("run {files}s.csv {options} {QUICK}")).unwrap();
    assert!(
        printed.contains("“1” counted as the event") && printed.contains("in months. Left out"),
        "{printed}"
    );
    let result = json(folder.path().join("o/result.json"));
    assert!(!result.to_string().contains("P17"));
    let curves = result["survival"]["curves"].as_array().unwrap();
    let steps = || curves.iter().flat_map(|curve| curve.as_array().unwrap());
    assert!(steps().all(|step| (2.0 * step["time"].as_f64().unwrap()).fract() == 0.0));
    let events: u64 = steps().map(|step| step["events"].as_u64().unwrap()).sum();
    assert_eq!(events as usize, (0..SAMPLES).filter(|&sample| is_dead(sample)).count());
}

#[test]
fn a_second_cohorts_follow_up_is_read_afresh() {
    let folder = study();
    let options = "--outcome status --horizon 1 --time-unit months --out o";
    fewgenes(&folder, &format!("run x.csv s.csv {options} {QUICK}")).unwrap();
    let events = |options: &str| {
        let printed = fewgenes(
            &folder,
            &format!("predict o/model.json x.csv new.csv --out p --outcome {options}"),
        )?;
        assert!(
            printed.contains("counted as the event") && printed.contains("in days"),
            "{printed}"
        );
        let table = fs::read_to_string(folder.path().join("p/scores.tsv")).unwrap();
        let truth = table.lines().next().unwrap().split('\t').position(|it| it == "truth").unwrap();
        let is_event = |row: &&str| row.split('\t').nth(truth) == Some("event by 1 year");
        Ok::<_, String>(table.lines().filter(is_event).count())
    };
    let early = Ok((0..SAMPLES).filter(|&sample| is_dead(sample) && days(sample) < 365).count());
    let row = |words: [&'static str; 2]| {
        move |s| format!("{},{}", words[usize::from(is_dead(s))], days(s))
    };

    write_sheet(&folder, "new.csv", "vital,os_days", row(["alive", "dead"]));
    assert_eq!(events("vital"), early);
    write_sheet(&folder, "new.csv", "CNSR,time_days", row(["1", "0"]));
    assert_eq!(events("CNSR"), early);
    write_sheet(&folder, "new.csv", "status,time", row(["0", "1"]));
    assert!(events("status").unwrap_err().contains("Use --time-unit"));
    assert_eq!(events("status --time-unit days"), early);
    write_sheet(&folder, "new.csv", "Zustand,Tage", row(["lebt", "tot"]));
    assert_eq!(events("Zustand --event tot --time Tage --time-unit days"), early);
}
