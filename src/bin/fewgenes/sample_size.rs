//! `fewgenes sample-size`: the patients and events that a validation study needs.

use fewgenes::report::{Anticipated, Records, Requirement};

#[derive(clap::Args)]
pub struct Args {
    /// The share of patients who will have the positive class
    #[arg(long, value_name = "SHARE", value_parser = share)]
    prevalence: f64,
    /// The AUC that you expect
    #[arg(long, value_name = "AUC", value_parser = auc)]
    auc: f64,
    /// The sensitivity that you expect
    #[arg(long, value_name = "SHARE", value_parser = share)]
    sensitivity: Option<f64>,
    /// The specificity that you expect
    #[arg(long, value_name = "SHARE", value_parser = share)]
    specificity: Option<f64>,
    /// The full width of their 95% intervals; those of calibration are twice as wide
    #[arg(long, value_name = "WIDTH", value_parser = share, default_value_t = 0.1)]
    width: f64,
}

pub fn run(args: &Args) -> crate::Outcome {
    let Args { prevalence, auc, sensitivity, specificity, width } = *args;
    let needs = Anticipated { prevalence, auc, sensitivity, specificity }.requirements(width);
    let mut records = Records::<&Requirement>::default();
    records.column("measure", |it| Some(&it.name));
    records.column("expected", |it| Some(it.anticipated));
    records.column("width", |it| Some(it.width));
    records.column("patients", |it| Some(it.patients));
    records.column("events", |it| Some(it.events));
    crate::terminal::print(&records.tsv(&needs))
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.001..=0.999).contains(share));
    share.ok_or("give a share from 0.001 to 0.999, such as 0.9 for 90%")
}

fn auc(text: &str) -> Result<f64, &'static str> {
    share(text).ok().filter(|&auc| auc > 0.5).ok_or("give an AUC above 0.5 and below 1")
}
