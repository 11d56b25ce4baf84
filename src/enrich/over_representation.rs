//! Sets that hold more of the signature's genes than chance would put there.

use super::Tally;
use super::sets::Sets;
use crate::cohort::Feature;
use crate::stats::enrichment::{benjamini_hochberg, hypergeometric_tail};
use serde::{Deserialize, Serialize};

/// One shared gene is no pattern, however small the set.
const LEAST_OVERLAP: usize = 2;
const MOST_ROWS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OverRepresentation {
    /// Distinct genes: those measured, and those of the signature among them.
    pub background: usize,
    pub signature: usize,
    pub tested: usize,
    pub tally: Tally,
    /// The strongest, by p-value.
    pub rows: Vec<OverRepresented>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OverRepresented {
    pub id: String,
    pub name: String,
    /// Its measured genes.
    pub size: usize,
    /// The signature's genes in it.
    pub genes: Vec<String>,
    pub p_value: f64,
    pub fdr: f64,
}

impl OverRepresentation {
    pub(crate) const FDR: f64 = 0.05;

    pub(super) fn test(sets: &Sets, signature: &[usize], features: &[Feature]) -> Self {
        let mut drawn: Vec<(usize, &str)> = vec![];
        for &feature in signature {
            let new =
                sets.gene_of[feature].filter(|gene| drawn.iter().all(|other| other.0 != *gene));
            drawn.extend(new.map(|gene| (gene, features[feature].name())));
        }
        let mut rows = vec![];
        for set in sets.sets.iter().filter(|set| set.genes.len() >= LEAST_OVERLAP) {
            let shared = drawn.iter().filter(|(gene, _)| set.holds(*gene));
            let genes: Vec<String> = shared.map(|&(_, name)| name.into()).collect();
            let size = set.genes.len();
            let p_value = hypergeometric_tail(genes.len(), size, drawn.len(), sets.genes.len());
            let (id, name) = (set.id.clone(), set.name.clone());
            rows.push(OverRepresented { id, name, size, genes, p_value, fdr: 1.0 });
        }
        // Every set counts as a test, including those that hold none of the genes.
        let rates = benjamini_hochberg(&rows.iter().map(|row| row.p_value).collect::<Vec<_>>());
        rows.iter_mut().zip(&rates).for_each(|(row, &rate)| row.fdr = rate);
        rows.retain(|row| row.genes.len() >= LEAST_OVERLAP);
        rows.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        let tally = Tally::of(rows.iter().map(|row| (row.p_value, row.fdr)), Self::FDR);
        rows.truncate(MOST_ROWS);
        Self {
            background: sets.genes.len(),
            signature: drawn.len(),
            tested: rates.len(),
            tally,
            rows,
        }
    }
}
