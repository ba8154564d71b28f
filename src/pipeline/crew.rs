//! The workers: the threads of a rayon pool, each of which takes one chunk at a time, in order.
//!
//! A chunk may wait for an earlier one, or for the output. Were chunks rayon's own tasks, a thread in the
//! middle of sharing out one could steal a later one, and wait for itself. So they have a queue of their
//! own, and a worker with no chunk lends itself to whatever the others have shared.

use crate::jobs::memory::thread_pool;
use crate::model::Error;
use rayon::Yield;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{num::NonZeroUsize, time::Duration};

/// An idle worker looks for shared work at intervals that double between these.
const SHORTEST_NAP: Duration = Duration::from_micros(50);
const LONGEST_NAP: Duration = Duration::from_millis(5);

type Task = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Task>,
    running: usize,
    closed: bool,
}

/// Once this is dropped, the workers end when the last task does.
pub struct Crew {
    queue: Arc<Queue>,
    pub workers: usize,
}

impl Crew {
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Crew, Error> {
        let (pool, queue) = (thread_pool(threads)?, Arc::<Queue>::default());
        let shared = queue.clone();
        pool.spawn_broadcast(move |_| shared.work());
        Ok(Crew { queue, workers: pool.current_num_threads() })
    }

    /// Tasks start in order, so the one that others wait for is always running.
    pub fn assign(&self, task: impl FnOnce() + Send + 'static) {
        self.queue.lock().waiting.push_back(Box::new(task));
        self.queue.changed.notify_one();
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.queue.lock().closed = true;
        self.queue.changed.notify_all();
    }
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let (mut state, mut nap) = (self.lock(), SHORTEST_NAP);
        loop {
            if let Some(task) = state.waiting.pop_front() {
                state.running += 1;
                if state.running == 1 {
                    self.changed.notify_all();
                }
                drop(state);
                // A panic drops the task's channel, which the writer reports.
                let _ = catch_unwind(AssertUnwindSafe(task));
                (state, nap) = (self.lock(), SHORTEST_NAP);
                state.running -= 1;
            } else if state.running > 0 {
                drop(state);
                let helped = rayon::yield_now() == Some(Yield::Executed);
                nap = if helped { SHORTEST_NAP } else { LONGEST_NAP.min(nap * 2) };
                state = self.lock();
                if !helped && state.waiting.is_empty() {
                    state = self.changed.wait_timeout(state, nap).unwrap_or_else(PoisonError::into_inner).0;
                }
            } else if state.closed {
                return;
            } else {
                (state, nap) =
                    (self.changed.wait(state).unwrap_or_else(PoisonError::into_inner), SHORTEST_NAP);
            }
        }
    }
}
