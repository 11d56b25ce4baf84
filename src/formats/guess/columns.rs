//! The role of each column of an expression table.

use super::survey::{Kind, Survey};
use super::{summaries, words};
use crate::cohort::words_of;
use crate::formats::table::Table;
use crate::formats::{ColumnRole, IsGene};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Class codes have no more levels than this.
pub(crate) const MOST_CODES: usize = 6;

pub(crate) struct Guesser<'g> {
    pub(crate) table: &'g Table<'g>,
    pub(crate) survey: &'g Survey,
    /// By the format or the user.
    pub(crate) settled: &'g BTreeMap<usize, ColumnRole>,
    pub(crate) is_gene: IsGene<'g>,
}

impl Guesser<'_> {
    /// `may_name` says which columns could name the rows.
    fn roles(
        &self,
        may_name: impl Fn(usize) -> bool,
        guess: impl Fn(&str, usize) -> ColumnRole,
    ) -> Vec<ColumnRole> {
        let settled = self.settled.iter().find(|(_, role)| **role == ColumnRole::Id);
        let free = |at| !self.settled.contains_key(&at) && may_name(at);
        let id = settled.map(|(&at, _)| at).or_else(|| self.survey.id_column(self.table, free));
        let role = |at: usize| match self.settled.get(&at) {
            _ if Some(at) == id => ColumnRole::Id,
            Some(ColumnRole::Id) => ColumnRole::Ignored,
            Some(&role) => role,
            None => guess(&self.survey.names[at], at),
        };
        (0..self.survey.names.len()).map(role).collect()
    }

    fn demote(&self, roles: &mut [ColumnRole], at: usize, role: ColumnRole) {
        if roles[at] == ColumnRole::Values && !self.settled.contains_key(&at) {
            roles[at] = role;
        }
    }

    /// Where each row is a gene. This also serves a table of annotation.
    pub(crate) fn for_genes_in_rows(&self) -> Vec<ColumnRole> {
        let Survey { names, kinds, header, .. } = self.survey;
        let first_number = kinds.iter().position(|kind| kind.is_numeric()).unwrap_or(0);
        let leading_text = kinds[..first_number].iter().rposition(|&kind| kind == Kind::Text);
        let guess = |name: &str, at: usize| match kinds[at] {
            _ if words::is_symbol(name) => ColumnRole::Symbol,
            _ if words::is_entrez(name) => ColumnRole::Entrez,
            Kind::Text if words::squash(name) == "gene" => ColumnRole::Symbol,
            Kind::Text | Kind::Calls => ColumnRole::Ignored,
            Kind::Empty if name.is_empty() || Some(at) < leading_text => ColumnRole::Ignored,
            Kind::Empty if summaries::named(name).is_some() => ColumnRole::Ignored,
            // Its values decide, below.
            _ if summaries::named(name) == Some(words::squash(name)) => ColumnRole::Values,
            _ if words::is_annotation(name) || words::is_call(name) => ColumnRole::Ignored,
            _ if words::is_id(name) && !words::is_sample_id(name) => ColumnRole::Ignored,
            _ if name.is_empty() && header.is_some() => ColumnRole::Ignored,
            _ => ColumnRole::Values,
        };
        let mut roles = self.roles(|_| true, guess);
        let values = with_values(&roles);
        // Numbers among the leading annotation are annotation too, unless named as the samples are.
        let text = |at: &usize| kinds[*at] == Kind::Text;
        let last_text = (0..values.get(values.len() / 4).copied().unwrap_or(0)).rfind(text);
        let (leading, later) = values.split_at(values.partition_point(|&at| Some(at) < last_text));
        let samples: FxHashSet<String> = later.iter().map(|&at| stem(&names[at])).collect();
        let is_like_samples = |at: usize| {
            let own = stem(&names[at]);
            header.is_some() && own != names[at] && samples.contains(&own)
        };
        // A name says nothing if the text has one like it, as in R's V1, V2 and so on.
        let is_telling = !last_text.is_some_and(is_like_samples);
        for &at in leading.iter().filter(|&&at| !(is_telling && is_like_samples(at))) {
            self.demote(&mut roles, at, ColumnRole::Ignored);
        }
        for at in summaries::find(self.table, self.survey, &with_values(&roles)) {
            self.demote(&mut roles, at, ColumnRole::Ignored);
        }
        if let [first, rest @ ..] = &with_values(&roles)[..] {
            let (distinct, present) = self.survey.variety(self.table, *first);
            let identifies = kinds[*first] == Kind::Integers
                && 10 * distinct >= 9 * present
                && rest.first().is_some_and(|&next| stem(&names[*first]) != stem(&names[next]));
            if identifies && !roles.contains(&ColumnRole::Id) {
                self.demote(&mut roles, *first, ColumnRole::Id);
            } else if identifies
                && present >= 20
                && rest.len() > 1
                && rest.iter().all(|&at| kinds[at] == Kind::Decimals)
            {
                self.demote(&mut roles, *first, ColumnRole::Ignored);
            }
        }
        // One sample measured several ways, as Salmon, kallisto, RSEM and STAR write it.
        let values = with_values(&roles);
        let ranked =
            || values.iter().filter_map(|at| Some((words::measure_rank(&names[*at])?, at)));
        let qualifies = |&at: &usize| {
            words_of(&names[at]).iter().any(|word| words::measure_rank(word).is_some())
        };
        let is_lone = ranked().count() > 1 || values.iter().all(qualifies) || values.len() == 1;
        let best = ranked().min().filter(|_| is_lone);
        let star = header.is_none() && self.table.head[0].cell(0) == "N_unmapped";
        if let Some(&kept) = best.map(|(_, at)| at).or(values.first().filter(|_| star)) {
            let chosen =
                values.iter().copied().find(|at| self.settled.contains_key(at)).unwrap_or(kept);
            for &at in values.iter().filter(|&&at| at != chosen) {
                self.demote(&mut roles, at, ColumnRole::Ignored);
            }
        }
        roles
    }

    /// Where every sample is given in several measures, such as counts and FPKM, keeps the best.
    /// Returns the samples' own names.
    pub(crate) fn keep_one_measure(&self, roles: &mut [ColumnRole]) -> BTreeMap<usize, String> {
        let mut measures: BTreeMap<usize, BTreeMap<&str, usize>> = BTreeMap::new();
        for at in with_values(roles) {
            let name = &self.survey.names[at];
            // A column that does not name its measure is the one that the others were made from.
            let (sample, rank) =
                words::sample_and_measure(name).map_or((&**name, 0), |(it, rank)| (it, rank + 1));
            measures.entry(rank).or_default().insert(sample, at);
        }
        let is_marked = |samples: &&BTreeMap<&str, usize>| {
            samples.values().any(|at| self.settled.contains_key(at))
        };
        let widest = measures.values().map(BTreeMap::len).max().unwrap_or(0);
        let whole = || measures.values().filter(|samples| 2 * samples.len() > widest);
        let Some(kept) = whole().find(is_marked).or(whole().next()) else { return BTreeMap::new() };
        let repeats = measures
            .values()
            .flatten()
            .filter(|(sample, at)| kept.get(*sample).is_some_and(|own| own != *at));
        let repeats: Vec<usize> = repeats.map(|(_, &at)| at).collect();
        repeats.iter().for_each(|&at| self.demote(roles, at, ColumnRole::Ignored));
        kept.iter()
            .filter(|_| !repeats.is_empty())
            .map(|(&sample, &at)| (at, sample.into()))
            .collect()
    }

    /// Where each row is a sample. An outcome taken for a gene would predict itself, so a column
    /// that may be either is not a gene.
    pub(crate) fn for_samples_in_rows(&self) -> Vec<ColumnRole> {
        let Survey { names, kinds, header, .. } = self.survey;
        let is_gene = |name: &str| words::looks_like_gene(name) || (self.is_gene)(name);
        // IDS is a gene too.
        let may_name = |at: usize| at == 0 || !kinds[at].is_numeric() || !is_gene(&names[at]);
        let mut roles = self.roles(may_name, |name, at| match kinds[at] {
            Kind::Empty if name.is_empty() => ColumnRole::Ignored,
            Kind::Text | Kind::Calls => ColumnRole::Label,
            _ if name.is_empty() && header.is_some() => ColumnRole::Ignored,
            _ if words::looks_like_gene(name) => ColumnRole::Values,
            _ if (words::is_clinical(name) || words::is_id(name)) && !is_gene(name) => {
                ColumnRole::Label
            }
            _ => ColumnRole::Values,
        });
        let values = with_values(&roles);
        let is_coded = |at: usize| {
            let (distinct, present) = self.survey.variety(self.table, at);
            kinds[at] == Kind::Integers && distinct <= MOST_CODES && 2 * distinct <= present
        };
        let mostly = |test: &dyn Fn(usize) -> bool| {
            let tested = values.iter().step_by(values.len() / 500 + 1);
            3 * tested.clone().filter(|&&at| test(at)).count() >= 2 * tested.count()
        };
        let decimals = mostly(&|at| kinds[at] == Kind::Decimals);
        let varied = mostly(&|at| !is_coded(at));
        let genes = mostly(&|at| is_gene(&names[at]));
        let odd = |&&at: &&usize| {
            let name = &names[at];
            let worded = name.contains(char::is_lowercase) && !name.contains("orf");
            // In a table sorted by class, the head may show only the first.
            let may_vary = self.table.length > self.table.head.len()
                || self.survey.variety(self.table, at).0 > 1;
            let whole = kinds[at] == Kind::Integers && may_vary;
            let numbered = name.contains(|c: char| c.is_ascii_digit());
            !is_gene(name)
                && (varied && whole && is_coded(at)
                    || genes && (worded && !numbered || decimals && whole))
        };
        let leading = values.iter().take_while(odd);
        for &at in leading.chain(values.iter().rev().take_while(odd)) {
            self.demote(&mut roles, at, ColumnRole::Label);
        }
        // Genes stand together, so a few numbers set apart from them by labels are labels.
        let runs: Vec<&[usize]> = values
            .chunk_by(|&a, &b| !(a + 1..b).any(|at| roles[at] == ColumnRole::Label))
            .collect();
        for run in runs.into_iter().filter(|run| 5 * run.len() <= values.len() && run.len() <= 30) {
            for &at in run.iter().filter(|&&at| !is_gene(&names[at])) {
                self.demote(&mut roles, at, ColumnRole::Label);
            }
        }
        roles
    }
}

/// A name without its digits.
pub(super) fn stem(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}

pub(crate) fn with_values(roles: &[ColumnRole]) -> Vec<usize> {
    (0..roles.len()).filter(|&at| roles[at] == ColumnRole::Values).collect()
}
