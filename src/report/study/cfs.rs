//! What multi-label CFS saw in its genes: their correlations, and their pathways.

use super::{class_names, enrichment, signature_labels};
use crate::cohort::OutcomeKind;
use crate::papers::Details;
use crate::papers::ml_cfs::{CfsDetails, ListedPathway};
use crate::report::chart::crosstab;
use crate::report::number::{counted, two_places};
use crate::report::terms::PATHWAY;
use crate::report::{Block, Section};
use crate::study::Results;
use crate::text;

const MOST_GENES: usize = 40;
const MOST_COLUMNS: usize = 30;

pub(super) fn section(results: &Results) -> Option<Section> {
    let Details::Cfs(details) = &results.paper.details else { return None };
    let merit = details.merits.last()?;
    let explanation = format!(
        "Genes were added while they raised the merit, which rewards following the outcomes and penalises following each other. It reached {}.",
        two_places((*merit).into())
    );
    Some(
        Section::open("cfs", "Which gene goes with what", explanation)
            .with(correlations(results, details))
            .with_all(pathways(results, details)),
    )
}

fn correlations(results: &Results, details: &CfsDetails) -> Block {
    let names = match results.data.kind {
        OutcomeKind::Labels => results.plan.question.outcome_names(),
        _ => class_names(results),
    };
    let strongest =
        details.correlations.iter().flatten().fold(f32::EPSILON, |most, r| r.abs().max(most));
    let cells = |row: &Vec<f32>| {
        let cell = |&r: &f32| (two_places(r.into()), (r / strongest).into());
        row.iter().take(MOST_COLUMNS).map(cell).collect()
    };
    let rows = signature_labels(results).into_iter().zip(details.correlations.iter().map(cells));
    let columns = &names[..names.len().min(MOST_COLUMNS)];
    let drawing = crosstab(columns, &Vec::from_iter(rows.take(MOST_GENES)));
    let cut = names.len() > MOST_COLUMNS || details.correlations.len() > MOST_GENES;
    let caption = text![
        "A positive correlation means that the gene is higher in the positive class. The genes were chosen on these same samples, so the figures flatter them.",
        cut.then_some(" Only the first are shown; result.json has them all."),
    ];
    let alt = "The correlation of each chosen gene with each outcome.";
    drawing.figure("gene-by-outcome", "Correlation with each outcome", caption, alt).into()
}

fn pathways(results: &Results, details: &CfsDetails) -> Option<Block> {
    let listed =
        counted(details.pathways.first().map(|_| details.pathways.len())?, "listed pathway");
    let shown: Vec<&ListedPathway> =
        details.pathways.iter().filter(|it| it.holds.contains(&true)).take(MOST_COLUMNS).collect();
    let row = |(gene, name): (usize, String)| {
        let cell = |it: &&ListedPathway| {
            if it.holds[gene] { ("●".into(), 1.0) } else { (String::new(), 0.0) }
        };
        shown.iter().any(|it| it.holds[gene]).then(|| (name, shown.iter().map(cell).collect()))
    };
    let rows: Vec<_> = signature_labels(results).into_iter().enumerate().filter_map(row).collect();
    if rows.is_empty() {
        return Some(text![format!("None of the genes is in any of the {listed}.")].into());
    }
    let caption = text![
        format!("Of the chosen genes, {} in a ", enrichment::are(rows.len())),
        PATHWAY,
        format!(" among the {listed}."),
        details
            .guided
            .then_some(" The search favoured such genes, so this is no evidence for the pathways."),
    ];
    let drawing = crosstab(&Vec::from_iter(shown.iter().map(|it| it.name.as_str())), &rows);
    let alt = "Which of the listed pathways hold each chosen gene.";
    Some(drawing.figure("gene-by-pathway", "Pathways", caption, alt).into())
}
