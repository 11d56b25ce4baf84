//! Each cohort with its genes named and its scale settled, as the user wants it.

use super::shared::{Shared, check_namesakes};
use super::{Dataset, Error};
use crate::cohort::{Cohort, Column, Scale};
use crate::formats::{Corrections, NamedCohort};
use crate::knowledge::{Mapping, Tables, annotate};
use serde::{Deserialize, Serialize};

/// One of several cohorts in the files, before its genes were cut to those that all share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CohortSummary {
    /// As its files name it. Corrections refer to this one.
    pub key: String,
    pub name: String,
    /// The first of its expression files.
    pub file: String,
    pub samples: usize,
    pub mapping: Mapping,
    pub scale: Scale,
    pub held_back: bool,
    /// How many genes the other cohorts share; zero if it is held back.
    pub shared_without: usize,
}

pub(super) struct Member {
    pub summary: CohortSummary,
    pub cohort: Cohort,
}

pub(super) fn members(
    cohorts: Vec<NamedCohort>,
    corrections: &Corrections,
    tables: &Tables,
) -> Result<Vec<Member>, Error> {
    if let Some(name) =
        corrections.cohorts.keys().find(|name| cohorts.iter().all(|it| it.name != **name))
    {
        return Err(Error::NoCohort {
            name: name.clone(),
            known: cohorts.into_iter().map(|it| it.name).collect(),
        });
    }
    let several = cohorts.len() > 1;
    let member = |NamedCohort { name: key, file, mut cohort }| {
        let given = corrections.cohorts.get(&key).cloned().unwrap_or_default();
        let stated = given.scale.or(cohort.scales.first().copied());
        let scale = stated.unwrap_or_else(|| Scale::recognise(cohort.values.view()));
        if several || stated.is_some() {
            cohort.scales = vec![scale; cohort.samples.len()];
        }
        let summary = CohortSummary {
            name: given.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| key.clone()),
            key,
            file,
            samples: cohort.samples.len(),
            mapping: annotate(&mut cohort.features, tables)?,
            scale,
            held_back: given.held_back,
            shared_without: 0,
        };
        Ok(Member { summary, cohort })
    };
    // In turn, so that every table of genes is fetched by the calling thread.
    let members = cohorts.into_iter().map(member).collect::<Result<Vec<_>, Error>>()?;
    if members.iter().all(|it| it.summary.held_back) {
        Err(Error::AllHeldBack)
    } else {
        Ok(members)
    }
}

impl Dataset {
    /// What a cohort's values and identifiers were taken for, where a wrong guess would mislead.
    fn caution_about(&mut self, Member { summary, cohort }: &Member) {
        let mut caution = |text: &str| self.caution(format!("{}: {text}", summary.file));
        if summary.scale == Scale::Ct {
            caution(
                "The values were taken for qPCR Ct, so a lower value means more RNA. If they are not, choose another scale.",
            );
        }
        let is_transcript = |id: &str| id.starts_with("ENST0") || id.starts_with("ENSMUST0");
        let unmatched = cohort.features.iter().filter(|it| it.entrez.is_none());
        if 2 * unmatched.filter(|it| is_transcript(&it.id)).count() > summary.mapping.total {
            caution(
                "The features are Ensembl transcripts. They were not matched to genes or summed, so pathways and other platforms cannot be used. Add a table of each transcript's gene symbol, or use gene-level values, such as Salmon's quant.genes.sf.",
            );
        }
        if summary.mapping.other_species {
            caution(
                "The genes are spelled as a mouse's or a rat's are. Pathways and full names are those of the human genes with the same symbols.",
            );
        }
    }

    /// Takes the cohorts that are not held back, on the genes that they share.
    pub(super) fn take(&mut self, mut members: Vec<Member>) -> Result<(), Error> {
        let several = members.len() > 1;
        let mut used: Vec<&mut Member> =
            members.iter_mut().filter(|it| !it.summary.held_back).collect();
        used.iter().for_each(|member| self.caution_about(member));
        if let [only] = &mut used[..] {
            (self.cohort, self.mapping) =
                (std::mem::take(&mut only.cohort), only.summary.mapping.clone());
        } else {
            self.combine(&mut used)?;
        }
        self.cohorts =
            members.into_iter().filter(|_| several).map(|member| member.summary).collect();
        let held_back: Vec<_> =
            self.cohorts.iter().filter(|it| it.held_back).map(|it| &*it.name).collect();
        if !held_back.is_empty() {
            self.notes.push(format!(
                "These cohorts were held back, and take no part: {}.",
                held_back.join(", ")
            ));
        }
        Ok(())
    }

    fn combine(&mut self, members: &mut [&mut Member]) -> Result<(), Error> {
        let cohorts: Vec<&Cohort> = members.iter().map(|member| &member.cohort).collect();
        let shared = Shared::find(&cohorts);
        let (genes, without) = (shared.features.len(), shared.without.clone());
        // Of two, the one with fewer known genes is the odd one.
        let oddness = |&at: &usize| {
            let mapping = &members[at].summary.mapping;
            (members.len() == 2 && mapping.mapped == 0, without[at])
        };
        let odd = (0..members.len()).max_by_key(oddness).unwrap_or(0);
        let CohortSummary { name, file, mapping, .. } = members[odd].summary.clone();
        if genes == 0 {
            return Err(Error::NoSharedGenes { name, file, mapping });
        }
        crate::formats::check_shape(genes, cohorts.iter().map(|it| it.samples.len()).sum())?;
        self.cohort = shared.combine(&cohorts);
        let sizes: Vec<_> =
            members.iter().map(|it| (&*it.summary.key, it.summary.samples)).collect();
        check_namesakes(&self.cohort, &sizes)?;
        self.name_cohorts(members);
        let mapped = self.cohort.features.iter().filter(|feature| feature.entrez.is_some()).count();
        let first = &members[0].summary.mapping;
        self.mapping = Mapping {
            mapped,
            total: genes,
            by: first.by.filter(|_| mapped > 0),
            ambiguous: 0,
            ..first.clone()
        };
        let scales: Vec<_> = members
            .iter()
            .map(|it| format!("{} ({})", it.summary.name, it.summary.scale.name()))
            .collect();
        self.notes.push(format!(
            "The {} cohorts share {genes} features, and only those are used. Each is prepared on its own scale: {}.",
            members.len(),
            scales.join(", ")
        ));
        if without[odd] > 2 * genes {
            self.caution(format!(
                "The cohort {name} costs most of the genes: {genes} are shared with it, and {} without it. Hold it back to choose among them all.",
                without[odd]
            ));
        }
        for (member, genes) in members.iter_mut().zip(without) {
            member.summary.shared_without = genes;
        }
        Ok(())
    }

    /// Adds the column of cohorts, unless the user has joined them all.
    fn name_cohorts(&mut self, members: &[&mut Member]) {
        let names = members.iter().flat_map(|it| vec![&it.summary.name; it.summary.samples]);
        let mut column = Column::of("cohort", names);
        if column.levels().len() < 2 {
            return;
        }
        while self.cohort.column(&column.name).is_some() {
            column.name.insert_str(0, "file ");
        }
        self.cohort.cohort_column = Some(column.name.clone());
        self.cohort.columns.push(column);
    }

    pub(super) fn caution(&mut self, text: String) {
        self.notes.push(text.clone());
        self.cautions.push(text);
    }
}
