# Writes tests/fixtures/cox.json: made-up follow-up, and what survival and glmnet make of it.
# Needs survival, glmnet 5 and jsonlite. Run concordance.py after it.
library(survival)
set.seed(2)
n <- 70
genes <- 40
shared <- rnorm(n)
x <- round(sapply(seq_len(genes), function(g) 8 + exp(rnorm(1, sd = 0.5)) * (rnorm(n) + 0.5 * shared)), 2)
z <- scale(x)
signal <- 0.8 * z[, 1] - 0.6 * z[, 2] + 0.4 * z[, 3]
stratum <- rep(0:1, c(40, 30))
# Whole months from zero, so that events tie with each other and with censoring.
event_time <- floor(rexp(n, 0.08 * exp(signal + stratum)))
last_seen <- floor(runif(n, 0, 30))
time <- pmin(event_time, last_seen)
event <- event_time <= last_seen
y <- Surv(time, event)
number <- round(3 + 2 * signal + rnorm(n), 2)
risk <- round(signal + rnorm(n, sd = 0.5), 1)
counts <- round(rexp(n) + 0.05, 2)
horizon <- 10.5

cox <- function(fit) {
  list(
    coefficients = coef(fit), errors = sqrt(diag(vcov(fit))), log_likelihood = fit$loglik[2],
    schoenfeld = cox.zph(fit, terms = FALSE)$table[1:3, "chisq"]
  )
}
panel <- data.frame(a = x[, 1], b = x[, 2], c = x[, 3])
plain <- coxph(y ~ a + b + c, panel)
baseline <- survfit(plain, data.frame(a = 0, b = 0, c = 0), ctype = 1)
score <- function(g) {
  fit <- coxph(y ~ x[, g] + strata(stratum))
  sign(coef(fit)[[1]]) * sqrt(fit$score)
}

steps <- c(5, 20, 40)
path <- function(outcome, ...) {
  fit <- glmnet::glmnet(z, outcome, alpha = 0.5, standardize = FALSE, lambda.min.ratio = 0.01, control = list(thresh = 1e-13, maxit = 1e6), ...)
  list(penalties = fit$lambda[steps], weights = t(as.matrix(fit$beta[, steps])))
}
centred <- number - mean(number)
least_squares <- coef(summary(lm(number ~ x[, 1:3])))
# glmnet's penalty is on the mean error of the standardised outcome.
ridge <- glmnet::glmnet(x[, 1:10], number, alpha = 0, lambda = 7 / n * sqrt(mean(centred^2)), control = list(thresh = 1e-20))

jsonlite::write_json(list(
  profiles = x, times = time, events = event, strata = stratum, numbers = number,
  risks = risk, counts = counts, horizon = horizon,
  plain = cox(plain), stratified = cox(coxph(y ~ a + b + c + strata(stratum), panel)),
  baseline = baseline$cumhaz[baseline$n.event > 0],
  scores = sapply(seq_len(genes), score),
  linear_scores = sqrt(n) * c(cor(resid(lm(x ~ stratum)), resid(lm(number ~ stratum)))),
  harrell = concordance(y ~ risk, reverse = TRUE)$concordance,
  harrell_weighted = concordance(y ~ risk + strata(stratum), weights = counts, reverse = TRUE)$concordance,
  uno = concordance(y ~ risk, timewt = "n/G2", ymax = horizon, reverse = TRUE)$concordance,
  risk_by_horizon = 1 - summary(survfit(y ~ 1, weights = counts), times = horizon)$surv,
  path_steps = steps,
  # glmnet takes no time of zero, and only the order of times matters.
  cox_path = path(glmnet::stratifySurv(Surv(time + 1, event), stratum + 1), family = "cox", cox.ties = "efron"),
  linear_path = path(centred / sqrt(mean(centred^2))),
  least_squares = least_squares[, 1], least_squares_errors = least_squares[-1, 2], ridge = as.numeric(coef(ridge))
), "tests/fixtures/cox.json", auto_unbox = TRUE, digits = I(9))
