//! Work off the GIL that stops on Ctrl-C and survives a fork.

use crate::value_error;
use ninefold::Solver;
use ninefold::internal::thread_pool;
use pyo3::prelude::*;
use rayon::ThreadPool;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::{mem, process, time::Duration};

/// How often a waiting thread looks for a signal.
pub const WATCH: Duration = Duration::from_millis(20);

/// A call has a pool to itself, or it would queue behind another thread's long one.
struct Pool {
    process: u32,
    threads: Option<NonZeroUsize>,
    workers: ThreadPool,
}

/// Pools between calls. No fork can find it locked: it is only held by a thread that stays attached to
/// Python, and `os.fork` first takes the GIL or, where there is none, waits for all such threads to pause.
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
const MAX_IDLE: usize = 4;

impl Pool {
    /// rayon's global pool is never used, because a forked child would wait for its threads for ever.
    fn take(_: Python, threads: Option<NonZeroUsize>) -> PyResult<Pool> {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        let process = process::id();
        // The parent's threads do not exist here, so its pools can be neither used nor shut down.
        idle.extract_if(.., |pool| pool.process != process).for_each(mem::forget);
        match idle.iter().rposition(|pool| pool.threads == threads) {
            Some(at) => Ok(idle.remove(at)),
            None => Ok(Pool { process, threads, workers: thread_pool(threads).map_err(value_error)? }),
        }
    }

    fn give_back(self, _: Python) {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.len() == MAX_IDLE {
            idle.remove(0);
        }
        idle.push(self);
    }
}

/// Runs `work` in a pool while this thread watches for signals. It gets `solver`, made to stop when
/// they come, and a way to ask whether they have.
pub fn run<T: Send>(
    py: Python,
    solver: Solver,
    threads: Option<NonZeroUsize>,
    work: impl FnOnce(&Solver, &(dyn Fn() -> bool + Sync)) -> T + Send,
) -> PyResult<T> {
    let pool = Pool::take(py, threads)?;
    let cancelled = Arc::new(AtomicBool::new(false));
    let solver = solver.cancelled_by(cancelled.clone());
    let result = py.detach(|| {
        pool.workers.in_place_scope(|scope| {
            let (sender, done) = channel();
            let (solver, cancelled) = (&solver, &cancelled);
            scope.spawn(move |_| drop(sender.send(work(solver, &|| cancelled.load(Relaxed)))));
            loop {
                match done.recv_timeout(WATCH) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| cancelled.store(true, Relaxed))?;
                    }
                    result => return result.map_err(value_error),
                }
            }
        })
    });
    pool.give_back(py);
    result
}
