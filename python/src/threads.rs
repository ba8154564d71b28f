//! Work off the GIL that stops on Ctrl-C and survives a fork.

use crate::value_error;
use ninefold::Solver;
use pyo3::prelude::*;
use rayon::ThreadPool;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::{mem, process, time::Duration};

/// The last pool, with the process and the number of threads that it was made for. It is only locked
/// under the GIL, so no fork can find it locked.
type Kept = (u32, Option<NonZeroUsize>, Arc<ThreadPool>);
static POOL: Mutex<Option<Kept>> = Mutex::new(None);

/// rayon's global pool is never used, because a forked child would wait for its threads for ever.
fn pool(_: Python, threads: Option<NonZeroUsize>) -> PyResult<Arc<ThreadPool>> {
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    // The parent's threads do not exist here, so its pool can be neither used nor shut down.
    mem::forget(kept.take_if(|(owner, ..)| *owner != process::id()));
    let pool = match kept.take().filter(|(_, size, _)| *size == threads) {
        Some((.., pool)) => pool,
        None => Arc::new(ninefold::thread_pool(threads).map_err(value_error)?),
    };
    *kept = Some((process::id(), threads, pool.clone()));
    Ok(pool)
}

/// Runs `work` in a pool while this thread watches for signals. It gets a kernel that stops when they
/// come, and a way to ask whether they have.
pub fn run<T: Send>(
    py: Python,
    threads: Option<NonZeroUsize>,
    work: impl FnOnce(&Solver, &(dyn Fn() -> bool + Sync)) -> T + Send,
) -> PyResult<T> {
    let (pool, cancelled) = (pool(py, threads)?, Arc::new(AtomicBool::new(false)));
    let solver = Solver::new().cancelled_by(cancelled.clone());
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, done) = channel();
            let (solver, cancelled) = (&solver, &cancelled);
            scope.spawn(move |_| drop(sender.send(work(solver, &|| cancelled.load(Relaxed)))));
            loop {
                match done.recv_timeout(Duration::from_millis(20)) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| cancelled.store(true, Relaxed))?;
                    }
                    result => return result.map_err(value_error),
                }
            }
        })
    })
}
