# Writes R's trees of the colon example's first genes.
# Usage: Rscript tools/expected/clustering.R > tests/fixtures/clustering.json
# A number of genes may follow the script's name.

library(cluster)

count <- as.integer(c(commandArgs(trailingOnly = TRUE), 300)[1])
genes <- as.matrix(read.delim("www/examples/alon/expression.tsv.gz")[1:count, -1])
genes <- (genes - mean(genes)) / sqrt(mean((genes - mean(genes))^2))
distances <- dist(genes)
cuts <- c(2, 10, 44, 75, 150)

describe <- function(tree) {
  clusters <- lapply(cuts, function(cut) unname(cutree(tree, cut)))
  list(
    heights = rev(tree$height),
    clusters = clusters,
    silhouettes = sapply(clusters, function(each) mean(silhouette(each, distances)[, 3]))
  )
}

centroid <- hclust(distances^2, "centroid")
centroid$height <- sqrt(centroid$height)
trees <- list(as.hclust(agnes(distances, method = "average")), as.hclust(diana(distances)), centroid)
cat(jsonlite::toJSON(list(cuts = cuts, trees = lapply(trees, describe)), digits = 5), "\n", sep = "")
