//! How threads share work. A thread of a pool that has to wait does what the others have shared meanwhile.
//!
//! That is safe since what is shared through rayon only computes: it never waits for a turn or for the output.

mod ahead;
pub mod handoff;
#[cfg(test)]
mod tests;
mod watched;

pub use ahead::ahead;
pub use watched::Watched;

use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many threads are in the middle of a group. rayon does not say which are idle, so this is the estimate.
static IN_GROUPS: AtomicUsize = AtomicUsize::new(0);

/// Maps each number under `count`, on every thread of the current pool. One board can take a million times as
/// long as another, so any of them may go to another thread. A single one stays on this thread, which need not
/// belong to a pool.
pub fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if count <= 1 {
        return (0..count).map(work).collect();
    }
    (0..count).into_par_iter().with_max_len(1).map(&work).collect()
}

/// The same for work that is quicker in groups of up to `most`, which share the kernel's lanes. Small groups leave
/// lanes idle, so they are only made for threads that would have none.
pub fn map_groups<T: Send, E: Send>(
    count: usize,
    most: usize,
    work: impl Fn(Range<usize>) -> Result<Vec<T>, E> + Sync,
) -> Result<Vec<T>, E> {
    let fewest = most.div_ceil(16);
    if count <= fewest {
        return work(0..count);
    }
    let free = rayon::current_num_threads().saturating_sub(IN_GROUPS.load(Relaxed)).max(1);
    let groups = count.div_ceil(most).next_multiple_of(free).min(count / fewest);
    let counted = |group| {
        IN_GROUPS.fetch_add(1, Relaxed);
        let results = work(count * group / groups..count * (group + 1) / groups);
        IN_GROUPS.fetch_sub(1, Relaxed);
        results
    };
    let mut all = Vec::with_capacity(count);
    for results in map(groups, counted) {
        all.extend(results?);
    }
    Ok(all)
}

/// Cuts the numbers under `count` into pieces of `length`, makes something of each on any thread, and gives
/// them to `take` in order. Only a few are held at a time.
pub fn in_pieces<T: Send, E>(
    count: usize,
    length: usize,
    make: impl Fn(Range<usize>) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let mut pieces = (0..count).step_by(length).map(|start| start..count.min(start + length));
    if count <= length {
        return pieces.try_for_each(|piece| take(make(piece)));
    }
    let make = &make;
    ahead(|ahead| {
        pieces.try_for_each(|piece| ahead.start(move || make(piece)).try_for_each(&mut take))?;
        ahead.rest().try_for_each(take)
    })
}
