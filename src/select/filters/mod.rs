//! Weka's classical filters: information gain, gain ratio, consistency and ReliefF.

mod mdl;
mod relief;

pub use relief::{multi_label_relieff_weights, relieff_weights};

use crate::cohort::Training;
use crate::stats::partition::MixedGroups;
use crate::stats::summary::best;
use mdl::Intervals;

/// Steps without progress that the consistency search takes, since a rare class may need several
/// genes before any group is mostly its own.
const PATIENCE: usize = 5;

/// Bits of information on the class in each candidate, after MDL discretisation.
pub fn information_gains(training: &Training) -> Vec<f32> {
    Intervals::of_candidates(training).iter().map(|intervals| intervals.gain).collect()
}

/// The same, as a share of the candidate's own entropy.
pub fn gain_ratios(training: &Training) -> Vec<f32> {
    Intervals::of_candidates(training).iter().map(|intervals| intervals.gain_ratio).collect()
}

/// The best `count` candidates among those that score above zero.
pub(crate) fn top(training: &Training, scores: &[f32], count: usize) -> Vec<usize> {
    let useful: Vec<usize> = (0..scores.len()).filter(|&place| scores[place] > 0.0).collect();
    let places = best(&useful, count, |place| scores[place]);
    places.into_iter().map(|place| training.candidates()[place]).collect()
}

/// Adds the gene that leaves fewest samples among look-alikes of another class, until none helps
/// (Liu and Setiono's measure). Information gain breaks ties.
pub fn consistency(training: &Training, count: usize) -> Vec<usize> {
    let intervals = Intervals::of_candidates(training);
    let mut genes: Vec<_> = training.candidates().iter().zip(&intervals).collect();
    genes.retain(|(_, intervals)| intervals.gain > 0.0);
    genes.sort_by(|a, b| b.1.gain.total_cmp(&a.1.gain));
    let level = |place: usize| {
        let (&gene, intervals) = genes[place];
        move |sample: usize| intervals.level(training.profiles()[sample][gene])
    };
    let mut groups = MixedGroups::new(training.labels().classes());
    let (mut chosen, mut useful) = (vec![], 0);
    while chosen.len() < count.min(useful + PATIENCE) {
        let informative = (0..genes.len()).filter(|&place| groups.is_informed_by(level(place)));
        let outcomes = informative.map(|place| (groups.inconsistency_after(level(place)), place));
        let Some((after, place)) = outcomes.min() else { break };
        chosen.push(*genes[place].0);
        if after < groups.inconsistency_after(|_| 0) {
            useful = chosen.len();
        }
        groups = groups.split(level(place));
    }
    chosen.truncate(useful);
    chosen
}
