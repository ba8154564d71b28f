//! Everything that can go wrong, as types.

use super::Size;
use std::io;
use thiserror::Error;

/// A row, column, square or digit that is not from 1 to 9.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("{what} {value} is out of range: it must be from 1 to 9")]
#[non_exhaustive]
pub struct OutOfRange {
    /// `"row"`, `"column"`, `"square"` or `"digit"`.
    pub what: &'static str,
    /// The value that was given.
    pub value: i64,
}

/// An instruction set that this CPU or this build lacks.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error(transparent)]
pub struct UnsupportedSimd(pub(crate) Lacking);

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub(crate) enum Lacking {
    #[error("this CPU cannot run the {0} kernel")]
    Cpu(&'static str),
    #[error(
        "this build has no {set} kernel: it was compiled to use {assumed} throughout; \
         build it without target-cpu or target-feature to choose"
    )]
    Build { set: &'static str, assumed: &'static str },
}

/// Why a record is not a board.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// Too few or too many cells.
    #[error("{found} cells, expected {expected}")]
    Length {
        /// How many there are.
        found: usize,
        /// How many a board of the input's size has.
        expected: usize,
    },
    /// A character that is neither a clue nor a blank.
    #[error("{found:?} at column {column}")]
    Character {
        /// The character.
        found: char,
        /// Its place in the line or field, counted in characters from 1.
        column: usize,
    },
    /// A value in a list of cells that is neither a digit nor a blank.
    #[error("cell {cell} is not a number from 0 to {most}")]
    NotADigit {
        /// The cell, counted from 1.
        cell: usize,
        /// The highest digit.
        most: usize,
    },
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
    #[error("no board here")]
    NoBoard,
    /// A board of another size than the input's.
    #[error("this looks like a {found} board, expected {expected}")]
    OtherSize {
        /// Its size.
        found: Size,
        /// The input's.
        expected: Size,
    },
    /// Pencil marks, among plain boards.
    #[error("this looks like pencil marks, expected a plain board")]
    Marks,
    /// Symbols that stand for different digits in different ways of writing.
    #[error("{0}")]
    Unclear(Box<str>),
    /// A board that was stored as a floating-point number.
    #[error(
        "a spreadsheet has turned this board into the number {0} and lost its digits; keep boards as text"
    )]
    Spreadsheet(Box<str>),
    /// A record over the limit of 1 MiB.
    #[error("the record is longer than 1 MiB")]
    TooLong,
    /// A grid with too few or too many rows.
    #[error("a grid of {found} rows, expected {expected}")]
    Rows {
        /// How many there are.
        found: usize,
        /// How many a board of the input's size has.
        expected: usize,
    },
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
    pub(crate) fn row_length(row: usize, cells: usize, size: Size) -> ParseError {
        ParseError::Row { row, cause: format!("{cells} cells, expected {}", size.side()).into() }
    }
}

/// The setting that would settle an [`enum@Error`] or a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Name the puzzles' column.
    Column,
    /// Name the answers' column.
    AnswerColumn,
    /// Give the answers as an input of their own.
    SecondInput,
    /// Name the input's format.
    InputFormat,
    /// Read the input as free text.
    FreeText,
    /// Give the boards' size.
    Size,
    /// Turn the boxes, to those of this size.
    Boxes(Size),
    /// Give the symbols.
    Symbols,
    /// Say that an array's cells are this much higher.
    Offset(i8),
    /// Allow more guesses.
    MaxGuesses,
    /// Ask for a column of notes.
    Notes,
    /// Write CSV, which holds any bytes.
    WriteCsv,
    /// Write JSON Lines, whose rows may differ.
    WriteJsonl,
    /// Write Parquet, which holds any type.
    WriteParquet,
    /// Write `.npz`, which holds several arrays.
    WriteNpz,
    /// Write to a file.
    WriteFile,
    /// Raise the limit on solutions.
    Limit,
    /// Allow more tries.
    MaxTries,
}

/// Why a run could not be done.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read, is damaged, or holds no board.
    #[error("{name}: {source}")]
    Input {
        /// The input's name.
        name: String,
        /// The cause.
        source: io::Error,
    },
    /// An input could be read in two ways, or has something that the output cannot hold.
    #[error("{name}: {cause}")]
    Refused {
        /// The input's name.
        name: String,
        /// What is in doubt, or would be lost.
        cause: String,
        /// What would settle it.
        remedy: Remedy,
    },
    /// The inputs of puzzles and of answers differ in length.
    #[error("{} has {} puzzles, but {} has {} answers", puzzles.0, puzzles.1, answers.0, answers.1)]
    Unequal {
        /// That input's name and length.
        puzzles: (String, u64),
        /// That input's name and length.
        answers: (String, u64),
    },
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[source] io::Error),
    /// The solver was cancelled before it had finished.
    #[error("the search was cancelled")]
    Cancelled,
    /// No puzzle can meet the request, or the job cannot be done on such boards.
    #[error("{0}")]
    Impossible(String),
    /// The generator used up its tries on one puzzle.
    #[error("no such puzzle turned up in {0} tries")]
    NotFound(u64),
    /// There are more things than can be held.
    #[error("there are more than {most} {what}")]
    TooMany {
        /// What there are too many of.
        what: &'static str,
        /// How many can be held.
        most: u64,
    },
    /// A thread could not be started, or stopped unexpectedly.
    #[error("a thread failed: {0}")]
    Thread(String),
}

impl Error {
    /// The setting that would settle it, if there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Error::Refused { remedy, .. } => Some(*remedy),
            Error::NotFound(_) => Some(Remedy::MaxTries),
            _ => None,
        }
    }
}
