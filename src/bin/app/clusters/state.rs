//! What the three views share.

use fewgenes::methods::MOST_GENES;
use fewgenes::papers::clustering::Atlas;
use fewgenes::report::chart::Ink;
use leptos::prelude::*;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Explorer {
    atlas: StoredValue<Arc<Atlas>>,
    /// A position among the atlas's trees.
    pub tree: RwSignal<usize>,
    /// The number of clusters: at least two.
    pub cut: RwSignal<usize>,
    pub clusters: Memo<Vec<Range<usize>>>,
}

impl Explorer {
    pub fn new(atlas: Arc<Atlas>) -> Self {
        let (tree, cut) = (RwSignal::new(atlas.chosen.0), RwSignal::new(atlas.chosen.1.max(2)));
        let atlas = StoredValue::new(atlas);
        let clusters =
            Memo::new(move |_| atlas.read_value().trees[tree.get()].tree.clusters(cut.get()));
        Self { atlas, tree, cut, clusters }
    }

    pub fn atlas(self) -> Arc<Atlas> {
        self.atlas.get_value()
    }

    pub fn genes(self) -> usize {
        self.atlas().genes.len()
    }

    /// Every cluster gives a gene, so a signature's limit is also the cut's.
    pub fn deepest_cut(self) -> usize {
        self.genes().min(MOST_GENES)
    }

    pub fn cut_at(self, clusters: f64) {
        self.cut.set((clusters.round() as usize).clamp(2, self.deepest_cut()));
    }

    /// Moves the cut if the key is a sideways arrow, and says whether it was.
    pub fn cut_by_key(self, key: &str) -> bool {
        let step = match key {
            "ArrowLeft" => -1.0,
            "ArrowRight" => 1.0,
            _ => return false,
        };
        self.cut_at(self.cut.get_untracked() as f64 + step);
        true
    }

    /// Where a number of clusters lies on a logarithmic axis, from 0 to 1.
    pub fn depth(self) -> impl Fn(f64) -> f64 + Copy {
        let deepest = (self.genes() as f64 + 1.0).ln();
        move |clusters| clusters.ln() / deepest
    }

    pub fn clusters_at(self, depth: f64) -> f64 {
        (self.genes() as f64 + 1.0).powf(depth)
    }

    /// Round numbers of clusters, for an axis.
    pub fn ticks(self) -> impl Iterator<Item = usize> {
        let genes = self.genes();
        [2, 10, 100, 1000, 10_000].into_iter().filter(move |&tick| tick <= genes)
    }

    /// Each cluster's run of leaves and its colour. Small clusters share one.
    pub fn coloured_clusters(self) -> Vec<(Range<usize>, Ink)> {
        let (small, mut colours) = (self.atlas().small, (0..).map(Ink::Series));
        let colour = |run: Range<usize>| {
            let ink = (run.len() > small).then(|| colours.next()).flatten();
            (run, ink.unwrap_or(Ink::Faint))
        };
        self.clusters.get().into_iter().map(colour).collect()
    }
}
