//! Lets parallel tasks use some shared state in a fixed order.

use crate::sharing::Watched;

/// Admits tasks by position. Every position must come, or those after it wait for ever. A task that waits
/// helps with its pool's work, so none that takes turns may be among that work.
#[derive(Debug, Default)]
pub struct Turnstile<T> {
    next_and_state: Watched<(u64, T)>,
}

impl<T> Turnstile<T> {
    pub fn new(state: T) -> Turnstile<T> {
        Turnstile { next_and_state: Watched::new((0, state)) }
    }

    /// Waits until all positions before `first` have had their turn, then takes that of `count` more.
    pub fn turn<R>(&self, first: u64, count: u64, visit: impl FnOnce(&mut T) -> R) -> R {
        let (next, state) = &mut *self.next_and_state.help_until(|(next, _)| *next >= first);
        *next += count;
        self.next_and_state.changed.notify_all();
        visit(state)
    }

    /// Looks at the state out of turn.
    pub fn peek<R>(&self, visit: impl FnOnce(&mut T) -> R) -> R {
        self.turn(0, 0, visit)
    }
}
