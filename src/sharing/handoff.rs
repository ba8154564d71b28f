//! A channel with room for one value, at either end of which a waiting thread helps the others.

use super::Watched;
use std::sync::Arc;

struct State<T> {
    value: Option<T>,
    /// Whether either end has been dropped.
    closed: bool,
}

struct End<T>(Arc<Watched<State<T>>>);

pub struct Sender<T>(End<T>);
pub struct Receiver<T>(End<T>);

pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let state = Arc::new(Watched::new(State { value: None, closed: false }));
    (Sender(End(state.clone())), Receiver(End(state)))
}

impl<T> Sender<T> {
    /// Waits for room. Gives whether the receiver is still there.
    pub fn send(&self, value: T) -> bool {
        let Sender(End(shared)) = self;
        let mut state = shared.help_until(|state| state.value.is_none() || state.closed);
        state.value = Some(value);
        let is_open = !state.closed;
        drop(state);
        shared.changed.notify_one();
        is_open
    }
}

impl<T> Receiver<T> {
    /// Waits for a value. There is none if the sender has gone without leaving one.
    pub fn receive(&self) -> Option<T> {
        let Receiver(End(shared)) = self;
        let value = shared.help_until(|state| state.value.is_some() || state.closed).value.take();
        shared.changed.notify_one();
        value
    }

    pub fn is_ready(&self) -> bool {
        let Receiver(End(shared)) = self;
        shared.lock().value.is_some()
    }
}

impl<T> Drop for End<T> {
    fn drop(&mut self) {
        self.0.lock().closed = true;
        self.0.changed.notify_one();
    }
}
