//! The workers: the threads of a rayon pool, each of which takes one chunk at a time, in order.
//!
//! A chunk may wait for an earlier one, or for the output. Were chunks rayon's own tasks, a thread in the
//! middle of sharing out one could steal a later one, and wait for itself. So they have a queue of their
//! own, and a worker with no chunk lends itself to whatever the others have shared.

use crate::jobs::memory::thread_pool;
use crate::model::Error;
use crate::sharing::Watched;
use rayon::ThreadPool;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{collections::VecDeque, num::NonZeroUsize, sync::Arc};

#[derive(Default)]
struct State {
    waiting: VecDeque<Box<dyn FnOnce() + Send>>,
    /// The tasks that have started, and the errands, until each ends.
    unfinished: usize,
    closed: bool,
}

/// Once this is dropped, the workers end when the last task does.
pub struct Crew {
    state: Arc<Watched<State>>,
    pool: ThreadPool,
}

impl Crew {
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Arc<Crew>, Error> {
        let (pool, state) = (thread_pool(threads)?, Arc::<Watched<State>>::default());
        let shared = state.clone();
        pool.spawn_broadcast(move |_| work(&shared));
        Ok(Arc::new(Crew { state, pool }))
    }

    pub fn workers(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Tasks start in order, so the one that others wait for is always running.
    pub fn assign(&self, task: impl FnOnce() + Send + 'static) {
        self.state.lock().waiting.push_back(Box::new(task));
        self.state.changed.notify_one();
    }

    /// Shares some work that waits for nothing, so that a worker can do it while its own task has to wait.
    #[cfg(feature = "cli")]
    pub fn share(&self, errand: impl FnOnce() + Send + 'static) {
        let state = self.state.clone();
        self.state.lock().unfinished += 1;
        self.pool.spawn(move || finish(&state, errand));
        self.state.changed.notify_all();
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.state.lock().closed = true;
        self.state.changed.notify_all();
    }
}

fn work(shared: &Watched<State>) {
    loop {
        let mut state = shared.help_until(|state| !state.waiting.is_empty() || state.unfinished == 0);
        if let Some(task) = state.waiting.pop_front() {
            state.unfinished += 1;
            if state.unfinished == 1 {
                // Those that sleep must now look out for what it shares.
                shared.changed.notify_all();
            }
            drop(state);
            finish(shared, task);
        } else if state.closed {
            return;
        } else {
            drop(state);
            drop(
                shared.sleep_until(|state| !state.waiting.is_empty() || state.unfinished > 0 || state.closed),
            );
        }
    }
}

fn finish(shared: &Watched<State>, task: impl FnOnce()) {
    // A panic drops the task's channel, which the writer reports.
    let _ = catch_unwind(AssertUnwindSafe(task));
    shared.lock().unfinished -= 1;
}
