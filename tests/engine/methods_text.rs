//! The methods text says what ran, and changes when the run does.

use crate::simulated::{Population, plan, run};
use fewgenes::catalogue::{self, METHODS};
use fewgenes::cohort::{Column, Labels, Training};
use fewgenes::dataset::Dataset;
use fewgenes::knowledge::Bundled;
use fewgenes::methods::{Request, SettingCard, SettingKind};
use fewgenes::papers::Details;
use fewgenes::progress::Task;
use fewgenes::report::{document, html};
use fewgenes::study::{Findings, Plan, Protocol, Study};

fn dataset() -> Dataset {
    Population { genes: 80, effect: 1.0 }.dataset(&[12, 12], 1, 3)
}

fn plan_with(method: &str, settings: &[(&str, &str)]) -> Plan {
    let mut plan = Plan { folds: 3, ..plan(method, 1) };
    plan.request.settings.extend(settings.iter().map(|&(key, value)| (key.into(), value.into())));
    plan
}

/// One section of the report, as its HTML.
fn section(findings: &Findings, id: &str) -> String {
    let report = html(&document(findings));
    let (_, rest) = report.split_once(&format!("<section id=\"{id}\"")).unwrap();
    rest.split_once("</section>").unwrap().0.into()
}

fn other_values(card: &SettingCard) -> Vec<String> {
    match &card.kind {
        SettingKind::Integer { least, .. } => vec![(least + 2).to_string()],
        SettingKind::Number { least, .. } => vec![least.to_string()],
        SettingKind::Flag => vec![(card.default == "false").to_string()],
        SettingKind::Choice(options) => options[1..].iter().map(|it| it.0.clone()).collect(),
        SettingKind::Words => vec!["module5".into()],
    }
}

#[test]
fn any_setting_that_changes_a_selection_changes_its_description() {
    let cohort = dataset().cohort;
    let profiles = Vec::from_iter(cohort.values.columns().into_iter().map(|it| it.to_vec()));
    let labels = Labels::independent((0..24).map(|sample| sample / 12).collect(), 2);
    let training = Training::new(profiles.iter().map(Vec::as_slice).collect(), labels);
    let mut changes = 0;
    for method in METHODS {
        let run = |setting: Option<(String, String)>| {
            let (method, settings) = (Some(method.id.into()), setting.into_iter().collect());
            let request = Request { method, settings, genes: Some(3), ..Request::default() };
            // A collection that has none of these genes is refused.
            let recipe = catalogue::recipe(&request, &cohort, &Bundled).ok()?;
            let selection = recipe.select(&training, Task::unwatched(1));
            Some(((selection.genes, selection.candidates), recipe.selector.describe(&recipe)))
        };
        let Some(usual) = run(None) else { continue };
        for card in method.settings() {
            // The full search takes minutes.
            for value in other_values(&card).into_iter().filter(|value| value != "full") {
                let Some(other) = run(Some((card.key.clone(), value))) else { continue };
                changes += usize::from(other.0 != usual.0);
                assert!(other.0 == usual.0 || other.1 != usual.1, "{} {}", method.id, card.key);
            }
        }
    }
    assert!(changes > 30, "{changes}");
}

#[test]
fn the_text_gives_the_size_of_the_search_that_ran() {
    let of = |settings: &[(&str, &str)]| {
        let findings = run(&dataset(), plan_with("pathway-ga", settings));
        (section(&findings, "methods"), findings.results.work.candidates)
    };
    let (vote, usual) = of(&[]);
    assert!(vote.contains("population of 50 ") && vote.contains("for 20 generations"));
    let (smaller, work) = of(&[("population", "12"), ("generations", "4")]);
    assert!(smaller.contains("population of 12 ") && smaller.contains("for 4 generations"));
    assert!(work < usual / 10);
    let (single, _) = of(&[("search", "single")]);
    assert!(single.contains("population of 100 ") && !single.contains("got a vote"));
    let (control, _) = of(&[("search", "relevance")]);
    assert!(control.contains("with no search"));
    assert!(!["enetic algorithm", "population", "Luque"].iter().any(|it| control.contains(it)));
}

#[test]
fn a_cut_made_by_hand_is_owned_up_to_in_the_text_and_the_verdict() {
    let dataset = Population { genes: 80, effect: 3.0 }.dataset(&[12, 12], 1, 3);
    for (clusters, by_hand) in [("0", false), ("7", true)] {
        let findings = run(&dataset, plan_with("cluster", &[("clusters", clusters)]));
        assert_eq!(section(&findings, "methods").contains("Every step that"), !by_hand);
        assert_eq!(document(&findings).verdict.to_string().contains("fixed by hand"), by_hand);
    }
}

#[test]
fn the_text_and_the_checklist_follow_the_cohorts_the_threshold_and_the_counts() {
    let mut dataset = Population { genes: 40, effect: 2.0 }.dataset(&[24, 18], 1, 3);
    let plain = run(&dataset, plan_with("recommended", &[]));
    assert!(section(&plain, "methods").contains("stratified 3-fold cross-validation"));
    assert_eq!(section(&plain, "checklist").matches("(class0: 24; class1: 18)").count(), 2);

    let values = (0..42).map(|sample| Some(format!("site{}", sample % 3))).collect();
    dataset.cohort.columns.push(Column { name: "site".into(), values });
    dataset.cohort.cohort_column = Some("site".into());
    let mut plan = plan_with("recommended", &[]);
    plan.aim.sensitivity = Some(0.9);
    let findings = run(&dataset, plan);
    let text = section(&findings, "methods");
    assert!(text.contains("leaving out each of 3 cohorts") && !text.contains("3-fold"));
    assert!(text.contains("for 90% sensitivity"));
    assert!(!section(&findings, "checklist").contains("one cohort"));
}

#[test]
fn rates_that_exceed_one_and_unknown_settings_are_refused() {
    let refusal = |settings| {
        Study::new(&dataset(), plan_with("ga", settings), &Bundled).err().map(|it| it.to_string())
    };
    assert_eq!(refusal(&[("crossover-rate", "0.931"), ("mutation-rate", "0.02")]), None);
    assert!(refusal(&[("crossover-rate", "0.95")]).unwrap().contains("no more than 1 together"));
    assert!(refusal(&[("beta", "1")]).unwrap().contains("population, generations"));
}

#[test]
fn pathways_may_be_named_as_the_table_shows_them_commas_and_all() {
    let mut dataset = dataset();
    dataset.cohort.gene_sets[2].name = "Valine, leucine and isoleucine".into();
    dataset.cohort.gene_sets[3].name = "Valine".into();
    let typed = "module1, valine,leucine and isoleucine; Valine\nMODULE1";
    let results = run(&dataset, plan_with("pathway-ga", &[("pathways", typed)])).results;
    let Details::Pathways(table) = results.paper.details else { panic!("no table") };
    let mut names = Vec::from_iter(table.rows.into_iter().map(|row| row.name));
    names.sort();
    assert_eq!(names, ["Valine", "Valine, leucine and isoleucine", "module1"]);

    for (feature, entrez) in dataset.cohort.features.iter_mut().zip([596, 581, 836, 842]) {
        feature.entrez = Some(entrez);
    }
    for typed in ["Apoptosis (04210)", "04210 Apoptosis", "hsa04210"] {
        let plan = plan_with("pathway-ga", &[("collection", "kegg"), ("pathways", typed)]);
        assert!(run(&dataset, plan).results.method.description.contains("by Apoptosis (04210)."));
    }
}

#[test]
fn a_published_strategy_stands_beside_the_held_out_accuracy_of_its_own_pathway() {
    let settings =
        [("strategies", "true"), ("search", "single"), ("generations", "2"), ("population", "10")];
    let mut plan = Plan { protocol: Protocol::Published, ..plan_with("pathway-ga", &settings) };
    plan.request.genes = Some(3);
    let findings = run(&dataset(), plan);
    let held_out = findings.results.paper.strategies.as_ref().unwrap();
    assert!(held_out.strategies.iter().any(|it| it.pathway.is_some() && it.pathway_runs < 1.0));
    assert!((held_out.pathways.iter().map(|it| it.folds).sum::<f64>() - 6.0).abs() < 1e-9);

    let files = Vec::from_iter(document(&findings).files());
    let table = &files.iter().find(|file| file.0 == "published-strategies.csv").unwrap().1;
    let rows = table.lines().map(|line| Vec::from_iter(line.split(',')));
    let guided = Vec::from_iter(rows.filter(|row| row[1].starts_with("module")));
    assert_eq!(guided.len(), 6);
    for row in guided {
        let own =
            held_out.pathways.iter().find(|it| it.id == row[1]).map_or(-1.0, |it| it.accuracy);
        assert!((row[5].parse().unwrap_or(-1.0) - own).abs() < 1e-3, "{row:?}");
    }
}
