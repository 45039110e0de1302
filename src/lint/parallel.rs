//! Spreads independent jobs over the processor's cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The results of `job(0)` to `job(count - 1)`, in order, worked out by up to `most_threads`.
pub fn map<T: Send>(count: usize, most_threads: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if most_threads <= 1 {
        return (0..count).map(job).collect();
    }
    let threads = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(most_threads);
    let next = AtomicUsize::new(0);
    let work = || {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed
            .take_while(|&index| index < count)
            .map(|index| (index, job(index)))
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
