//! Tasks that run on any thread, ahead of the one that takes their results in order.

use super::handoff::{self, Receiver};
use std::{collections::VecDeque, iter};

pub struct Ahead<'a, 'scope, T> {
    scope: &'a rayon::Scope<'scope>,
    started: VecDeque<Receiver<T>>,
    /// How many results may be outstanding. It grows as they are taken, so work whose results can go nowhere
    /// yet holds only a few, however many threads there are.
    window: usize,
}

/// Runs `body` on this thread, and its tasks on the current pool.
pub fn ahead<'scope, T, R>(body: impl FnOnce(&mut Ahead<'_, 'scope, T>) -> R) -> R {
    rayon::in_place_scope(|scope| body(&mut Ahead { scope, started: VecDeque::new(), window: 1 }))
}

impl<'scope, T: Send + 'scope> Ahead<'_, 'scope, T> {
    /// Starts a task. Gives the earlier results that are ready, and waits for those that overfill the window.
    pub fn start(&mut self, task: impl FnOnce() -> T + Send + 'scope) -> impl Iterator<Item = T> {
        let (sender, receiver) = handoff::channel();
        self.scope.spawn(move |_| _ = sender.send(task()));
        self.started.push_back(receiver);
        iter::from_fn(|| {
            let count = self.started.len();
            if count > self.window || (count > 1 && self.started[0].is_ready()) { self.take() } else { None }
        })
    }

    /// Waits for each result that is left.
    pub fn rest(&mut self) -> impl Iterator<Item = T> {
        iter::from_fn(|| self.take())
    }

    fn take(&mut self) -> Option<T> {
        let result = self.started.pop_front()?.receive().expect("a task panicked");
        self.window = (self.window + 1).min(most_ahead());
        Some(result)
    }
}

/// A task for each other thread and one to follow it, and some to spare while this one is busy with its own.
fn most_ahead() -> usize {
    match rayon::current_num_threads() {
        1 => 1,
        threads => 2 * threads + 3,
    }
}
