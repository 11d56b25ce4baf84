# The usual R way of doing some jobs of benches/speed/kernels.rs, on the same data.
# Usage: Rscript peers.R FOLDER JOB, where FOLDER comes from `speed write`.

arguments <- commandArgs(trailingOnly = TRUE)
design <- jsonlite::read_json(file.path(arguments[1], "design.json"), simplifyVector = TRUE)
class <- factor(design$classes)
cells <- readBin(file.path(arguments[1], "values.f32"), "double", length(class) * design$genes, size = 4)
values <- matrix(cells, nrow = length(class), byrow = TRUE)

# `classify` takes training values and classes, and test values.
error <- function(values, classify) {
  wrong <- 0
  for (fold in 0:4) {
    test <- design$folds == fold
    called <- classify(values[!test, , drop = FALSE], class[!test], values[test, , drop = FALSE])
    wrong <- wrong + sum(called != class[test])
  }
  wrong / length(class)
}

lda <- function(values, class, test) predict(MASS::lda(values, class, prior = c(0.5, 0.5)), test)$class

candidates <- function(classify) {
  standardised <- scale(values)
  work <- function() apply(design$subsets + 1, 1, function(genes) error(standardised[, genes], classify))
  structure(work, units = nrow(design$subsets))
}

# The same calls as `lda`, without the checks that make MASS slow.
plain_lda <- function(values, class, test) {
  means <- rowsum(values, class) / tabulate(class)
  weights <- solve(crossprod(values - means[class, , drop = FALSE]) + diag(1e-6, ncol(values)), means[2, ] - means[1, ])
  levels(class)[1 + (test %*% weights > sum(weights * colMeans(means)))]
}

# The cost that one run reaches with the paper's settings. GA's own first population would switch on
# half of the genes.
ga_cost <- function(seed, classify) {
  sparse <- function(object) {
    t(replicate(object@popSize, replace(numeric(design$genes), sample(design$genes, sample(100, 1)), 1)))
  }
  fitness <- function(bits) {
    genes <- which(bits == 1)
    if (length(genes) %in% 1:100) -error(values[, genes, drop = FALSE], classify) - 0.004 * length(genes) else -2
  }
  found <- suppressWarnings(GA::ga(
    "binary", fitness,
    nBits = design$genes, population = sparse, popSize = 100, maxiter = 100, elitism = 18,
    crossover = GA::gabin_uCrossover, monitor = FALSE, seed = seed
  ))
  -found@fitnessValue
}

# One run with MASS is timed. One random search says little, so the answer is the cost of 15.
ga_run <- function() {
  costs <- sapply(1:15, ga_cost, plain_lda)
  function() {
    ga_cost(1, lda)
    costs
  }
}

picking <- function(filter) {
  bin <- function(x) factor((x > mean(x) + sd(x) / 2) - (x < mean(x) - sd(x) / 2))
  binned <- list2DF(lapply(as.data.frame(values), bin))
  function() unname(filter(binned, class, 50, threads = 1)$selection) - 1
}

path_of <- function(outcome, family, ...) {
  standardised <- scale(values)
  function() {
    path <- glmnet::glmnet(standardised, outcome, family, alpha = 0.5, standardize = FALSE, ...)
    unname(path$beta[, ncol(path$beta)])
  }
}

# Each returns the function that is timed.
jobs <- list(
  "lda-candidate" = function() candidates(lda),
  "ga-run" = ga_run,
  "svm-candidate" = function() {
    candidates(function(values, class, test) {
      predict(e1071::svm(values, class, scale = FALSE, fitted = FALSE), test)
    })
  },
  "mrmr-50" = function() picking(praznik::MRMR),
  "jmi-50" = function() picking(praznik::JMI),
  "cmim-50" = function() picking(praznik::CMIM),
  "diana" = function() {
    genes <- t(values[, seq_len(design$tree_genes)])
    function() sort(cluster::diana(genes, keep.diss = FALSE, keep.data = FALSE)$height)
  },
  "elastic-net-path" = function() path_of(class, "binomial"),
  "cox-path" = function() {
    times <- survival::Surv(design$times, design$events)
    path_of(times, "cox", cox.ties = "efron", nlambda = 50, lambda.min.ratio = 0.01^(49 / 99))
  }
)

# The rule of benches/speed/timing.rs.
work <- jobs[[arguments[2]]]()
times <- c()
while (sum(times) < 2 && (length(times) < 5 || sum(times) < 0.3)) {
  start <- Sys.time()
  answer <- work()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
seconds <- median(if (length(times) > 1) times[-1] else times) / max(attr(work, "units"), 1)
cat(jsonlite::toJSON(list(seconds = jsonlite::unbox(seconds), answer = answer), digits = NA))
