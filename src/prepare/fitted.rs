//! The steps that learn from several samples, fitted on one fold's training samples.

use super::{Profiles, QuantileReference, Scale};
use crate::cohort::{ClassMoments, Outcome, Training};
use crate::stats::parallel;
use crate::stats::summary::best;
use std::borrow::Cow;

/// log2(1 count per million + 1)
const EXPRESSED: f32 = 1.0;

pub struct Fitted<'a> {
    profiles: &'a Profiles,
    reference: Option<QuantileReference>,
    /// See [`QuantileReference::table`].
    quantiles: Vec<f32>,
    /// They are copies only where quantiles are normalised.
    rows: Vec<Cow<'a, [f32]>>,
}

impl<'a> Fitted<'a> {
    /// `samples` are the training samples' positions in the cohort.
    pub fn on(profiles: &'a Profiles, samples: &[usize]) -> Self {
        let reference = profiles.preparation.quantile.then(|| {
            QuantileReference::learn(
                &samples.iter().map(|&s| &profiles.ranked[s]).collect::<Vec<_>>(),
            )
        });
        let quantiles = reference.iter().flat_map(|it| it.table(profiles.row(0).len())).collect();
        let mut fitted = Self { profiles, reference, quantiles, rows: vec![] };
        fitted.rows = fitted.profiles(samples);
        fitted
    }

    pub(crate) fn reference(&self) -> Option<&QuantileReference> {
        self.reference.as_ref()
    }

    /// Any sample of the cohort, on the training samples' scale. Its gaps remain, for a
    /// predictor to fill with the same means.
    pub fn profile(&self, sample: usize) -> Cow<'a, [f32]> {
        match &self.reference {
            Some(reference) => {
                reference.normalise(&self.profiles.ranked[sample], &self.quantiles).into()
            }
            None => self.profiles.row(sample).into(),
        }
    }

    /// A large matrix runs one fold at a time, so its copies are made on the pool.
    pub(crate) fn profiles(&self, samples: &[usize]) -> Vec<Cow<'a, [f32]>> {
        let profile = |&sample: &usize| self.profile(sample);
        if self.reference.is_some() && self.profiles.folds_at_once() < rayon::current_num_threads()
        {
            return parallel::map(samples, profile);
        }
        samples.iter().map(profile).collect()
    }

    /// `known` are the moments of these rows, if they need not be worked out.
    pub fn training<Y: Outcome>(&self, outcome: Y, known: Option<ClassMoments>) -> Training<'_, Y> {
        let (rows, allowed) = (self.rows.iter().map(AsRef::as_ref), &self.profiles.candidates);
        let training =
            Training::among(rows.collect(), outcome, allowed.clone()).allowing_gaps(known);
        let moments = training.moments();
        let varies = |(within, between): (&f32, &f32)| {
            (within + between > 0.0) & (within + between).is_finite()
        };
        let mut usable: Vec<bool> =
            moments.within.iter().zip(&moments.between).map(varies).collect();
        for (usable, &present) in usable.iter_mut().zip(&moments.present) {
            *usable &= 2.0 * present >= self.rows.len() as f32;
        }
        if self.profiles.scales().iter().all(|&scale| scale == Scale::Counts) {
            drop_unexpressed(&training, &mut usable);
        }
        for probes in &self.profiles.siblings {
            let allowed = |probe: &usize| self.profiles.candidates.binary_search(probe).is_ok();
            let probes: Vec<usize> =
                probes.iter().copied().filter(|p| usable[*p] && allowed(p)).collect();
            let brightest = best(&probes, 1, |probe| moments.grand_means[probe]);
            probes.iter().for_each(|probe| usable[*probe] = brightest.contains(probe));
        }
        if !usable.contains(&false) {
            return training;
        }
        let mut candidates = allowed.to_vec();
        candidates.retain(|&gene| usable[gene]);
        training.with_candidates(candidates)
    }
}

/// Keeps a gene that is expressed in as many samples as half the smallest class, so that a rare
/// class keeps its markers.
fn drop_unexpressed(training: &Training<impl Outcome>, usable: &mut [bool]) {
    let smallest = training.moments().counts.iter().copied().min().unwrap_or(0);
    let needed = smallest.div_ceil(2).min(training.samples() / 10).max(2) as u32;
    let mut expressed = vec![0; usable.len()];
    for profile in training.profiles() {
        expressed
            .iter_mut()
            .zip(*profile)
            .for_each(|(count, &v)| *count += u32::from(v >= EXPRESSED));
    }
    usable.iter_mut().zip(expressed).for_each(|(usable, count)| *usable &= count >= needed);
}
