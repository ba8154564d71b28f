//! Where a call's work is done. rayon's global pool is never used: it would ignore the caller's choice of
//! threads, and a forked child would wait for it for ever.

use crate::status::{Result, Status};
use ninefold::internal::thread_pool;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::{mem, process, thread};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threads {
    /// The calling thread alone.
    Caller,
    /// One for each core, up to this many.
    Pool(Option<NonZeroUsize>),
}

impl Threads {
    pub fn most(self) -> Option<NonZeroUsize> {
        match self {
            Threads::Caller => Some(NonZeroUsize::MIN),
            Threads::Pool(most) => most,
        }
    }

    /// Runs `work`, and whatever it shares through rayon.
    pub fn run<T: Send>(self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let Threads::Pool(most) = self else { return run_here(work) };
        let pool = Pool::take(most)?;
        let result = pool.workers.as_ref().expect("a pool has workers until it is dropped").install(work);
        // A thread that is ending can keep nothing, and then the pool ends here.
        let _ = IDLE.try_with(|idle| idle.set(Some(pool)));
        result
    }
}

/// Makes this thread a pool's only worker until `work` is done. rayon's `use_current_thread` would do so for
/// good, and leak the pool when the thread ends.
fn run_here<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let mut worker = None;
    let builder = ThreadPoolBuilder::new().num_threads(1).spawn_handler(|unstarted| {
        worker = Some(unstarted);
        Ok(())
    });
    let pool = builder.build().map_err(|error| Status::NoThread.because(error))?;
    let worker = worker.expect("the pool has asked for its thread");

    let mut result = None;
    let task: Box<dyn FnOnce() + Send + '_> =
        Box::new(|| result = Some(panic::catch_unwind(AssertUnwindSafe(work))));
    // SAFETY: only the lifetime changes. Nothing but `worker` can run the task, and it does so below, while all
    // that the task borrows is alive.
    let task: Box<dyn FnOnce() + Send + 'static> = unsafe { mem::transmute(task) };
    pool.spawn(task);
    // A dropped pool's worker finishes the tasks that are left, and returns.
    drop(pool);
    worker.run();
    result.expect("the worker has run the task").unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// Each calling thread has its own, so that a call never queues behind another, and a fork finds no lock held.
struct Pool {
    process: u32,
    most: Option<NonZeroUsize>,
    workers: Option<ThreadPool>,
}

thread_local! {
    static IDLE: Cell<Option<Pool>> = const { Cell::new(None) };
}

impl Pool {
    fn take(most: Option<NonZeroUsize>) -> Result<Pool> {
        let process = process::id();
        match IDLE.try_with(Cell::take) {
            Ok(Some(idle)) if idle.process == process && idle.most == most => Ok(idle),
            _ => {
                let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
                let workers = thread_pool(Some(most.map_or(cores, |most| most.min(cores))))?;
                Ok(Pool { process, most, workers: Some(workers) })
            }
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // The parent's threads do not exist in a forked child, so they cannot be told to end.
        if self.process != process::id() {
            mem::forget(self.workers.take());
        }
    }
}
