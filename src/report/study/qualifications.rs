//! What must be said beside the verdict, in words.

use crate::report::Text;
use crate::report::number::{counted, percent};
use crate::report::performance::range;
use crate::study::Results;
use crate::text;
use crate::validate::Qualification;

/// Those that explain the headline, which come straight after it.
pub(super) fn leading(results: &Results) -> Vec<Text> {
    let Results { verdict, method, .. } = results;
    let write = writer(results);
    let words = |qualification: &Qualification| {
        Some(match qualification {
            Qualification::Confounded { by, alone } => format!(
                "Without any gene, {by} reaches {} (95% interval {}), so the genes may only reflect how the samples were handled.",
                write(alone.estimate),
                range(*alone, write)
            ),
            Qualification::NoUsableGene => format!(
                "“{}” picked no gene in any fold, so this says nothing of whether there is a signal. Genes that are constant, mostly missing or barely expressed cannot be picked. Check the values and the candidate genes, or try another method.",
                method.name
            ),
            Qualification::TooFewForClassifier => format!(
                "With {}, “{}” gave every patient the same score, so this says nothing of whether there is a signal. Choose a simpler classifier, such as Shrinkage LDA.",
                counted(results.data.patients, "patient"),
                method.classifier
            ),
            Qualification::TooFewPatients => format!(
                "With {}, even a perfect result can be luck, so no signal could have been shown. It takes more patients.",
                counted(results.data.patients, "patient")
            ),
            Qualification::BetterMethod { name, corrected } if verdict.standing.is_negative() => {
                format!(
                    "“{}” failed, but on the same folds “{name}” reached {} (95% interval {}) after allowing for having tried several.",
                    method.name,
                    write(corrected.estimate),
                    range(*corrected, write)
                )
            }
            _ => return None,
        })
    };
    verdict.qualifications.iter().filter_map(words).map(Text::from).collect()
}

/// Those that follow the list of genes, each after a space.
pub(super) fn of_the_genes(results: &Results) -> Text {
    let write = writer(results);
    let words = |qualification: &Qualification| {
        Some(match qualification {
            Qualification::RandomGenesDoAsWell { estimate } => format!(
                " As many random genes do about as well ({}), so these are nothing special.",
                write(*estimate)
            ),
            Qualification::ClinicalDoesAsWell { estimate } => {
                format!(
                    " The clinical variables alone do at least about as well ({}).",
                    write(*estimate)
                )
            }
            Qualification::BetterMethod { name, .. } => format!(" “{name}” did clearly better."),
            Qualification::FixedByHand { what } => format!(
                " {what} was fixed by hand, and not chosen afresh in each test. If it followed from these patients' data, the figures are optimistic."
            ),
            Qualification::Unstable => {
                " The list is unstable: other patients would give largely different genes.".into()
            }
            _ => return None,
        })
    };
    text![results.verdict.qualifications.iter().filter_map(words).collect::<String>()]
}

/// Writes the headline measure.
fn writer(results: &Results) -> fn(f64) -> String {
    results.performance.as_ref().map_or(percent, |it| it.headline().0.writer())
}
