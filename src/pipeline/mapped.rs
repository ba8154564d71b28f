//! A memory-mapped input that survives being truncated.
#![allow(unsafe_code)]

#[cfg(unix)]
mod sigbus;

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
