# Writes tests/fixtures/logistic.json.
set.seed(1)
x <- round(matrix(rnorm(120), 60), 3)
y <- runif(60) < plogis(0.4 + x[, 1] - 0.5 * x[, 2])
fit <- summary(glm(y ~ x, binomial, control = list(epsilon = 1e-14)))$coefficients
case <- list(columns = t(cbind(1, x)), is_positive = y, expected = unname(fit[, 1:2]))
jsonlite::write_json(case, "tests/fixtures/logistic.json", digits = NA)
