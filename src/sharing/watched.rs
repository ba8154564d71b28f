//! A value that threads wait on.

use rayon::Yield;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// A waiting thread keeps looking for shared work for this long, since work tends to come in bursts.
const WAKEFUL: Duration = Duration::from_micros(200);
/// Then it looks at intervals that double between these.
const SHORTEST_NAP: Duration = Duration::from_micros(50);
const LONGEST_NAP: Duration = Duration::from_millis(5);

/// Whoever changes the value must say so on `changed`.
#[derive(Debug, Default)]
pub struct Watched<T> {
    value: Mutex<T>,
    pub changed: Condvar,
}

impl<T> Watched<T> {
    pub fn new(value: T) -> Watched<T> {
        Watched { value: Mutex::new(value), changed: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the value once it is ready. Until then, a thread of a pool helps the others.
    pub fn help_until(&self, is_ready: impl Fn(&T) -> bool) -> MutexGuard<'_, T> {
        let (mut value, mut nap) = (self.lock(), SHORTEST_NAP);
        let mut last_helped = None;
        while !is_ready(&value) {
            drop(value);
            let Some(found) = rayon::yield_now() else { return self.sleep_until(is_ready) };
            if found == Yield::Executed {
                (nap, last_helped) = (SHORTEST_NAP, Some(Instant::now()));
            }
            let is_wakeful = last_helped.is_some_and(|time| time.elapsed() < WAKEFUL);
            if is_wakeful && found == Yield::Idle {
                thread::yield_now();
            }
            value = self.lock();
            if !is_wakeful && !is_ready(&value) {
                value = self.changed.wait_timeout(value, nap).unwrap_or_else(PoisonError::into_inner).0;
                nap = LONGEST_NAP.min(nap * 2);
            }
        }
        value
    }

    /// The same, when there can be nothing to help with.
    pub fn sleep_until(&self, is_ready: impl Fn(&T) -> bool) -> MutexGuard<'_, T> {
        self.changed.wait_while(self.lock(), |value| !is_ready(value)).unwrap_or_else(PoisonError::into_inner)
    }
}
