//! Work on the thread pool, with the results in order.
//!
//! Rayon compiles its scheduler afresh for each closure, and the browser has to download every
//! copy. Here the jobs are behind one pointer type, so it is compiled once.

use rayon::prelude::*;
use std::ops::Range;
use std::sync::Mutex;

/// Each item is a task of its own, so its work should take some microseconds at least.
pub fn map<'a, I: Sync, T: Send>(items: &'a [I], work: impl Fn(&'a I) -> T + Sync) -> Vec<T> {
    times(items.len(), |place| work(&items[place]))
}

/// As [`map`], over the numbers below `count`.
pub(crate) fn times<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let slots = Vec::from_iter((0..count).map(|_| Mutex::new(None)));
    each(count, &|place| *slots[place].lock().expect("each slot has one job") = Some(work(place)));
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()
}

/// As [`map`], over the runs of at most `size` numbers below `count`, for work that is too quick singly.
pub(crate) fn runs<T: Send>(
    count: usize,
    size: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    times(count.div_ceil(size), |run| work(run * size..count.min((run + 1) * size)))
}

fn each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1 + count / 256).for_each(work);
}
