//! The options that say what is predicted, in which samples and from which genes.

use crate::follow_up::FollowUpArgs;
use clap::builder::PossibleValuesParser;
use fewgenes::cohort::{ClassRule, OutcomeColumn, Patients, Question, SampleFilter};
use fewgenes::knowledge::{GENE_PRESETS, gene_preset};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Question")]
pub struct QuestionArgs {
    /// The class that sensitivity refers to; with several outcomes, of all or of the one named
    #[arg(long, value_name = "[OUTCOME=]CLASS")]
    positive: Vec<String>,
    /// Keep a level of the outcome, or merge several under a name; repeat for each class
    #[arg(long, value_name = "LEVEL|NAME=LEVEL,LEVEL", value_parser = class)]
    class: Vec<ClassRule>,
    /// Split a numeric outcome into the values up to this and those above; with several outcomes, all or the one named
    #[arg(long, value_name = "[OUTCOME=]X", allow_negative_numbers = true, conflicts_with = "class", value_parser = threshold)]
    threshold: Vec<(Option<String>, f64)>,
    /// Predict a numeric outcome as a number even if it has few values [default: if it has many]
    #[arg(long, conflicts_with_all = ["class", "threshold", "positive", "endpoint"])]
    number: bool,
    /// Use only the samples with one of these levels, where (blank) stands for none; repeatable
    #[arg(long, value_name = "COLUMN=LEVEL,LEVEL", value_parser = filter)]
    subset: Vec<SampleFilter>,
    /// The column that names each sample's patient [default: found from the columns, the names and the samples' likeness]
    #[arg(long, value_name = "COLUMN")]
    patient: Option<String>,
    /// Count each sample as a patient of its own, however alike they are, unless they are identical
    #[arg(long, conflicts_with = "patient")]
    no_patient: bool,
    /// A column to check against the outcome as a batch, besides those that look like one
    #[arg(long, value_name = "COLUMN")]
    batch: Option<String>,
    /// The column that names each sample's cohort [default: each expression file of several samples is one]
    #[arg(long, value_name = "COLUMN")]
    cohort: Option<String>,
    /// A text file with the only genes that may be chosen
    #[arg(long, value_name = "FILE")]
    pub candidates: Option<PathBuf>,
    /// A bundled list of candidate genes; repeatable, and added to --candidates
    #[arg(long, value_name = "ID", ignore_case = true, value_parser = PossibleValuesParser::new(GENE_PRESETS.iter().map(|p| p.id)))]
    gene_list: Vec<String>,
    #[command(flatten)]
    pub follow_up: FollowUpArgs,
}

impl QuestionArgs {
    fn outcome(&self, name: &str) -> OutcomeColumn {
        let is_it = |other: &str| other.eq_ignore_ascii_case(name);
        let own = self.threshold.iter().find(|(other, _)| other.as_deref().is_some_and(is_it));
        let threshold =
            own.or(self.threshold.iter().find(|(other, _)| other.is_none())).map(|it| it.1);
        let own = self.positive.iter().filter_map(|it| it.split_once('=')).find(|it| is_it(it.0));
        let positive = own.map(|it| it.1).or(self
            .positive
            .iter()
            .map(String::as_str)
            .find(|it| !it.contains('=')));
        // “at most” will do for “at most 2.5”, so that one word serves every threshold.
        let positive = positive.map(|class| match threshold {
            Some(threshold) if ["at most", "above"].contains(&class) => {
                format!("{class} {threshold}")
            }
            _ => class.into(),
        });
        OutcomeColumn { threshold, positive, ..OutcomeColumn::named(name) }
    }

    pub fn question(&self, outcomes: &[String]) -> crate::Outcome<Question> {
        let mut columns: Vec<_> = outcomes.iter().map(|name| self.outcome(name)).collect();
        columns[0].classes.clone_from(&self.class);
        let mut named: Vec<&str> = self.threshold.iter().filter_map(|it| it.0.as_deref()).collect();
        if let [only] = &mut columns[..] {
            // A class of a single outcome may have an equals sign in its name.
            only.positive = only.positive.take().or(self.positive.last().cloned());
        } else {
            named.extend(self.positive.iter().filter_map(|it| Some(it.split_once('=')?.0)));
        }
        if let Some(stray) =
            named.iter().find(|name| !outcomes.iter().any(|it| it.eq_ignore_ascii_case(name)))
        {
            return Err(format!(
                "“{stray}” is not among the outcomes. Check its spelling, or add it with --outcome."
            )
            .into());
        }
        let mut candidates =
            self.candidates.as_deref().map(read_genes).transpose()?.unwrap_or_default();
        let presets = self.gene_list.iter().filter_map(|id| gene_preset(id));
        candidates.extend(presets.flat_map(|preset| preset.genes().map(String::from)));
        Ok(Question {
            follow_up: self.follow_up.follow_up(),
            outcomes: columns,
            as_number: self.number,
            subset: self.subset.clone(),
            patients: match &self.patient {
                Some(column) => Patients::Column(column.clone()),
                None if self.no_patient => Patients::OnePerSample,
                None => Patients::Recognised,
            },
            batch: self.batch.clone(),
            cohort: self.cohort.clone(),
            candidates,
        })
    }
}

/// The true classes of new samples.
pub fn truth(column: &str, classes: &[ClassRule], positive: &Option<String>) -> Question {
    let (classes, positive) = (classes.into(), positive.clone());
    let outcomes = vec![OutcomeColumn { classes, positive, ..OutcomeColumn::named(column) }];
    Question { outcomes, ..Question::default() }
}

fn read_genes(path: &Path) -> Result<Vec<String>, String> {
    let refusal = |cause: &str| format!("{}: {cause}. Give a text file of genes.", path.display());
    let bytes = std::fs::read(path).map_err(|error| refusal(&error.to_string()))?;
    let genes = Question::gene_list(&encoding_rs::UTF_8.decode(&bytes).0);
    if genes.is_empty() { Err(refusal("it is empty")) } else { Ok(genes) }
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected a name, = and a value")?;
    Ok((key.into(), value.into()))
}

fn threshold(text: &str) -> Result<(Option<String>, f64), String> {
    let (name, number) =
        text.rsplit_once('=').map_or((None, text), |(name, number)| (Some(name.into()), number));
    Ok((name, number.trim().parse().map_err(|_| "expected a number")?))
}

fn filter(text: &str) -> Result<SampleFilter, String> {
    let (column, levels) = pair(text)?;
    Ok(SampleFilter { column, levels: levels.split(',').map(String::from).collect() })
}

pub fn class(text: &str) -> Result<ClassRule, String> {
    let merged =
        filter(text).map(|SampleFilter { column, levels }| ClassRule { name: column, levels });
    merged.or_else(|_| Ok(ClassRule { name: text.into(), levels: vec![text.into()] }))
}
