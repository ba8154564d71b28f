//! An input that could be read or written, but not without guessing or losing something.

use crate::model::{Error, Remedy};
use std::{fmt::Display, io};

/// It travels inside an [`io::Error`], until [`Error::input`] knows the input's name.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
struct Refusal {
    cause: String,
    remedy: Remedy,
}

pub fn refusal(cause: impl Display, remedy: Remedy) -> io::Error {
    io::Error::other(Refusal { cause: cause.to_string(), remedy })
}

impl Error {
    pub(crate) fn input(name: &str, source: io::Error) -> Error {
        match source.downcast() {
            Ok(Refusal { cause, remedy }) => Error::Refused { name: name.to_owned(), cause, remedy },
            Err(source) => Error::Input { name: name.to_owned(), source },
        }
    }
}

/// The error of an input that has nothing like a board, which in a folder or an archive is skipped.
pub fn no_board(cause: impl Display, remedy: Option<Remedy>) -> io::Error {
    match remedy {
        Some(remedy) => io::Error::new(io::ErrorKind::NotFound, Refusal { cause: cause.to_string(), remedy }),
        None => io::Error::new(io::ErrorKind::NotFound, cause.to_string()),
    }
}

/// Whether an error is from [`no_board`], and not the system's for a missing file.
pub fn holds_no_board(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound && error.raw_os_error().is_none()
}
