//! Spreads independent jobs over the processor's cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The result of `job` for each item, in order, worked out by up to `most_threads`.
pub fn map<'i, I: Sync, T: Send>(
    items: &'i [I],
    most_threads: usize,
    job: impl Fn(&'i I) -> T + Sync,
) -> Vec<T> {
    if most_threads <= 1 {
        return items.iter().map(job).collect();
    }
    map_on_threads(items, cores().min(most_threads), job)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// [`map`] on just so many threads, for jobs that mostly wait.
pub fn map_on_threads<'i, I: Sync, T: Send>(
    items: &'i [I],
    threads: usize,
    job: impl Fn(&'i I) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed
            .map_while(|index| Some((index, job(items.get(index)?))))
            .collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let mut results = work();
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// [`map`] for jobs so small that a thread takes `batch` of them at a time.
pub fn map_batched<'i, I: Sync, T: Send>(
    items: &'i [I],
    batch: usize,
    job: impl Fn(&'i I) -> T + Sync,
) -> Vec<T> {
    let batches: Vec<&[I]> = items.chunks(batch).collect();
    let results = map(&batches, batches.len(), |batch| {
        batch.iter().map(&job).collect::<Vec<T>>()
    });
    let mut all = Vec::with_capacity(items.len());
    all.extend(results.into_iter().flatten());
    all
}
