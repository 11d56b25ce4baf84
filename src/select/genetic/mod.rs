//! The genetic algorithm of Luque-Baena and others (2014), on sparse chromosomes.

mod operators;
mod population;

pub use operators::GenePool;

use crate::progress::Task;
use crate::stats::Rng;
use population::Population;
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

/// The paper's limit on active genes, which also scales its penalty on size.
pub const MOST_GENES: usize = 100;

/// The shares of each generation that are bred from two parents, and from one. The rest are the
/// elite, which are copied.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub crossover: f32,
    pub mutation: f32,
}

impl Rates {
    /// The best row of the paper's Table 3.
    pub const PAPER: Self = Self { crossover: 0.72, mutation: 0.1 };
}

#[derive(Clone, Copy, Debug)]
pub struct Evolution {
    pub population: usize,
    pub generations: usize,
    pub rates: Rates,
    pub most_genes: usize,
}

pub struct Evolved {
    /// Positions in the pool, in rising order.
    pub genes: Vec<u32>,
    /// Subsets scored, cache hits included.
    pub candidates: u64,
}

/// The paper's fitness, to be minimised.
#[derive(Clone, Copy, Debug)]
pub struct Fitness {
    pub size_weight: f32,
    pub pathway_weight: f32,
}

impl Fitness {
    pub fn cost(&self, error: f32, genes: &[u32], pool: &GenePool) -> f32 {
        let cost = error + self.size_weight * genes.len() as f32 / MOST_GENES as f32;
        if pool.pathway_size() == 0 {
            return cost;
        }
        let inside = genes.iter().filter(|&&gene| pool.is_in_pathway(gene)).count();
        let uncovered = 1.0 - inside as f32 / pool.pathway_size() as f32;
        cost + self.pathway_weight
            * (uncovered + (genes.len() - inside) as f32 / pool.size() as f32)
    }
}

impl Evolution {
    /// The cheapest subset of a pool that is not empty. A cancelled run returns its best so far.
    pub fn run(&self, pool: &GenePool, task: Task, mut cost: impl FnMut(&[u32]) -> f32) -> Evolved {
        let mut rng = task.seed.named("evolution").rng();
        let (size, most) = (self.population, self.most_genes.min(pool.size()));
        let Rates { crossover, mutation } = self.rates;
        let share = |rate: f32| (rate * size as f32).round() as usize;
        let elite = share(1.0 - crossover - mutation).max(1);
        let crossed = share(crossover).min(size - elite);
        let mutants = size - elite - crossed;

        let mut cache = FxHashMap::default();
        cache.reserve((size * self.generations).min(1 << 14));
        let mut candidates = 0;
        let mut cost = |genes: &[u32]| {
            candidates += 1;
            *cache
                .entry(fingerprint(genes))
                .or_insert_with(|| if task.is_cancelled() { f32::MAX } else { cost(genes) })
        };
        let (mut parents, mut children) =
            (Population::new(size, most), Population::new(size, most));
        let mut child = Vec::with_capacity(2 * most);
        for _ in 0..size {
            pool.random(most, &mut child, &mut rng);
            parents.push(&child, cost(&child));
        }
        let wheel = Wheel::new(size);
        let mut picks = vec![0; 2 * crossed + mutants];
        for _ in (1..self.generations).take_while(|_| !task.is_cancelled()) {
            parents.rank();
            wheel.spin(&mut picks, &mut rng);
            children.clear();
            (0..elite).for_each(|rank| children.push(parents.genes(rank), parents.cost(rank)));
            let (couples, singles) = picks.split_at(2 * crossed);
            for couple in couples.chunks(2) {
                let (mother, father) = (parents.genes(couple[0]), parents.genes(couple[1]));
                operators::cross(mother, father, most, &mut child, &mut rng);
                // Otherwise a converged population would spend its crossovers on copies.
                if let Some(twin) = [mother, father].into_iter().find(|parent| *parent == child) {
                    pool.mutate(twin, most, &mut child, &mut rng);
                }
                children.push(&child, cost(&child));
            }
            for &single in singles {
                pool.mutate(parents.genes(single), most, &mut child, &mut rng);
                children.push(&child, cost(&child));
            }
            std::mem::swap(&mut parents, &mut children);
        }
        parents.rank();
        Evolved { genes: parents.genes(0).to_vec(), candidates }
    }
}

/// Stands for a chromosome in the cache, so that a lookup allocates nothing.
fn fingerprint(genes: &[u32]) -> u64 {
    genes.iter().fold(0x243f_6a88_85a3_08d3, |hash: u64, &gene| {
        let mixed = (hash ^ u64::from(gene)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    })
}

/// A roulette wheel on which a slot's width is one over the fourth root of its rank. On a steeper
/// wheel the first lucky subsets take over before crossover has tried the genes of the others.
struct Wheel {
    slot_ends: Vec<f32>,
}

impl Wheel {
    fn new(size: usize) -> Self {
        let ends = (1..=size).scan(0.0, |end, rank| {
            *end += 1.0 / (rank as f32).sqrt().sqrt();
            Some(*end)
        });
        Self { slot_ends: ends.collect() }
    }

    /// Stochastic uniform sampling: evenly spaced pointers after one random offset.
    fn spin(&self, picks: &mut [usize], rng: &mut Rng) {
        let last = self.slot_ends.len() - 1;
        let (step, offset) = (self.slot_ends[last] / picks.len() as f32, rng.random::<f32>());
        let mut rank = 0;
        for (pointer, pick) in picks.iter_mut().enumerate() {
            while rank < last && self.slot_ends[rank] < (pointer as f32 + offset) * step {
                rank += 1;
            }
            *pick = rank;
        }
        picks.shuffle(rng);
    }
}
