//! A memory-mapped input that survives being truncated. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

use memmap2::Mmap;
use std::{fs::File, io, ops::Deref, ops::Range};

pub struct Mapped {
    // First, so that the addresses are no longer guarded by the time they are unmapped.
    #[cfg(unix)]
    guard: sigbus::Guard,
    map: Mmap,
    file: File,
}

impl Mapped {
    /// Maps a whole file, or gives `None` if it cannot be mapped safely and must be read instead.
    pub fn new(file: &File) -> Option<Mapped> {
        // SAFETY: another process can change the file under the map. The bytes are only ever parsed as
        // untrusted text, a page that vanishes is replaced by the guard, and `check` then fails the run.
        let map = unsafe { Mmap::map(file) }.ok().filter(|map| !map.is_empty())?;
        Some(Mapped {
            #[cfg(unix)]
            guard: sigbus::Guard::new(&map)?,
            map,
            file: file.try_clone().ok()?,
        })
    }

    /// Confirms that what has been read from the map so far was really the file's.
    pub fn check(&self) -> io::Result<()> {
        let truncated = self.file.metadata()?.len() < self.map.len() as u64;
        #[cfg(unix)]
        let truncated = truncated || self.guard.has_faulted();
        if truncated {
            Err(io::Error::other("the file was truncated while it was being read"))
        } else {
            Ok(())
        }
    }

    /// Stops a finished range from counting as resident memory.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn release(&self, range: Range<usize>) {
        // SAFETY: the map is shared and read-only, so a dropped page comes back unchanged if it is read.
        // A failure only leaves the pages resident.
        #[cfg(unix)]
        let _ = unsafe {
            self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, range.len())
        };
    }
}

impl Deref for Mapped {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map
    }
}

/// Reading a mapped page past the file's new end raises SIGBUS. The handler puts zeros in the map's
/// place and notes the fault, so that the run ends with an error instead of the process with a crash.
#[cfg(unix)]
mod sigbus {
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
    use std::{ffi::c_int, ffi::c_void, mem, ptr};

    /// One guarded map. A handler may not lock or allocate, hence a fixed table of atomics.
    struct Slot {
        start: AtomicUsize,
        length: AtomicUsize,
        faulted: AtomicBool,
    }

    static SLOTS: [Slot; 64] = [const {
        Slot { start: AtomicUsize::new(0), length: AtomicUsize::new(0), faulted: AtomicBool::new(false) }
    }; _];
    static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

    pub struct Guard(&'static Slot);

    impl Guard {
        /// Gives `None` if every slot is taken.
        pub fn new(map: &[u8]) -> Option<Guard> {
            PREVIOUS.get_or_init(install);
            let claim =
                |slot: &&Slot| slot.start.compare_exchange(0, map.as_ptr().addr(), SeqCst, SeqCst).is_ok();
            let slot = SLOTS.iter().find(claim)?;
            slot.faulted.store(false, SeqCst);
            slot.length.store(map.len(), SeqCst);
            Some(Guard(slot))
        }

        pub fn has_faulted(&self) -> bool {
            self.0.faulted.load(SeqCst)
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            self.0.length.store(0, SeqCst);
            self.0.start.store(0, SeqCst);
        }
    }

    fn install() -> libc::sigaction {
        // SAFETY: all zeros is a valid `sigaction`, and `handle` has the signature that SA_SIGINFO asks for.
        unsafe {
            let (mut action, mut previous): (libc::sigaction, libc::sigaction) = mem::zeroed();
            action.sa_sigaction = handle as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, &mut previous);
            previous
        }
    }

    extern "C" fn handle(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel passes a valid `siginfo_t`, which for SIGBUS holds the faulting address.
        let address = unsafe { (*info).si_addr() }.addr();
        for slot in &SLOTS {
            let (start, length) = (slot.start.load(SeqCst), slot.length.load(SeqCst));
            if address.wrapping_sub(start) < length {
                slot.faulted.store(true, SeqCst);
                let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
                // SAFETY: the range is our own live map, which stays readable, and `mmap` is a bare system call.
                let zeros =
                    unsafe { libc::mmap(start as *mut c_void, length, libc::PROT_READ, flags, -1, 0) };
                if zeros != libc::MAP_FAILED {
                    return;
                }
            }
        }
        // Someone else's fault: it happens again on return, and goes to whoever handled it before.
        if let Some(previous) = PREVIOUS.get() {
            // SAFETY: `previous` came from `sigaction`, which is safe to call in a handler.
            unsafe { libc::sigaction(libc::SIGBUS, previous, ptr::null_mut()) };
        }
    }
}
