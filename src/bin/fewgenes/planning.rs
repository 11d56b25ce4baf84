//! The options that make up a plan.

use crate::follow_up::FollowUpArgs;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fewgenes::classify::CLASSIFIERS;
use fewgenes::cohort::{ClassRule, FurtherOutcome, Patients, Question, SampleFilter};
use fewgenes::knowledge::{COLLECTIONS, GENE_PRESETS, gene_preset};
use fewgenes::methods::{METHODS, Request};
use fewgenes::prepare::{Preparation, Scale};
use fewgenes::study::{Plan, Protocol};
use std::path::PathBuf;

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
    /// Use only the samples with one of these levels; repeatable
    #[arg(long, value_name = "COLUMN=LEVEL,LEVEL", value_parser = filter)]
    subset: Vec<SampleFilter>,
    /// The column that names each sample's patient [default: recognised by its name]
    #[arg(long, value_name = "COLUMN")]
    patient: Option<String>,
    /// Ignore a recognised patient column
    #[arg(long, conflicts_with = "patient")]
    no_patient: bool,
    /// A text file with the only genes that may be chosen
    #[arg(long, value_name = "FILE")]
    candidates: Option<PathBuf>,
    /// A bundled list of candidate genes; repeatable, and added to --candidates
    #[arg(long, value_name = "ID", ignore_case = true, value_parser = PossibleValuesParser::new(GENE_PRESETS.iter().map(|p| p.id)))]
    gene_list: Vec<String>,
    #[command(flatten)]
    follow_up: FollowUpArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Preparation")]
pub struct PreparationArgs {
    /// What the values are [default: recognised from the values]
    #[arg(long, value_parser = scale())]
    scale: Option<Scale>,
    /// Offer only each gene's brightest probe
    #[arg(long)]
    collapse_probes: bool,
    /// Normalise quantiles to the training samples' mean
    #[arg(long)]
    quantile: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Method and validation")]
pub struct PlanArgs {
    /// See `fewgenes methods` [default: recommended, or ml-cfs for several outcomes]
    #[arg(long, value_name = "ID", ignore_case = true, value_parser = PossibleValuesParser::new(METHODS.iter().map(|m| m.id)))]
    method: Option<String>,
    /// [default: the method's own]
    #[arg(long, value_name = "ID", ignore_case = true, value_parser = PossibleValuesParser::new(CLASSIFIERS.iter().map(|c| c.id)))]
    classifier: Option<String>,
    /// The most genes in a signature [default: 10, or what a search settles on]
    #[arg(long, value_name = "N")]
    genes: Option<usize>,
    /// One of the method's settings; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Run another method on the same folds; repeatable
    #[arg(long, value_name = "METHOD[:CLASSIFIER]")]
    compare: Vec<String>,
    /// `published` adds the paper's own, optimistic evaluation
    #[arg(long, default_value = "held-out", value_parser = ["held-out", "published"])]
    protocol: String,
    /// Parts that the patients are split into
    #[arg(long, value_name = "N", default_value_t = Plan::default().folds)]
    pub folds: usize,
    /// Times that they are split afresh
    #[arg(long, value_name = "N", default_value_t = Plan::default().repeats)]
    repeats: usize,
    /// Shuffles of the outcome for the verdict; 0 skips it
    #[arg(long, value_name = "N", default_value_t = Plan::default().permutations)]
    permutations: usize,
    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = Plan::default().seed)]
    seed: u64,
    /// A column to use as a clinical yardstick; repeatable
    #[arg(long, value_name = "COLUMN")]
    clinical: Vec<String>,
    /// Of the positive class, for the predictive values [default: as in the cohort]
    #[arg(long, value_name = "SHARE")]
    prevalence: Option<f64>,
    /// Gene-set collections to look the signature up in, or none if given bare [default: kegg,hallmark, and own with a GMT file]
    #[arg(long, value_name = "ID,ID", value_delimiter = ',', num_args = 0..=1, ignore_case = true, value_parser = PossibleValuesParser::new(COLLECTIONS.iter().map(|c| c.id)))]
    enrich: Option<Vec<String>>,
    #[command(flatten)]
    question: QuestionArgs,
    #[command(flatten)]
    preparation: PreparationArgs,
}

impl QuestionArgs {
    fn outcome(&self, name: &str) -> FurtherOutcome {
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
        FurtherOutcome { outcome: name.into(), threshold, positive }
    }

    pub fn question(&self, outcomes: &[String]) -> crate::Outcome<Question> {
        let mut further: Vec<_> = outcomes.iter().map(|name| self.outcome(name)).collect();
        let FurtherOutcome { outcome, threshold, mut positive } = further.remove(0);
        let mut named: Vec<&str> = self.threshold.iter().filter_map(|it| it.0.as_deref()).collect();
        if further.is_empty() {
            // A class of a single outcome may have an equals sign in its name.
            positive = positive.or(self.positive.last().cloned());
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
        let read = |path: &PathBuf| {
            let text = std::fs::read_to_string(path);
            text.map_err(|error| format!("{}: {error}. Give a text file of genes.", path.display()))
        };
        let candidates = self.candidates.as_ref().map(read).transpose()?.unwrap_or_default();
        let presets = self.gene_list.iter().filter_map(|id| gene_preset(id));
        let mut candidates = Question::gene_list(&candidates);
        candidates.extend(presets.flat_map(|preset| preset.genes().map(String::from)));
        Ok(Question {
            follow_up: self.follow_up.follow_up(),
            outcome,
            classes: self.class.clone(),
            threshold,
            positive,
            further,
            subset: self.subset.clone(),
            patients: match &self.patient {
                Some(column) => Patients::Column(column.clone()),
                None if self.no_patient => Patients::OnePerSample,
                None => Patients::Recognised,
            },
            candidates,
        })
    }
}

impl PreparationArgs {
    pub fn preparation(&self) -> Preparation {
        Preparation {
            scale: self.scale,
            collapse_probes: self.collapse_probes,
            quantile: self.quantile,
        }
    }
}

impl PlanArgs {
    /// The column of follow-up times, which must not be read as a gene.
    pub fn time(&self) -> Option<String> {
        self.question.follow_up.follow_up()?.time
    }

    /// Of at least one outcome.
    pub fn plan(&self, outcomes: &[String]) -> crate::Outcome<Plan> {
        let rival = |text: &String| {
            let mut parts = text.splitn(2, ':').map(String::from);
            Request {
                method: parts.next(),
                classifier: parts.next(),
                genes: self.genes,
                ..Request::default()
            }
        };
        Ok(Plan {
            question: self.question.question(outcomes)?,
            preparation: self.preparation.preparation(),
            request: Request {
                method: self.method.clone(),
                classifier: self.classifier.clone(),
                genes: self.genes,
                settings: self.set.iter().cloned().collect(),
            },
            compare: self.compare.iter().map(rival).collect(),
            protocol: if self.protocol == "published" {
                Protocol::Published
            } else {
                Protocol::HeldOut
            },
            folds: self.folds,
            repeats: self.repeats,
            permutations: self.permutations,
            seed: self.seed,
            clinical: self.clinical.clone(),
            prevalence: self.prevalence,
            enrichment: self.enrich.clone(),
        })
    }
}

fn pair(text: &str) -> Result<(String, String), String> {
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

fn scale() -> impl TypedValueParser<Value = Scale> {
    let find =
        |id: String| Scale::ALL.into_iter().find(|scale| scale.id() == id).ok_or("no such scale");
    PossibleValuesParser::new(Scale::ALL.map(Scale::id)).try_map(find)
}
