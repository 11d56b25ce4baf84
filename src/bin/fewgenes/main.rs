//! The command line: the page's engine, for scripts, replay and benchmarks.

// Whatever is printed may hold a name from a file, so it goes through `terminal`.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod bar;
mod calibrate;
mod disk;
mod folder;
mod follow_up;
mod inputs;
mod inspect;
mod methods;
mod outputs;
mod planning;
mod predict;
mod question;
mod replay;
mod run;
mod sample_size;
mod sheet;
mod terminal;

use clap::{Parser, Subcommand};
use fewgenes::api::Engine;
use fewgenes::knowledge::Bundled;
use fewgenes::progress::Watcher;
use std::process::ExitCode;

/// A refusal carries the one message that the user sees.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show what the files hold, and every guess made in reading them
    Inspect(inspect::Args),
    /// Find a signature and test it on held-out patients
    Run(Box<run::Args>),
    /// Score new samples with a model
    Predict(predict::Args),
    /// Fit a model to one laboratory, from a few of its samples of known class
    Calibrate(calibrate::Args),
    /// Write a model as one page and a workbook for a laboratory
    Sheet(sheet::Args),
    /// Open a saved study again or, given its files, run it again
    Replay(replay::Args),
    /// Say how many patients a validation study needs
    SampleSize(sample_size::Args),
    /// List the methods, their settings and the classifiers
    Methods,
}

/// The engine with the gene knowledge that is built into this program.
fn engine(watcher: &dyn Watcher) -> Engine<'_> {
    Engine { knowledge: &Bundled, watcher }
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Inspect(args) => inspect::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Predict(args) => predict::run(&args),
        Command::Calibrate(args) => calibrate::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::SampleSize(args) => sample_size::run(&args),
        Command::Sheet(args) => sheet::run(&args),
        Command::Methods => methods::run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(refusal) => {
            terminal::say(format!("error: {refusal}{}", follow_up::hint(&*refusal)));
            ExitCode::FAILURE
        }
    }
}
