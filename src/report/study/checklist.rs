//! The topics of the TRIPOD+AI reporting guideline, answered where the program knows the answer.

use super::guidelines::{self, Item, numbered};
use super::{cohorts, data, subject};
use crate::cohort::OutcomeKind;
use crate::measure::{Estimate, Measure};
use crate::report::Section;
use crate::report::number::counted;
use crate::report::performance::range;
use crate::study::{Findings, Results};

pub(super) fn section(findings: &Findings) -> Option<Section> {
    let (results, performance) = (&findings.results, findings.results.performance.as_ref()?);
    let (data, plan) = (&results.data, &results.plan);
    let smallest = data.outcomes.iter().flatten().map(|class| class.patients).min()?;

    let objective = format!(
        "To develop, and validate internally, a model of {} from gene expression.",
        subject(results)
    );
    let (outcome, counted_in, output) = match data.kind {
        OutcomeKind::Classes | OutcomeKind::Labels => (
            format!("in {} classes", data.classes().len()),
            format!("; {smallest} in the smallest class"),
            "A probability for each class; the call is the class most probable relative to its prevalence.",
        ),
        OutcomeKind::Survival => (
            "as the time to the event, with censoring".into(),
            format!("; {} with the event", data.classes()[1].patients),
            "A risk score, a risk group cut at the training median, and the probability of no event at any time.",
        ),
        OutcomeKind::Number => {
            ("as a number".into(), String::new(), "A number with its 95% prediction interval.")
        }
    };
    let outcome = format!("{}, {outcome}.", subject(results));
    let imbalance = match data.kind.is_classes() {
        true => "No resampling to balance classes; the decision rule gives them equal weight.",
        false => "Does not apply.",
    };
    let predictors = format!(
        "{} were candidates; selection was repeated in each fold.",
        counted(data.candidates, "feature")
    );
    let size = format!("{}{counted_in}.", counted(data.patients, "patient"));
    let analysis = format!(
        "{} with {}; tested by {}. See Methods.",
        results.method.name,
        results.method.classifier,
        cohorts::splits_in_words(results)
    );
    let software = format!(
        "fewgenes {}, seed {}; the input files' hashes are listed.",
        results.version, plan.seed
    );
    let censored = (data.censored_early > 0).then(|| {
        format!(
            " {} censored before the horizon, and so only in the survival curves.",
            data.censored_early
        )
    });
    let counts = outcome_counts(results);
    let flow = format!(
        "{} analysed{counts}; {} without an outcome left out.{}",
        counted(data.samples, "sample"),
        data.without_outcome,
        censored.unwrap_or_default(),
    );
    let development =
        format!("The final model was fitted on all {}{counts}.", counted(data.samples, "sample"));
    let sources = match results.cohorts.len() {
        0 | 1 => "Both come from one cohort.".into(),
        count if cohorts::were_left_out(results) => {
            format!("Each of {count} cohorts was tested on a model from the others.")
        }
        count => format!("Both come from the same {count} cohorts."),
    };
    let model = format!(
        "{}; the model file holds all that is needed to apply it.",
        counted(results.signature.len(), "gene")
    );
    let in_words = |(measure, value): (&Measure, &Estimate)| {
        let write = measure.writer();
        format!(
            "{} {} ({}).",
            measure.term().capitalised(),
            write(value.estimate),
            range(*value, write)
        )
    };
    let measured = performance.measures.iter().map(in_words).collect::<Vec<_>>().join(" ");
    let meaning = format!("{}.", findings.results.verdict.headline);

    #[rustfmt::skip]
    let items: [Item; 27] = [
        ("Title", "", "Name the population, the outcome, and that a model was developed."),
        ("Abstract", "", "Summarise the design, the data and the held-out results."),
        ("Background", "", "The clinical need, who would use the model, and known inequalities."),
        ("Objectives", &objective, ""),
        ("Data sources", "", "Where and when the samples were collected, and why they suit."),
        ("Participants", "", "Setting, eligibility and treatments received."),
        ("Data preparation", "Every step and repair is listed under the data.", "Any processing before the files were loaded."),
        ("Outcome", &outcome, "How, when and by whom it was assessed, and any blinding."),
        ("Predictors", &predictors, "The assay, its timing, and any blinding."),
        ("Sample size", &size, "Why that is enough."),
        ("Missing data", "A missing value became the gene's mean in the training fold.", "Why values are missing."),
        ("Analysis", &analysis, "Any differences between centres or batches."),
        ("Class imbalance", imbalance, ""),
        ("Fairness", if results.subgroups.is_empty() { "Not examined." } else { "Performance is given by subgroup." }, "How you checked it across groups of patients."),
        ("Model output", output, ""),
        ("Training and test data", &sources, "How any external cohort differs."),
        ("Ethics", "", "The approving body, and consent."),
        ("Open science", &software, "Funding, conflicts, protocol, registration and access to the data."),
        ("Patient involvement", "", "How patients and the public took part, if they did."),
        ("Participant flow", &flow, "Earlier exclusions, and the patients' characteristics."),
        ("Model development", &development, ""),
        ("Model specification", &model, "Where readers can get that file."),
        ("Performance", &measured, "Results in key subgroups."),
        ("Model updating", "None.", ""),
        ("Interpretation", &meaning, "What it means beside earlier work."),
        ("Limitations", if cohorts::were_left_out(results) { "The final model, fitted on all cohorts, has had no external test." } else { "Validation is internal only." }, "Bias, representativeness and sample size."),
        ("Use in practice", "For research use only.", "Handling of poor samples, the expertise needed, and next steps."),
    ];
    let source =
        "Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement. BMJ 2024;385:e078378.";
    let table = numbered("tripod-ai", "TRIPOD+AI, for a prediction model", &items, source);
    let explanation =
        "What a report of a prediction model should say, filled in as far as this analysis can.";
    Some(
        Section::folded("checklist", "TRIPOD+AI checklist", explanation)
            .with(table)
            .with_all(guidelines::table(results)),
    )
}

/// The samples of each class, or those censored and those with the event, in brackets.
fn outcome_counts(results: &Results) -> String {
    if results.data.kind == OutcomeKind::Number {
        return String::new();
    }
    let classes = data::named_classes(results).into_iter();
    let counts = classes.map(|(name, class)| format!("{name}: {}", class.samples));
    format!(" ({})", Vec::from_iter(counts).join("; "))
}
