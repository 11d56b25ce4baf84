//! What the make-up of the data implies for a question, unless the user says otherwise.

use super::{Cohort, Column, Question, QuestionError, words_of};
use std::collections::{BTreeMap, BTreeSet};

impl Cohort {
    /// A column of sample types that has both tumours and normal tissue, and which are normal.
    pub(crate) fn normal_tissue(&self) -> Option<(&Column, Vec<bool>)> {
        let has = |level: &str, stems: &[&str]| {
            words_of(level).iter().any(|word| stems.iter().any(|it| word.starts_with(it)))
        };
        let names_types =
            |column: &&Column| words_of(&column.name).ends_with(&["sample".into(), "type".into()]);
        let has_both = |column: &&Column| {
            let levels = column.levels();
            let kinds: [&[&str]; 2] = [&["normal"], &["tumo", "metasta"]];
            kinds.iter().all(|stems| levels.keys().any(|level| has(level, stems)))
        };
        let column = self.columns.iter().filter(names_types).find(has_both)?;
        let is_normal =
            |value: &Option<String>| value.as_deref().is_some_and(|it| has(it, &["normal"]));
        Some((column, column.values.iter().map(is_normal).collect()))
    }

    /// Normal tissue says little of what became of a patient's tumour, so it is left out where the
    /// outcome is the patient's: normals differ in it, or each has that of its patient's tumour.
    pub(crate) fn keep_tumours(
        &self,
        question: &Question,
        outcome: &Column,
        samples: &mut Vec<usize>,
    ) {
        let Some((types, normal)) = self.normal_tissue() else { return };
        if question.subset.iter().any(|filter| self.column(&filter.column) == Some(types)) {
            return;
        }
        let levels = |wanted: bool| -> BTreeSet<_> {
            (0..normal.len())
                .filter(|&at| normal[at] == wanted)
                .filter_map(|at| outcome.values[at].as_ref())
                .collect()
        };
        let patients = self.declared_patient_column().map(|column| &column.values);
        let patient = |at: usize| patients?[at].as_ref();
        let tumours: BTreeMap<_, _> = (0..normal.len())
            .filter(|&at| !normal[at])
            .filter_map(|at| Some((patient(at)?, at)))
            .collect();
        let pairs = (0..normal.len())
            .filter(|&at| normal[at])
            .filter_map(|at| Some((at, *tumours.get(patient(at)?)?)));
        let agreeing: Vec<bool> =
            pairs.map(|(a, b)| outcome.values[a] == outcome.values[b]).collect();
        let of_patient =
            if agreeing.is_empty() { levels(true).len() > 1 } else { !agreeing.contains(&false) };
        if of_patient && levels(false).len() > 1 {
            samples.retain(|&sample| !normal[sample]);
        }
    }

    /// Two cohorts that each have several values of a column among these samples, and none in
    /// common, most likely spell the same ones differently.
    pub(crate) fn check_spelling(
        &self,
        column: &Column,
        samples: &[usize],
    ) -> Result<(), QuestionError> {
        let Some(cohorts) = self.cohorts_of_files() else { return Ok(()) };
        if column.numbers().is_some() && column.levels().len() > 4 {
            return Ok(());
        }
        let mut levels: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for &sample in samples {
            if let Some((cohort, level)) =
                cohorts.values[sample].as_ref().zip(column.values[sample].as_ref())
            {
                levels.entry(cohort).or_default().insert(level);
            }
        }
        levels.retain(|_, levels| levels.len() > 1);
        let all = levels.values().flatten().collect::<BTreeSet<_>>().len();
        // One shared value among two in each, as in yes/no and yes/non, is as suspect.
        let clash = |a: &BTreeSet<&str>, b: &BTreeSet<&str>| {
            a.is_disjoint(b) || a != b && levels.values().all(|it| it.len() == 2) && all == 3
        };
        let describe = |(cohort, levels): (&&str, &BTreeSet<&str>)| {
            format!(
                "{cohort} has {}",
                levels.iter().take(6).copied().collect::<Vec<_>>().join(", ")
            )
        };
        match levels.iter().find_map(|a| Some((a, levels.iter().find(|b| clash(a.1, b.1))?))) {
            Some((a, b)) => Err(QuestionError::OtherSpelling {
                column: column.name.clone(),
                cohorts: [a, b].map(describe),
            }),
            None => Ok(()),
        }
    }
}
