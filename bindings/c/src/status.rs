//! The codes that a caller gets, and their messages.

use ninefold::jobs;
use std::any::Any;
use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::panic::{self, AssertUnwindSafe};

/// How a call or a board turned out. A board's failures are positive, and a call's negative.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// All went well.
    Ok = 0,
    /// It is not a board: a cell is above the size, or the text cannot be read.
    Invalid = 1,
    /// The board has no solution.
    Unsolvable = 2,
    /// The board has several solutions, and one was required.
    Multiple = 3,
    /// The search ran out of guesses.
    GaveUp = 4,
    /// The answer has a blank.
    Incomplete = 5,
    /// The answer has another digit in a clue's place.
    ChangedClue = 6,
    /// The answer has a digit twice in a row, column or box.
    Conflict = 7,
    /// Every puzzle was made, but some may not be minimal, since a search ran out of guesses.
    Unproven = 8,
    /// A pointer is null or misaligned, or an output overlaps another buffer.
    BadPointer = -1,
    /// The boards are not whole, or an output is too short.
    BadLength = -2,
    /// An option is out of range, the job does not go up to this size, or no puzzle can meet the recipe.
    BadRequest = -3,
    /// The generator used up its tries on one puzzle.
    NotFound = -4,
    /// A thread could not be started.
    NoThread = -5,
    /// The library has a bug.
    InternalError = -6,
}

const MESSAGES: [(Status, &CStr); 15] = [
    (Status::Ok, c"ok"),
    (Status::Invalid, c"not a board"),
    (Status::Unsolvable, c"no solution"),
    (Status::Multiple, c"more than one solution"),
    (Status::GaveUp, c"the search gave up"),
    (Status::Incomplete, c"the answer has a blank"),
    (Status::ChangedClue, c"the answer changes a clue"),
    (Status::Conflict, c"the answer has a digit twice in a row, column or box"),
    (Status::Unproven, c"a puzzle may not be minimal"),
    (Status::BadPointer, c"a pointer cannot be used"),
    (Status::BadLength, c"a length is wrong"),
    (Status::BadRequest, c"the request cannot be met"),
    (Status::NotFound, c"no such puzzle turned up"),
    (Status::NoThread, c"a thread could not be started"),
    (Status::InternalError, c"internal error"),
];

/// What a code means. C may pass any number.
pub fn message(code: i32) -> &'static CStr {
    MESSAGES.iter().find(|(status, _)| *status as i32 == code).map_or(c"unknown status", |known| known.1)
}

impl From<jobs::Status> for Status {
    fn from(status: jobs::Status) -> Status {
        use jobs::Status::*;
        match status {
            Solved | Ok | AtLimit | Correct => Status::Ok,
            Invalid => Status::Invalid,
            Unsolvable => Status::Unsolvable,
            Multiple => Status::Multiple,
            GaveUp => Status::GaveUp,
            Incomplete => Status::Incomplete,
            ChangedClue => Status::ChangedClue,
            Conflict => Status::Conflict,
            _ => Status::InternalError,
        }
    }
}

/// Why a call does not give [`Status::Ok`].
#[derive(Debug)]
pub struct Error {
    status: Status,
    message: String,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Status {
    pub(crate) fn because(self, message: impl ToString) -> Error {
        Error { status: self, message: message.to_string() }
    }
}

impl From<ninefold::Error> for Error {
    fn from(error: ninefold::Error) -> Error {
        let status = match error {
            ninefold::Error::Impossible(_) => Status::BadRequest,
            ninefold::Error::NotFound(_) => Status::NotFound,
            ninefold::Error::Thread(_) => Status::NoThread,
            _ => Status::InternalError,
        };
        status.because(error)
    }
}

const ROOM: usize = 256;

thread_local! {
    /// It has no destructor, so it lasts for as long as its thread can ask for it.
    static LAST_ERROR: Cell<[u8; ROOM]> = const { Cell::new([0; ROOM]) };
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.with(|text| text.as_ptr().cast_const().cast())
}

/// Runs a call's body, so that neither an error nor a panic gets past as anything but a status.
pub fn guard(body: impl FnOnce() -> Result) -> Status {
    let result = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(bug(&*panic)));
    let Err(Error { status, message }) = result else { return Status::Ok };
    let length = message.floor_char_boundary(ROOM - 1);
    let mut text = [0; ROOM];
    text[..length].copy_from_slice(&message.as_bytes()[..length]);
    LAST_ERROR.set(text);
    status
}

fn bug(panic: &(dyn Any + Send)) -> Error {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    Status::InternalError.because(format_args!("internal error: {}", cause.unwrap_or("unknown cause")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::threads::Threads;

    fn last_message() -> String {
        CStr::from_bytes_until_nul(&LAST_ERROR.get()).unwrap().to_str().unwrap().into()
    }

    #[test]
    fn a_panic_on_any_thread_becomes_a_status() {
        for threads in [Threads::Caller, Threads::Pool(None)] {
            assert_eq!(guard(|| threads.run(|| panic!("{threads:?}"))), Status::InternalError);
            assert_eq!(last_message(), format!("internal error: {threads:?}"));
            assert_eq!(guard(|| threads.run(|| Ok(()))), Status::Ok);
        }
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        assert_eq!(guard(|| Err(Status::Invalid.because("é".repeat(ROOM)))), Status::Invalid);
        assert_eq!(last_message(), "é".repeat(ROOM / 2 - 1));
    }
}
