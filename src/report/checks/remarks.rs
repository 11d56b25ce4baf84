//! What each check found, in plain words.

use crate::checks::{Batch, Checks, Remark, SPARSE};
use crate::cohort::{Cohort, Target};
use crate::report::number::{count, counted, decimal, listed, p_equals, percent};
use crate::study::Plan;

const MOST_NAMED: usize = 6;

/// The `question`'s samples and batches are known once there is an outcome.
pub fn all(
    checks: &Checks,
    cohort: &Cohort,
    plan: &Plan,
    question: Option<(&Target, &[Batch])>,
) -> Vec<Remark> {
    let patients =
        cohort.related(&plan.question, &[]).map_or(vec![0; cohort.samples.len()], |it| it.patients);
    let writer = Writer { checks, cohort };
    let mut remarks: Vec<_> =
        question.iter().map(|(target, _)| class_sizes(target, plan)).collect();
    remarks.extend([writer.missing(), writer.constant(), writer.duplicates(&patients)]);
    remarks.extend(writer.oddities());
    remarks.extend(question.map(|(_, batches)| confounding(batches)));
    remarks
}

fn remark(topic: &str, caution: bool, text: impl Into<String>) -> Remark {
    Remark { topic: topic.into(), text: text.into(), caution }
}

fn class_sizes(target: &Target, plan: &Plan) -> Remark {
    /// Below this, one patient moves a class's accuracy by ten points or more.
    const FEW_PATIENTS: usize = 10;
    let classes = plan.patients_by_class(target);
    let sizes: Vec<_> =
        classes.iter().map(|(name, size)| format!("{name} ({})", count(*size))).collect();
    let below = |least: usize| {
        classes.iter().filter(|(_, size)| *size < least).map(|(name, _)| name).collect::<Vec<_>>()
    };
    let (too_small, small) = (below(plan.patients_needed()), below(FEW_PATIENTS));
    let judgement = if !too_small.is_empty() {
        format!(
            " Too few for {} folds: {}. Merge or leave out such a class, or use fewer folds.",
            plan.folds,
            listed(&too_small, MOST_NAMED)
        )
    } else if !small.is_empty() {
        format!(
            " With under {FEW_PATIENTS} patients, the results for {} will be very uncertain.",
            listed(&small, MOST_NAMED)
        )
    } else {
        String::new()
    };
    remark(
        "Class sizes",
        !judgement.is_empty(),
        format!("Patients: {}.{judgement}", listed(&sizes, 12)),
    )
}

fn confounding(batches: &[Batch]) -> Remark {
    let describe = |batch: &Batch| {
        let (strength, p) = (decimal(batch.strength, 2), p_equals(batch.p_value));
        format!("“{}” (strength {strength} out of 1, {p})", batch.column)
    };
    let confounded: Vec<_> =
        batches.iter().filter(|batch| batch.is_confounded()).map(describe).collect();
    let names: Vec<_> = batches.iter().map(|batch| format!("“{}”", batch.column)).collect();
    let text = if !confounded.is_empty() {
        format!(
            "The classes are spread unevenly over {}. Samples that were handled together differ from others for technical reasons. A signature may learn that instead of the biology, and testing on these same samples would not show it. Take a subset in which each batch has every class, or test the signature on another study.",
            listed(&confounded, MOST_NAMED)
        )
    } else if names.is_empty() {
        "No column is named like a batch, plate, date or centre, so none could be checked against the outcome.".into()
    } else {
        format!("The outcome is not clearly tied to {}.", listed(&names, MOST_NAMED))
    };
    remark("Batches", !confounded.is_empty(), text)
}

struct Writer<'a> {
    checks: &'a Checks,
    cohort: &'a Cohort,
}

impl Writer<'_> {
    fn names(&self, samples: &[usize]) -> String {
        listed(
            &samples.iter().map(|&sample| &self.cohort.samples[sample]).collect::<Vec<_>>(),
            MOST_NAMED,
        )
    }

    fn pairs(&self, pairs: &[(usize, usize)]) -> String {
        let name = |&(a, b): &(usize, usize)| {
            format!("{} with {}", self.cohort.samples[a], self.cohort.samples[b])
        };
        listed(&pairs.iter().map(name).collect::<Vec<_>>(), MOST_NAMED)
    }

    fn missing(&self) -> Remark {
        let Checks { missing, sparse_genes, .. } = self.checks;
        let (total, genes) = (missing.iter().sum::<usize>(), self.cohort.features.len() as f64);
        if total == 0 {
            return remark("Missing values", false, "None.");
        }
        let share = percent(total as f64 / self.cohort.values.len() as f64);
        let mut text = format!(
            "{} ({share}). Each is replaced by its gene’s mean in the training samples.",
            count(total)
        );
        if *sparse_genes > 0 {
            text += &format!(
                " Set aside for being missing in most samples: {}.",
                counted(*sparse_genes, "gene")
            );
        }
        let sparse: Vec<_> =
            (0..missing.len()).filter(|&sample| missing[sample] as f64 > SPARSE * genes).collect();
        if !sparse.is_empty() {
            text += &format!(
                " Over {} are missing in {}: consider leaving such samples out.",
                percent(SPARSE),
                self.names(&sparse)
            );
        }
        remark("Missing values", !sparse.is_empty(), text)
    }

    fn constant(&self) -> Remark {
        let text = match self.checks.constant_genes {
            0 => "None.".into(),
            genes => format!(
                "{} of {}. They have one value in every sample, and are set aside.",
                count(genes),
                count(self.cohort.features.len())
            ),
        };
        remark("Constant genes", false, text)
    }

    fn duplicates(&self, patients: &[usize]) -> Remark {
        let Checks { copies, oddities, .. } = self.checks;
        let twins = oddities.iter().flat_map(|oddities| &oddities.twins);
        let apart: Vec<_> = twins.copied().filter(|&(a, b)| patients[a] != patients[b]).collect();
        let mut sentences = Vec::new();
        if !copies.is_empty() {
            sentences.push(format!(
                "Identical: {}. They count as one patient, and stay together in every split.",
                self.pairs(copies)
            ));
        }
        if !apart.is_empty() {
            sentences.push(format!(
                "Almost identical: {}. If they come from one patient, say so in a column named “patient”, or the accuracy will look better than it is.",
                self.pairs(&apart)
            ));
        }
        let text = if sentences.is_empty() { "None.".into() } else { sentences.join(" ") };
        remark("Duplicate samples", !sentences.is_empty(), text)
    }

    fn oddities(&self) -> Vec<Remark> {
        let Some(oddities) = &self.checks.oddities else {
            return vec![remark(
                "Outliers",
                false,
                "There are too few samples or varying genes to look for any.",
            )];
        };
        let about = |topic, samples: &[usize], none: &str, lead: &str, advice: &str| match samples {
            [] => remark(topic, false, none),
            _ => remark(topic, true, format!("{lead}: {}. {advice}", self.names(samples))),
        };
        vec![
            about(
                "Outliers",
                &oddities.outliers,
                "No sample lies far from all the others.",
                "Far from the other samples",
                "Look for a failed assay or a mix-up. Leave a sample out only for such a reason, and never because it is misclassified.",
            ),
            about(
                "Distributions",
                &oddities.shifted,
                "All samples have values of a similar level and spread.",
                "At another level or spread than the rest",
                "Check that all samples were processed alike, for example all logged. Quantile normalisation, under Preparation, evens out such differences.",
            ),
        ]
    }
}
