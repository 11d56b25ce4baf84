//! The workbook: a row for each patient, whose formulas give what `predict` gives.

use super::sheet::validity;
use super::xlsx::{self, Cell, Sheet, column};
use crate::model::{Entry, Formula, LockedModel, RESEARCH_USE};
use crate::prepare::LAST_CYCLE;
use crate::report::model::{doubt, labels};

/// A plate's worth of patients, after the two examples.
const PATIENTS: usize = 96;
/// The rows of the second sheet, from one.
const WEIGHTS: usize = 2;
const CUTOFF: &str = "Model!$B$3";
const ZONE: [&str; 2] = ["Model!$B$4", "Model!$C$4"];
const INTERCEPT: &str = "Model!$B$5";
const SLOPE: &str = "Model!$B$6";
const CLASSES: [&str; 2] = ["Model!$B$7", "Model!$C$7"];

pub(super) fn workbook(model: &LockedModel, formula: &Formula) -> Vec<u8> {
    xlsx::write(&[patients(model, formula), constants(model, formula)])
}

fn constants(model: &LockedModel, formula: &Formula) -> Sheet {
    let row = |name: &str, cells: Vec<Cell>| {
        [Cell::Heading(name.into())].into_iter().chain(cells).collect()
    };
    let numbers = |numbers: &[f64]| numbers.iter().copied().map(Cell::Number).collect();
    let weight = if matches!(formula.entry, Entry::Cycles { .. }) {
        "Weight of minus Ct"
    } else {
        "Weight of log2 value"
    };
    let rows = vec![
        row("Gene", labels(model).into_iter().map(Cell::Heading).collect()),
        row(weight, numbers(&formula.weights)),
        row("Cut-off", numbers(&[formula.cutoff])),
        row("Indeterminate from, to", numbers(&formula.zone.unwrap_or([formula.cutoff; 2]))),
        row("Log odds at a score of 0", numbers(&[formula.intercept])),
        row("Log odds for each unit", numbers(&[formula.slope])),
        row(
            "Call below, above",
            model.class_names().into_iter().map(|it| Cell::Text(it.into())).collect(),
        ),
        row("Model's fingerprint", vec![Cell::Text(model.fingerprint())]),
    ];
    Sheet { name: "Model", rows }
}

fn patients(model: &LockedModel, formula: &Formula) -> Sheet {
    let instruction = match formula.entry {
        Entry::Cycles { .. } => "Enter each gene's Ct in the shaded cells. Any text, such as Undetermined, is a non-detect. Leave a failed well empty.".into(),
        Entry::Linear => "Enter each gene's value in the shaded cells, not logged. These are not Ct values.".into(),
        Entry::Prepared => format!("Enter each gene's prepared log2 value in the shaded cells. These are not Ct values. {}", model.pipeline.preparation.steps.join(" ")),
    };
    let doubt = doubt(model).map(|words| format!(" {words}")).unwrap_or_default();
    let genes = labels(model);
    let results = ["Score".to_owned(), format!("p_{}", model.class_names()[1]), "Call".into()];
    let working = genes.iter().map(|gene| format!("Value of {gene}"));
    let headings =
        ["Sample".to_owned()].into_iter().chain(genes.clone()).chain(results).chain(working);
    let mut rows = vec![
        vec![Cell::Heading(format!(
            "Scores for “{}”. {RESEARCH_USE}{doubt}",
            model.outcome().name
        ))],
        vec![Cell::Text(validity(model))],
        vec![Cell::Text(instruction)],
        headings.map(Cell::Heading).collect(),
    ];
    for patient in 0..formula.examples.len() + PATIENTS {
        let example = formula.examples.get(patient);
        let name = example
            .map_or(Cell::Input(None), |_| Cell::Text(["Example A", "Example B"][patient].into()));
        let entries = (0..genes.len()).map(|gene| Cell::Input(example.map(|it| it[gene])));
        let formulas = formulas(formula, rows.len() + 1).into_iter().map(Cell::Formula);
        rows.push([name].into_iter().chain(entries).chain(formulas).collect());
    }
    Sheet { name: "Patients", rows }
}

/// The score, the probability and the call of one row, and then each gene's value in the score.
fn formulas(formula: &Formula, row: usize) -> Vec<String> {
    let genes = formula.weights.len();
    let at = |place: usize| format!("{}{row}", column(place));
    let span = |first: usize| format!("{}:{}", at(first), at(first + genes - 1));
    let (entries, score, values) = (span(1), at(genes + 1), span(genes + 4));
    let weights = format!("Model!$B${WEIGHTS}:${}${WEIGHTS}", column(genes));
    let value = |entry: String| match formula.entry {
        Entry::Cycles { is_centred } => {
            let latest = format!("IFERROR(LARGE({entries},COUNTIF({entries},\">=99\")+1),0)");
            let level =
                format!("AVERAGEIFS({entries},{entries},\"<{LAST_CYCLE}\",{entries},\"<>0\")");
            let cycle =
                format!("IF(AND(N({entry})<>0,N({entry})<99),{entry},MAX({LAST_CYCLE},{latest}))");
            format!("IF(TRIM({entry})=\"\",\"\",{}-{cycle})", if is_centred { &level } else { "0" })
        }
        Entry::Linear => format!("IF(ISNUMBER({entry}),SIGN({entry})*LOG(ABS({entry})+1,2),\"\")"),
        Entry::Prepared => format!("IF(ISNUMBER({entry}),{entry},\"\")"),
    };
    // A sample in which nothing at all was detected has failed.
    let is_whole = format!("AND(COUNT({values})={genes},COUNT({entries})>0)");
    let call = format!("IF({score}>{CUTOFF},{},{})", CLASSES[1], CLASSES[0]);
    let results = [
        format!("IF({is_whole},SUMPRODUCT({values},{weights}),\"\")"),
        format!("IF({score}=\"\",\"\",1/(1+EXP(-{INTERCEPT}-{SLOPE}*{score})))"),
        format!(
            "IF({score}=\"\",\"\",IF(AND({score}>{},{score}<={}),\"indeterminate\",{call}))",
            ZONE[0], ZONE[1]
        ),
    ];
    results.into_iter().chain((1..=genes).map(at).map(value)).collect()
}
