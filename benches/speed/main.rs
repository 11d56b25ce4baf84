//! The engine's side of `./x bench`, natively or as a WebAssembly module. It has one thread, unless
//! `RAYON_NUM_THREADS` asks for a pool.
//!
//!     speed jobs                 the names of the jobs
//!     speed time 100x12600 JOB   one job on so many samples and genes
//!     speed write 100x12600 DIR  the same data as files, for the peers and the page

mod cohort;
mod files;
mod kernels;
mod methods;
mod timing;

use cohort::Simulated;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::fs;
use std::path::Path;

/// Does a job once, and returns numbers by which another program's result can be compared.
type Work<'a> = Box<dyn FnMut() -> Vec<f64> + 'a>;

/// What this does before it returns is not timed. An error is the engine's refusal.
type Prepare = Box<dyn Fn(&Simulated) -> Result<Work<'_>, String>>;

struct Job {
    name: String,
    /// The time is divided by this, where one unit of the job is too quick to time.
    units: usize,
    prepare: Prepare,
}

impl Job {
    fn new(name: &str, prepare: impl Fn(&Simulated) -> Work<'_> + 'static) -> Self {
        Self::refusable(name, move |cohort| Ok(prepare(cohort)))
    }

    fn refusable(
        name: &str,
        prepare: impl Fn(&Simulated) -> Result<Work<'_>, String> + 'static,
    ) -> Self {
        Self { name: name.into(), units: 1, prepare: Box::new(prepare) }
    }
}

fn jobs() -> impl Iterator<Item = Job> {
    kernels::jobs().into_iter().chain(methods::jobs()).chain(files::jobs())
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn time(size: &str, job: &str) -> String {
    thread_local!(static KEPT: RefCell<Option<(String, Simulated)>> = const { RefCell::new(None) });
    let job = jobs().find(|known| known.name == job).expect("the driver checks the names");
    let report: Value = KEPT.with_borrow_mut(|kept| {
        kept.take_if(|kept| kept.0 != size);
        match (job.prepare)(&kept.get_or_insert_with(|| (size.into(), Simulated::of(size))).1) {
            Ok(work) => json!(timing::measure(work, job.units)),
            Err(refusal) => json!({ "refusal": refusal }),
        }
    });
    report.to_string()
}

fn write(size: &str, folder: &Path) -> std::io::Result<()> {
    let cohort = Simulated::of(size);
    let values = cohort.profiles.iter().flatten().flat_map(|value| value.to_le_bytes());
    fs::create_dir_all(folder)?;
    fs::write(folder.join("values.f32"), values.collect::<Vec<_>>())?;
    fs::write(folder.join("design.json"), kernels::design(&cohort).to_string())?;
    fs::write(folder.join("expression.tsv"), files::expression(&cohort))?;
    fs::write(folder.join("samples.tsv"), files::samples(&cohort))
}

fn main() -> std::io::Result<()> {
    if std::env::var_os("RAYON_NUM_THREADS").is_none() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        pool.build_global().expect("no pool has started");
    }
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["jobs"] => jobs().for_each(|job| println!("{}", job.name)),
        ["time", size, jobs @ ..] => jobs.iter().for_each(|job| println!("{}", time(size, job))),
        ["write", size, folder] => write(size, Path::new(folder))?,
        _ => eprintln!("Run ./x bench."),
    }
    Ok(())
}
