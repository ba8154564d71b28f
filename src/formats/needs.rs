//! What a run asks of its inputs and its output.

use crate::model::{Answers, Schema};
use crate::model::{Size, Symbols};
use crate::notation::{Notation, Told};
use std::fmt;

/// A way to write boards or results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One record on each line.
    Line,
    /// Nine rows for each board.
    Grid,
    /// Comma-separated values; in input, semicolons and tabs too.
    Csv,
    /// Tab-separated values.
    Tsv,
    /// JSON Lines.
    Jsonl,
    /// Parquet.
    Parquet,
    /// One JSON array of records.
    Json,
    /// One NumPy array.
    Npy,
    /// A zip archive of NumPy arrays, each of which is a column.
    Npz,
    /// Free text, of which only the puzzles are read. It is not written.
    Text,
}

impl Format {
    /// The name that `--from` and `--to` take.
    pub fn name(self) -> &'static str {
        ["line", "grid", "csv", "tsv", "jsonl", "parquet", "json", "npy", "npz", "text"][self as usize]
    }

    /// Whether it has named columns, so that an input's other columns pass through.
    pub fn is_table(self) -> bool {
        !matches!(self, Format::Line | Format::Grid | Format::Npy | Format::Text)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How to read inputs, where their content does not settle it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format; by default it is recognised.
    pub from: Option<Format>,
    /// A table's puzzle column, by name or by number from 1.
    pub column: Option<String>,
    /// A table's answer column, likewise.
    pub answer_column: Option<String>,
    /// Whether a table made of lines has a `note` column even if the first lines have no other text.
    pub notes: bool,
    /// The boards' size and the shape of their boxes; by default the size is recognised.
    pub size: Option<Size>,
    /// The characters that stand for digits; by default they are recognised.
    pub symbols: Option<Symbols>,
    /// How much higher every cell of an array's boards is, blanks too.
    pub offset: i8,
}

impl ReadOptions {
    pub(crate) fn told(&self) -> Told {
        Told { size: self.size, symbols: self.symbols }
    }
}

/// What a run needs from an input.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub options: ReadOptions,
    /// How boards are written: that which is being tried or, in a file of answers, that of the puzzles.
    pub notation: Notation,
    pub answers: Answers,
    /// The input is a file of answers, in which even an empty line is a record.
    pub answers_only: bool,
    /// Its other columns go to the output.
    pub passes_columns: bool,
    /// The output must know all of those before its first row.
    pub fixes_columns: bool,
}

/// How a run's records are to be written.
#[derive(Clone)]
pub struct Style {
    pub schema: Schema,
    pub format: Option<Format>,
    pub colour: bool,
    pub terminal: bool,
    pub offset: i8,
}

impl Style {
    /// The format for a Parquet input's records, which stay as they are if they are only passed on.
    pub fn format_from_parquet(&self) -> Option<Format> {
        self.format.or(self.schema.echoes().then_some(Format::Parquet))
    }
}
