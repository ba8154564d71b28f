//! Reading a mapped page past the file's new end raises SIGBUS. The handler puts zeros in the map's
//! place and notes the fault, so that the run ends with an error instead of the process with a crash.

use libc::{SA_ONSTACK, SA_SIGINFO, SIG_DFL, SIG_IGN, SIGBUS, siginfo_t};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Once, OnceLock};
use std::{ffi::c_int, ffi::c_void, mem, ops::Range, ptr};

/// One guarded map. A handler may not lock or allocate, hence a fixed table of atomics.
struct Slot {
    taken: AtomicBool,
    /// Odd while `start` and `end` are a map's. It only rises, so a reader can tell that they have changed.
    version: AtomicUsize,
    start: AtomicUsize,
    end: AtomicUsize,
    faulted: AtomicBool,
}

impl Slot {
    const fn new() -> Slot {
        Slot {
            taken: AtomicBool::new(false),
            version: AtomicUsize::new(0),
            start: AtomicUsize::new(0),
            end: AtomicUsize::new(0),
            faulted: AtomicBool::new(false),
        }
    }

    /// False if another map has the slot.
    fn claim(&self, addresses: Range<usize>) -> bool {
        if self.taken.swap(true, SeqCst) {
            return false;
        }
        self.faulted.store(false, SeqCst);
        self.start.store(addresses.start, SeqCst);
        self.end.store(addresses.end, SeqCst);
        self.version.fetch_add(1, SeqCst);
        true
    }

    fn free(&self) {
        self.version.fetch_add(1, SeqCst);
        self.taken.store(false, SeqCst);
    }

    /// `None` for a slot that is free or changing hands. A map that is being read is in neither kind.
    fn addresses(&self) -> Option<Range<usize>> {
        let version = self.version.load(SeqCst);
        let addresses = self.start.load(SeqCst)..self.end.load(SeqCst);
        (version % 2 == 1 && self.version.load(SeqCst) == version).then_some(addresses)
    }
}

static SLOTS: [Slot; 64] = [const { Slot::new() }; _];
static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

pub struct Guard(&'static Slot);

impl Guard {
    /// Gives `None` if every slot is taken.
    pub fn new(map: &[u8]) -> Option<Guard> {
        static INSTALLED: Once = Once::new();
        INSTALLED.call_once(|| {
            // First, since the handler may run as soon as it is set.
            PREVIOUS.get_or_init(current_action);
            set_action(handle as *const () as _, SA_SIGINFO | SA_ONSTACK);
        });
        let start = map.as_ptr().addr();
        SLOTS.iter().find(|slot| slot.claim(start..start + map.len())).map(Guard)
    }

    pub fn has_faulted(&self) -> bool {
        self.0.faulted.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.free();
    }
}

fn current_action() -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(SIGBUS, ptr::null(), &mut action);
        action
    }
}

fn set_action(handler: libc::sighandler_t, flags: c_int) {
    // SAFETY: all zeros is a valid `sigaction`, and this module gives only handlers that suit their flags.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = flags;
        libc::sigaction(SIGBUS, &action, ptr::null_mut());
    }
}

type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes a valid `siginfo_t`.
    let details = unsafe { &*info };
    // Any other code is that of a signal which was sent, and has no address.
    let is_fault = matches!(details.si_code, libc::BUS_ADRALN | libc::BUS_ADRERR | libc::BUS_OBJERR);
    // SAFETY: a fault's details hold its address.
    if is_fault && cover_with_zeros(unsafe { details.si_addr() }.addr()) {
        return;
    }
    let Some(previous) = PREVIOUS.get() else { return end_process() };
    match previous.sa_sigaction {
        SIG_IGN if !is_fault => {}
        SIG_IGN | SIG_DFL => end_process(),
        handler => {
            // SAFETY: `handler` came from `sigaction`, whose flags say which signature it has.
            unsafe {
                if previous.sa_flags & SA_SIGINFO != 0 {
                    mem::transmute::<usize, Handler>(handler)(signal, info, context);
                } else {
                    mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal);
                }
            }
            // That is how a handler, such as Rust's own, says that the signal is fatal. One that was sent
            // would not come again, and the run would go on unguarded.
            if current_action().sa_sigaction == SIG_DFL {
                end_process();
            }
        }
    }
}

/// False if the address is in none of our maps.
fn cover_with_zeros(address: usize) -> bool {
    let holder = |slot: &'static Slot| Some((slot, slot.addresses().filter(|map| map.contains(&address))?));
    let Some((slot, map)) = SLOTS.iter().find_map(holder) else { return false };
    slot.faulted.store(true, SeqCst);
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
    // SAFETY: the range is our own live map, which stays readable, and `mmap` is a bare system call.
    unsafe {
        libc::mmap(map.start as *mut c_void, map.len(), libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED
    }
}

/// Takes effect when the handler returns.
fn end_process() {
    set_action(SIG_DFL, 0);
    // SAFETY: `raise` may be called in a handler.
    unsafe { libc::raise(SIGBUS) };
}

#[cfg(test)]
mod tests;
