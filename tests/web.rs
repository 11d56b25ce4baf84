//! The library in a browser. `./x test wasm` runs this in the plain and in the threaded build.
#![cfg(all(target_arch = "wasm32", feature = "cli"))]

use fewgenes::dataset::Dataset;
use fewgenes::formats::{Bytes, Corrections};
use fewgenes::knowledge::Bundled;
use fewgenes::measure::Measure;
use fewgenes::methods::METHODS;
use fewgenes::progress::Unwatched;
use fewgenes::study::{Findings, Plan, RunHistory, Study};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn golub() -> Dataset {
    let expression =
        Bytes::new("expression.tsv.gz", include_bytes!("../www/examples/golub/expression.tsv.gz"));
    let samples = Bytes::new("samples.tsv", include_bytes!("../www/examples/golub/samples.tsv"));
    Dataset::open(&[&expression, &samples], &Corrections::default(), &Bundled, &Unwatched).unwrap()
}

fn study(dataset: &Dataset, method: &str) -> Findings {
    let mut plan = Plan { folds: 3, repeats: 1, permutations: 0, ..Plan::default() };
    plan.question.outcome = "leukemia".into();
    plan.request.method = Some(method.into());
    let study = Study::new(dataset, plan, &Bundled).unwrap();
    study.run(&mut RunHistory::default(), &Unwatched, &|_| ()).unwrap()
}

/// Whichever test comes first must start the pool, or rayon settles for the calling thread.
async fn start_pool() {
    #[cfg(target_feature = "atomics")]
    {
        thread_local!(static POOL: wasm_bindgen_futures::js_sys::Promise = wasm_bindgen_rayon::init_thread_pool(2));
        wasm_bindgen_futures::JsFuture::from(POOL.with(Clone::clone)).await.unwrap();
    }
}

#[wasm_bindgen_test]
async fn work_reaches_every_thread_of_the_build() {
    start_pool().await;
    let threads = rayon::broadcast(|thread| thread.index());
    assert_eq!(threads, if cfg!(target_feature = "atomics") { vec![0, 1] } else { vec![0] });
}

#[wasm_bindgen_test]
async fn every_method_tells_the_leukemias_apart() {
    start_pool().await;
    let dataset = golub();
    for method in METHODS {
        let auc = study(&dataset, method.id).results.performance.unwrap()[Measure::Auc].estimate;
        assert!(auc > 0.7, "{}: {auc}", method.id);
    }
}
