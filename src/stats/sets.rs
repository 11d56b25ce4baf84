//! Disjoint sets that only ever merge.

/// Each set is known by its first member, so the order of the merges does not matter.
#[derive(Clone, Debug)]
pub(crate) struct DisjointSets {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl DisjointSets {
    /// Each of `count` members alone.
    pub(crate) fn new(count: usize) -> Self {
        Self { parents: (0..count).collect(), sizes: vec![1; count] }
    }

    pub(crate) fn first(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    /// Of the set that holds this member.
    pub(crate) fn size(&self, member: usize) -> usize {
        self.sizes[self.first(member)]
    }

    /// Puts all these members in one set, and says whether any were apart.
    pub(crate) fn join(&mut self, members: &[usize]) -> bool {
        let Some(first) = members.iter().map(|&member| self.first(member)).min() else {
            return false;
        };
        let before = self.sizes[first];
        for &member in members {
            let other = self.first(member);
            if other != first {
                self.sizes[first] += self.sizes[other];
            }
            (self.parents[other], self.parents[member]) = (first, first);
        }
        self.sizes[first] > before
    }

    /// As [`Self::join`], for each of several groups.
    pub(crate) fn join_each(&mut self, groups: &[Vec<usize>]) -> bool {
        groups.iter().fold(false, |changed, group| self.join(group) | changed)
    }

    /// For each member, the first member of its set.
    pub(crate) fn firsts(&self) -> Vec<usize> {
        (0..self.parents.len()).map(|member| self.first(member)).collect()
    }
}

/// Each item once, in rising order.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    std::collections::BTreeSet::from_iter(items).into_iter().collect()
}

/// The positions that share a key, in order of the first of each. A missing key is like no other.
pub(crate) fn repeats<K: Eq + std::hash::Hash>(
    keys: impl IntoIterator<Item = Option<K>>,
) -> Vec<Vec<usize>> {
    let (mut places, mut groups) = (rustc_hash::FxHashMap::default(), Vec::<Vec<usize>>::new());
    for (position, key) in keys.into_iter().enumerate() {
        let Some(key) = key else { continue };
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), vec![]);
        groups[place].push(position);
    }
    groups.retain(|group| group.len() > 1);
    groups
}
