//! The layouts that boards come in: how to recognise each, where to cut it, and how to parse a piece.

mod lines;
mod sniff;

pub use lines::Lines;
pub use sniff::Sniffer;

use crate::error::ParseError;
use crate::grid::Grid;
use crate::jobs::{Answers, Boards};
use std::{iter, ops::Range};

/// The longest record, in bytes.
pub const MAX_RECORD: usize = 1 << 20;

/// A way to write boards or results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One record on each line.
    Line,
    /// Nine rows for each board.
    Grid,
}

/// What a run needs from its inputs.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub answers: Answers,
}

/// How one input is laid out.
pub enum Layout {
    Lines(Lines),
}

impl Layout {
    /// The length of the whole records at the start of `text`, if there are any.
    pub fn cut(&self, text: &[u8]) -> Option<usize> {
        match self {
            Layout::Lines(_) => whole_lines(text),
        }
    }

    /// Parses whole records.
    pub fn parse(&self, text: &[u8]) -> Parsed {
        match self {
            Layout::Lines(lines) => lines.parse(text),
        }
    }

    pub fn has_answers(&self) -> bool {
        match self {
            Layout::Lines(lines) => lines.answers,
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
    #[inline]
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
