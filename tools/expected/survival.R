# Writes tests/fixtures/survival.json. Needs the survival and jsonlite packages.
library(survival)
set.seed(1)

# Whole months, so that events tie with each other and with censoring.
group <- rep(0:1, c(35, 25))
event_time <- ceiling(rexp(60, ifelse(group == 1, 0.15, 0.07)))
last_seen <- ceiling(runif(60, 0, 30))
time <- pmin(event_time, last_seen)
event <- event_time <= last_seen

curve <- function(own) {
  fit <- survfit(Surv(time, event) ~ 1, subset = group == own, conf.type = "log-log")
  list(
    times = time[group == own], events = event[group == own],
    steps = fit$time, at_risk = fit$n.risk, survival = fit$surv, low = fit$lower, high = fit$upper
  )
}
test <- survdiff(Surv(time, event) ~ group)
jsonlite::write_json(
  list(groups = lapply(0:1, curve), chi_square = test$chisq, p_value = test$pvalue),
  "tests/fixtures/survival.json",
  auto_unbox = TRUE, digits = NA, na = "null"
)
