//! What each check found, in plain words.

use crate::checks::{Association, FEW_PATIENTS, Observation, Remark, SPARSE};
use crate::report::number::{count, counted, decimal, listed, p_equals, percent};
use crate::report::related::joined;

const MOST_NAMED: usize = 6;

pub(crate) fn worded(observation: &Observation) -> Remark {
    let (topic, text) = match observation {
        Observation::Worded(remark) => return remark.clone(),
        Observation::ClassSizes { patients, folds, too_small, small } => {
            ("Class sizes", class_sizes(patients, *folds, too_small, small))
        }
        Observation::MissingValues { count: 0, .. } => ("Missing values", "None.".into()),
        Observation::MissingValues { count, share, sparse_genes, sparse_samples } => {
            ("Missing values", missing(*count, *share, *sparse_genes, sparse_samples))
        }
        Observation::GapsByClass(genes) => (
            "Missing values by class",
            format!(
                "Missing far more often in one class: {}. A gap is filled with the gene’s mean, which hides that difference. If these values were too low to detect, write ND in their place. If not, the classes may have been measured differently.",
                listed(genes, MOST_NAMED)
            ),
        ),
        Observation::ConstantGenes { count: 0, .. } => ("Constant genes", "None.".into()),
        Observation::ConstantGenes { count: genes, of } => (
            "Constant genes",
            format!(
                "{} of {}. They have one value in every sample, and are set aside.",
                count(*genes),
                count(*of)
            ),
        ),
        Observation::Copies(groups) if groups.is_empty() => ("Duplicate samples", "None.".into()),
        Observation::Copies(groups) => (
            "Duplicate samples",
            format!(
                "Identical: {}. They count as one patient, and stay together in every split.",
                together(groups)
            ),
        ),
        Observation::Related { samples, patients, reasons, overruled, .. } => {
            let found = (patients < samples).then(|| joined(*samples, *patients, reasons));
            let apart = (!overruled.is_empty()).then(|| {
                format!(
                    "These are as alike as one patient’s samples, but are kept apart, by your choice or because they make up most of a class: {}. If they do come from one patient, the accuracy will look better than it is.",
                    together(overruled)
                )
            });
            let sentences: Vec<String> = found.into_iter().chain(apart).collect();
            (
                "Related samples",
                if sentences.is_empty() { "None were found.".into() } else { sentences.join(" ") },
            )
        }
        Observation::TooSmallToJudge => {
            ("Outliers", "There are too few samples or varying genes to look for any.".into())
        }
        Observation::Outliers(samples) if samples.is_empty() => {
            ("Outliers", "No sample lies far from all the others.".into())
        }
        Observation::Outliers(samples) => (
            "Outliers",
            format!(
                "Far from the other samples: {}. Look for a failed assay or a mix-up. Leave a sample out only for such a reason, and never because it is misclassified.",
                listed(samples, MOST_NAMED)
            ),
        ),
        Observation::Shifted(samples) if samples.is_empty() => (
            "Distributions",
            "Once prepared, no sample has values of another level or spread.".into(),
        ),
        Observation::Shifted(samples) => (
            "Distributions",
            format!(
                "At another level or spread than the rest: {}. Check that all samples were processed alike, for example all logged. Quantile normalisation, under Preparation, evens out such differences.",
                listed(samples, MOST_NAMED)
            ),
        ),
        Observation::Batches(batches) => ("Batches", confounding(batches)),
        Observation::Measurement { associations, has_too_few_features } => {
            ("Depth and gaps", measurement(associations, *has_too_few_features))
        }
    };
    Remark { topic: topic.into(), text, caution: observation.is_caution() }
}

fn together(groups: &[Vec<String>]) -> String {
    let group = |names: &Vec<String>| match &names[..] {
        [first, others @ ..] => format!("{first} with {}", listed(others, 3)),
        [] => String::new(),
    };
    let shown: Vec<String> = groups.iter().take(MOST_NAMED).map(group).collect();
    let more = (groups.len() > MOST_NAMED)
        .then(|| format!("; and {} more", count(groups.len() - MOST_NAMED)));
    shown.join("; ") + &more.unwrap_or_default()
}

fn class_sizes(
    patients: &[(String, usize)],
    folds: usize,
    too_small: &[String],
    small: &[String],
) -> String {
    let sizes: Vec<_> =
        patients.iter().map(|(name, size)| format!("{name} ({})", count(*size))).collect();
    let judgement = if !too_small.is_empty() {
        format!(
            " Too few for {folds} folds: {}. Merge or leave out such a class, or use fewer folds.",
            listed(too_small, MOST_NAMED)
        )
    } else if !small.is_empty() {
        format!(
            " With under {FEW_PATIENTS} patients, the results for {} will be very uncertain.",
            listed(small, MOST_NAMED)
        )
    } else {
        String::new()
    };
    format!("Patients: {}.{judgement}", listed(&sizes, 12))
}

fn missing(values: usize, share: f64, sparse_genes: usize, sparse_samples: &[String]) -> String {
    let mut text = format!(
        "{} ({}). Each is replaced by its gene’s mean in the training samples.",
        count(values),
        percent(share)
    );
    if sparse_genes > 0 {
        text += &format!(
            " Set aside for being missing in most samples: {}.",
            counted(sparse_genes, "gene")
        );
    }
    if !sparse_samples.is_empty() {
        text += &format!(
            " Over {} are missing in {}: consider leaving such samples out.",
            percent(SPARSE),
            listed(sparse_samples, MOST_NAMED)
        );
    }
    text
}

/// Those that follow the outcome, each with its strength.
fn confounded(associations: &[Association]) -> Option<String> {
    let describe = |it: &Association| {
        format!(
            "{} (strength {} out of 1, {})",
            it.what,
            decimal(it.strength, 2),
            p_equals(it.p_value)
        )
    };
    let described: Vec<_> =
        associations.iter().filter(|it| it.is_confounded).map(describe).collect();
    (!described.is_empty()).then(|| listed(&described, MOST_NAMED))
}

fn unrelated(associations: &[Association]) -> Option<String> {
    let names: Vec<_> = associations.iter().map(|it| it.what.to_string()).collect();
    (!names.is_empty())
        .then(|| format!("The outcome is not clearly tied to {}.", listed(&names, MOST_NAMED)))
}

fn confounding(batches: &[Association]) -> String {
    let uneven = confounded(batches).map(|batches| {
        format!(
            "The classes are spread unevenly over {batches}. Samples that were handled together differ from others for technical reasons. A signature may learn that instead of the biology, and testing on these same samples would not show it. Take a subset in which each batch has every class, or test the signature on another study."
        )
    });
    let none = "No column looks like a batch, plate, date or centre. If one is, choose it as the batch column to have it checked against the outcome.";
    uneven.or_else(|| unrelated(batches)).unwrap_or(none.into())
}

fn measurement(associations: &[Association], has_too_few_features: bool) -> String {
    let differ = confounded(associations).map(|factors| {
        format!("The classes differ in {factors}. That is often technical, and the verdict will say if it predicts the outcome as well as the genes do.")
    });
    let finding = differ
        .or_else(|| unrelated(associations))
        .unwrap_or("The samples do not differ in them.".into());
    let few = " There are too few features to tell a sample’s overall level from the signal, so the level was tested and not removed.";
    finding + if has_too_few_features { few } else { "" }
}
