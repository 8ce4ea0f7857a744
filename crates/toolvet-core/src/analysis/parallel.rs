//! Runs work on several threads if the build supports them and the job is large enough. Results keep their order.

/// Starting the thread pool costs as much as checking about this many tools.
pub(crate) const WORTH_THREADS: usize = 48;

/// `work` for each index below `count`, with a scratch value that calls on one thread may share.
pub(crate) fn map_with<S, R: Send>(
    threads: bool,
    count: usize,
    scratch: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, usize) -> R + Sync + Send,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if threads {
        use rayon::prelude::*;
        // By default rayon splits the work into a few large shares, and the other cores sit idle while the last one
        // finishes.
        const SHARES: usize = 128;
        return (0..count).into_par_iter().with_max_len(count.div_ceil(SHARES)).map_init(scratch, work).collect();
    }
    let _ = threads;
    let mut scratch = scratch();
    (0..count).map(|index| work(&mut scratch, index)).collect()
}

pub(crate) fn map<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync + Send) -> Vec<R> {
    map_with(count >= WORTH_THREADS, count, || (), |(), index| work(index))
}

/// Runs `work` on each item. It is meant for work that is far cheaper than checking a tool, so threads start only for
/// many items.
pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync + Send) {
    #[cfg(feature = "parallel")]
    if items.len() >= 10 * WORTH_THREADS {
        use rayon::prelude::*;
        return items.par_iter_mut().for_each(work);
    }
    for item in items {
        work(item);
    }
}

pub(crate) fn join<A: Send, B: Send>(
    threads: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    if threads {
        return rayon::join(a, b);
    }
    let _ = threads;
    (a(), b())
}
