//! Puts the samples of one cohort's files side by side, matching genes by name.

use super::error::Problem;
use super::limits::check_shape;
use super::notes::{Notes, clip};
use crate::cohort::{Cohort, Column, Feature};
use ndarray::Array2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Records which file each sample came from, since files are often batches.
pub(crate) const FILE_COLUMN: &str = "source file";

struct Block {
    file: String,
    features: Arc<Vec<Feature>>,
    part: Cohort,
}

#[derive(Default)]
pub(crate) struct Merger {
    blocks: Vec<Block>,
    /// The block that each sample is in.
    owners: FxHashMap<String, usize>,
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

impl Merger {
    /// `part` has no features of its own.
    pub(crate) fn add(
        &mut self,
        file: &str,
        features: Arc<Vec<Feature>>,
        part: Cohort,
    ) -> Result<(), Problem> {
        if let Some((sample, &block)) =
            part.samples.iter().find_map(|name| self.owners.get_key_value(name))
        {
            return Err(Problem::SampleTwice {
                sample: clip(sample),
                other: self.blocks[block].file.clone(),
            });
        }
        if let Some(last) =
            self.blocks.last().filter(|last| !Arc::ptr_eq(&last.features, &features))
        {
            let known: rustc_hash::FxHashSet<&str> =
                last.features.iter().map(|it| &*it.id).collect();
            let shared = features.iter().filter(|feature| known.contains(&*feature.id)).count();
            if 2 * shared < features.len().min(last.features.len()) {
                return Err(Problem::OtherGenes(last.file.clone()));
            }
        }
        check_shape(features.len(), self.owners.len() + part.samples.len())?;
        self.owners.extend(part.samples.iter().map(|name| (name.clone(), self.blocks.len())));
        self.blocks.push(Block { file: file.into(), features, part });
        Ok(())
    }

    pub(crate) fn finish(mut self, notes: &mut Notes) -> Result<Cohort, Problem> {
        if let Some(Block { features, part, .. }) =
            (self.blocks.len() == 1).then(|| self.blocks.remove(0))
        {
            return Ok(Cohort { features: Arc::unwrap_or_clone(features), ..part });
        }
        let (blocks, mut union) = (&self.blocks, Union::default());
        for (at, block) in blocks.iter().enumerate() {
            match union
                .rows
                .last()
                .filter(|_| Arc::ptr_eq(&blocks[at - 1].features, &block.features))
            {
                Some(rows) => union.rows.push(rows.clone()),
                None => union.add(&block.features),
            }
            check_shape(union.features.len(), self.owners.len())?;
        }
        notes.add(format!(
            "The samples of {} files were merged, with genes matched by name.",
            blocks.len()
        ));
        let lacking = blocks.iter().filter(|block| block.features.len() < union.features.len());
        notes.add_list(
            "Genes that these files lack were left missing in their samples",
            lacking.map(|block| &block.file),
        );
        let parts = || blocks.iter().map(|block| &block.part);
        let samples: Vec<String> = parts().flat_map(|part| part.samples.clone()).collect();
        let files = blocks
            .iter()
            .flat_map(|block| vec![Some(block.file.clone()); block.part.samples.len()]);
        let files = (blocks.len() < samples.len())
            .then(|| Column { name: FILE_COLUMN.into(), values: files.collect() });
        let scales: Vec<_> = parts().flat_map(|part| part.scales.clone()).collect();
        Ok(Cohort {
            values: self.values(&union, samples.len()),
            features: union.features.into_iter().cloned().collect(),
            columns: files.into_iter().chain(Column::all_stacked(parts())).collect(),
            scales: if scales.len() == samples.len() { scales } else { Vec::new() },
            samples,
            ..Cohort::default()
        })
    }

    /// In bands of genes, so that a band stays in the cache while every file adds to it.
    fn values(&self, union: &Union, width: usize) -> Array2<f32> {
        const BAND: usize = 64;
        let mut values = vec![0.0; union.features.len() * width];
        values.par_chunks_mut(BAND * width).enumerate().for_each(|(band, values)| {
            let mut start = 0;
            for (Block { part, .. }, rows) in self.blocks.iter().zip(&union.rows) {
                for (values, gene) in values.chunks_mut(width).zip(band * BAND..) {
                    let row = rows.get(gene).copied().flatten();
                    for (sample, value) in
                        values[start..][..part.samples.len()].iter_mut().enumerate()
                    {
                        *value = row.map_or(f32::NAN, |row| part.values[(row as usize, sample)]);
                    }
                }
                start += part.samples.len();
            }
        });
        Array2::from_shape_vec((union.features.len(), width), values)
            .expect("a value for each pair")
    }
}
