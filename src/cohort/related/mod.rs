//! Which samples must stay on one side of every split, because they come from one patient.
//!
//! The evidence is the samples' own likeness. No outcome takes part in finding it.

mod blocks;
mod evidence;
mod groupings;
mod likeness;
mod points;
mod sketch;

pub use sketch::Sketch;

use super::{Cohort, Column, Patients, Question, QuestionError, Target};
use crate::stats::Seed;
use crate::stats::sets::{DisjointSets, repeats};
use evidence::Evidence;
use groupings::{candidates, namesakes};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// With fewer genes, different patients often have equal values.
const FEWEST_GENES_TO_TELL_COPIES: usize = 10;

/// Why samples count as one patient.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// They share a value of a column that the user chose, or whose heading says that it names patients.
    PatientColumn(String),
    /// They share a value of another column, and such samples are alike.
    Column(String),
    /// They share part of a column's text, and such samples are alike.
    PartOfColumn(String),
    /// They share part of their names, and such samples are alike.
    Names,
    /// They are far more alike than other samples.
    Likeness,
    /// Their values are equal.
    Copies,
}

/// Each reason, with the groups that it joins.
type Links = Vec<(Reason, Vec<Vec<usize>>)>;

/// What a cohort's values say of who is related, worked out when it is first needed.
#[derive(Debug, Default)]
pub struct RelatedCache(OnceLock<Found>);

/// A cohort is copied in order to be changed, so the copy starts afresh.
impl Clone for RelatedCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug)]
struct Found {
    digests: Vec<Option<u64>>,
    copies: Vec<Vec<usize>>,
    inferred: Links,
}

/// The patients of a cohort.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Related {
    /// For each sample of the cohort, the first sample of its patient.
    pub patients: Vec<usize>,
    pub patient_column: Option<String>,
    /// Groups that the evidence would join, but which the user's choice or a class keeps apart.
    pub overruled: Vec<Vec<usize>>,
    links: Links,
}

impl Related {
    /// The reasons that join any of these samples, leaving out those that add nothing.
    pub(crate) fn reasons(&self, samples: &[usize]) -> Vec<Reason> {
        let mut is_among = vec![false; self.patients.len()];
        samples.iter().for_each(|&sample| is_among[sample] = true);
        let mut joined = DisjointSets::new(is_among.len());
        let mut reasons = vec![];
        for (reason, groups) in &self.links {
            let among =
                |group: &Vec<usize>| group.iter().copied().filter(|&it| is_among[it]).collect();
            let groups: Vec<Vec<usize>> = groups.iter().map(among).collect();
            if joined.join_each(&groups) && !reasons.contains(reason) {
                reasons.push(reason.clone());
            }
        }
        reasons
    }
}

impl Target {
    /// Whether any of its samples were joined on the evidence of their likeness.
    pub(crate) fn has_inferred_patients(&self) -> bool {
        let is_stated =
            |reason: &Reason| matches!(reason, Reason::PatientColumn(_) | Reason::Copies);
        !self.related.reasons(&self.samples).iter().all(is_stated)
    }
}

impl Cohort {
    /// `classes` lists the samples of each class, where the outcome has classes. It serves only to
    /// keep a small, distinct class from being taken for one patient.
    pub fn related(
        &self,
        question: &Question,
        classes: &[Vec<usize>],
    ) -> Result<Related, QuestionError> {
        let column = match &question.patients {
            Patients::Recognised => self
                .declared_patient_column()
                .filter(|&it| Some(it) != self.column(&question.outcome().name)),
            Patients::Column(name) => Some(self.required_column(name)?),
            Patients::OnePerSample => None,
        };
        let Found { copies, inferred, .. } = self.found();
        let by_column = |it: &Column| (Reason::PatientColumn(it.name.clone()), namesakes(it));
        let mut links: Links = column.map(by_column).into_iter().collect();
        links.push((Reason::Copies, copies.clone()));

        let mut all = DisjointSets::new(self.samples.len());
        links.iter().chain(inferred).for_each(|(_, groups)| _ = all.join_each(groups));
        let swallowing: Vec<usize> =
            classes.iter().filter_map(|class| majority(class, &all)).collect();
        let is_kept = |group: &Vec<usize>| {
            question.patients == Patients::Recognised && !swallowing.contains(&all.first(group[0]))
        };
        let mut overruled = DisjointSets::new(self.samples.len());
        for (reason, groups) in inferred {
            let (kept, dropped): (Vec<_>, Vec<_>) = groups.iter().cloned().partition(is_kept);
            links.push((reason.clone(), kept));
            overruled.join_each(&dropped);
        }
        let mut joined = DisjointSets::new(self.samples.len());
        links.iter().for_each(|(_, groups)| _ = joined.join_each(groups));
        let patients = joined.firsts();
        let mut overruled = repeats(overruled.firsts().into_iter().map(Some));
        overruled.retain(|group| group.iter().any(|&it| patients[it] != patients[group[0]]));
        Ok(Related { patients, patient_column: column.map(|it| it.name.clone()), overruled, links })
    }

    /// The groups of samples with exactly equal values.
    pub(crate) fn copies(&self) -> &[Vec<usize>] {
        &self.found().copies
    }

    fn found(&self) -> &Found {
        // Not under the cell's lock, which a thread of the pool could come to wait for while holding it.
        self.related.0.get().unwrap_or_else(|| {
            let found = self.find();
            self.related.0.get_or_init(|| found)
        })
    }

    fn find(&self) -> Found {
        let digests = self.digests();
        let copies = repeats(digests.clone());
        let mut known = DisjointSets::new(self.samples.len());
        known.join_each(&copies);
        known.join_each(&self.declared_patient_column().map(namesakes).unwrap_or_default());
        let inferred = self.samples_by_cohort().into_iter().flat_map(|it| self.infer(&it, &known));
        Found { inferred: inferred.collect(), copies, digests }
    }

    /// Of each sample's values, in whatever order the genes come. None if there are too few genes.
    fn digests(&self) -> Vec<Option<u64>> {
        let mut digests = vec![0u64; self.samples.len()];
        for (feature, gene) in self.features.iter().zip(self.values.rows()) {
            let key: u64 = Seed::new(0).named(&feature.id).rng().random();
            for (digest, value) in digests.iter_mut().zip(gene) {
                let mixed = (key ^ u64::from(value.to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                *digest = digest.wrapping_add((mixed ^ mixed >> 29).wrapping_mul(key | 1));
            }
        }
        let has_enough = self.features.len() >= FEWEST_GENES_TO_TELL_COPIES;
        digests.into_iter().map(|digest| has_enough.then_some(digest)).collect()
    }

    /// The links among some samples of one platform that add to those already `known`: first the
    /// groupings that likeness bears out, the clearest first, then their likest pairs, and then
    /// likeness alone.
    fn infer(&self, samples: &[usize], known: &DisjointSets) -> Links {
        let Some(evidence) = Evidence::gather(self.values.view(), samples) else { return vec![] };
        let mut joined = DisjointSets::new(samples.len());
        joined.join_each(&repeats(samples.iter().map(|&sample| Some(known.first(sample)))));
        let mut alike = joined.clone();
        alike.join_each(&evidence.alike(&joined));

        let candidates = candidates(self, samples).into_iter();
        let mut tested: Vec<_> = candidates.map(|it| (evidence.pairs(&it.groups), it)).collect();
        tested.sort_by(|a, b| b.0.strength().total_cmp(&a.0.strength()));
        let mut links = vec![];
        for (pairs, grouping) in &tested {
            if pairs.are_related(&joined, &alike) && !cuts_across(&grouping.groups, &joined) {
                joined.join_each(&grouping.groups);
                alike.join_each(&grouping.groups);
                links.push((grouping.reason.clone(), grouping.groups.clone()));
            }
        }
        for (pairs, grouping) in tested.into_iter().filter(|it| it.1.is_measure) {
            links.push((grouping.reason, pairs.standing_out(&alike)));
        }
        links.push((Reason::Likeness, evidence.alike(&joined)));
        let members = links.iter_mut().flat_map(|(_, groups)| groups).flatten();
        members.for_each(|member| *member = samples[*member]);
        links
    }
}

/// Whether the groups would chain patients together, as slides that each hold several would.
fn cuts_across(groups: &[Vec<usize>], joined: &DisjointSets) -> bool {
    let mut both = joined.clone();
    both.join_each(groups);
    let largest = |sets: &DisjointSets| groups.iter().flatten().map(|&it| sets.size(it)).max();
    let own = groups.iter().map(Vec::len).max();
    largest(&both) > own.max(largest(joined)).map(|size| 2 * size)
}

/// The set that holds more than half of these samples.
fn majority(samples: &[usize], sets: &DisjointSets) -> Option<usize> {
    let groups = repeats(samples.iter().map(|&sample| Some(sets.first(sample))));
    groups.iter().find(|it| 2 * it.len() > samples.len()).map(|it| sets.first(samples[it[0]]))
}
