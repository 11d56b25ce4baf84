//! Rewrites the content of a file of format version 1 as version 2.
//!
//! It works on JSON, so the types of the engine keep no trace of the older layout. A field that
//! version 1 lacks needs no step here if its default is what that version meant.

use super::FileKind;
use crate::pipeline::Pipeline;
use crate::study::{Sample, SignatureGene};
use serde::Deserialize;
use serde_json::{Map, Value, json};

type Upgraded = serde_json::Result<()>;

pub(super) fn upgrade(kind: FileKind, content: &mut Value, checksum: &str) -> Upgraded {
    match kind {
        FileKind::Model => model(object(content)?, checksum),
        FileKind::Study => findings(object(at(content, "findings")?)?),
    }
}

fn model(model: &mut Map<String, Value>, checksum: &str) -> Upgraded {
    model.insert("first_fingerprint".into(), checksum.into());
    let first = json!([model.get("outcome"), model.get("calibration")]);
    if let Some(all) = all_outcomes(first, model) {
        model.insert("outcomes".into(), all);
    }
    Ok(())
}

/// The parts of the pipeline lay side by side, and the genes' ranges were derived from the samples.
fn findings(findings: &mut Map<String, Value>) -> Upgraded {
    let mut take = |key: &str| findings.remove(key).unwrap_or_default();
    let mut predictor = take("predictor");
    let [apparent_scales, quantiles, reference] =
        ["apparent_scales", "quantile_reference", "reference_genes"].map(take);

    let fields = object(&mut predictor)?;
    let first = fields.remove("calibration").unwrap_or_default();
    let link = all_outcomes(first.clone(), fields).unwrap_or(first);
    fields.insert("link".into(), link);

    let read = |key: &str| findings.get(key).unwrap_or(&Value::Null);
    let (results, samples) = (read("results"), Vec::<Sample>::deserialize(read("samples"))?);
    let signature = Vec::<SignatureGene>::deserialize(&results["signature"])?;
    let classes = signature.first().map_or(0, |gene| gene.class_means.len());
    if samples.iter().any(|sample| sample.values.len() != signature.len())
        || signature.iter().any(|gene| gene.class_means.len() != classes)
    {
        return Err(serde::de::Error::custom("its samples do not fit its genes"));
    }
    let preparation = json!({
        "scale": results["data"]["scale"],
        "steps": results["data"]["preparation"],
        "apparent_scales": apparent_scales,
        "quantiles": quantiles,
        "reference": reference,
    });
    let pipeline = Pipeline::new(
        signature.into_iter().map(|gene| (gene.feature, gene.class_means)),
        samples.iter().map(|sample| &sample.values[..]),
        serde_json::from_value(preparation)?,
        serde_json::from_value(predictor)?,
    );
    findings.insert("pipeline".into(), serde_json::to_value(pipeline)?);
    Ok(())
}

/// Several outcomes were the first, and a list of the further ones. None if there is only one.
fn all_outcomes(first: Value, fields: &mut Map<String, Value>) -> Option<Value> {
    let Value::Array(others) = fields.remove("further")? else { return None };
    Some([first].into_iter().chain(others).collect())
}

fn at<'a>(value: &'a mut Value, key: &'static str) -> serde_json::Result<&'a mut Value> {
    value.get_mut(key).ok_or_else(|| serde::de::Error::missing_field(key))
}

fn object(value: &mut Value) -> serde_json::Result<&mut Map<String, Value>> {
    value.as_object_mut().ok_or_else(|| serde::de::Error::custom("a part of it is missing"))
}
