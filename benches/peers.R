# Times the usual R way of doing the jobs of benches/speed, on simulated data of the same size.
# Usage: Rscript benches/peers.R [JOB...]

set.seed(1)

two_classes <- function(samples, genes) {
  class <- rep_len(0:1, samples)
  values <- matrix(rnorm(samples * genes), samples)
  values[, 1:50] <- values[, 1:50] + class
  list(values = values, class = factor(class), fold = sample(rep_len(1:5, samples)))
}

# Cross-validates five random genes. `classify` takes training values and classes, and test values.
candidate <- function(classify) {
  data <- two_classes(102, 5490)
  function() {
    values <- data$values[, sample.int(ncol(data$values), 5)]
    wrong <- 0
    for (fold in 1:5) {
      test <- data$fold == fold
      called <- classify(values[!test, ], data$class[!test], values[test, ])
      wrong <- wrong + sum(called != data$class[test])
    }
    wrong
  }
}

# Picks 50 of 12,600 genes that are already in three bins.
picking <- function(filter) {
  list(unit = paste0("run (praznik::", filter, ")"), prepare = function() {
    data <- two_classes(102, 12600)
    bin <- function(x) factor((x > mean(x) + sd(x) / 2) - (x < mean(x) - sd(x) / 2))
    binned <- data.frame(lapply(as.data.frame(data$values), bin))
    function() getExportedValue("praznik", filter)(binned, data$class, 50, threads = 1)
  })
}

# Each `prepare` returns a function that does one unit of the job.
jobs <- list(
  "diana" = list(unit = "tree (cluster::diana)", prepare = function() {
    genes <- as.matrix(read.delim("www/examples/alon/expression.tsv.gz")[, -1])
    function() cluster::diana(genes, keep.diss = FALSE, keep.data = FALSE)
  }),
  "lda-candidate" = list(unit = "candidate (MASS::lda)", prepare = function() {
    candidate(function(values, class, test) predict(MASS::lda(values, class), test)$class)
  }),
  "svm-candidate" = list(unit = "candidate (e1071::svm)", prepare = function() {
    candidate(function(values, class, test) {
      predict(e1071::svm(values, class, scale = FALSE, fitted = FALSE), test)
    })
  }),
  "mrmr" = picking("MRMR"),
  "cmim" = picking("CMIM"),
  "jmi" = picking("JMI")
)

microseconds <- function(work) {
  one_round <- function() {
    start <- Sys.time()
    units <- 0
    repeat {
      work()
      units <- units + 1
      elapsed <- as.numeric(Sys.time() - start, units = "secs")
      if (elapsed >= 0.2) return(elapsed * 1e6 / units)
    }
  }
  min(replicate(7, one_round()))
}

wanted <- commandArgs(trailingOnly = TRUE)
for (name in if (length(wanted)) intersect(names(jobs), wanted) else names(jobs)) {
  job <- jobs[[name]]
  cat(sprintf("%-24s%14.3f µs per %s\n", name, microseconds(job$prepare()), job$unit))
}
