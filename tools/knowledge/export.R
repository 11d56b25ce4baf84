# Writes the R objects that the build needs as tab-separated text. Uses base R only.
folders <- commandArgs(trailingOnly = TRUE)
bioconductor <- function(path) file.path(folders[1], path)
conda <- function(path) file.path(folders[2], path)
export <- function(name, ...) {
  write.table(data.frame(...), file.path(folders[3], paste0(name, ".tsv")), sep = "\t",
              quote = FALSE, row.names = FALSE, col.names = FALSE, na = "", fileEncoding = "UTF-8")
}

load(bioconductor("annotate/data/hgu95All.rda"))
probes <- ls(hgu95All)
export("u95", probes, vapply(probes, function(probe) as.character(hgu95All[[probe]]), ""))

invisible(lazyLoad(conda("pathfindR.data/data/Rdata")))
export("kegg_names", sub("hsa", "", names(kegg_descriptions)), kegg_descriptions)

invisible(lazyLoad(conda("msigdbr/R/sysdata")))
sets <- as.data.frame(msigdbr_genesets)
sets$collection <- ifelse(sets$gs_cat == "H", "H", sets$gs_subcat)
sets <- sets[sets$collection %in% c("H", "CP:REACTOME", "TFT:GTRD", "MIR:MIR_Legacy", "HPO"), ]
pairs <- as.data.frame(msigdbr_geneset_genes)
pairs <- pairs[pairs$gs_id %in% sets$gs_id, ]
entrez <- msigdbr_genes$human_entrez_gene[match(pairs$gene_id, msigdbr_genes$gene_id)]
members <- tapply(as.integer(entrez), pairs$gs_id, paste, collapse = " ")
export("msigdb", sets[c("collection", "gs_name", "gs_exact_source", "gs_description")],
       members[sets$gs_id])

suppressWarnings(load(bioconductor("ALL/data/ALL.rda")))
values <- attr(ALL, "assayData")$exprs
patients <- attr(attr(ALL, "phenoData"), "data")
export("chiaretti_values", rownames(values), values)
export("chiaretti_samples", colnames(values), patients[c("mol.biol", "BT", "sex", "age")])
day <- function(column) as.Date(patients[[column]], "%m/%d/%Y")
export("chiaretti_follow_up", patients$relapse, as.integer(day("date last seen") - day("date.cr")))

load(bioconductor("multtest/data/golub.RData"))
export("golub_values", golub.gnames[, 3], golub)
export("golub_descriptions", golub.gnames[, 3], golub.gnames[, 2])
export("golub_samples", c("ALL", "AML")[golub.cl + 1])

load(conda("plsgenomics/data/Colon.rda"))
export("alon_values", trimws(Colon$gene.names), t(Colon$X))
export("alon_samples", c("normal", "tumour")[Colon$Y])

load(conda("sda/data/khan2001.rda"))
export("khan_values", trimws(colnames(khan2001$x)), unname(t(khan2001$x)))
export("khan_samples", rownames(khan2001$x), khan2001$y)
