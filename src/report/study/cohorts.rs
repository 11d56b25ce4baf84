//! Several cohorts: a forest plot, each gene's effect in each, and whether the signature transfers.

use super::each_gene;
use crate::measure::{Estimate, Measure, Pooled};
use crate::report::chart::{Ink, Row};
use crate::report::number::{counted, listed, percent, two_places};
use crate::report::performance::range;
use crate::report::terms::{FOLD, Term};
use crate::report::{Cell, Figure, Section, Table, Text};
use crate::resample::Resampling;
use crate::study::{CohortResult, Plan, Results, TransferFinding};
use crate::text;

const HETEROGENEITY: Term = Term::new(
    "I²",
    "The share of the differences between cohorts that chance does not explain. Near 0%, they agree as well as their sizes allow.",
);
const PREDICTION_INTERVAL: Term = Term::new(
    "range to expect in a new cohort",
    "The 95% prediction interval of a random-effects meta-analysis. It is wide when the cohorts are few or disagree.",
);

pub(super) fn were_left_out(results: &Results) -> bool {
    results.resampling == Some(Resampling::LeaveCohortOut)
}

/// How the samples were split, as the end of a sentence.
pub(super) fn splits_in_words(results: &Results) -> Text {
    let Plan { folds, repeats, .. } = results.plan;
    if were_left_out(results) {
        return format!("each of {} left out in turn", counted(results.cohorts.len(), "cohort"))
            .into();
    }
    text![
        format!("{folds} "),
        FOLD.worded("folds"),
        (repeats > 1).then(|| format!(", repeated {repeats} times"))
    ]
}

/// Whether the signature transfers, for the verdict.
pub(super) fn summary(results: &Results) -> Option<Text> {
    let transfer = results.transfer.as_ref()?;
    let (lead, rest) = match transfer.finding {
        TransferFinding::Transfers => {
            ("It transfers between cohorts.", "It held up in cohorts that the model had not seen.")
        }
        TransferFinding::RankingOnly => (
            "Its ranking transfers between cohorts, but its threshold may not.",
            "It ranked patients better than chance in the cohorts that it had not seen. Calibrate it on a few local patients before using its calls in another laboratory.",
        ),
        TransferFinding::OnAverage => (
            "It works on average, but may fail in a new cohort.",
            "Validate it locally before relying on it.",
        ),
        TransferFinding::NotShown => (
            "It was not shown to transfer between cohorts.",
            "In cohorts that the model had not seen, it was not clearly better than chance.",
        ),
        TransferFinding::Untested => (
            "Transfer between cohorts could not be tested.",
            "That takes two cohorts that each have enough patients of every kind.",
        ),
        TransferFinding::Confounded => (
            "Each cohort has only one kind of patient,",
            "so whatever differs between the laboratories looks like a difference in the outcome. Add a cohort that has both kinds.",
        ),
    };
    let ranking = results.performance.as_ref()?.ranking().0;
    let expected = transfer.pooled.get(&ranking).and_then(|it| it.new_cohort).map(|(low, high)| {
        let write = ranking.writer();
        text![
            " The ",
            PREDICTION_INTERVAL,
            format!(" is {} to {} for the ", write(low), write(high)),
            ranking.term(),
            "."
        ]
    });
    Some(text![Text::strong(lead), " ", rest, expected])
}

pub(super) fn section(results: &Results, shows_genes: bool) -> Option<Section> {
    let transfer = results.transfer.as_ref()?;
    let explanation = match transfer.finding {
        _ if were_left_out(results) => {
            "Each cohort was left out in turn, and each of its patients was scored alone by a model from the other cohorts."
        }
        TransferFinding::Confounded => {
            "The cohorts and the outcome coincide, so nothing could be measured within a cohort."
        }
        TransferFinding::Untested => {
            "The folds held patients of every cohort, and each measure was taken within a cohort."
        }
        _ => {
            "The folds held patients of both cohorts. The plots show the harder test: each cohort, scored by a model from the other alone."
        }
    };
    let forests = transfer
        .pooled
        .iter()
        .rev()
        .filter_map(|(&measure, pooled)| forest(results, measure, pooled));
    let section = Section::open("cohorts", "From one cohort to another", explanation);
    Some(
        section
            .with_all(forests)
            .with(table(results))
            .with_all(effects(results).filter(|_| shows_genes)),
    )
}

fn forest(results: &Results, measure: Measure, pooled: &Pooled) -> Option<Figure> {
    let (overall, write) = (results.performance.as_ref()?, measure.writer());
    let own = |cohort: &CohortResult| {
        let estimate = *cohort.unseen(were_left_out(results))?.measures.get(&measure)?;
        Some((format!("{} ({})", cohort.name, cohort.patients), estimate, Ink::Muted))
    };
    let rows = results.cohorts.iter().filter_map(own);
    let mut chart =
        overall.forest(measure, rows.chain([("Pooled".into(), pooled.mean, Ink::ACCENT)]));
    if let Some((low, high)) = pooled.new_cohort {
        let expected = Estimate { low, high, ..pooled.mean };
        let row = Row::estimate("A new cohort".into(), expected, Ink::Faint, write);
        chart.rows.push(Row { note: range(expected, write), ..row });
    }
    let caption = text![
        measure.with_its_interval(),
        format!(
            ", and each cohort's patients in brackets. Pooled by random effects, it is {} ({}), with ",
            write(pooled.mean.estimate),
            range(pooled.mean, write)
        ),
        HETEROGENEITY,
        format!(" of {}.", percent(pooled.i_squared)),
        pooled.new_cohort.map(|_| text![" The last row is the ", PREDICTION_INTERVAL, "."]),
        " The dashed line is chance.",
    ];
    let (name, title) = if measure == overall.ranking().0 {
        ("forest-ranking", "How well it ranks in each cohort")
    } else {
        ("forest-calls", "How well it calls in each cohort")
    };
    Some(chart.intervals(name, title, caption))
}

fn table(results: &Results) -> Table {
    let mut measures = results
        .performance
        .iter()
        .flat_map(|it| [it.ranking().0, it.headline().0])
        .collect::<Vec<_>>();
    measures.dedup();

    let unmeasured: Vec<_> =
        results.cohorts.iter().filter(|it| it.performance.is_none()).map(|it| &it.name).collect();
    Table::over(&results.cohorts)
        .column("Cohort", |it| &it.name)
        .column("Samples", |it| it.samples)
        .column("Patients", |it| it.patients)
        .measures(&measures, |it| it.performance.as_ref())
        .table("cohorts", "Each cohort, held out")
        .caption(text![
            (unmeasured.len() < results.cohorts.len()).then_some(
                "The study's overall figures are the means of these, weighted by size. "
            ),
            (!unmeasured.is_empty()).then(|| format!(
                "The outcome hardly varies within {}, so no measure is given there.",
                listed(&unmeasured, 6)
            )),
        ])
        .without_empty_columns()
}

fn effects(results: &Results) -> Option<Table> {
    let cohorts: Vec<_> =
        results.cohorts.iter().filter(|it| it.effects.iter().any(Option::is_some)).collect();
    cohorts.get(1)?;
    let effect = |gene: usize, cohort: usize| *cohorts[cohort].effects.get(gene)?;
    let agreeing = |gene: usize| {
        let known: Vec<f64> = (0..cohorts.len()).filter_map(|it| effect(gene, it)).collect();
        let higher = known.iter().filter(|&&effect| effect > 0.0).count();
        format!("{} of {}", higher.max(known.len() - higher), known.len())
    };
    let contrast = match results.data.classes() {
        [negative, positive] => format!("“{}” than in “{}”", positive.name, negative.name),
        _ => "its highest class than in the others".into(),
    };
    let caption = format!(
        "How many standard deviations higher a gene is in {contrast}. The genes were chosen on these same cohorts, which flatters the agreement."
    );
    let table = each_gene(results)
        .columns(cohorts.iter().map(|it| &it.name), |gene, cohort| {
            Some(Cell::number(effect(gene, cohort)?, two_places))
        })
        .column("Same direction", agreeing);
    Some(table.table("cohort-effects", "Each gene in each cohort").caption(caption))
}
