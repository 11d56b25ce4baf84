//! The checks before a run, in plain words and figures.

mod figures;

use super::number::{count, counted, decimal, listed, p_value, percent};
use super::terms::Term;
use super::{Block, Cell, Table, Text, Tone};
use crate::checks::{Batch, Checks, SPARSE};
use crate::cohort::{Cohort, Target};
use crate::study::Plan;
use crate::text;
use serde::{Deserialize, Serialize};

const MOST_NAMED: usize = 6;
const BATCH: Term = Term::new(
    "batch",
    "A group of samples that were handled together, such as on one day or at one centre. Batches differ for technical reasons.",
);

/// What one check found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// A few words, such as "Outliers".
    pub topic: String,
    pub text: Text,
    /// Whether the user should look at it before a run.
    pub caution: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    pub remarks: Vec<Remark>,
    /// Figures and tables.
    pub exhibits: Vec<Block>,
}

impl CheckReport {
    /// `colour` names the column that colours the map of the samples, if not the outcome.
    pub fn new(checks: &Checks, cohort: &Cohort, plan: &Plan, colour: Option<&str>) -> Self {
        let target = Target::new(cohort, &plan.question).ok();
        let outcome = &plan.question.outcome;
        let batches = target.as_ref().map(|target| Batch::all(cohort, target, outcome));
        let patients = cohort.patients(plan.question.patient_column(cohort).ok().flatten());
        let writer = Writer { checks, cohort };
        let mut remarks: Vec<_> = target.iter().map(|target| class_sizes(target, plan)).collect();
        remarks.extend([writer.missing(), writer.constant(), writer.duplicates(&patients)]);
        remarks.extend(writer.oddities());
        remarks.extend(batches.as_deref().map(confounding));

        let groups = figures::Groups::new(cohort, colour, outcome, target.as_ref());
        let drawn = [figures::map(checks, cohort, &groups), figures::distributions(checks, cohort)];
        let mut exhibits: Vec<Block> = drawn.into_iter().flatten().map(Block::from).collect();
        if let Some((target, batches)) = target.as_ref().zip(batches) {
            let confounded = batches.iter().filter(|batch| batch.is_confounded());
            exhibits.extend(
                confounded
                    .zip(1..)
                    .map(|(batch, number)| batch_table(batch, number, target).into()),
            );
        }
        Self { remarks, exhibits }
    }

    pub fn cautions(&self) -> impl Iterator<Item = &Remark> {
        self.remarks.iter().filter(|remark| remark.caution)
    }

    /// The cautions first, then the checks that found nothing.
    pub fn remark_blocks(&self) -> Vec<Block> {
        let sentence = |remark: &Remark| {
            text![Text::strong(format!("{}. ", remark.topic)), remark.text.clone()]
        };
        let passed = self.remarks.iter().filter(|remark| !remark.caution).map(sentence).collect();
        let cautions = self.cautions().map(|remark| Block::notice(Tone::Caution, sentence(remark)));
        cautions.chain([Block::List(passed)]).collect()
    }
}

fn remark(topic: &str, caution: bool, text: impl Into<Text>) -> Remark {
    Remark { topic: topic.into(), text: text.into(), caution }
}

fn class_sizes(target: &Target, plan: &Plan) -> Remark {
    /// Below this, one patient moves a class's accuracy by ten points or more.
    const FEW_PATIENTS: usize = 10;
    let classes = || target.class_names.iter().zip(target.patient_counts());
    let sizes: Vec<_> = classes().map(|(name, size)| format!("{name} {}", count(size))).collect();
    let below = |least: usize| {
        classes().filter(|(_, size)| *size < least).map(|(name, _)| name).collect::<Vec<_>>()
    };
    let (too_small, small) = (below(plan.folds), below(FEW_PATIENTS));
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
        let p = p_value(batch.p_value);
        let sign = if p.starts_with('<') { "" } else { "= " };
        format!(
            "“{}” (strength {} out of 1, p {sign}{p})",
            batch.column,
            decimal(batch.strength, 2)
        )
    };
    let confounded: Vec<_> =
        batches.iter().filter(|batch| batch.is_confounded()).map(describe).collect();
    let names: Vec<_> = batches.iter().map(|batch| format!("“{}”", batch.column)).collect();
    let text = if !confounded.is_empty() {
        text![
            format!(
                "The classes are spread unevenly over {}. A signature may learn the ",
                listed(&confounded, MOST_NAMED)
            ),
            BATCH,
            " instead of the biology, and testing on these same samples would not show it. Take a subset in which each batch has every class, or test the signature on another study."
        ]
    } else if names.is_empty() {
        text![
            "No column is named like a ",
            BATCH,
            ", so none could be checked against the outcome."
        ]
    } else {
        format!("The outcome is not clearly tied to {}.", listed(&names, MOST_NAMED)).into()
    };
    remark("Batches", !confounded.is_empty(), text)
}

fn batch_table(batch: &Batch, number: usize, target: &Target) -> Table {
    let row = |(name, counts): &(String, Vec<usize>)| {
        [Cell::text(name)]
            .into_iter()
            .chain(counts.iter().map(|&count| Cell::count(count)))
            .collect()
    };
    let headings = [&batch.column].into_iter().chain(&target.class_names);
    let title = format!("Samples of each class, by “{}”", batch.column);
    Table::new(&format!("batches-{number}"), title, headings, batch.counts.iter().map(row)).caption(
        "Ideally every row has the classes in the same proportions. Strength is Cramér’s V.",
    )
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
