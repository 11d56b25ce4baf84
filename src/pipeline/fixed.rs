//! A signature whose weights were fixed elsewhere, such as in a paper. Nothing in it is fitted.

use super::{Link, Predictor};
use crate::classify::{Calibration, Linear, Model};
use crate::cohort::{Feature, Scaling};
use crate::dataset::Matcher;
use crate::formats::{SignatureTable, TableError};
use crate::knowledge::{self, KnowledgeError, Source};
use crate::prepare::Profiles;
use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
pub enum SignatureError {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeError),
    #[error("The data lack {} of the {wanted} genes of {name}, which carry at least half of its weight: {}. Add them, or annotation that names them; or take them out of the signature, which makes it another one.", .missing.len(), some_of(.missing))]
    MissingGenes { name: String, missing: Vec<String>, wanted: usize },
}

/// The signature as it is scored in one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedSignature {
    pub name: String,
    /// Those that the data have.
    pub genes: Vec<WeightedGene>,
    /// The others, which the score goes without.
    pub missing: Vec<String>,
    pub intercept: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightedGene {
    #[serde(flatten)]
    pub feature: Feature,
    /// Of its log2 expression.
    pub weight: f64,
    /// The features that measure it, of which each sample's highest counts.
    #[serde(skip)]
    rows: Vec<usize>,
}

impl FixedSignature {
    /// Finds the table's genes among these features, under any of their names.
    pub(crate) fn locate(
        table: &SignatureTable,
        features: &[Feature],
        source: &dyn Source,
    ) -> Result<Self, SignatureError> {
        let (weights, matcher) = (table.weights()?, Matcher::new(features));
        let named = |(id, _): &(String, f64)| Feature { id: id.clone(), ..Feature::default() };
        let mut named: Vec<Feature> = weights.genes.iter().map(named).collect();
        knowledge::annotate(&mut named, &knowledge::Tables::new(source))?;
        let gene = |(feature, &(_, weight)): (Feature, &(String, f64))| WeightedGene {
            rows: matcher.rows_of(&feature),
            feature,
            weight,
        };
        let mut genes: Vec<_> = named.into_iter().zip(&weights.genes).map(gene).collect();
        if weights.are_directions {
            share_each_direction(&mut genes);
        }
        let (absent, mut genes): (Vec<_>, Vec<_>) =
            genes.into_iter().partition(|it| it.rows.is_empty());
        let (name, missing) =
            (table.name.clone(), absent.iter().map(|it| it.feature.id.clone()).collect());
        let total = |genes: &[WeightedGene]| genes.iter().map(|it| it.weight.abs()).sum::<f64>();
        if total(&absent) >= total(&genes) - 1e-9 * total(&absent) {
            return Err(SignatureError::MissingGenes {
                name,
                missing,
                wanted: weights.genes.len(),
            });
        } else if weights.are_directions {
            share_each_direction(&mut genes);
        }
        Ok(Self { name, genes, missing, intercept: weights.intercept })
    }

    /// Its second score is the signature's, and its first is zero.
    pub(crate) fn predictor(&self) -> Predictor {
        let (count, weights) =
            (self.genes.len(), self.genes.iter().map(|gene| gene.weight).collect());
        Predictor {
            genes: (0..count).collect(),
            scaling: vec![Scaling { mean: 0.0, deviation: 1.0 }; count],
            model: Model::Linear(Linear {
                weights: vec![vec![0.0; count], weights],
                intercepts: vec![0.0, self.intercept],
            }),
            link: Link::Classes(Calibration::new(&[1, 1], 1.0)),
        }
    }

    /// Each from that sample's own values alone, and none where one of them is a gap.
    pub fn scores(
        &self,
        profiles: &Profiles,
        samples: impl Iterator<Item = usize>,
    ) -> Vec<Option<f64>> {
        let predictor = self.predictor();
        let score = |sample: usize| {
            let values = |gene: &WeightedGene| {
                gene.rows.iter().map(|&row| profiles.row(sample)[row]).fold(f32::NAN, f32::max)
            };
            let inputs: Vec<f32> = self.genes.iter().map(values).collect();
            inputs.iter().all(|it| it.is_finite()).then(|| predictor.scores_of(&inputs)[1])
        };
        samples.map(score).collect()
    }
}

/// Makes the score the mean of the rising genes less the mean of the falling ones.
fn share_each_direction(genes: &mut [WeightedGene]) {
    let rising = genes.iter().filter(|gene| gene.weight > 0.0).count() as f64;
    let falling = genes.len() as f64 - rising;
    for gene in genes {
        gene.weight = if gene.weight > 0.0 { 1.0 / rising } else { -1.0 / falling };
    }
}

fn some_of(names: &[String]) -> String {
    const MOST_NAMED: usize = 100;
    let more = if names.len() > MOST_NAMED { " and others" } else { "" };
    names[..names.len().min(MOST_NAMED)].join(", ") + more
}
