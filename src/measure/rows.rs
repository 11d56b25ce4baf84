//! Class predictions in a saved study. Rows without keys take half the room, and a study is mostly
//! its predictions.

use super::{ClassCall, Prediction};
use serde::{Deserialize, Deserializer, Serializer};
use smallvec::SmallVec;
use std::sync::Arc;

/// Reads a row, or the object that format 1 has in its place.
#[derive(Deserialize)]
struct Row {
    sample: usize,
    repeat: usize,
    fold: usize,
    #[serde(default)]
    outcome: usize,
    truth: usize,
    predicted: usize,
    probabilities: SmallVec<[f64; 2]>,
}

pub(crate) fn serialize<S: Serializer>(
    predictions: &[Prediction],
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_seq(predictions.iter().map(|Prediction { sample, repeat, fold, outcome, call }| {
        (sample, repeat, fold, outcome, call.truth, call.predicted, &call.probabilities)
    }))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Arc<Vec<Prediction>>, D::Error> {
    let prediction =
        |Row { sample, repeat, fold, outcome, truth, predicted, probabilities }| Prediction {
            sample,
            repeat,
            fold,
            outcome,
            call: ClassCall { truth, predicted, probabilities },
        };
    Ok(Arc::new(Vec::deserialize(from)?.into_iter().map(prediction).collect()))
}
