//! Classical wrapper searches over a short, ranked pool of genes.

use super::pafs::{Found, Parameters, Scored};
use crate::classify::{Classifier, Merit, TenFolds, Validator};
use crate::cohort::Training;
use crate::progress::Task;
use crate::stats::Seed;
use crate::stats::sets::distinct;
use rand::RngExt;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// One bit for each gene of the pool, the best ranked lowest.
type Subset = u64;
pub(crate) const LARGEST_POOL: usize = Subset::BITS as usize;

const PARTICLES: usize = 20;
const FLIGHTS: usize = 15;
/// Kennedy and Eberhart's (1997) pull towards a best position, and their limit on speed.
const PULL: f64 = 2.0;
const FASTEST: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrapper {
    Forward,
    Backward,
    /// Forward, with a step back whenever that beats the best subset of the smaller size.
    Floating,
    Swarm,
}

impl Wrapper {
    /// `pool` is ranked, not empty, and at most [`LARGEST_POOL`] long.
    pub(crate) fn run(
        self,
        training: &Training,
        pool: Vec<usize>,
        classifier: Classifier,
        most_genes: usize,
        task: Task,
    ) -> Found {
        let ground = TenFolds::new(training.panel(&pool), task.seed);
        let test = |validator: &mut Validator, &subset: &Subset| {
            validator.load(members(subset));
            if task.is_cancelled() { Merit::default() } else { validator.test(classifier) }
        };
        let mut walk = Walk {
            genes: pool.len(),
            most_genes: most_genes.min(pool.len()),
            score: |subsets: &[Subset]| {
                subsets.par_iter().map_init(|| ground.validator(), test).collect()
            },
            known: BTreeMap::new(),
            asked: 0,
        };
        walk.run(self, task.seed);
        let best = walk.best();
        let auc = ground.validator().auc(&best[0].genes, classifier);
        Found { auc, pool, best, classifier, candidates: walk.asked }
    }
}

fn members(subset: Subset) -> impl Iterator<Item = usize> {
    (0..LARGEST_POOL).filter(move |gene| subset >> gene & 1 == 1)
}

fn size(subset: Subset) -> usize {
    subset.count_ones() as usize
}

/// Remembers every subset that it has scored.
struct Walk<F> {
    genes: usize,
    most_genes: usize,
    score: F,
    known: BTreeMap<Subset, Merit>,
    asked: u64,
}

impl<F: Fn(&[Subset]) -> Vec<Merit>> Walk<F> {
    fn run(&mut self, wrapper: Wrapper, seed: Seed) {
        match wrapper {
            Wrapper::Forward => self.forward(false),
            Wrapper::Floating => self.forward(true),
            Wrapper::Backward => self.backward(),
            Wrapper::Swarm => self.swarm(seed),
        }
    }

    /// Every allowed subset with the highest MCC, smallest first.
    fn best(&self) -> Vec<Scored> {
        let allowed = || self.known.iter().filter(|(subset, _)| size(**subset) <= self.most_genes);
        let highest = allowed().map(|(_, merit)| merit.mcc).fold(f64::MIN, f64::max);
        let best = allowed().filter(|(_, merit)| merit.mcc == highest).map(|(&subset, &merit)| {
            Scored { genes: members(subset).collect(), parameters: Parameters::Fixed, merit }
        });
        let mut best: Vec<Scored> = best.collect();
        best.sort_by_key(|scored| scored.genes.len());
        best
    }

    /// Scores them all, and returns the best; of equals, the one with the better ranked genes.
    fn choose(&mut self, subsets: Vec<Subset>) -> Subset {
        self.asked += subsets.len() as u64;
        let subsets = distinct(subsets);
        let new: Vec<Subset> =
            subsets.iter().copied().filter(|subset| !self.known.contains_key(subset)).collect();
        self.known.extend(new.iter().copied().zip((self.score)(&new)));
        subsets.into_iter().reduce(|a, b| self.better(a, b)).unwrap_or(0)
    }

    /// The first, unless the second has a higher MCC, or the same with fewer genes.
    fn better(&self, first: Subset, second: Subset) -> Subset {
        let order = self.known[&second].mcc.total_cmp(&self.known[&first].mcc);
        if order.then(size(first).cmp(&size(second))).is_gt() { second } else { first }
    }

    fn with_one_more(&mut self, subset: Subset) -> Subset {
        let larger = (0..self.genes).map(|gene| subset | 1 << gene);
        self.choose(larger.filter(|&larger| larger != subset).collect())
    }

    fn with_one_fewer(&mut self, subset: Subset) -> Subset {
        self.choose(members(subset).map(|gene| subset ^ 1 << gene).collect())
    }

    fn forward(&mut self, floats: bool) {
        let (mut subset, mut records) = (0, [f64::MIN; LARGEST_POOL + 1]);
        while size(subset) < self.most_genes {
            subset = self.with_one_more(subset);
            records[size(subset)] = records[size(subset)].max(self.known[&subset].mcc);
            while floats && size(subset) > 2 {
                let smaller = self.with_one_fewer(subset);
                if self.known[&smaller].mcc <= records[size(smaller)] {
                    break;
                }
                (subset, records[size(smaller)]) = (smaller, self.known[&smaller].mcc);
            }
            if self.known[&subset].is_perfect() {
                break;
            }
        }
    }

    fn backward(&mut self) {
        let mut subset = self.choose(vec![Subset::MAX >> (LARGEST_POOL - self.genes)]);
        while size(subset) > 1 {
            subset = self.with_one_fewer(subset);
        }
    }

    /// A particle's speed along a gene is the log odds of having it.
    fn swarm(&mut self, seed: Seed) {
        let mut rng = seed.named("swarm").rng();
        let share = self.most_genes as f64 / (2 * self.genes) as f64;
        let mut speeds = vec![vec![libm::log(share / (1.0 - share)); self.genes]; PARTICLES];
        let (mut own_best, mut swarm_best) = ([None; PARTICLES], None);
        for _ in 0..FLIGHTS {
            let mut land = |speeds: &Vec<f64>| {
                let has =
                    |&gene: &usize| rng.random::<f64>() * (1.0 + libm::exp(-speeds[gene])) < 1.0;
                let genes = (0..self.genes).filter(has).take(self.most_genes);
                genes.fold(0, |subset: Subset, gene| subset | 1 << gene).max(1)
            };
            let positions: Vec<Subset> = speeds.iter().map(&mut land).collect();
            let leader = self.choose(positions.clone());
            let leader = *swarm_best.insert(self.better(swarm_best.unwrap_or(leader), leader));
            for ((speeds, own), position) in speeds.iter_mut().zip(&mut own_best).zip(positions) {
                let own = *own.insert(self.better(own.unwrap_or(position), position));
                for (gene, speed) in speeds.iter_mut().enumerate() {
                    let bit = |subset: Subset| (subset >> gene & 1) as f64;
                    let mut pull = |to| PULL * rng.random::<f64>() * (bit(to) - bit(position));
                    *speed = (*speed + pull(own) + pull(leader)).clamp(-FASTEST, FASTEST);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(wrapper: Wrapper, most_genes: usize, mcc: fn(Subset) -> f64) -> Vec<usize> {
        let merit = |&subset: &Subset| Merit { mcc: mcc(subset), accuracy: 0.5 };
        let score = |subsets: &[Subset]| subsets.iter().map(merit).collect();
        let mut walk = Walk { genes: 10, most_genes, score, known: BTreeMap::new(), asked: 0 };
        walk.run(wrapper, Seed::new(1));
        walk.best().remove(0).genes
    }

    #[test]
    fn every_search_finds_genes_that_add_up() {
        let mcc = |subset: Subset| 1.0 - 0.1 * size(subset ^ 0b10_0010_0100) as f64;
        for wrapper in [Wrapper::Forward, Wrapper::Backward, Wrapper::Floating, Wrapper::Swarm] {
            assert_eq!(best(wrapper, 5, mcc), [2, 5, 9], "{wrapper:?}");
            assert_eq!(best(wrapper, 2, mcc).len(), 2, "{wrapper:?}");
        }
    }

    #[test]
    fn only_the_floating_search_drops_a_misleading_first_gene() {
        let mcc = |subset: Subset| match subset {
            0b0001 => 0.5,
            0b0011 => 0.6,
            0b0111 => 0.7,
            0b0110 => 0.9,
            _ => 0.0,
        };
        assert_eq!(best(Wrapper::Forward, 3, mcc), [0, 1, 2]);
        assert_eq!(best(Wrapper::Floating, 3, mcc), [1, 2]);
    }
}
