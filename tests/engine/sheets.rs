//! Clinical sheets as people save them: their columns' types, and the follow-up that they give.

use chrono::{Datelike, Days, NaiveDate};
use fewgenes::cohort::{ClassRule, ColumnKind, FollowUp, Question, Status, Target, TimeUnit};
use fewgenes::dataset::Dataset;
use fewgenes::formats::{Bytes, Corrections, Input};
use fewgenes::knowledge::Bundled;
use fewgenes::progress::Unwatched;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SAMPLES: usize = 60;

type Cells<'a> = (&'a str, &'a dyn Fn(usize) -> String);

fn days(sample: usize) -> usize {
    100 + sample * 37 % SAMPLES * 41
}

fn is_dead(sample: usize) -> bool {
    sample % 2 == 1
}

fn either(dead: impl ToString, alive: impl ToString) -> impl Fn(usize) -> String {
    move |sample| if is_dead(sample) { dead.to_string() } else { alive.to_string() }
}

fn plain_days(sample: usize) -> String {
    days(sample).to_string()
}

fn grouped(number: usize, mark: char) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{}{mark}{:03}", number / 1000, number % 1000)
    }
}

fn rows(columns: &[Cells]) -> Vec<Vec<String>> {
    let header = ["sample"].into_iter().chain(columns.iter().map(|it| it.0)).map(String::from);
    let row =
        |s: usize| [format!("S{s}")].into_iter().chain(columns.iter().map(|it| it.1(s))).collect();
    [header.collect()].into_iter().chain((0..SAMPLES).map(row)).collect()
}

fn text(columns: &[Cells], separator: &str) -> String {
    rows(columns).iter().map(|row| row.join(separator) + "\n").collect()
}

fn open_with(sheet: impl Into<Vec<u8>>, corrections: &str) -> Result<Dataset, String> {
    let line = |name: &str, cell: &dyn Fn(usize) -> String| {
        (0..SAMPLES).fold(name.to_owned(), |line, sample| line + "\t" + &cell(sample)) + "\n"
    };
    let mut values = line("gene", &|sample| format!("S{sample}"));
    for gene in 0..80 {
        values +=
            &line(&format!("gene{gene}"), &|sample| format!("{}.{sample}5", (gene * sample) % 11));
    }
    let files = [Bytes::new("values.tsv", values), Bytes::new("sheet", sheet)];
    let corrections: Corrections = serde_json::from_str(corrections).unwrap();
    let inputs: [&dyn Input; 2] = [&files[0], &files[1]];
    Dataset::open(&inputs, &corrections, &Bundled, &Unwatched).map_err(|error| error.to_string())
}

fn open(columns: &[Cells]) -> Dataset {
    open_with(text(columns, "\t"), "{}").unwrap()
}

fn values(dataset: &Dataset, column: &str) -> Vec<String> {
    let values = &dataset.cohort.column(column).unwrap().values;
    values.iter().map(|value| value.clone().unwrap_or_default()).collect()
}

fn each(cell: impl Fn(usize) -> String) -> Vec<String> {
    (0..SAMPLES).map(cell).collect()
}

fn ask(dataset: &Dataset, status: &str, change: impl Fn(&mut FollowUp)) -> Result<Target, String> {
    let mut follow_up = FollowUp { horizon: Some(3.0), ..FollowUp::default() };
    change(&mut follow_up);
    let question = Question { follow_up: Some(follow_up), ..Question::about(status) };
    Target::new(&dataset.cohort, &question).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_true_times(target: Result<Target, String>) {
    let followed = target.unwrap().followed;
    let found: Vec<_> = followed
        .iter()
        .map(|it| ((it.time.years * 365.25).round() as usize, it.time.had_event))
        .collect();
    assert_eq!(
        found,
        (0..SAMPLES).map(|sample| (days(sample), is_dead(sample))).collect::<Vec<_>>()
    );
}

#[test]
fn thousands_marks_give_the_plain_numbers() {
    for (mark, separator) in
        [('.', ";"), (',', ";"), (',', "\t"), ('.', "\t"), (' ', ","), ('\'', ",")]
    {
        let sheet = text(
            &[("os_days", &|s| grouped(days(s), mark)), ("bmi", &|s| format!("2{s}.5"))],
            separator,
        );
        assert_eq!(values(&open_with(sheet, "{}").unwrap(), "os_days"), each(plain_days), "{mark}");
    }
}

#[test]
fn three_decimals_stay_decimals_and_a_doubtful_mark_is_asked_about() {
    let dose = |sample: usize| format!("{}.{:03}", 1 + sample % 7, sample * 13 + 1);
    assert_eq!(values(&open(&[("dose", &dose)]), "dose"), each(dose));
    let sheet =
        text(&[("os_days", &|s| if s == 4 { "1,266".into() } else { plain_days(s) })], "\t");
    assert!(open_with(sheet.clone(), "{}").unwrap_err().contains("line 6"));
    let chosen = open_with(sheet, r#"{"files": {"sheet": {"decimal": "point"}}}"#).unwrap();
    assert_eq!(values(&chosen, "os_days")[4], "1266");
}

#[test]
fn stray_cells_leave_a_column_numeric_and_are_named() {
    let strays = [
        (">89", "89"),
        ("<1", "1"),
        ("-", ""),
        ("lost to FU", ""),
        ("999", ""),
        ("54,5", "54.5"),
        ("61 years", ""),
    ];
    let age =
        |sample: usize| strays.get(sample).map_or((30 + sample).to_string(), |it| it.0.into());
    let dataset = open(&[("age", &age), ("grade", &|s| ["1", "2", "3", "X"][s % 4].into())]);
    assert_eq!(values(&dataset, "age")[..7], strays.map(|it| it.1));
    let notes = dataset.notes.join("\n");
    for named in [">89 as 89", "\"lost to FU\"", "cannot be true, and were read as missing: 999"] {
        assert!(notes.contains(named), "{notes}");
    }
    let kinds: Vec<_> = dataset.cohort.columns.iter().map(|column| column.kind()).collect();
    assert_eq!(kinds, [ColumnKind::Number, ColumnKind::Category]);
}

fn spelled(date: NaiveDate, spelling: usize) -> String {
    let (year, month, day) = (date.year(), date.month(), date.day());
    let name = chrono::Month::try_from(month as u8).unwrap().name();
    match spelling {
        0 => format!("{year}-{month:02}-{day:02}"),
        1 => format!("{day:02}/{month:02}/{year}"),
        2 => format!("{month}/{day}/{:02}", year % 100),
        3 => format!("{day}.{month}.{year} 14:30"),
        4 => format!("{day:02}{}{year}", name[..3].to_uppercase()),
        5 => format!("{name} {day}, {year}"),
        6 => format!("{year}/{month}/{day}T00:00:00Z"),
        7 => format!("{year}年{month}月{day}日"),
        8 => format!("{year}{month:02}{day:02}"),
        _ => (date - NaiveDate::from_ymd_opt(1899, 12, 30).unwrap()).num_days().to_string(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn dates_in_any_spelling_give_the_true_times(year in 1985..2020, step in 3..25u64, spelling in 0..10usize) {
        let date = |sample: usize, later: usize| {
            let first = NaiveDate::from_ymd_opt(year, 1, 1).unwrap();
            spelled(first + Days::new(step * sample as u64 + later as u64), spelling)
        };
        let dataset = open(&[
            ("date_of_birth", &|_| "1950-01-01".into()),
            ("Surgery date", &|s| date(s, 0)),
            ("Date of death", &|s| either(date(s, days(s)), "-")(s)),
            ("Last contact date", &|s| date(s, days(s) - 50 * usize::from(is_dead(s)))),
            ("status", &either("Dead", "Alive")),
        ]);
        assert_true_times(ask(&dataset, "status", |_| ()));
    }
}

#[test]
fn day_and_month_are_never_guessed() {
    let date = |year: usize| {
        move |s: usize| format!("{:02}/{:02}/{}", 1 + s % 12, 1 + s % 5, year + s % 7 * (year % 2))
    };
    let sheet = text(
        &[("start", &date(2010)), ("end", &date(2011)), ("status", &either("Dead", "Alive"))],
        ",",
    );
    let refusal = ask(&open_with(sheet.clone(), "{}").unwrap(), "status", |_| ()).unwrap_err();
    assert!(refusal.contains("whether the day or the month comes first"), "{refusal}");
    let chosen = open_with(sheet, r#"{"files": {"sheet": {"dates": "month-first"}}}"#).unwrap();
    assert_eq!(values(&chosen, "start")[7], "2010-08-03");

    let half_converted = |s: usize| match 1 + s % 28 {
        day @ ..=12 => format!("2010-{day:02}-03"),
        day => format!("{day}/03/2010"),
    };
    assert!(open(&[("start", &half_converted)]).notes.concat().contains("swapped day and month"));
}

#[test]
fn legacy_encodings_read_as_utf_8_does() {
    let labels = [
        (encoding_rs::WINDOWS_1252, ["résistant", "répondeur", "rèsistant"]),
        (encoding_rs::GBK, ["肿瘤", "正常", "癌旁组织"]),
        (encoding_rs::WINDOWS_1251, ["опухоль", "норма", "метастаз"]),
    ];
    for (encoding, labels) in labels {
        let label = |sample: usize| labels[sample % 3].to_owned();
        // The first letter beyond ASCII comes long after the start.
        let sheet = format!("#{}\n", "x".repeat(70_000)) + &text(&[("group", &label)], ",");
        let dataset = open_with(encoding.encode(&sheet).0, "{}").unwrap();
        assert_eq!(values(&dataset, "group"), each(label));
    }
}

#[test]
fn a_semicolon_in_every_note_does_not_split_a_comma_separated_sheet() {
    for note in ["\"grade 2; ER+\"", "grade 2; ER+", "\"a; b; c\""] {
        let sheet = text(&[("class", &either("a", "b")), ("note", &|_| note.into())], ",");
        assert_eq!(values(&open_with(sheet, "{}").unwrap(), "class"), each(either("a", "b")));
    }
}

/// `tools/expected/files.py` writes the workbooks.
#[test]
fn merged_cells_are_filled_and_blank_ones_are_not() {
    let patient = |s: usize| if s.is_multiple_of(3) { format!("P{s}") } else { String::new() };
    for ending in ["xlsx", "xls", "ods"] {
        let book = std::fs::read(format!("tests/fixtures/merged/sheet.{ending}")).unwrap();
        let dataset = open_with(book, "{}").unwrap();
        assert_eq!(values(&dataset, "patient"), each(|sample| patient(sample / 3 * 3)));
        assert_eq!(values(&dataset, "remark"), each(patient));
    }
}

#[test]
fn names_cannot_steer_a_terminal_reverse_a_sentence_or_fill_a_page() {
    let long = |middle: &str| format!("{0}{middle}{0}", "long ".repeat(900));
    let labels =
        ["\u{1b}[32mred".into(), "\u{202e}tumour".into(), "tumour".into(), long("a"), long("b")];
    let found = values(&open(&[("group", &|sample| labels[sample % 5].clone())]), "group");
    assert_eq!(found[..3], ["␛[32mred", "tumour", "tumour"]);
    assert!(found[3] != found[4] && found[3].len() < 100);
}

#[test]
fn a_status_is_read_with_its_columns_name() {
    #[rustfmt::skip]
    let certain = [
        ("event", "1", "0"), ("OS", "1", "0"), ("os_status", "1.0", "0.0"), ("Died", "Y", "N"),
        ("CNSR", "0", "1"), ("isCensored", "FALSE", "TRUE"), ("alive", "no", "yes"),
        ("disease_free", "0", "1"), ("event_free", "no", "yes"), ("Relapse Free Status", "1", "0"),
        ("censored", "1:DECEASED", "0:LIVING"), ("DSS_STATUS", "1:DEAD WITH TUMOR", "0:ALIVE OR DEAD TUMOR FREE"),
        ("alive", "Dead", "Alive"), ("status", "Recurred/Progressed", "DiseaseFree"),
        ("status", "Dead of disease", "Alive, no evidence of disease"), ("status", "relapse", "no relapse"),
    ];
    for (name, dead, alive) in certain {
        let dataset = open(&[(name, &either(dead, alive)), ("time_days", &plain_days)]);
        assert_true_times(ask(&dataset, name, |_| ()));
    }
    #[rustfmt::skip]
    let unclear = [
        ("cens", "1", "0"), ("overall_survival", "0", "1"), ("vital_status", "no", "yes"), ("status", "2", "1"),
        ("dead_or_alive", "1", "0"), ("status", "Dead", "Alive with disease"), ("dfs", "Recurred", "Never disease free"),
        ("status", "Dead, tumor free", "Alive"), ("status", "possible relapse", "NED"), ("status", "Dead", "No show"),
    ];
    for (name, dead, alive) in unclear {
        let dataset = open(&[(name, &either(dead, alive)), ("time_days", &plain_days)]);
        assert!(
            ask(&dataset, name, |_| ()).unwrap_err().contains("Say which levels"),
            "{name} {alive}"
        );
        assert_true_times(ask(&dataset, name, |it| {
            (it.statuses, it.lists_every_event) = ([(dead.into(), Status::Event)].into(), true);
        }));
    }
}

#[test]
fn answering_one_level_answers_no_other_and_ignorance_is_not_survival() {
    let levels = ["A", "B", "Not assessed", "No data", "-"];
    let mut follow_up =
        FollowUp { statuses: [("A".into(), Status::Event)].into(), ..FollowUp::default() };
    let (event, left_out) = (Some(Status::Event), Some(Status::LeftOut));
    assert_eq!(follow_up.meanings("status", &levels), [event, None, left_out, left_out, left_out]);
    follow_up.lists_every_event = true;
    assert_eq!(follow_up.meanings("status", &levels)[1..3], [Some(Status::NoEvent), left_out]);
}

#[test]
fn a_time_to_death_is_paired_with_the_last_contact_whichever_is_named() {
    for blank in ["'--", "0", "alive"] {
        let dataset = open(&[
            ("vital_status", &either("Dead", "Alive")),
            ("days_to_birth", &|sample| format!("-2{sample:04}")),
            ("days_to_recurrence", &|sample| (days(sample) / 3).to_string()),
            ("days_to_death", &|s| either(days(s), blank)(s)),
            ("days_to_last_follow_up", &|s| either(days(s) / 2, days(s))(s)),
        ]);
        for time in [None, Some("days_to_death"), Some("days_to_last_follow_up")] {
            assert_true_times(ask(&dataset, "vital_status", |it| it.time = time.map(String::from)));
        }
    }
}

#[test]
fn each_status_finds_the_time_of_its_own_endpoint() {
    let months = |s: usize| (days(s) as f64 * 12.0 / 365.25).to_string();
    let dataset = open(&[
        ("OS_STATUS", &either(1, 0)),
        ("OS_MONTHS", &|sample| (sample + 20).to_string()),
        ("PFS_STATUS", &either(1, 0)),
        ("PFS_MONTHS", &months),
        ("status", &either(1, 0)),
    ]);
    assert_true_times(ask(&dataset, "PFS_STATUS", |_| ()));
    assert!(ask(&dataset, "status", |_| ()).unwrap_err().contains("“OS_MONTHS” or “PFS_MONTHS”"));
    assert_eq!(TimeUnit::named_in("FU (wks)"), Some(TimeUnit::Weeks));
}

#[test]
fn a_status_that_has_lost_its_times_stops_the_run() {
    let dataset = open(&[
        ("status", &either("Dead", "Alive")),
        ("days_to_death", &|s| either(days(s), "")(s)),
    ]);
    let refusal = ask(&dataset, "status", |_| ()).unwrap_err();
    assert!(
        refusal.contains("Of the 30 samples without the event (“Alive”), 30 have no"),
        "{refusal}"
    );
}

#[test]
fn the_account_says_who_was_left_out_and_why() {
    let dataset = open(&[
        ("status", &|s| {
            ["", "Not assessed"].get(s).map_or(either("Dead", "Alive")(s), |&it| it.into())
        }),
        ("os_days", &|s| ["5", "5", "-7", "lost"].get(s).map_or(plain_days(s), |&it| it.into())),
    ]);
    let early = (4..SAMPLES).filter(|&sample| !is_dead(sample) && days(sample) < 1096).count();
    assert_eq!(
        ask(&dataset, "status", |_| ()).unwrap().follow_up.unwrap().sentences().join(" "),
        format!(
            "In “status”, “Dead” counted as the event, and “Alive” as no event. The follow-up time was “os_days”, in days. Left out: 1 sample with no status; 1 sample with the status “Not assessed”; 1 sample with no time; 1 sample with a negative time, namely S2 (-7 days); {early} samples last seen before the horizon, whose outcome by then is not known."
        )
    );
}

#[test]
fn the_future_is_known_by_name_or_by_content_however_the_status_is_read() {
    let dataset = open(&[
        ("status", &either("Dead", "Alive")),
        ("time_days", &plain_days),
        ("lastFollowUp", &|sample| (sample % 9).to_string()),
        ("age", &|sample| (40 + sample % 23).to_string()),
        ("prior_relapse", &|sample| (sample % 3).to_string()),
        ("5-FU", &|sample| (sample % 3).to_string()),
        ("Dauer", &|sample| (days(sample) / 30).to_string()),
        ("autopsy", &|s| either(s % 5, "")(s)),
    ]);
    let plain = Question::about("status");
    let later = Target::new(&dataset.cohort, &plain).unwrap().later_columns;
    assert_eq!(later, ["status", "time_days", "lastFollowUp"]);
    let later = ask(&dataset, "status", |_| ()).unwrap().later_columns;
    assert_eq!(later, ["status", "time_days", "lastFollowUp", "Dauer", "autopsy"]);
}

#[test]
fn the_preview_reaches_the_cell_that_a_refusal_names() {
    let row = |gene: usize| {
        let cell = |sample| {
            if (gene, sample) == (3500, 20) { "oops".into() } else { format!("{sample}.5") }
        };
        format!("gene{gene}\t{}\n", each(cell).join("\t"))
    };
    let header = format!("gene\t{}\n", each(|sample| format!("S{sample}")).join("\t"));
    let file = Bytes::new("values.tsv", header + &(0..3600).map(row).collect::<String>());
    let error = Dataset::open(&[&file], &Corrections::default(), &Bundled, &Unwatched).unwrap_err();
    assert!(error.to_string().contains("line 3502, column 22"), "{error}");
    let preview = error.reports()[0].preview.as_ref().unwrap();
    let column = preview.columns.iter().position(|column| column.position == 22).unwrap();
    let cell = |line| &preview.rows.iter().find(|row| row.line == line).unwrap().cells[column];
    assert_eq!([cell(1), cell(3502)], ["S20", "oops"]);
}

#[test]
fn mapping_a_status_to_a_models_classes_does_not_skip_the_horizon() {
    let trained = FollowUp { horizon: Some(1.0), ..FollowUp::default() };
    let rule =
        |name: &str, level: &str| ClassRule { name: name.into(), levels: vec![level.into()] };
    let classes = vec![rule("event by 1 year", "dead"), rule("no event by 1 year", "alive")];
    let mut question = Question::about("vital");
    question.outcome_mut().classes = classes;
    let read =
        |columns: &[Cells]| trained.read_new_cohort("event", &open(columns).cohort, &question);
    let status = either("dead", "alive");
    let found = read(&[("vital", &status), ("os_days", &plain_days)]).unwrap().unwrap().classes();
    assert!((0..SAMPLES).all(|s| (found[s] == Some(true)) == (is_dead(s) && days(s) <= 365)));
    assert!(read(&[("vital", &status)]).unwrap_err().to_string().contains("follow-up time"));
}
