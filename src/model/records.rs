//! A job's results, as typed columns that any output format can write.

use super::{GridView, Grids, Kind};
use std::{borrow::Cow, fmt, ops::Range};

/// How a record turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The board was solved.
    Solved,
    /// The job, which was not to solve the board, was done.
    Ok,
    /// A count stopped at its limit.
    AtLimit,
    /// The answer completes the puzzle.
    Correct,
    /// The answer has a blank.
    Incomplete,
    /// The answer has another digit in a clue's place.
    ChangedClue,
    /// The answer has a digit twice in a unit.
    Conflict,
    /// The board has no solution.
    Unsolvable,
    /// The board has several solutions, and one was required.
    Multiple,
    /// The search ran out of guesses.
    GaveUp,
    /// The record is not a board.
    Invalid,
}

impl Status {
    /// Every status, in the order of their discriminants.
    pub const ALL: &[Status] = {
        use Status::*;
        &[
            Solved,
            Ok,
            AtLimit,
            Correct,
            Incomplete,
            ChangedClue,
            Conflict,
            Unsolvable,
            Multiple,
            GaveUp,
            Invalid,
        ]
    };

    /// The word that stands for it in output.
    pub fn word(self) -> &'static str {
        match self {
            Status::Solved => "solved",
            Status::Ok => "ok",
            Status::AtLimit => "at-limit",
            Status::Correct => "correct",
            Status::Incomplete => "incomplete",
            Status::ChangedClue => "changed-clue",
            Status::Conflict => "conflict",
            Status::Unsolvable => "unsolvable",
            Status::Multiple => "multiple",
            Status::GaveUp => "gave-up",
            Status::Invalid => "invalid",
        }
    }

    /// Whether a record with this status has values in its columns.
    #[inline]
    pub fn has_result(self) -> bool {
        matches!(self, Status::Solved | Status::Ok | Status::AtLimit)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.word())
    }
}

/// A number of tenths, which prints with one decimal place: 72 is `7.2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tenths(pub u8);

impl From<Tenths> for f64 {
    fn from(tenths: Tenths) -> f64 {
        f64::from(tenths.0) / 10.0
    }
}

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

/// One column's values, a value for every record. A record with no result has a filler: any
/// board or number, or empty text.
#[derive(Clone, Debug)]
pub enum Values {
    /// For [`Kind::Board`] and [`Kind::Solution`].
    Boards(Grids),
    /// The same, where even a record with a result may lack one; and which have one.
    SomeBoards(Grids, Vec<bool>),
    /// For [`Kind::Cells`]: the numbers stand where the boards' digits would.
    Cells(Grids),
    /// For [`Kind::Number`] and [`Kind::Position`].
    Numbers(Vec<u64>),
    /// For [`Kind::Tenths`].
    Tenths(Vec<Tenths>),
    /// For the other kinds.
    Texts(Vec<Cow<'static, str>>),
}

/// One record's value in one column.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// The record has no result.
    Null,
    /// A board.
    Board(GridView<'a>),
    /// A number for each cell.
    Cells(&'a [u8]),
    /// A number.
    Number(u64),
    /// A number with one decimal place.
    Tenths(Tenths),
    /// Text.
    Text(&'a str),
}

/// Consecutive results.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// For each record, the row of the batch that it came from.
    pub rows: Vec<u32>,
    /// Each record's status.
    pub statuses: Vec<Status>,
    /// The values of the schema's columns.
    pub columns: Vec<Values>,
}

impl Records {
    /// One record for each row of a batch.
    pub fn one_each(statuses: Vec<Status>, columns: Vec<Values>) -> Records {
        Records { rows: (0..statuses.len() as u32).collect(), statuses, columns }
    }

    /// Some of the records.
    pub(crate) fn slice(&self, range: Range<usize>) -> Cow<'_, Records> {
        if range.len() == self.rows.len() {
            return Cow::Borrowed(self);
        }
        let slice = |values: &Values| match values {
            Values::Boards(grids) => Values::Boards(grids.pick(range.clone())),
            Values::SomeBoards(grids, present) => {
                Values::SomeBoards(grids.pick(range.clone()), present[range.clone()].to_vec())
            }
            Values::Cells(cells) => Values::Cells(cells.pick(range.clone())),
            Values::Numbers(numbers) => Values::Numbers(numbers[range.clone()].to_vec()),
            Values::Tenths(numbers) => Values::Tenths(numbers[range.clone()].to_vec()),
            Values::Texts(texts) => Values::Texts(texts[range.clone()].to_vec()),
        };
        Cow::Owned(Records {
            rows: self.rows[range.clone()].to_vec(),
            statuses: self.statuses[range.clone()].to_vec(),
            columns: self.columns.iter().map(slice).collect(),
        })
    }

    /// A record's value in the column with this index and kind.
    #[inline]
    pub fn value(&self, record: usize, column: usize, kind: Kind) -> Value<'_> {
        match &self.columns[column] {
            Values::Texts(texts) if !texts[record].is_empty() => Value::Text(&texts[record]),
            _ if !self.statuses[record].has_result() && kind != Kind::Position => Value::Null,
            Values::Boards(grids) => Value::Board(grids.get(record)),
            Values::SomeBoards(grids, present) if present[record] => Value::Board(grids.get(record)),
            Values::SomeBoards(..) => Value::Null,
            Values::Cells(cells) => Value::Cells(cells.get(record).digits),
            Values::Numbers(numbers) => Value::Number(numbers[record]),
            Values::Tenths(numbers) => Value::Tenths(numbers[record]),
            Values::Texts(_) => Value::Text(""),
        }
    }
}
