//! Puts the samples of one cohort's files side by side, matching genes by name.

use super::error::{Error, Problem};
use super::limits::check_shape;
use super::notes::{Notes, clip};
use super::parts::Origin;
use crate::cohort::{Cohort, Column, Feature};
use ndarray::Array2;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Records which file each sample came from, since files are often batches.
pub(crate) const FILE_COLUMN: &str = "source file";

/// The samples of one expression file.
pub(crate) struct Block {
    pub origin: Origin,
    /// Kept apart from `part`, since hundreds of files may list the same.
    pub features: Arc<Vec<Feature>>,
    pub part: Cohort,
    /// Whether it is a long table, of which one study may have several.
    pub is_plate: bool,
}

impl Block {
    pub(crate) fn new(
        origin: Origin,
        mut part: Cohort,
        is_plate: bool,
        last: Option<&Self>,
    ) -> Self {
        let own = std::mem::take(&mut part.features);
        let shared = last.map(|last| last.features.clone()).filter(|last| **last == own);
        Self { origin, features: shared.unwrap_or_else(|| own.into()), part, is_plate }
    }

    pub(crate) fn into_cohort(self) -> Cohort {
        Cohort { features: Arc::unwrap_or_clone(self.features), ..self.part }
    }

    pub(crate) fn shared_features(&self, other: &Self) -> usize {
        let known: FxHashSet<&str> = other.features.iter().map(|it| &*it.id).collect();
        self.features.iter().filter(|it| known.contains(&*it.id)).count()
    }
}

/// Every gene of any file, and for each file the row that it has for each.
#[derive(Default)]
struct Union<'u> {
    features: Vec<&'u Feature>,
    /// The rows that have each ID, in order.
    places: FxHashMap<&'u str, Vec<usize>>,
    rows: Vec<Arc<Vec<Option<u32>>>>,
}

impl<'u> Union<'u> {
    /// The second row with an ID in one file goes with the second in another.
    fn add(&mut self, features: &'u [Feature]) {
        let mut own = vec![None; self.features.len() + features.len()];
        let mut used = vec![0; own.len()];
        for (feature, row) in features.iter().zip(0..) {
            let places = self.places.entry(&feature.id).or_default();
            let turn = places.first().map_or(0, |&first| used[first]);
            if turn == places.len() {
                places.push(self.features.len());
                self.features.push(feature);
            }
            used[places[0]] += 1;
            own[places[turn]] = Some(row);
        }
        own.truncate(self.features.len());
        self.rows.push(own.into());
    }
}

pub(crate) fn merge(mut blocks: Vec<Block>, notes: &mut Notes) -> Result<Cohort, Error> {
    if blocks.len() == 1 {
        return Ok(blocks.remove(0).into_cohort());
    }
    let (mut union, mut owners) = (Union::default(), FxHashMap::<&String, &String>::default());
    for (at, block @ Block { origin, features, part, .. }) in blocks.iter().enumerate() {
        if let Some((sample, &other)) = part.samples.iter().find_map(|it| owners.get_key_value(it))
        {
            let (sample, other) = (clip(sample), other.clone());
            return Err(origin.blame(Problem::SampleTwice { sample, other }));
        }
        owners.extend(part.samples.iter().map(|name| (name, &origin.name)));
        match blocks[..at].last() {
            Some(last) if Arc::ptr_eq(&last.features, features) => {
                union.rows.push(union.rows[at - 1].clone())
            }
            Some(last)
                if 2 * block.shared_features(last) < features.len().min(last.features.len()) =>
            {
                return Err(origin.blame(Problem::OtherGenes(last.origin.name.clone())));
            }
            _ => union.add(features),
        }
        check_shape(union.features.len(), owners.len()).map_err(|limit| origin.blame(limit))?;
    }
    notes.add(format!(
        "The samples of {} files were merged, with genes matched by name.",
        blocks.len()
    ));
    let lacking = blocks.iter().filter(|block| block.features.len() < union.features.len());
    notes.add_list(
        "Genes that these files lack were left missing in their samples",
        lacking.map(|block| &block.origin.name),
    );
    let parts = || blocks.iter().map(|block| &block.part);
    let samples: Vec<String> = parts().flat_map(|part| part.samples.clone()).collect();
    let files = blocks.iter().flat_map(|it| vec![&it.origin.name; it.part.samples.len()]);
    let files = (blocks.len() < samples.len()).then(|| Column::of(FILE_COLUMN, files));
    let scales: Vec<_> = parts().flat_map(|part| part.scales.clone()).collect();
    Ok(Cohort {
        values: values(&blocks, &union, samples.len()),
        features: union.features.into_iter().cloned().collect(),
        columns: files.into_iter().chain(Column::all_stacked(parts())).collect(),
        scales: if scales.len() == samples.len() { scales } else { Vec::new() },
        samples,
        ..Cohort::default()
    })
}

/// In bands of genes, so that a band stays in the cache while every file adds to it.
fn values(blocks: &[Block], union: &Union, width: usize) -> Array2<f32> {
    const BAND: usize = 64;
    let mut values = vec![0.0; union.features.len() * width];
    values.par_chunks_mut(BAND * width).enumerate().for_each(|(band, values)| {
        let mut start = 0;
        for (Block { part, .. }, rows) in blocks.iter().zip(&union.rows) {
            for (values, gene) in values.chunks_mut(width).zip(band * BAND..) {
                let row = rows.get(gene).copied().flatten();
                for (sample, value) in values[start..][..part.samples.len()].iter_mut().enumerate()
                {
                    *value = row.map_or(f32::NAN, |row| part.values[(row as usize, sample)]);
                }
            }
            start += part.samples.len();
        }
    });
    Array2::from_shape_vec((union.features.len(), width), values).expect("a value for each pair")
}
