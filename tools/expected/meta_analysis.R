# Writes tests/fixtures/meta-analysis.json.
set.seed(1)
case <- function(studies, tau) {
  variances <- round(runif(studies, 0.02, 0.4), 4)
  estimates <- round(rnorm(studies, 1.5, sqrt(variances + tau^2)), 4)
  fit <- metafor::rma(estimates, variances, control = list(threshold = 1e-12, maxiter = 1000))
  margin <- qt(0.975, studies - 2) * sqrt(fit$tau2 + fit$se^2)
  list(
    estimates = estimates, variances = variances,
    expected = c(fit$beta, fit$se, fit$tau2, fit$I2 / 100, fit$ci.lb, fit$ci.ub,
                 fit$beta - margin, fit$beta + margin)
  )
}
cases <- Map(case, c(3, 4, 5, 8, 20), c(1, 0, 0.6, 0.3, 2))
jsonlite::write_json(cases, "tests/fixtures/meta-analysis.json", digits = NA)
