//! Everything that can go wrong, as types.

use std::io;
use thiserror::Error;

/// A row, column, square or digit that is not from 1 to 9.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("{what} {value} is out of range: it must be from 1 to 9")]
pub struct OutOfRange {
    /// `"row"`, `"column"`, `"square"` or `"digit"`.
    pub what: &'static str,
    /// The value that was given.
    pub value: i64,
}

/// An instruction set that this CPU lacks.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("this CPU cannot run the {0} kernel")]
pub struct UnsupportedSimd(pub(crate) &'static str);

/// Why a record is not a board.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// Too few or too many cells.
    #[error("{0} cells, expected 81")]
    Length(usize),
    /// A character that is neither a clue nor a blank.
    #[error("{found:?} at column {column}")]
    Character {
        /// The character.
        found: char,
        /// Its place in the line or field, counted in characters from 1.
        column: usize,
    },
    /// A number in a list of cells that is not from 0 to 9. Cells count from 1.
    #[error("cell {0} is not a number from 0 to 9")]
    NotADigit(usize),
    /// A mark that is a blank only in a board that has no other kind.
    #[error("{found:?} in cell {cell} is no blank, since the board has other blanks")]
    MixedBlanks {
        /// The mark.
        found: char,
        /// Its cell, counted from 1.
        cell: usize,
    },
    /// Numbers that can be read in two ways, which stops a run.
    #[error("the board has both -1 and 0: either both are blanks, or its digits run from 0 to 8")]
    MinusOneAndZero,
    /// Text with nothing like a board in it.
    #[error("no board here: expected 81 cells")]
    NoBoard,
    /// Another kind of Sudoku.
    #[error("this looks like {0}; ninefold reads only plain 9x9 boards")]
    OtherKind(&'static str),
    /// A board that was stored as a floating-point number.
    #[error(
        "a spreadsheet has turned this board into the number {0} and lost its digits; keep boards as text"
    )]
    Spreadsheet(Box<str>),
    /// A record over the limit of 1 MiB.
    #[error("the record is longer than 1 MiB")]
    TooLong,
    /// A grid with too few or too many rows.
    #[error("a grid of {0} rows, expected 9")]
    Rows(usize),
    /// A grid with a damaged row.
    #[error("row {row} of the grid: {cause}")]
    Row {
        /// The row, counted from 1.
        row: usize,
        /// What is wrong with it.
        cause: Box<str>,
    },
    /// A fault in the row of a table around the board.
    #[error("{0}")]
    Malformed(Box<str>),
}

impl ParseError {
    pub(crate) fn row_length(row: usize, cells: usize) -> ParseError {
        ParseError::Row { row, cause: format!("{cells} cells, expected 9").into() }
    }
}

/// Why a run could not be done.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read, or holds nothing that can be used.
    #[error("{name}: {source}")]
    Input {
        /// The input's name.
        name: String,
        /// The cause.
        source: io::Error,
    },
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[source] io::Error),
    /// The solver was [cancelled](crate::Solver::cancelled_by) before it had finished.
    #[error("the search was cancelled")]
    Cancelled,
    /// The request cannot be met.
    #[error("{0}")]
    Request(String),
}

impl Error {
    pub(crate) fn input(name: &str, source: io::Error) -> Error {
        Error::Input { name: name.to_owned(), source }
    }
}
