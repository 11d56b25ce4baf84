# Prints the expected values of tests/engine/reviewer.rs.
i <- 0:59
p <- (3 + (i * 37) %% 95) / 100
y <- as.numeric((i * 53) %% 100 < 20 + 55 * p)
log_odds <- qlogis(p)

print(summary(glm(y ~ log_odds, binomial))$coefficients["log_odds", 1:2], digits = 7)
print(summary(glm(y ~ offset(log_odds), binomial))$coefficients[1, 1:2], digits = 7)
print(mean((p - y)^2), digits = 7)
# The net benefit at a threshold of 30%.
print(mean((p >= 0.3) * (y - (1 - y) * 0.3 / 0.7)), digits = 7)
