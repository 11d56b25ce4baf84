//! Keeps the distance tables of all threads together within one budget.

use std::sync::{Condvar, Mutex, PoisonError};

/// In bytes: a quarter of what a browser gives.
pub(crate) const MEMORY_BUDGET: u64 = 1_000_000_000;

static IN_USE: Mutex<u64> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// A square table of distances, half of one for merging, and two copies of the values.
pub(crate) fn memory_needed(genes: usize, samples: usize) -> u64 {
    genes as u64 * (6 * genes as u64 + 8 * samples as u64)
}

/// Its holder must not wait on the thread pool, whose other threads may be waiting for it.
pub(super) struct Reservation(u64);

impl Reservation {
    pub(crate) fn wait_for(bytes: u64) -> Self {
        let in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = |in_use: &mut u64| *in_use > 0 && *in_use + bytes > MEMORY_BUDGET;
        *FREED.wait_while(in_use, is_full).unwrap_or_else(PoisonError::into_inner) += bytes;
        Self(bytes)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        *IN_USE.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        FREED.notify_all();
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    #[test]
    fn no_more_threads_hold_memory_than_fit() {
        let holders = AtomicU64::new(0);
        let hold = || {
            let _reservation = Reservation::wait_for(MEMORY_BUDGET / 2);
            assert!(holders.fetch_add(1, SeqCst) < 2);
            std::thread::sleep(std::time::Duration::from_millis(2));
            holders.fetch_sub(1, SeqCst);
        };
        std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(hold))));
    }
}
