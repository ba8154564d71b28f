//! Where boards come from.

use super::bytes::Bytes;
use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;

/// A source of boards for a [`Pipeline`](super::Pipeline).
pub struct Input {
    /// What messages call it.
    pub(super) name: String,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    Path(PathBuf),
    Stream(Box<dyn Read + Send>),
    /// A file in an archive.
    Member(Bytes),
    Positions {
        count: u64,
    },
}

impl Input {
    /// A file, which is memory-mapped if it is a regular one, or a folder of files.
    pub fn path(path: impl Into<PathBuf>) -> Input {
        let path = path.into();
        Input { name: path.display().to_string(), origin: Origin::Path(path) }
    }

    /// Standard input.
    pub fn stdin() -> Input {
        widen_pipe(&io::stdin());
        Input::stream("<stdin>", io::stdin())
    }

    /// Any stream of bytes, with a name for messages.
    pub fn stream(name: &str, reader: impl Read + Send + 'static) -> Input {
        Input { name: name.to_owned(), origin: Origin::Stream(Box::new(reader)) }
    }

    /// So many records with nothing in them, for a job that makes its own boards.
    pub fn positions(count: u64) -> Input {
        Input { name: "<generated>".to_owned(), origin: Origin::Positions { count } }
    }

    /// The size in bytes, where that is known. Fails for a file that is missing.
    pub(super) fn size(&self) -> io::Result<Option<u64>> {
        match &self.origin {
            Origin::Path(path) => fs::metadata(path).map(|found| found.is_file().then_some(found.len())),
            Origin::Stream(_) | Origin::Member(_) => Ok(None),
            Origin::Positions { count } => Ok(Some(*count)),
        }
    }
}

/// Lets a pipe hold several chunks, where by default it holds a quarter of one. On anything that is
/// not a pipe this fails, harmlessly.
#[cfg(target_os = "linux")]
pub fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Only Linux can resize a pipe.
#[cfg(not(target_os = "linux"))]
pub fn widen_pipe<T>(_: &T) {}
