//! From one value at a time to a matrix, with replicate wells combined.

use super::plain;
use crate::cohort::{Cohort, Column, Feature, NON_DETECT, Scale};
use crate::formats::limits::{Limit, TextBudget, check_shape};
use crate::formats::merge::FILE_COLUMN;
use crate::formats::names::{evenly_spaced, make_unique};
use crate::formats::notes::Notes;
use crate::stats::summary::quantile;
use ndarray::Array2;
use rustc_hash::FxHashMap;

/// Replicates further apart than this differ twofold.
const TOLERATED_CYCLES: f32 = 1.0;

/// The wells of one target in one sample.
#[derive(Clone, Copy, Default)]
struct Wells {
    sum: f32,
    lowest: f32,
    highest: f32,
    detected: u16,
    undetected: u16,
}

impl Wells {
    fn add(&mut self, value: f32) {
        if value == NON_DETECT {
            self.undetected = self.undetected.saturating_add(1);
        } else if value.is_finite() && self.detected < u16::MAX {
            let (lowest, highest) =
                if self.detected == 0 { (value, value) } else { (self.lowest, self.highest) };
            (self.lowest, self.highest) = (lowest.min(value), highest.max(value));
            self.sum += value;
            self.detected += 1;
        }
    }

    /// The mean of the detected wells, unless most were not.
    fn value(self) -> f32 {
        if self.undetected > self.detected {
            NON_DETECT
        } else {
            self.sum / f32::from(self.detected)
        }
    }

    /// Absent for a single well, and infinite where only some detected the target.
    fn range(self) -> Option<f32> {
        match (self.detected, self.undetected) {
            (0, _) | (1, 0) => None,
            (_, 0) => Some(self.highest - self.lowest),
            _ => Some(f32::INFINITY),
        }
    }
}

/// Names in order of first appearance, each with every spelling that it has had.
#[derive(Default)]
struct Names {
    names: Vec<String>,
    places: FxHashMap<String, usize>,
    budget: TextBudget,
}

impl Names {
    fn place(&mut self, key: &str, name: &str) -> Result<usize, Limit> {
        if let Some(&place) = self.places.get(key) {
            return Ok(place);
        }
        let place = *self.places.entry(self.budget.keep(&plain(key))?).or_insert(self.names.len());
        if place == self.names.len() {
            self.names.push(self.budget.keep(&evenly_spaced(name))?);
        }
        self.places.insert(self.budget.keep(key)?, place);
        Ok(place)
    }
}

#[derive(Default)]
pub(crate) struct Pivot {
    samples: Names,
    targets: Names,
    /// By sample, then by target.
    wells: Vec<Vec<Wells>>,
}

impl Pivot {
    /// `assay` tells apart two assays of one target. Returns the sample's place.
    pub(crate) fn add(
        &mut self,
        sample: &str,
        assay: &str,
        target: &str,
        value: f32,
    ) -> Result<usize, Limit> {
        let (sample, target) =
            (self.samples.place(sample, sample)?, self.targets.place(assay, target)?);
        check_shape(self.targets.names.len(), self.samples.names.len())?;
        self.wells.resize_with(self.samples.names.len(), Vec::new);
        let own = &mut self.wells[sample];
        if own.len() <= target {
            own.try_reserve(target + 1 - own.len()).map_err(|_| Limit::Memory)?;
            own.resize(target + 1, Wells::default());
        }
        own[target].add(value);
        Ok(sample)
    }

    pub(crate) fn has_replicates(&self) -> bool {
        self.wells.iter().flatten().any(|wells| wells.range().is_some())
    }

    pub(crate) fn finish(self, scale: Option<Scale>, notes: &mut Notes) -> Cohort {
        self.note_replicates(scale == Some(Scale::Ct), notes);
        let (samples, targets) = (self.samples.names, self.targets.names);
        let value = |(target, sample): (usize, usize)| {
            self.wells[sample].get(target).map_or(f32::NAN, |it| it.value())
        };
        Cohort {
            values: Array2::from_shape_fn((targets.len(), samples.len()), value),
            features: targets.into_iter().map(|id| Feature { id, ..Feature::default() }).collect(),
            scales: scale.map(|scale| vec![scale; samples.len()]).unwrap_or_default(),
            samples,
            ..Cohort::default()
        }
    }

    fn note_replicates(&self, are_cycles: bool, notes: &mut Notes) {
        let mut ranges = Vec::new();
        for (sample, wells) in self.wells.iter().enumerate() {
            let own = wells.iter().enumerate();
            ranges.extend(own.filter_map(|(target, it)| Some((it.range()?, sample, target))));
        }
        let mut finite: Vec<f32> =
            ranges.iter().map(|it| it.0).filter(|it| it.is_finite()).collect();
        let pairs = ranges.len();
        if !finite.is_empty() {
            let usual = quantile(&mut finite, 0.5);
            notes.add(format!("Replicates were averaged for {pairs} pairs of a sample and a target. Their median range is {usual:.2}."));
        }
        ranges.retain(|it| are_cycles && it.0 > TOLERATED_CYCLES);
        ranges
            .sort_by(|a, b| (a.0.is_infinite().cmp(&b.0.is_infinite())).then(b.0.total_cmp(&a.0)));
        let named = ranges.iter().map(|&(range, sample, target)| {
            let gap = if range.is_finite() {
                format!("{range:.1} cycles")
            } else {
                "not detected in all".into()
            };
            format!("{} in {} ({gap})", self.targets.names[target], self.samples.names[sample])
        });
        let lead = format!(
            "Replicate wells disagree, by over a cycle or on detection, in {} of {pairs} pairs",
            ranges.len()
        );
        // A few always do, near the limit of detection.
        if 20 * ranges.len() > pairs {
            notes.caution_list(&lead, named)
        } else {
            notes.add_list(&lead, named)
        }
    }
}

/// The plates of one study as one table. They may share samples, targets or both.
pub(crate) fn pool(plates: &[(&str, Cohort)], notes: &mut Notes) -> Result<Cohort, Limit> {
    let (mut pivot, mut places) = (Pivot::default(), Vec::new());
    for (_, plate) in plates {
        let mut assays: Vec<String> = plate.features.iter().map(|it| it.id.clone()).collect();
        make_unique(assays.iter_mut());
        let mut own = vec![0; plate.samples.len()];
        for ((row, sample), &value) in plate.values.indexed_iter() {
            own[sample] =
                pivot.add(&plate.samples[sample], &assays[row], &plate.features[row].id, value)?;
        }
        places.extend(own);
    }
    notes.add_list(
        "These files were read as the plates of one cohort",
        plates.iter().map(|it| it.0),
    );
    let mut cohort = pivot.finish(plates[0].1.scales.first().copied(), notes);
    let files = plates.iter().flat_map(|(file, it)| vec![*file; it.samples.len()]);
    let mut columns = Column::all_stacked(plates.iter().map(|(_, plate)| plate));
    columns.push(Column::of(FILE_COLUMN, files));
    for column in &mut columns {
        let stacked = std::mem::replace(&mut column.values, vec![None; cohort.samples.len()]);
        for (&place, value) in places.iter().zip(stacked) {
            column.values[place] = column.values[place].take().or(value);
        }
    }
    cohort.columns = columns;
    Ok(cohort)
}
