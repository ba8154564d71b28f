//! Lets parallel tasks use some shared state in a fixed order.

use std::sync::{Condvar, Mutex, PoisonError};

/// Admits tasks by position. Every position must come, or those after it wait for ever.
#[derive(Debug, Default)]
pub struct Turnstile<T> {
    next_and_state: Mutex<(u64, T)>,
    moved: Condvar,
}

impl<T> Turnstile<T> {
    pub fn new(state: T) -> Turnstile<T> {
        Turnstile { next_and_state: Mutex::new((0, state)), moved: Condvar::new() }
    }

    /// Waits until all positions before `first` have had their turn, then takes that of `count` more.
    pub fn turn<R>(&self, first: u64, count: u64, visit: impl FnOnce(&mut T) -> R) -> R {
        let guard = self.next_and_state.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.moved.wait_while(guard, |(next, _)| *next < first);
        let (next, state) = &mut *waited.unwrap_or_else(PoisonError::into_inner);
        *next += count;
        self.moved.notify_all();
        visit(state)
    }

    /// Looks at the state out of turn.
    pub fn peek<R>(&self, visit: impl FnOnce(&mut T) -> R) -> R {
        self.turn(0, 0, visit)
    }
}
