//! Times each job on one thread. `./x bench` runs this natively, and as a test in Chromium.

mod clustering;
mod cohort;
mod filters;
mod multi_label;
mod pafs;
mod search;

use std::time::Duration;
use web_time::Instant;

/// A new job is one line here. `benches/peers.R` may time the same work under the same name.
const JOBS: &[Job] = &[
    search::LDA_CANDIDATE,
    search::GA_RUN,
    pafs::PAFS_SEARCH,
    clustering::AGNES,
    clustering::DIANA,
    clustering::FOREST,
    multi_label::ML_CFS,
    multi_label::ML_KNN,
    multi_label::BP_MLL,
    filters::SVM_CANDIDATE,
    filters::SVM_GRID,
    filters::MRMR,
    filters::CMIM,
    filters::JMI,
    filters::IRDA,
];

const ROUNDS: usize = 7;
const ROUND: Duration = Duration::from_millis(200);

/// Does a job's work once, and returns how many units that was.
type Work = Box<dyn FnMut() -> u64>;

struct Job {
    name: &'static str,
    /// What the time is given for, such as "candidate".
    unit: &'static str,
    /// Whatever this does before it returns is not timed.
    prepare: fn() -> Work,
}

impl Job {
    fn microseconds_per_unit(&self) -> f64 {
        let mut work = (self.prepare)();
        let round = |_| {
            let (start, mut units) = (Instant::now(), 0);
            while start.elapsed() < ROUND {
                units += work();
            }
            start.elapsed().as_secs_f64() * 1e6 / units as f64
        };
        // Other programs can only add time, so the best round is the truest.
        (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
    }
}

/// Times the jobs that are `wanted`, or all if none is.
fn run(wanted: &[&str], print: fn(&str)) {
    for name in wanted {
        assert!(JOBS.iter().any(|job| job.name == *name), "there is no job called {name}");
    }
    for job in JOBS.iter().filter(|job| wanted.is_empty() || wanted.contains(&job.name)) {
        print(&format!(
            "{:<24}{:>14.3} µs per {}",
            job.name,
            job.microseconds_per_unit(),
            job.unit
        ));
    }
}

fn main() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().expect("no pool has started");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let wanted: Vec<_> =
        arguments.iter().map(String::as_str).filter(|it| *it != "--bench").collect();
    run(&wanted, |line| println!("{line}"));
}

#[cfg(target_arch = "wasm32")]
mod in_browser {
    use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};

    wasm_bindgen_test_configure!(run_in_dedicated_worker);

    #[wasm_bindgen_test]
    fn speed() {
        let wanted: Vec<_> = option_env!("BENCH_JOBS").unwrap_or("").split_whitespace().collect();
        super::run(&wanted, |line| console_log!("{line}"));
    }
}
