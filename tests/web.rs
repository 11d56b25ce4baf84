//! The library in a browser. `./x test wasm` runs this natively for the digests of every method's
//! findings, and then in the plain and the threaded build, which must give the same.
#![cfg(feature = "cli")]

use fewgenes::catalogue::METHODS;
use fewgenes::dataset::Dataset;
use fewgenes::formats::{Bytes, Corrections};
use fewgenes::knowledge::Bundled;
use fewgenes::measure::Measure;
use fewgenes::progress::Unwatched;
use fewgenes::study::{Findings, Plan, RunHistory, Study};
use sha2::{Digest, Sha256};

fn golub() -> Dataset {
    let expression =
        Bytes::new("expression.tsv.gz", include_bytes!("../www/examples/golub/expression.tsv.gz"));
    let samples = Bytes::new("samples.tsv", include_bytes!("../www/examples/golub/samples.tsv"));
    Dataset::open(&[&expression, &samples], &Corrections::default(), &Bundled, &Unwatched).unwrap()
}

fn study(dataset: &Dataset, method: &str) -> Findings {
    let mut plan = Plan { folds: 3, repeats: 1, permutations: 1, ..Plan::default() };
    plan.question.outcome_mut().name = "leukemia".into();
    plan.request.method = Some(method.into());
    let study = Study::new(dataset, plan, &Bundled).unwrap();
    study.run(&mut RunHistory::default(), &Unwatched, &|_| ()).unwrap()
}

/// One line for each method.
fn digests() -> Vec<String> {
    let dataset = golub();
    let digest = |id: &str| {
        let Findings { results, predictions, pipeline, .. } = study(&dataset, id);
        let auc = results.performance.as_ref().unwrap()[Measure::Auc].estimate;
        assert!(auc > 0.7, "{id}: {auc}");
        let digest = Sha256::digest(serde_json::to_vec(&(results, predictions, pipeline)).unwrap());
        format!("digest {id} {:02x?}", &digest[..8])
    };
    METHODS.iter().map(|method| digest(method.id)).collect()
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
#[ignore = "it only serves the browser's test"]
fn print_digests() {
    println!("\n{}", digests().join("\n"));
}

#[cfg(target_arch = "wasm32")]
mod browser {
    use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

    wasm_bindgen_test_configure!(run_in_dedicated_worker);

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
    async fn every_method_gives_the_native_bytes() {
        start_pool().await;
        let native = option_env!("NATIVE_DIGESTS").unwrap_or("Run ./x test wasm.");
        let mut differing = super::digests();
        differing.retain(|line| !native.contains(line));
        assert!(differing.is_empty(), "{differing:#?} differ from {native}");
    }
}
