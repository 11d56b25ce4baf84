# Writes tests/fixtures/estimates.json: calibration, the bias-corrected estimate and quantile
# normalisation, each worked out in another way than the program's. Needs jsonlite.
set.seed(5)

# Every outcome is softened by one imagined mistake, which is spread as the priors are.
calibration <- function(counts, separation) {
  classes <- rep(seq_along(counts), counts)
  truth <- diag(length(counts))[classes, ]
  scores <- round(matrix(rnorm(length(truth)), nrow(truth)) + separation * truth, 3)
  priors <- counts / sum(counts)
  doubt <- 1 / (sum(counts) + 2)
  soft <- sweep((1 - doubt) * truth, 2, doubt * priors, "+")
  # A multinomial model is a Poisson one with an intercept for each sample.
  offset <- rep(log(priors), each = length(classes))
  sample <- factor(row(scores))
  model <- glm(c(soft) ~ 0 + c(scores) + sample + offset(offset), quasipoisson, control = list(maxit = 200))
  list(
    counts = counts, classes = classes - 1, scores = scores,
    slope = coef(model)[[1]], probabilities = matrix(fitted(model), nrow(truth))
  )
}

# Tsamardinos, Greasidou and Borboudakis (2018), Algorithm 5, on 40 patients with two samples each.
corrected <- function() {
  patients <- rep(1:40, each = 2)
  classes <- as.integer(patients > 26)
  right <- sapply(seq(0.62, 0.76, by = 0.02), function(skill) rbinom(40, 4, skill)[patients] / 4)
  accuracy <- function(rows) colMeans(rowsum(right[rows, ], classes[rows]) / c(table(classes[rows])))
  scores <- replicate(20000, {
    drawn <- sample(40, replace = TRUE)
    accuracy(which(!patients %in% drawn))[which.max(accuracy(c(2 * drawn - 1, 2 * drawn)))]
  })
  list(
    patients = patients - 1, classes = classes, right = t(right), highest = max(accuracy(1:80)),
    estimate = mean(scores), interval = unname(quantile(scores, c(0.025, 0.975)))
  )
}

# Bolstad and others (2003), with a reference from the first six samples. Ties share their mean rank.
quantiles <- function() {
  values <- round(matrix(rexp(8 * 30), 8) * (1:8), 1)
  values[cbind(c(2, 2, 8), c(3, 17, 5))] <- NA
  grid <- seq(0, 1, length.out = 30)
  reference <- rowMeans(apply(values[1:6, ], 1, quantile, grid, na.rm = TRUE))
  normalise <- function(profile) {
    approx(grid, reference, (rank(profile, na.last = "keep") - 1) / (sum(!is.na(profile)) - 1))$y
  }
  list(values = values, normalised = t(apply(values, 1, normalise)))
}

jsonlite::write_json(list(
  calibrations = list(calibration(c(30, 12), 1.5), calibration(c(20, 9, 15), 1), calibration(c(10, 10), 8)),
  corrected = corrected(), quantiles = quantiles()
), "tests/fixtures/estimates.json", auto_unbox = TRUE, digits = I(7), na = "null")
