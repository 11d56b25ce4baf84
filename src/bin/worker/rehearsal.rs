//! A small study of made-up values, run once while the user is still choosing files.
//!
//! A browser compiles a function when it is first called, and optimises it only once it has run
//! for a while. Without a rehearsal, a first result takes twice as long as a second.

use crate::results;
use fewgenes::api::Engine;
use fewgenes::cohort::Question;
use fewgenes::formats::{Bytes, Corrections};
use fewgenes::knowledge::{Source, Tables};
use fewgenes::progress::Unwatched;
use fewgenes::stats::Seed;
use fewgenes::store::SavedStudy;
use fewgenes::study::{Plan, RunHistory};
use rand::RngExt;
use std::error::Error;
use std::fmt::Write;

const SAMPLES: usize = 60;
const GENES: usize = 4000;
const CHANGED_GENES: usize = 40;

pub fn run(knowledge: &dyn Source) -> Result<(), Box<dyn Error>> {
    let (mut values, mut sheet) = (String::from("gene"), String::from("sample\tclass"));
    for sample in 0..SAMPLES {
        write!(values, "\tS{sample}")?;
        write!(sheet, "\nS{sample}\t{}", ["no", "yes"][sample % 2])?;
    }
    let (tables, mut rng) = (Tables::new(knowledge), Seed::new(1).rng());
    for (gene, symbol) in tables.official_symbols()?.take(GENES).enumerate() {
        write!(values, "\n{symbol}")?;
        for sample in 0..SAMPLES {
            let change = usize::from(gene < CHANGED_GENES && (gene + sample) % 2 == 0);
            write!(values, "\t{}.{}", 4 + gene % 5 + change, rng.random_range(10..100u8))?;
        }
    }
    let (engine, corrections) = (Engine { knowledge, watcher: &Unwatched }, Corrections::default());
    let files = [Bytes::new("values", values), Bytes::new("sheet", sheet)];
    let dataset = engine.open(&[&files[0], &files[1]], &corrections)?;
    let plan = Plan {
        question: Question::about("class"),
        repeats: 4,
        permutations: 39,
        ..Plan::default()
    };
    let findings =
        engine.run(&engine.check(&dataset, plan)?, &mut RunHistory::default(), &|_| ())?;
    fewgenes::protocol::encode(&results::finished(&SavedStudy { corrections, findings }));
    Ok(())
}
