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

/// Whether an input could not be read because it has nothing like a board.
pub fn holds_no_board(error: &io::Error) -> bool {
    error.to_string().starts_with("no board found")
}
