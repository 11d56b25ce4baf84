//! The checks of a dataset, set against the question that is asked of it.

use super::{
    BatchCounts, CheckedSample, Checks, Factor, Observation, Record, SPARSE, SampleGroup, Technical,
};
use crate::cohort::{Cohort, Question, Related, Target};
use crate::prepare::FEWEST_FEATURES_FOR_A_LEVEL;
use crate::stats::sets::repeats;
use crate::stats::summary::ratio;

impl Checks {
    /// Every technical factor that a signature could learn in place of the outcome.
    pub(crate) fn factors(
        &self,
        cohort: &Cohort,
        question: &Question,
        target: &Target,
    ) -> Vec<Factor> {
        [Factor::batches(cohort, question, &target.later_columns), self.measured.clone()].concat()
    }

    /// Without a target, only the checks that need no outcome.
    pub(crate) fn review(
        &self,
        cohort: &Cohort,
        question: &Question,
        target: Option<&Target>,
    ) -> Record {
        let names =
            |samples: &[usize]| samples.iter().map(|&it| cohort.samples[it].clone()).collect();
        let mut remarks = vec![
            self.missing_values(cohort),
            Observation::ConstantGenes { count: self.constant_genes, of: cohort.features.len() },
            Observation::Copies(cohort.copies().iter().map(|group| names(group)).collect()),
        ];
        let everyone: Vec<usize> = (0..cohort.samples.len()).collect();
        remarks.extend(match target {
            Some(target) => Some(related(cohort, &target.related, &target.samples)),
            None => cohort.related(question, &[]).ok().map(|it| related(cohort, &it, &everyone)),
        });
        remarks.extend(match &self.oddities {
            Some(odd) => vec![
                Observation::Outliers(names(&odd.outliers)),
                Observation::Shifted(names(&odd.shifted)),
            ],
            None => vec![Observation::TooSmallToJudge],
        });
        let mut record = self.drawn(cohort);
        if let Some(target) = target {
            let factors = self.factors(cohort, question, target);
            let tested =
                factors.iter().filter_map(|it| it.against(&target.samples, &target.labels));
            let (batches, associations): (Vec<_>, _) = tested.partition(|it| it.what.is_batch());
            for batch in batches.iter().filter(|batch| batch.is_confounded) {
                let column =
                    if let Technical::Batch(column) = &batch.what { column } else { "Date" };
                record
                    .confounded
                    .push(BatchCounts { column: column.into(), counts: batch.counts.clone() });
            }
            let has_too_few_features = cohort.features.len() < FEWEST_FEATURES_FOR_A_LEVEL;
            if self.missing.iter().any(|&gaps| gaps > 0) {
                let genes = super::gaps::following_the_outcome(cohort, target);
                remarks.extend((!genes.is_empty()).then_some(Observation::GapsByClass(genes)));
            }
            remarks.push(Observation::Batches(batches));
            remarks.push(Observation::Measurement { associations, has_too_few_features });
            let class =
                |sample| Some(target.labels.classes()[target.samples.binary_search(&sample).ok()?]);
            record.group_by(&question.outcome().name, target.class_names(), class);
            record.classes = target.class_names().into();
        }
        Record { remarks, ..record }
    }

    fn missing_values(&self, cohort: &Cohort) -> Observation {
        let (count, most) = (self.missing.iter().sum(), SPARSE * cohort.features.len() as f64);
        let sparse =
            cohort.samples.iter().zip(&self.missing).filter(|(_, gaps)| **gaps as f64 > most);
        Observation::MissingValues {
            count,
            share: ratio(count as f64, cohort.values.len() as f64),
            sparse_genes: self.sparse_genes,
            sparse_samples: sparse.map(|(name, _)| name.clone()).collect(),
        }
    }

    /// What the figures need, with every sample in one group.
    fn drawn(&self, cohort: &Cohort) -> Record {
        // JSON has no way to write any other number.
        let are_finite = |numbers: &[f64]| numbers.iter().all(|number| number.is_finite());
        let components = self.components.as_ref().filter(|it| are_finite(&it.shares));
        let odd = self.oddities.as_ref();
        let sample = |(sample, name): (usize, &String)| CheckedSample {
            name: name.clone(),
            number: sample as u32 + 1,
            place: components.map(|it| it.scores[sample]).filter(|&(x, y)| are_finite(&[x, y])),
            distribution: self.distributions[sample].filter(|points| are_finite(points)),
            is_outlier: odd.is_some_and(|odd| odd.outliers.binary_search(&sample).is_ok()),
            is_shifted: odd.is_some_and(|odd| odd.shifted.binary_search(&sample).is_ok()),
        };
        let samples = cohort.samples.iter().enumerate().map(sample).collect();
        Record {
            scale: self.scale,
            axes: components.map(|it| (it.genes, it.shares)),
            groups: vec![SampleGroup { name: Some(String::new()), samples }],
            ..Record::default()
        }
    }
}

/// Among some samples, which are in rising order.
fn related(cohort: &Cohort, related: &Related, samples: &[usize]) -> Observation {
    let name = |sample: usize| cohort.samples[sample].clone();
    let groups = repeats(samples.iter().map(|&sample| Some(related.patients[sample])));
    let among = |group: &Vec<usize>| -> Vec<String> {
        group.iter().filter(|it| samples.binary_search(it).is_ok()).map(|&it| name(it)).collect()
    };
    Observation::Related {
        samples: samples.len(),
        patients: samples.len() - groups.iter().map(|group| group.len() - 1).sum::<usize>(),
        reasons: related.reasons(samples),
        groups: groups
            .iter()
            .map(|group| group.iter().map(|&it| name(samples[it])).collect())
            .collect(),
        overruled: related.overruled.iter().map(among).filter(|group| group.len() > 1).collect(),
    }
}
