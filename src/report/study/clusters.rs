//! The gene trees of selection by clustering: the paper's tables and figures.

use crate::papers::Details;
use crate::papers::clustering::{Atlas, AtlasGene, TreeResult};
use crate::report::chart::{self, Axis, Dot, Guide, Ink, Line, Plot};
use crate::report::number::{counted, listed, percent};
use crate::report::terms::Term;
use crate::report::{Cell, Figure, Section, Table, Text};
use crate::select::clusters::{AUTOMATIC_CUTS, Grown};
use crate::study::{Findings, Results};
use crate::text;

/// The section to which the page adds its interactive views.
pub const CLUSTERS_SECTION: &str = "clusters";

const SILHOUETTE: Term = Term::new(
    "silhouette",
    "How much nearer a gene is to its own cluster than to the next, averaged over genes. Near 1, clusters are distinct; near 0, they run into each other. It usually favours very few clusters.",
);
const SUBSET_ACCURACY: Term = Term::new(
    "subset accuracy",
    "The 10-fold accuracy of a linear SVM on the very samples that chose the genes. It serves to compare subsets, and is optimistic: report the held-out figure.",
);

pub(super) fn section(results: &Results) -> Option<Section> {
    let Details::Clusters(trees) = &results.paper.details else { return None };
    let explanation = text![
        "Genes with similar values across the samples were grouped into a tree, the tree was cut into clusters, and each cluster gave a few genes. Peaks of the ",
        SILHOUETTE,
        " suggest where to cut. These trees are from all the samples; each fold grew its own.",
    ];
    let published = results.paper.published.as_ref().filter(|_| results.performance.is_some());
    let published = published.and_then(|published| match &published.search {
        Details::Clusters(trees) => {
            Some(table("trees-published", "Trees of the raw values, as published", trees))
        }
        _ => None,
    });
    let section = Section::open(CLUSTERS_SECTION, "Gene clusters", explanation);
    Some(section.with(table("trees", "Trees", trees)).with_all(published))
}

fn table(name: &str, title: &str, trees: &[TreeResult]) -> Table {
    Table::over(trees)
        .column("Tree", |tree| match tree.chosen {
            true => Text::strong(format!("{} (chosen)", tree.linkage.name())),
            false => tree.linkage.name().into(),
        })
        .column(text!["Mean ", SILHOUETTE], |tree| Cell::decimal(tree.mean_silhouette, 3))
        .column("Best silhouette", |tree| Cell::decimal(tree.best_silhouette, 3))
        .column("Clusters at best", |tree| tree.best_level)
        .column("Clusters cut", |tree| tree.clusters)
        .column("Genes", |tree| tree.genes)
        .column(SUBSET_ACCURACY.capitalised(), |tree| Cell::percent(tree.accuracy))
        .table(name, title)
        .caption("The most accurate subset is chosen, and the smallest on a tie.")
}

pub(super) fn figures(findings: &Findings) -> Option<Section> {
    let atlas = findings.atlas.as_ref().filter(|atlas| atlas.is_drawable())?;
    let explanation = "The tree and the cut that gave the signature.";
    let section = Section::folded("cluster-figures", "Figures of the gene clusters", explanation);
    Some(section.with_all([silhouettes(atlas), scatter(atlas), dendrogram(atlas)]))
}

fn silhouettes(atlas: &Atlas) -> Figure {
    let (chosen, cut) = atlas.chosen;
    let line = |(place, grown): (usize, &Grown)| {
        let levels = (2..=cut.max(*AUTOMATIC_CUTS.end())).zip(&grown.silhouettes);
        let points = levels.map(|(level, &width)| (level as f64, width.into())).collect();
        Line::new(grown.linkage.name(), Ink::Series(place), points)
    };
    let mut plot = Plot::new(Axis::whole("Clusters"), Axis::number("Silhouette").including([0.0]));
    plot.lines = atlas.trees.iter().enumerate().map(line).collect();
    plot.guides = vec![Guide::Vertical(cut as f64)];
    let cut =
        format!("{} is cut into {}.", atlas.trees[chosen].linkage.name(), counted(cut, "cluster"));
    let alt = format!("The silhouette of each tree against its number of clusters. {cut}");
    plot.draw().figure(
        "silhouettes",
        "Silhouette by level",
        format!("At the dashed line, {cut}"),
        alt,
    )
}

fn scatter(atlas: &Atlas) -> Figure {
    let tree = &atlas.trees[atlas.chosen.0].tree;
    let clusters = tree.clusters(atlas.chosen.1).into_iter().map(|run| &tree.order[run]);
    let (large, small): (Vec<_>, Vec<_>) = clusters.partition(|genes| genes.len() > atlas.small);
    let dot = |&point: &usize| {
        let AtlasGene { name, position: [x, y, _], .. } = &atlas.genes[point];
        Dot::new(*x, *y, name)
    };
    let axis = |axis: usize| {
        Axis::number(format!("Component {} ({})", axis + 1, percent(atlas.shares[axis].into())))
    };
    let mut plot = Plot::new(axis(0), axis(1));
    for (place, genes) in large.iter().enumerate() {
        plot.scatter("", Ink::Series(place), genes.iter().map(dot));
    }
    plot.scatter("Small clusters", Ink::Faint, small.concat().iter().map(dot));
    plot.draw().figure(
        "gene-cloud",
        "The genes in two dimensions",
        "Each point is a gene, on the first two principal components. Colours tell the larger clusters apart.",
        format!("A scatter of {}, coloured by cluster.", counted(atlas.genes.len(), "gene")),
    )
}

fn dendrogram(atlas: &Atlas) -> Figure {
    let (Grown { linkage, tree, .. }, cut) = (&atlas.trees[atlas.chosen.0], atlas.chosen.1);
    let row = |points: &[usize]| {
        let mut cells = vec![0.0; atlas.heat.columns()];
        atlas.heat.write_mean(points, &mut cells);
        let kept = points.iter().map(|&point| &atlas.genes[point]).filter(|gene| gene.in_signature);
        let names: Vec<&str> = kept.map(|gene| gene.name.as_str()).collect();
        let colon = if names.is_empty() { "" } else { ": " };
        (cells, format!("{}{colon}{}", counted(points.len(), "gene"), listed(&names, 3)))
    };
    let columns: Vec<&str> = atlas.heat.classes.iter().map(|(name, _)| name.as_str()).collect();
    let rows: Vec<_> = tree.clusters(cut).into_iter().map(|run| row(&tree.order[run])).collect();
    chart::dendrogram(&tree.forks(cut), &columns, &rows).figure(
        "dendrogram",
        format!("The {} tree, down to its cut", linkage.name()),
        "Splits are drawn in their order, from the left. Each row is a cluster: its mean level in each class, its size, and the genes that it gave to the signature.",
        format!("A dendrogram of {}, beside their mean levels.", counted(cut, "cluster")),
    )
}
