//! Breiman's (2001) random forest: unpruned Gini trees, each on a bootstrap of the patients.

use crate::cohort::Panel;
use crate::stats::{Rng, Seed};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

const TREES: usize = 100;
/// Inside a search, where each sample is called by the third or so that did not draw it.
const SEARCH_TREES: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    /// Each starts at its root.
    pub trees: Vec<Vec<Node>>,
    /// Training samples in each class.
    pub counts: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Node {
    /// The class that it votes for.
    Leaf(usize),
    /// A gene, a threshold, and the node for values up to it. The next node takes those above.
    Split(usize, f32, usize),
}

impl Forest {
    pub(crate) fn fit(panel: &Panel, seed: Seed) -> Self {
        let genes: Vec<usize> = (0..panel.genes()).collect();
        let mut grower = Grower::new(panel, &genes, seed);
        let mut grow = |_| {
            grower.grow();
            grower.tree.clone()
        };
        Self { trees: (0..TREES).map(&mut grow).collect(), counts: panel.labels.counts() }
    }

    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        let mut votes = vec![0.0; self.counts.len()];
        self.trees.iter().for_each(|tree| votes[vote(tree, |gene| values[gene])] += 1.0);
        weigh(&mut votes, &self.counts);
        votes
    }

    /// Whether every path ends in a leaf, and names only genes and classes that exist.
    pub(super) fn has_shape(&self, genes: usize, classes: usize) -> bool {
        let is_sound = |tree: &Vec<Node>| {
            let is_sound = |(place, node): (usize, &Node)| match *node {
                Node::Leaf(class) => class < classes,
                Node::Split(gene, _, low) => gene < genes && place < low && low < tree.len() - 1,
            };
            !tree.is_empty() && tree.iter().enumerate().all(is_sound)
        };
        self.counts.len() == classes && self.trees.iter().all(is_sound)
    }
}

/// Writes `scores[sample][class]` from the trees that never saw the sample's patient.
pub(super) fn out_of_bag(panel: &Panel, genes: &[usize], seed: Seed, scores: &mut [f64]) {
    let (counts, mut grower) = (panel.labels.counts(), Grower::new(panel, genes, seed));
    scores.fill(0.0);
    for _ in 0..SEARCH_TREES {
        grower.grow();
        for (sample, votes) in scores.chunks_mut(counts.len()).enumerate() {
            if grower.draws[sample] == 0 {
                votes[vote(&grower.tree, |gene| panel.gene(gene)[sample])] += 1.0;
            }
        }
    }
    scores.chunks_mut(counts.len()).for_each(|votes| weigh(votes, &counts));
}

fn vote(tree: &[Node], value: impl Fn(usize) -> f32) -> usize {
    let mut place = 0;
    loop {
        match tree[place] {
            Node::Leaf(class) => return class,
            Node::Split(gene, threshold, low) => place = low + usize::from(value(gene) > threshold),
        }
    }
}

/// The log of each class's votes over its size. One more vote, shared by size, keeps it finite.
fn weigh(votes: &mut [f64], counts: &[usize]) {
    let samples = counts.iter().sum::<usize>() as f64;
    for (votes, &count) in votes.iter_mut().zip(counts) {
        *votes = libm::log(1.0 + *votes * samples / count.max(1) as f64);
    }
}

/// Grows one tree after another in the same memory.
struct Grower<'a> {
    panel: &'a Panel,
    genes: Vec<usize>,
    patients: Vec<Vec<usize>>,
    /// By position in the panel, each sample's rank among the gene's values. Integers sort faster.
    ranks: Vec<Vec<u32>>,
    rng: Rng,
    /// How often the present tree drew each sample.
    draws: Vec<u32>,
    tree: Vec<Node>,
    /// The drawn samples, so ordered that each node's are together.
    members: Vec<u32>,
    /// Nodes yet to be split, with their range of `members`.
    open: Vec<(usize, std::ops::Range<usize>)>,
    sorted: Vec<u64>,
    /// Draws by class: in the node, and below a threshold.
    all: Vec<u64>,
    below: Vec<u64>,
}

impl<'a> Grower<'a> {
    fn new(panel: &'a Panel, genes: &[usize], seed: Seed) -> Self {
        let mut ranks = vec![vec![]; panel.genes()];
        for &gene in genes {
            let mut sorted = panel.gene(gene).to_vec();
            sorted.sort_unstable_by(f32::total_cmp);
            let rank = |value: &f32| sorted.partition_point(|other| other < value) as u32;
            ranks[gene] = panel.gene(gene).iter().map(rank).collect();
        }
        Self {
            genes: genes.into(),
            patients: panel.labels.design.by_patient(),
            rng: seed.named("forest").rng(),
            draws: vec![0; panel.samples()],
            tree: vec![],
            members: vec![],
            open: vec![],
            sorted: vec![],
            all: vec![0; panel.labels.class_count],
            below: vec![0; panel.labels.class_count],
            panel,
            ranks,
        }
    }

    fn grow(&mut self) {
        self.draws.fill(0);
        for _ in 0..self.patients.len() {
            let patient = self.rng.random_range(0..self.patients.len() as u32) as usize;
            self.patients[patient].iter().for_each(|&sample| self.draws[sample] += 1);
        }
        self.members.clear();
        self.members.extend((0..self.draws.len() as u32).filter(|&s| self.draws[s as usize] > 0));
        self.tree.clear();
        self.tree.push(Node::Leaf(0));
        self.open.push((0, 0..self.members.len()));
        while let Some((place, range)) = self.open.pop() {
            self.all.fill(0);
            for &sample in &self.members[range.clone()] {
                let sample = sample as usize;
                self.all[self.panel.labels.classes()[sample]] += u64::from(self.draws[sample]);
            }
            let is_mixed = self.all.iter().filter(|&&draws| draws > 0).count() > 1;
            let Some((gene, threshold)) = is_mixed.then(|| self.split(&range)).flatten() else {
                let commonest = (0..self.all.len()).rev().max_by_key(|&class| self.all[class]);
                self.tree[place] = Node::Leaf(commonest.unwrap_or(0));
                continue;
            };
            let (values, mut middle) = (self.panel.gene(gene), range.start);
            for position in range.clone() {
                if values[self.members[position] as usize] <= threshold {
                    self.members.swap(position, middle);
                    middle += 1;
                }
            }
            let low = self.tree.len();
            self.tree[place] = Node::Split(gene, threshold, low);
            self.tree.extend([Node::Leaf(0); 2]);
            self.open.extend([(low, range.start..middle), (low + 1, middle..range.end)]);
        }
    }

    /// The best among a square root of the genes, drawn from those that vary in the node.
    fn split(&mut self, range: &std::ops::Range<usize>) -> Option<(usize, f32)> {
        self.genes.shuffle(&mut self.rng);
        let (mut best, mut purest, mut tried) = (None, 0.0, 0);
        for place in 0..self.genes.len() {
            let gene = self.genes[place];
            let Some((purity, threshold)) = self.best_threshold(gene, range) else { continue };
            if purity > purest {
                (best, purest) = (Some((gene, threshold)), purity);
            }
            tried += 1;
            if tried == self.genes.len().isqrt() {
                break;
            }
        }
        best
    }

    /// The Gini impurity is least where the sides' squared class counts over their sizes are most.
    fn best_threshold(
        &mut self,
        gene: usize,
        range: &std::ops::Range<usize>,
    ) -> Option<(f64, f32)> {
        let key =
            |&sample: &u32| u64::from(self.ranks[gene][sample as usize]) << 32 | u64::from(sample);
        self.sorted.clear();
        self.sorted.extend(self.members[range.clone()].iter().map(key));
        self.sorted.sort_unstable();
        self.below.fill(0);
        let (mut low_size, mut low_squares) = (0, 0);
        let mut high_size: u64 = self.all.iter().sum();
        let mut high_squares: u64 = self.all.iter().map(|draws| draws * draws).sum();
        let (mut best, mut purest) = (None, 0.0);
        for pair in self.sorted.windows(2) {
            let sample = pair[0] as u32 as usize;
            let (class, draws) =
                (self.panel.labels.classes()[sample], u64::from(self.draws[sample]));
            low_squares += draws * (2 * self.below[class] + draws);
            high_squares -= draws * (2 * (self.all[class] - self.below[class]) - draws);
            self.below[class] += draws;
            (low_size, high_size) = (low_size + draws, high_size - draws);
            let purity =
                low_squares as f64 / low_size as f64 + high_squares as f64 / high_size as f64;
            if pair[0] >> 32 < pair[1] >> 32 && purity > purest {
                (best, purest) = (Some([sample, pair[1] as u32 as usize]), purity);
            }
        }
        let [low, high] = best?.map(|sample| self.panel.gene(gene)[sample]);
        // The middle of two adjacent floats may round up to the higher.
        Some((purest, Some(low.midpoint(high)).filter(|&middle| middle < high).unwrap_or(low)))
    }
}
