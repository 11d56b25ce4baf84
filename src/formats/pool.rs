//! Reading on the pool: one table in pieces, or many files side by side.
//!
//! A browser lets only one thread read a file, so the calling thread fetches every byte, and the
//! pool gets bytes that are already in memory. Results are always taken in order.

use super::error::Fault;
use super::text::stream::Stream;
use crate::stats::parallel;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};

/// The files that are held in memory together.
const BATCH_BYTES: u64 = 64 << 20;
const BATCH_FILES: usize = 64;

/// A thread of the pool must not wait for the others, which may be waiting for it.
pub(crate) fn has_helpers() -> bool {
    rayon::current_num_threads() > 1 && rayon::current_thread_index().is_none()
}

/// Works on the pool on what `read` gives, up to `ahead` items at once.
pub(crate) fn in_order<I: Send, T: Send>(
    ahead: usize,
    read: impl FnOnce(&mut dyn FnMut(I) -> Result<(), Fault>) -> Result<(), Fault>,
    work: impl Fn(I) -> Result<T, Fault> + Sync,
    mut take: impl FnMut(T) -> Result<(), Fault>,
) -> Result<(), Fault> {
    if !has_helpers() {
        return read(&mut |item| take(work(item)?));
    }
    let (work, mut waiting) = (&work, VecDeque::new());
    rayon::in_place_scope(|scope| {
        let mut take_beyond = |waiting: &mut VecDeque<Receiver<Result<T, Fault>>>, kept: usize| {
            while let Some(result) = (waiting.len() > kept).then(|| waiting.pop_front()).flatten() {
                // Nothing is sent only if the work panicked, which the scope passes on.
                let taken = result.recv().map_or(Ok(()), |result| take(result?));
                taken.inspect_err(|_| waiting.clear())?;
            }
            Ok::<(), Fault>(())
        };
        let read = read(&mut |item| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn(move |_| _ = sender.send(work(item)));
            waiting.push_back(receiver);
            take_beyond(&mut waiting, ahead)
        });
        // A fault in the rows comes before one in reading on.
        take_beyond(&mut waiting, 0).and(read)
    })
}

/// Each job names the stream that it reads, unless its bytes are in a workbook. `work` is told
/// whether it runs alone.
pub(crate) fn side_by_side<J: Sync, T: Send, E>(
    mut jobs: &[(Option<&Stream>, J)],
    work: impl Fn(&J, bool) -> T + Sync,
    mut take: impl FnMut(&J, T) -> Result<(), E>,
) -> Result<(), E> {
    let size = |(stream, _): &(Option<&Stream>, J)| stream.map_or(BATCH_BYTES, Stream::size);
    while !jobs.is_empty() {
        let mut bytes = 0;
        let fits = |job: &&_| {
            bytes += size(job);
            bytes <= BATCH_BYTES
        };
        let batch;
        (batch, jobs) =
            jobs.split_at(jobs.iter().take(BATCH_FILES).take_while(fits).count().max(1));
        let streams = || batch.iter().filter_map(|(stream, _)| *stream);
        // One file that outweighs the rest is better read in pieces.
        let is_even = 3 * batch.iter().map(size).max().unwrap_or(0)
            <= 2 * batch.iter().map(size).sum::<u64>();
        // A file that cannot be fetched is left to its job, which says why.
        let is_shared = has_helpers() && is_even && streams().all(|it| it.fetch().is_ok());
        let results = is_shared.then(|| parallel::map(batch, |(_, job)| work(job, false)));
        streams().for_each(Stream::release);
        let mut results = results.into_iter().flatten();
        for (_, job) in batch {
            take(job, results.next().unwrap_or_else(|| work(job, true)))?;
        }
    }
    Ok(())
}
