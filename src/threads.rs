//! Loops that use every core with the `threads` feature, and the calling thread without it.

#[cfg(feature = "threads")]
use rayon::prelude::*;

pub(crate) fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "threads")]
    return items.par_iter().map(job).collect();
    #[cfg(not(feature = "threads"))]
    return items.iter().map(job).collect();
}

/// As [`map`], for a few long jobs. A core that is free can take any that hasn't started.
pub(crate) fn map_each<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "threads")]
    return items.par_iter().with_max_len(1).map(job).collect();
    #[cfg(not(feature = "threads"))]
    return map(items, job);
}

pub(crate) fn join<A: Send, B: Send>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(one, other);
    #[cfg(not(feature = "threads"))]
    return (one(), other());
}

pub(crate) fn for_each<T: Send>(items: Vec<T>, job: impl Fn(T) + Sync + Send) {
    #[cfg(feature = "threads")]
    items.into_par_iter().with_min_len(16).for_each(job);
    #[cfg(not(feature = "threads"))]
    items.into_iter().for_each(job);
}
