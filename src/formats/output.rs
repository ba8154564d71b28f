//! Where a run's bytes go.

use std::fs::File;
use std::io::{self, Write};

pub trait Output: Write + Send {
    /// The file that gets each byte at once and unchanged, if what it holds may be overwritten.
    fn rewritable(&self) -> Option<&File> {
        None
    }
}

/// Any writer, as an output that only goes forward.
pub struct Stream<W>(pub W);

impl<W: Write + Send> Output for Stream<W> {}

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
