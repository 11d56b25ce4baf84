//! The gene trees of all samples, with what their pictures need. Too large for `result.json`.

use super::Clustering;
use crate::cohort::Training;
use crate::methods::{Recipe, Selection};
use crate::papers::Details;
use crate::progress::Task;
use crate::select::clusters::{Forest, Grown, Linkage, most_variable, points};
use crate::stats::components::principal;
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// With more samples than this, neighbours in a class share a column.
const MOST_COLUMNS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Atlas {
    /// The points of the trees.
    pub genes: Vec<AtlasGene>,
    /// With the silhouette of every level.
    pub trees: Vec<Grown>,
    /// The tree that gave the signature, as a position in `trees`, and the clusters it was cut into.
    pub chosen: (usize, usize),
    /// The size up to which a cluster gives one gene.
    pub small: usize,
    /// The share of the variance on each axis of the genes' positions.
    pub shares: [f32; 3],
    /// One column for each class.
    pub heat: Heat,
    #[serde(skip)]
    by_sample: Unsaved,
}

/// No download may hold a patient's whole profile, so this is no part of what a study is.
#[derive(Clone, Debug, Default)]
struct Unsaved(Option<Heat>);

impl PartialEq for Unsaved {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AtlasGene {
    pub name: String,
    pub in_signature: bool,
    /// On the first three principal components.
    pub position: [f32; 3],
}

impl Atlas {
    /// None unless the selection came from trees.
    pub(crate) fn build(
        training: &Training,
        recipe: &Recipe,
        selection: &Selection,
        class_names: &[String],
        task: Task,
    ) -> Option<Self> {
        let Details::Clusters(results) = Details::of(selection) else { return None };
        let chosen = results.iter().find(|result| result.chosen)?;
        let clustering = recipe.selector_as::<Clustering>()?;
        let genes = most_variable(training, clustering.most_genes);
        let Forest { genes, trees } =
            Forest::grow(training, genes, &Linkage::ALL, usize::MAX, task);
        let (cloud, labels) = (points(training, &genes), training.labels());
        let samples = labels.samples();
        let (positions, shares) = principal(&cloud, samples);
        let describe = |(&gene, position): (&usize, [f32; 3])| AtlasGene {
            name: recipe.features[gene].name().into(),
            in_signature: selection.genes.contains(&gene),
            position,
        };
        let heat = |merged| Heat::of(&cloud, labels.classes(), class_names, merged);
        Some(Self {
            genes: genes.iter().zip(positions).map(describe).collect(),
            chosen: (trees.iter().position(|it| it.linkage == chosen.linkage)?, chosen.clusters),
            trees,
            small: clustering.quota.small,
            shares,
            heat: heat(samples),
            by_sample: Unsaved(Some(heat(samples.div_ceil(MOST_COLUMNS)))),
        })
    }

    /// With the samples as columns, unless it came from a saved study.
    pub fn for_screen(&self) -> Self {
        let mut atlas = self.clone();
        atlas.heat = atlas.by_sample.0.take().unwrap_or(atlas.heat);
        atlas
    }

    /// Whether there is a tree to draw, and its parts fit together, as an edited file's may not.
    pub fn is_drawable(&self) -> bool {
        let count = self.genes.len();
        let is_whole = |it: &Grown| it.tree.is_whole(count) && it.silhouettes.len() + 1 == count;
        count > 2
            && self.trees.iter().all(is_whole)
            && self.chosen.0 < self.trees.len()
            && (1..=count).contains(&self.chosen.1)
            && self.heat.rows.len() == count
            && self.heat.rows.iter().all(|row| row.len() == self.heat.columns().max(1))
    }
}

/// The values that were clustered, rounded to shades.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    /// Each class's name and its number of columns.
    pub classes: Vec<(String, usize)>,
    rows: Vec<String>,
}

impl Heat {
    /// The standardised value that has the strongest shade.
    pub const STRONGEST: f32 = 2.5;
    /// A shade is one character, up to `STEPS` either side of this one. JSON escapes none of them.
    const MIDDLE: f32 = b'?' as f32;
    const STEPS: f32 = 25.0;

    /// Each column averages up to `merged` samples of one class.
    fn of(values: &[f32], classes: &[usize], names: &[String], merged: usize) -> Self {
        let of_class = |class| (0..classes.len()).filter(|&s| classes[s] == class).collect();
        let members: Vec<Vec<usize>> = (0..names.len()).map(of_class).collect();
        let row = |values: &[f32]| {
            let shade = |column: &[usize]| {
                let value = mean(column.iter().map(|&sample| values[sample].into())) as f32;
                let steps = Self::STEPS * (value / Self::STRONGEST).clamp(-1.0, 1.0);
                char::from((Self::MIDDLE + steps).round() as u8)
            };
            members.iter().flat_map(|class| class.chunks(merged)).map(shade).collect()
        };
        let columns = members.iter().map(|class| class.len().div_ceil(merged));
        Self {
            classes: names.iter().cloned().zip(columns).collect(),
            rows: values.chunks(classes.len()).map(row).collect(),
        }
    }

    pub fn columns(&self) -> usize {
        self.classes.iter().fold(0, |sum, &(_, columns)| sum.saturating_add(columns))
    }

    /// Writes the mean row of these genes, from -1 to 1.
    pub fn write_mean(&self, points: &[usize], row: &mut [f32]) {
        row.fill(0.0);
        for shades in points.iter().map(|&point| self.rows[point].bytes()) {
            row.iter_mut().zip(shades).for_each(|(sum, shade)| *sum += f32::from(shade));
        }
        let count = points.len() as f32;
        row.iter_mut().for_each(|sum| *sum = (*sum / count - Self::MIDDLE) / Self::STEPS);
    }
}
