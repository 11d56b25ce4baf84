//! Entropy from counts, by a table of n ln n.

/// Entropy times the number of samples, in fixed point. Sums of these are exact, so equal tables
/// tie exactly, whatever the order of their cells.
pub type Nats = i64;

/// The value of one nat.
pub(crate) const NAT: f64 = (1u64 << 36) as f64;

pub(crate) struct Entropy(Vec<Nats>);

impl Entropy {
    /// Serves counts up to `samples`.
    pub(crate) fn new(samples: usize) -> Self {
        // Adding the logarithms of prime factors makes ln 6 exactly ln 2 + ln 3, and so makes the
        // information between independent variables exactly zero.
        let mut logs = vec![0; samples + 1];
        for n in 2..=samples {
            logs[n] = match (2..=n.isqrt()).find(|factor| n % factor == 0) {
                Some(factor) => logs[factor] + logs[n / factor],
                None => (libm::log(n as f64) * NAT) as Nats,
            };
        }
        Self(logs.iter().zip(0..).map(|(log, n)| n * log).collect())
    }

    #[inline]
    pub(crate) fn n_ln_n(&self, count: u32) -> Nats {
        self.0[count as usize]
    }

    #[inline]
    pub(crate) fn of(&self, counts: impl IntoIterator<Item = u32>) -> Nats {
        let add = |(total, sum), count| (total + count, sum + self.n_ln_n(count));
        let (total, sum) = counts.into_iter().fold((0, 0), add);
        self.n_ln_n(total) - sum
    }
}

/// The entropies of two variables, and the information that they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependence {
    pub first: Nats,
    pub second: Nats,
    pub shared: Nats,
}

impl Dependence {
    /// From 0 for independent variables to 1 where each determines the other.
    pub(crate) fn symmetrical_uncertainty(self) -> f64 {
        2.0 * self.shared as f64 / (self.first + self.second).max(1) as f64
    }
}
