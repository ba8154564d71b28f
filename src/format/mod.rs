//! The layouts that boards come in: how to recognise each, where to cut it, and how to parse a piece.

#[cfg(feature = "parquet")]
mod arrow;
pub mod choice;
mod csv;
mod grids;
mod jsonl;
mod lines;
#[cfg(feature = "parquet")]
pub mod parquet;

#[cfg(feature = "parquet")]
pub use self::parquet::Parquet;
#[cfg(all(feature = "parquet", feature = "cli"))]
pub use self::parquet::is_guarding;
#[cfg(feature = "parquet")]
pub use arrow::{boards_from_arrow, boards_to_arrow};
use choice::{Roles, SAMPLE_ROWS};
pub use csv::{Csv, Splitter};
pub use grids::Grids;
pub use jsonl::{Jsonl, entries as jsonl_entries};
pub use lines::Lines;

use crate::error::ParseError;
use crate::grid::Grid;
use crate::jobs::{Answers, Boards};
use std::{fmt, iter, ops::Range};

pub use crate::text::value::MAX_RECORD;

/// A way to write boards or results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Parquet, with the feature `parquet`.
    Parquet,
}

impl Format {
    /// The name that `--from` and `--to` take.
    pub fn name(self) -> &'static str {
        ["line", "grid", "csv", "tsv", "jsonl", "parquet"][self as usize]
    }

    /// Whether it has named columns, so that an input's other columns pass through.
    pub fn is_table(self) -> bool {
        !matches!(self, Format::Line | Format::Grid)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(not(feature = "parquet"))]
pub fn no_parquet() -> std::io::Error {
    std::io::Error::other("this build has no Parquet support: it needs the feature `parquet`")
}

/// How to read inputs, where their content does not settle it.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format; by default it is recognised.
    pub from: Option<Format>,
    /// A table's puzzle column, by name or by number from 1.
    pub column: Option<String>,
    /// A table's answer column, likewise.
    pub answer_column: Option<String>,
    /// Whether a table made of lines has a `note` column even if the first lines have no other text.
    pub notes: bool,
}

/// What a run needs from an input.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub options: ReadOptions,
    pub answers: Answers,
    /// The input is a file of answers, in which even an empty line is a record.
    pub answers_only: bool,
    /// Its other columns go to the output.
    pub passes_columns: bool,
    /// The output must know all of those before its first row.
    pub fixes_columns: bool,
}

/// How one input is laid out.
pub enum Layout {
    Lines(Lines),
    Grids(Grids),
    Csv(Csv),
    Jsonl(Jsonl),
    #[cfg(feature = "parquet")]
    Parquet(Parquet),
    /// There is no input, only a number of records to make.
    Positions,
}

impl Layout {
    /// The length of the whole records at the start of `text`, if there are any. If the input is `live`,
    /// its writer may be waiting for the answer to the last.
    pub fn cut(&self, text: &[u8], live: bool) -> Option<usize> {
        match self {
            Layout::Grids(grids) => grids.cut(text, live),
            Layout::Csv(csv) => csv.cut(text),
            _ => whole_lines(text),
        }
    }

    /// Parses whole records of text.
    pub fn parse(&self, text: &[u8]) -> Parsed {
        match self {
            Layout::Lines(lines) => lines.parse(text),
            Layout::Grids(grids) => grids.parse(text),
            Layout::Csv(csv) => csv.parse(text),
            Layout::Jsonl(jsonl) => jsonl.parse(text),
            _ => Parsed::default(),
        }
    }

    /// The fields that are read, if it is a table.
    pub fn roles(&self) -> Option<&Roles> {
        match self {
            Layout::Csv(csv) => Some(&csv.roles),
            Layout::Jsonl(jsonl) => jsonl.roles.as_ref(),
            #[cfg(feature = "parquet")]
            Layout::Parquet(parquet) => Some(&parquet.chosen.roles),
            _ => None,
        }
    }

    fn roles_mut(&mut self) -> Option<&mut Roles> {
        match self {
            Layout::Csv(csv) => Some(&mut csv.roles),
            Layout::Jsonl(jsonl) => jsonl.roles.as_mut(),
            _ => None,
        }
    }

    pub fn has_answers(&self) -> bool {
        match self {
            Layout::Lines(lines) => lines.answers,
            _ => self.roles().is_some_and(|roles| roles.answer.is_some()),
        }
    }

    fn description(&self) -> String {
        match self {
            Layout::Csv(csv) => format!("fields parted by {:?}", char::from(csv.delimiter)),
            _ => self.text_format().map_or("a table", Format::name).to_owned(),
        }
    }

    /// The output format that records are already in, if they are text.
    pub fn text_format(&self) -> Option<Format> {
        match self {
            Layout::Lines(_) => Some(Format::Line),
            Layout::Grids(_) => Some(Format::Grid),
            Layout::Csv(csv) => Some(if csv.delimiter == b'\t' { Format::Tsv } else { Format::Csv }),
            Layout::Jsonl(_) => Some(Format::Jsonl),
            _ => None,
        }
    }
}

/// Where a record is in its chunk.
#[derive(Clone, Copy)]
pub struct Place {
    /// Its first line, counted from 0.
    pub line: u32,
    start: u32,
    end: u32,
}

impl Place {
    /// The place of a record that is not text.
    pub fn row(line: u32) -> Place {
        Place { line, start: 0, end: 0 }
    }

    /// The record as it was written, without its line end.
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The `Z` that ends a file.
#[derive(Clone, Copy)]
pub struct End {
    /// The line of the first text after it in the same chunk.
    pub leftover: Option<u32>,
}

/// The records of one chunk.
#[derive(Default)]
pub struct Parsed {
    pub boards: Boards,
    pub answers: Option<Boards>,
    pub places: Vec<Place>,
    /// The lines read so far; in the end, how many the chunk has.
    pub lines: u32,
    pub end: Option<End>,
}

impl Parsed {
    pub fn new(records: usize, answers: bool) -> Parsed {
        Parsed {
            boards: Boards::with_capacity(records),
            answers: answers.then(|| Boards::with_capacity(records)),
            places: Vec::with_capacity(records),
            ..Parsed::default()
        }
    }

    /// Adds a record that starts on the current line. `answer` is called only if answers are kept.
    #[inline(always)]
    pub fn push(
        &mut self,
        bytes: Range<usize>,
        board: Result<Grid, ParseError>,
        answer: impl FnOnce() -> Result<Grid, ParseError>,
    ) {
        self.places.push(Place { line: self.lines, start: bytes.start as u32, end: bytes.end as u32 });
        self.boards.push(board);
        if let Some(answers) = &mut self.answers {
            answers.push(answer());
        }
    }

    /// Adds a record that has neither board nor answer.
    pub fn push_fault(&mut self, bytes: Range<usize>, fault: ParseError) {
        self.push(bytes, Err(fault.clone()), || Err(fault));
    }

    /// The first record that can be read in two ways, with its line. It stops the run.
    pub fn ambiguity(&self) -> Option<(u32, &ParseError)> {
        let mut faults = [&self.boards].into_iter().chain(&self.answers).flat_map(Boards::faults);
        faults
            .find(|(_, fault)| *fault == ParseError::MinusOneAndZero)
            .map(|(row, fault)| (self.places[*row].line, fault))
    }

    /// Ends the file on the current line, where `rest` is all that follows the `Z`.
    fn end_before(&mut self, rest: &[u8]) {
        self.end = Some(End { leftover: first_text(rest).map(|line| self.lines + line) });
        self.lines += lines(rest).count() as u32;
    }
}

/// The line that starts at `start`, without its end, and where the next starts. A line ends at LF, CRLF
/// or a lone CR.
#[inline]
pub fn line_at(text: &[u8], start: usize) -> (Range<usize>, usize) {
    match memchr::memchr2(b'\n', b'\r', &text[start..]).map(|length| start + length) {
        Some(end) => (start..end, end + 1 + usize::from(text[end..].starts_with(b"\r\n"))),
        None => (start..text.len(), text.len()),
    }
}

/// Where each line is.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = 0;
    iter::from_fn(move || {
        let line;
        (line, start) = (start < text.len()).then(|| line_at(text, start))?;
        Some(line)
    })
}

/// The length of the complete lines at the start of `text`. A final CR may be half of a CRLF.
pub fn whole_lines(text: &[u8]) -> Option<usize> {
    memchr::memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map(|end| end + 1)
}

/// The number of the first line that is not white space, counted from 0.
pub fn first_text(text: &[u8]) -> Option<u32> {
    lines(text)
        .position(|line| !crate::text::line::trim_start(&text[line]).is_empty())
        .map(|line| line as u32)
}
