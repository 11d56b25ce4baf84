# Leaves out each cohort in turn with a cross-validated lasso, and tests that against 99 shuffles.
# Usage: Rscript cohorts.R OUTCOME FOLDER..., each with expression.tsv.gz and samples.tsv.
# The shuffles would take many minutes, so three are timed and the rest are projected from them.

arguments <- commandArgs(trailingOnly = TRUE)
seconds <- function(work) system.time(work)[["elapsed"]]

read_cohort <- function(folder) {
  table <- read.delim(file.path(folder, "expression.tsv.gz"), check.names = FALSE, quote = "")
  table <- table[!duplicated(table[[1]]) & complete.cases(table), ]
  values <- t(as.matrix(data.frame(table[-1], row.names = table[[1]], check.names = FALSE)))
  sheet <- read.delim(file.path(folder, "samples.tsv"), row.names = 1)
  list(values = if (max(values) > 50) log2(values + 1) else values, class = sheet[rownames(values), arguments[1]])
}

reading <- seconds({
  cohorts <- lapply(arguments[-1], read_cohort)
  genes <- Reduce(intersect, lapply(cohorts, function(it) colnames(it$values)))
  values <- do.call(rbind, lapply(cohorts, function(it) scale(it$values[, genes])))
  values[is.na(values)] <- 0
  class <- as.integer(factor(unlist(lapply(cohorts, `[[`, "class")))) - 1
  cohort <- rep(seq_along(cohorts), sapply(cohorts, function(it) nrow(it$values)))
})

accuracy <- function(class) {
  mean(sapply(seq_along(cohorts), function(out) {
    fit <- glmnet::cv.glmnet(values[cohort != out, ], class[cohort != out], family = "binomial")
    mean((predict(fit, values[cohort == out, ], s = "lambda.min") > 0) == class[cohort == out])
  }))
}

set.seed(1)
real <- seconds(answer <- accuracy(class))
shuffled <- replicate(3, seconds(accuracy(ave(class, cohort, FUN = sample))))
cat(jsonlite::toJSON(list(seconds = jsonlite::unbox(reading + real + 99 * mean(shuffled)), answer = answer)))
