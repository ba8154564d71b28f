//! The columns that a job reads and gives.

use std::iter;

/// The type of a result column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A board, written as 81 characters.
    Board,
    /// A board that fills in the record's puzzle, so that a grid can tell clues from the rest.
    Solution,
    /// A number under 256 for each cell of the board.
    Cells,
    /// A whole number.
    Number,
    /// A number with one decimal place, such as 7.2.
    Tenths,
    /// The number of the record's board in the input, which even a record with no result has.
    Position,
    /// A word or a line of text.
    Text,
    /// Several lines of text, which an empty line parts from the next record's.
    Paragraph,
    /// A JSON value; text in formats other than JSON Lines.
    Json,
}

/// A result column.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// Its name in a table, unless the input already has a column of that name.
    pub name: &'static str,
    /// Its type.
    pub kind: Kind,
}

/// Whether a job reads a second board from each record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Answers {
    /// It does not.
    #[default]
    Unused,
    /// It does, in inputs that have one; in others, it has no last column.
    Optional,
    /// It does, in inputs that have one, and has the same columns in others.
    Welcome,
    /// It cannot run without.
    Required,
}

/// What a job reads and gives.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// The result columns.
    pub columns: Vec<Column>,
    /// The name of the status column that tables get. With no status and no columns, the job passes
    /// on input records as they were written.
    pub status: Option<&'static str>,
    /// Whether it reads a second board from each record.
    pub answers: Answers,
    /// The field of the puzzles' table whose text it reads as each record's label, if any.
    pub label: Option<String>,
    /// Whether it gives exactly one record for each board.
    pub one_each: bool,
    /// Whether, in a table, its first column takes the place of the puzzles, and its second that of the
    /// answers if there are any.
    pub replaces: bool,
}

impl Schema {
    /// These result columns, and a `status`.
    pub fn of(columns: &[(&'static str, Kind)]) -> Schema {
        let columns = columns.iter().map(|&(name, kind)| Column { name, kind }).collect();
        Schema {
            columns,
            status: Some("status"),
            answers: Answers::Unused,
            label: None,
            one_each: true,
            replaces: false,
        }
    }

    /// Whether each of the input's columns reaches the output whole, with no row more, less or changed.
    pub(crate) fn keeps_columns(&self) -> bool {
        self.one_each && !self.replaces
    }

    pub(crate) fn echoes(&self) -> bool {
        self.columns.is_empty() && self.status.is_none()
    }
}

/// A result column's name: `solution` or, if one of the `taken` names is that, `ninefold_solution`,
/// `ninefold_solution_2` and so on. Case does not count, since some databases ignore it.
pub fn fresh_name(name: &str, taken: &[impl AsRef<[u8]>]) -> String {
    let is_taken = |name: &str| {
        taken.iter().any(|other| other.as_ref().trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
    };
    let numbered = (2..).map(|number| format!("ninefold_{name}_{number}"));
    let mut names = iter::once(name.to_owned()).chain([format!("ninefold_{name}")]).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
