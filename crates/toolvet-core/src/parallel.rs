//! Threads where the build has them and the job repays starting them. Results keep their order.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Starting the thread pool costs as much as checking about this many tools.
pub(crate) const WORTH_THREADS: usize = 48;

/// `work` for each index below `count`, with one scratch value for each batch.
pub(crate) fn map_with<S, R: Send>(
    threads: bool,
    count: usize,
    scratch: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, usize) -> R + Sync + Send,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if threads {
        return (0..count).into_par_iter().map_init(scratch, work).collect();
    }
    let _ = threads;
    let mut scratch = scratch();
    (0..count).map(|index| work(&mut scratch, index)).collect()
}

pub(crate) fn map<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync + Send) -> Vec<R> {
    map_with(count >= WORTH_THREADS, count, || (), |(), index| work(index))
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
