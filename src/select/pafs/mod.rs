//! PAFS: a beam search over subsets of genes, each scored with its own best parameters.

mod tuning;

pub use tuning::{Parameters, Space};

use crate::classify::{Classifier, Merit, TenFolds, inner_folds};
use crate::cohort::Training;
use crate::progress::Task;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tuning::Effort;

/// At each size, a quick search cross-validates this many subsets, and tunes the best few of them.
pub(crate) const SHORTLIST: usize = 10;
pub(crate) const TUNED: usize = 2;
/// A full search raises its bar after this many subsets, however many threads share them.
const BATCH: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub space: Space,
    /// The most genes in a subset.
    pub size: usize,
    /// How many subsets of each size are extended.
    pub beam: usize,
    /// Whether every subset meets the whole grid. Otherwise LDA draws up a shortlist.
    pub is_full: bool,
}

pub struct Scored {
    /// Positions in the pool.
    pub genes: Vec<usize>,
    pub parameters: Parameters,
    pub merit: Merit,
}

/// What a search over a pool of genes came to.
pub struct Found {
    pub pool: Vec<usize>,
    /// Every subset with the highest MCC, smallest first. At least one.
    pub best: Vec<Scored>,
    /// Of the first, with its parameters.
    pub classifier: Classifier,
    pub auc: f64,
    /// Subsets scored.
    pub candidates: u64,
}

impl Found {
    /// Those of the first subset.
    pub fn genes(&self) -> Vec<usize> {
        self.best[0].genes.iter().map(|&place| self.pool[place]).collect()
    }
}

/// A search that advances one size at a time, so that several can race.
pub struct Search {
    options: Options,
    pool: Vec<usize>,
    ground: TenFolds,
    screening_folds: Vec<usize>,
    beam: Vec<Vec<usize>>,
    best: Vec<Scored>,
    pub candidates: u64,
}

/// A subset of the beam, by its position, and one more gene.
type Extension = (usize, usize);

impl Search {
    /// Starts with the single genes of `pool`, which is not empty.
    pub fn start(training: &Training, pool: Vec<usize>, options: Options, task: Task) -> Self {
        let mut search = Self {
            options: Options { size: options.size.min(pool.len()), ..options },
            ground: TenFolds::new(training.panel(&pool), task.seed),
            screening_folds: inner_folds(training, task.seed),
            beam: vec![vec![]],
            best: vec![],
            candidates: 0,
            pool,
        };
        search.grow(task);
        search
    }

    /// The smallest subset with the highest MCC so far.
    pub(crate) fn leader(&self) -> &Scored {
        &self.best[0]
    }

    pub(crate) fn is_done(&self) -> bool {
        self.beam[0].len() == self.options.size || self.leader().merit.is_perfect()
    }

    pub fn finish(mut self, task: Task) -> Found {
        while !self.is_done() && !task.is_cancelled() {
            self.grow(task);
        }
        let Scored { genes, parameters, .. } = self.leader();
        let classifier = self.options.space.with(*parameters, genes.len());
        let auc = self.ground.validator().auc(genes, classifier);
        Found { pool: self.pool, best: self.best, classifier, auc, candidates: self.candidates }
    }

    /// Tries the subsets with one more gene.
    pub(crate) fn grow(&mut self, task: Task) {
        let extensions = self.screened(task);
        self.candidates += extensions.len() as u64;
        let subset = |&(parent, gene): &Extension| [&self.beam[parent][..], &[gene]].concat();
        let (scored, unscored) = if self.options.is_full {
            (self.score_all(extensions.iter().map(subset).collect(), task), &[][..])
        } else {
            let (shortlist, rest) = extensions.split_at(SHORTLIST.min(extensions.len()));
            (self.score_shortlist(shortlist.iter().map(subset).collect(), task), rest)
        };
        let ranked = scored.iter().map(|scored| scored.genes.clone());
        self.beam = ranked.chain(unscored.iter().map(subset)).take(self.options.beam).collect();
        self.best.extend(scored);
        self.best.sort_by(|a, b| b.merit.mcc.total_cmp(&a.merit.mcc));
        let highest = self.best[0].merit.mcc;
        self.best.retain(|scored| scored.merit.mcc == highest);
    }

    /// Each distinct extension of the beam, the most promising to LDA first.
    fn screened(&self, task: Task) -> Vec<Extension> {
        let mut scorer = Classifier::ShrinkageLda.scorer(&self.ground.panel, &self.screening_folds);
        let (mut seen, mut screened, mut genes) = (FxHashSet::default(), vec![], vec![]);
        for (place, parent) in self.beam.iter().enumerate() {
            if place > 0 && task.is_cancelled() {
                break;
            }
            // An earlier parent that has all but one of these genes has made the same subset.
            seen.clear();
            seen.extend(parent.iter().copied());
            for earlier in &self.beam[..place] {
                let mut others = earlier.iter().filter(|gene| !parent.contains(gene));
                if let (Some(&gene), None) = (others.next(), others.next()) {
                    seen.insert(gene);
                }
            }
            for gene in (0..self.pool.len()).filter(|gene| !seen.contains(gene)) {
                genes.clear();
                genes.extend(parent.iter().chain([&gene]).map(|&gene| gene as u32));
                screened.push((scorer.score(&genes).loss, (place, gene)));
            }
        }
        screened.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        screened.into_iter().map(|(_, extension)| extension).collect()
    }

    fn score_shortlist(&self, subsets: Vec<Vec<usize>>, task: Task) -> Vec<Scored> {
        let mut scored = self.score(&subsets, Effort::FirstParameters, f64::MIN, task);
        rank(&mut scored);
        let leaders = scored.drain(..TUNED.min(scored.len())).map(|scored| scored.genes);
        let tuned = self.score(&leaders.collect::<Vec<_>>(), Effort::Sweep, f64::MIN, task);
        scored.splice(..0, tuned);
        rank(&mut scored);
        scored
    }

    /// Drops a subset only once it can neither enter the beam nor tie with the best.
    fn score_all(&self, subsets: Vec<Vec<usize>>, task: Task) -> Vec<Scored> {
        let is_last = self.beam[0].len() + 1 == self.options.size;
        let mut scored: Vec<Scored> = vec![];
        for batch in subsets.chunks(BATCH) {
            let is_solved = scored.first().is_some_and(|first| first.merit.is_perfect());
            let wanted = if is_last || is_solved { 1 } else { self.options.beam };
            let bar = scored.get(wanted - 1).map_or(f64::MIN, |last| last.merit.mcc);
            scored.retain(|scored| scored.merit.mcc >= bar);
            scored.extend(self.score(batch, Effort::WholeGrid, bar, task));
            rank(&mut scored);
            if task.is_cancelled() {
                break;
            }
        }
        scored
    }

    fn score(&self, subsets: &[Vec<usize>], effort: Effort, bar: f64, task: Task) -> Vec<Scored> {
        let scored = subsets.par_iter().map_init(
            || self.ground.validator(),
            |validator, genes| {
                validator.load(genes.iter().copied());
                let effort = if task.is_cancelled() { Effort::FirstParameters } else { effort };
                let (parameters, merit) = self.options.space.best(validator, effort, bar)?;
                Some(Scored { genes: genes.clone(), parameters, merit })
            },
        );
        scored.flatten_iter().collect()
    }
}

/// Best first. Nearest neighbours lose a tie; otherwise the earlier wins.
fn rank(scored: &mut [Scored]) {
    let is_neighbours =
        |scored: &Scored| matches!(scored.parameters, Parameters::Neighbours { .. });
    scored.sort_by(|a, b| {
        b.merit.mcc.total_cmp(&a.merit.mcc).then(is_neighbours(a).cmp(&is_neighbours(b)))
    });
}
