//! The options that make up a plan.

use crate::inputs::word;
use crate::question::{QuestionArgs, pair};
use crate::sample_size::share;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fewgenes::catalogue::METHODS;
use fewgenes::classify::{Aim, CLASSIFIERS};
use fewgenes::knowledge::COLLECTIONS;
use fewgenes::methods::Request;
use fewgenes::prepare::{Preparation, Scale};
use fewgenes::study::{Plan, Protocol};

#[derive(clap::Args)]
#[command(next_help_heading = "Preparation")]
struct PreparationArgs {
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
    /// Keep fewer genes than that where fewer do as well, as each training fold finds
    #[arg(long)]
    smallest_panel: bool,
    /// Train the folds again on fewer patients, to see whether more would help
    #[arg(long)]
    learning_curve: bool,
    /// One of the method's settings; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Run another method on the same folds; repeatable
    #[arg(long, value_name = "METHOD[:CLASSIFIER]", value_delimiter = ',')]
    compare: Vec<String>,
    /// `published` adds the paper's own, optimistic evaluation
    #[arg(long, default_value = "held-out", value_parser = PossibleValuesParser::new(["held-out", "published"]).try_map(|id| word::<Protocol>(&id)))]
    protocol: Protocol,
    /// Parts that the patients are split into
    #[arg(long, value_name = "N", default_value_t = Plan::default().folds)]
    pub folds: usize,
    /// Times that they are split afresh
    #[arg(long, value_name = "N", default_value_t = Plan::default().repeats)]
    repeats: usize,
    /// Shuffles of the outcome for the verdict, and up to four times as many if it is close; 0 skips it
    #[arg(long, value_name = "N", default_value_t = Plan::default().permutations)]
    permutations: usize,
    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = Plan::default().seed)]
    seed: u64,
    /// A clinical variable that the genes are weighed against; repeatable
    #[arg(long, value_name = "COLUMN")]
    clinical: Vec<String>,
    /// Choose genes for what they add to the clinical variables, and include those in the model
    #[arg(long, requires = "clinical")]
    adjust: bool,
    /// Of the positive class, for the predictive values [default: as in the cohort]
    #[arg(long, value_name = "SHARE")]
    prevalence: Option<f64>,
    /// Gene-set collections to look the signature up in, or none if given bare [default: kegg,hallmark, and own with a GMT file]
    #[arg(long, value_name = "ID,ID", value_delimiter = ',', num_args = 0..=1, ignore_case = true, value_parser = PossibleValuesParser::new(COLLECTIONS.iter().map(|c| c.id)))]
    enrich: Option<Vec<String>>,
    #[command(flatten)]
    aim: AimArgs,
    #[command(flatten)]
    pub question: QuestionArgs,
    #[command(flatten)]
    preparation: PreparationArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Threshold")]
pub struct AimArgs {
    /// Set the threshold for this sensitivity, such as 0.9
    #[arg(long, value_name = "SHARE", value_parser = share)]
    sensitivity: Option<f64>,
    /// Set the threshold for this specificity
    #[arg(long, value_name = "SHARE", value_parser = share, conflicts_with = "sensitivity")]
    specificity: Option<f64>,
    /// Call a score indeterminate between the thresholds with this sensitivity and this specificity, such as 0.95
    #[arg(long, value_name = "SHARE", value_parser = share)]
    indeterminate: Option<f64>,
}

impl AimArgs {
    pub fn aim(&self) -> Aim {
        let Self { sensitivity, specificity, indeterminate } = *self;
        Aim { sensitivity, specificity, indeterminate }
    }
}

impl PlanArgs {
    /// The columns of follow-up times, which must not be read as genes.
    pub fn time(&self) -> Vec<String> {
        let follow_up = self.question.follow_up.follow_up().unwrap_or_default();
        follow_up.named_columns().cloned().collect()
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
        let PreparationArgs { scale, collapse_probes, quantile } = self.preparation;
        Ok(Plan {
            question: self.question.question(outcomes)?,
            preparation: Preparation { scale, collapse_probes, quantile, adjust: self.adjust },
            request: Request {
                method: self.method.clone(),
                classifier: self.classifier.clone(),
                genes: self.genes,
                smallest_panel: self.smallest_panel,
                settings: self.set.iter().cloned().collect(),
            },
            signature: None,
            compare: self.compare.iter().map(rival).collect(),
            protocol: self.protocol,
            folds: self.folds,
            repeats: self.repeats,
            permutations: self.permutations,
            seed: self.seed,
            clinical: self.clinical.clone(),
            prevalence: self.prevalence,
            aim: self.aim.aim(),
            learning_curve: self.learning_curve,
            enrichment: self.enrich.clone(),
        })
    }
}

pub fn scale() -> impl TypedValueParser<Value = Scale> {
    PossibleValuesParser::new(Scale::ALL.map(Scale::id)).try_map(|id| word(&id))
}
