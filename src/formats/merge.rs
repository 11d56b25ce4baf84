//! Puts the samples of one cohort's files side by side, matching genes by name.

use super::error::Problem;
use super::limits::check_shape;
use super::notes::{Notes, clip};
use crate::cohort::{Cohort, Column, Feature, Scale};
use ndarray::Array2;
use rustc_hash::FxHashMap;

/// Records which file each sample came from, since files are often batches.
pub const FILE_COLUMN: &str = "source file";

struct Block {
    file: String,
    values: Array2<f32>,
    /// The merged row of each of its rows, unless they are the same.
    rows: Option<Vec<usize>>,
    columns: Vec<Column>,
}

#[derive(Default)]
pub struct Merger {
    features: Vec<Feature>,
    samples: Vec<String>,
    scales: Vec<Scale>,
    blocks: Vec<Block>,
    /// The rows that have each ID, in order.
    places: FxHashMap<String, Vec<usize>>,
    /// The block that each sample is in.
    owners: FxHashMap<String, usize>,
}

impl Merger {
    pub fn add(&mut self, file: &str, part: Cohort) -> Result<(), Problem> {
        self.scales.extend(&part.scales);
        let shared =
            part.features.iter().filter(|feature| self.places.contains_key(&feature.id)).count();
        if let Some(first) = self.blocks.first() {
            // Where the header holds classes, both files repeat the same names.
            let named = super::header::is_distinct(part.samples.iter().map(String::as_str));
            let twice = part.samples.iter().find_map(|name| self.owners.get_key_value(name));
            if let Some((sample, &block)) = twice.filter(|_| named) {
                return Err(Problem::SampleTwice {
                    sample: clip(sample),
                    other: self.blocks[block].file.clone(),
                });
            } else if 2 * shared < part.features.len().min(self.features.len()) {
                return Err(Problem::OtherGenes(first.file.clone()));
            }
        }
        check_shape(
            self.features.len() + part.features.len() - shared,
            self.samples.len() + part.samples.len(),
        )?;
        let same = part.features.len() == self.features.len()
            && part.features.iter().zip(&self.features).all(|(a, b)| a.id == b.id);
        let rows = (!same).then(|| self.place(part.features));
        self.owners.extend(part.samples.iter().map(|name| (name.clone(), self.blocks.len())));
        self.samples.extend(part.samples);
        self.blocks.push(Block {
            file: file.into(),
            values: part.values,
            rows,
            columns: part.columns,
        });
        Ok(())
    }

    /// The second row with an ID in one file goes with the second in another.
    fn place(&mut self, features: Vec<Feature>) -> Vec<usize> {
        let mut used = vec![0; self.features.len() + features.len()];
        let place = |feature: Feature| {
            let rows = self.places.entry(feature.id.clone()).or_default();
            let turn = rows.first().map_or(0, |&first| used[first]);
            if turn == rows.len() {
                rows.push(self.features.len());
                self.features.push(feature);
            }
            used[rows[0]] += 1;
            rows[turn]
        };
        features.into_iter().map(place).collect()
    }

    pub fn finish(mut self, notes: &mut Notes) -> Cohort {
        let (features, samples) = (self.features, self.samples);
        let scales = if self.scales.len() == samples.len() { self.scales } else { Vec::new() };
        let mut cohort = Cohort { features, samples, scales, ..Cohort::default() };
        if let [only] = &mut self.blocks[..] {
            (cohort.values, cohort.columns) =
                (std::mem::take(&mut only.values), std::mem::take(&mut only.columns));
            return cohort;
        }
        let (height, width) = (cohort.features.len(), cohort.samples.len());
        notes.add(format!(
            "The samples of {} files were merged, with genes matched by name.",
            self.blocks.len()
        ));
        let lacking = self.blocks.iter().filter(|block| block.values.nrows() < height);
        notes.add_list(
            "Genes that these files lack were left missing in their samples",
            lacking.map(|block| &block.file),
        );
        if self.blocks.len() < width {
            let files = self
                .blocks
                .iter()
                .flat_map(|block| vec![Some(block.file.clone()); block.values.ncols()]);
            cohort.columns.push(Column { name: FILE_COLUMN.into(), values: files.collect() });
        }
        cohort.values = Array2::from_elem((height, width), f32::NAN);
        let mut start = 0;
        for block in self.blocks {
            let end = start + block.values.ncols();
            for (at, values) in block.values.rows().into_iter().enumerate() {
                let row = block.rows.as_ref().map_or(at, |rows| rows[at]);
                cohort
                    .values
                    .row_mut(row)
                    .iter_mut()
                    .skip(start)
                    .zip(values)
                    .for_each(|(to, from)| *to = *from);
            }
            for Column { name, values } in block.columns {
                let free = |known: &Column| known.name == name && known.values[start].is_none();
                let at = cohort.columns.iter().position(free).unwrap_or(cohort.columns.len());
                if at == cohort.columns.len() {
                    cohort.columns.push(Column { name, values: vec![None; width] });
                }
                cohort.columns[at].values.splice(start..end, values);
            }
            start = end;
        }
        cohort
    }
}
