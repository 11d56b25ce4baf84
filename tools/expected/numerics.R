# Writes tests/fixtures/numerics.json: made-up data, and what R's packages make of it.
# Needs MASS, glmnet, stabm and jsonlite; limma is read from the R named by $LIMMA_RSCRIPT
# (Debian's r-bioc-limma), since conda-forge does not have it.
set.seed(11)
classes <- rep(0:2, c(19, 13, 10))
n <- length(classes)
genes <- 60
shared <- rnorm(n)
x <- sapply(seq_len(genes), function(g) {
  exp(rnorm(1, sd = 0.5)) * (rnorm(n) + 0.6 * shared + (g <= 9) * 1.2 * (classes == g %% 3)) + 5
})
x <- round(x, 3)
z <- scale(x)
binary <- as.integer(classes == 1)
balanced <- 0.5 / tabulate(binary + 1)[binary + 1]
folds <- ave(classes, classes, FUN = function(v) seq_along(v) %% 5)

lda <- function(y, columns, train = TRUE) {
  MASS::lda(z[train, columns, drop = FALSE], y[train], prior = rep(1 / (max(y) + 1), max(y) + 1))
}
cv_errors <- function(y, columns) {
  sum(sapply(0:4, function(f) {
    called <- predict(lda(y, columns, folds != f), z[folds == f, columns, drop = FALSE])$class
    sum(called != y[folds == f])
  }))
}
subsets <- lapply(1:30, function(i) sort(sample(14, 1 + i %% 7)))

# Ridge LDA in the primal form, on more genes than samples.
ridge_errors <- sum(sapply(0:4, function(f) {
  train <- folds != f
  means <- rowsum(z[train, ], classes[train]) / tabulate(classes[train] + 1)
  pooled <- crossprod(z[train, ] - means[classes[train] + 1, ]) / (sum(train) - 3)
  w <- solve(pooled + diag(0.5, genes), t(means))
  scores <- sweep(z[!train, ] %*% w, 2, colSums(w * t(means)) / 2)
  sum(max.col(scores) - 1 != classes[!train])
}))

net <- function(columns, ...) {
  glmnet::glmnet(z[, columns], binary, "binomial", weights = balanced, standardize = FALSE, control = list(thresh = 1e-12), ...)
}
path <- net(seq_len(genes), alpha = 0.5)
steps <- c(5, 20, 40)

moderated <- function(y) {
  file <- tempfile()
  saveRDS(list(x = t(x), y = factor(y)), file)
  code <- "d <- readRDS(commandArgs(TRUE)); fit <- limma::lmFit(d$x, model.matrix(~d$y)); cat(limma::eBayes(fit[, -1])$F)"
  said <- system2(Sys.getenv("LIMMA_RSCRIPT", "Rscript"), c("-e", shQuote(code), file), stdout = TRUE)
  scan(text = said, quiet = TRUE)
}

lists <- lapply(1:40, function(i) sort(sample(genes, 3 + i %% 4, prob = 1 / seq_len(genes)^2)))
nogueira <- function(l) stabm::stabilityNogueira(l, genes)

table <- round(matrix(rnorm(24, sd = 0.02), 3) + c(0.9, 0.91, 0.93), 3)
long <- data.frame(y = c(table), treatment = factor(c(row(table))), block = factor(c(col(table))))
model <- lm(y ~ treatment + block, long)
gains <- table[3, ] - table[1, ]

jsonlite::write_json(list(
  profiles = x, classes = classes, folds = folds,
  lda = predict(lda(classes, 1:6), z[, 1:6])$posterior,
  subsets = lapply(subsets, function(s) I(s - 1)),
  errors = sapply(subsets, cv_errors, y = classes),
  binary_errors = sapply(subsets, cv_errors, y = binary),
  ridge_errors = ridge_errors,
  logistic = as.numeric(coef(net(1:6, alpha = 0, lambda = c(1, 0.1, 1 / n)))[, 3]),
  path_steps = steps, path_penalties = path$lambda[steps], path_weights = t(as.matrix(path$beta[, steps])),
  moderated_f = moderated(classes), moderated_t_squared = moderated(binary),
  lists = lapply(lists, `-`, 1), nogueira = nogueira(lists),
  table = table, anova_p = anova(model)$`Pr(>F)`[1], contrast_p = coef(summary(model))["treatment3", 4],
  corrected_p = 2 * pt(-abs(t.test(gains)$statistic[[1]]) / sqrt(1 + 8 / 4), 7),
  clopper_pearson = c(binom.test(33, 40)$conf.int)
), "tests/fixtures/numerics.json", auto_unbox = TRUE, digits = I(7))
