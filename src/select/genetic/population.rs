//! One generation's chromosomes, in storage that every later generation reuses.

struct Member {
    cost: f32,
    start: u32,
    end: u32,
}

pub struct Population {
    genes: Vec<u32>,
    members: Vec<Member>,
}

impl Population {
    pub(crate) fn new(size: usize, most_genes: usize) -> Self {
        Self { genes: Vec::with_capacity(size * most_genes), members: Vec::with_capacity(size) }
    }

    pub fn clear(&mut self) {
        self.genes.clear();
        self.members.clear();
    }

    pub fn push(&mut self, genes: &[u32], cost: f32) {
        let start = self.genes.len() as u32;
        self.genes.extend_from_slice(genes);
        self.members.push(Member { cost, start, end: self.genes.len() as u32 });
    }

    /// Puts the cheapest first; the older on a tie.
    pub(crate) fn rank(&mut self) {
        self.members.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.start.cmp(&b.start)));
    }

    pub fn genes(&self, rank: usize) -> &[u32] {
        let Member { start, end, .. } = self.members[rank];
        &self.genes[start as usize..end as usize]
    }

    pub fn cost(&self, rank: usize) -> f32 {
        self.members[rank].cost
    }
}
