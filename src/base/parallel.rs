//! Spreads work over the processor's cores.

use rayon::prelude::*;

/// Maps in order. Threads are started only if each would get `per_thread` inputs.
pub(crate) fn map<T: Sync, R: Send>(
    inputs: &[T],
    per_thread: usize,
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    if inputs.len() < 2 * per_thread {
        return inputs.iter().map(work).collect();
    }
    inputs
        .par_iter()
        .with_min_len(per_thread)
        .map(work)
        .collect()
}
