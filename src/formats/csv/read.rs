//! Reads the rows of a table.

use super::rows::{Row, Splitter, rows};
use crate::formats::fields::Roles;
use crate::formats::pattern::Matcher;
use crate::formats::plain::Lines;
use crate::formats::table::{Origins, Rows, Table, Visit};
use crate::formats::{Parsed, lines, whole_lines};
use crate::model::{AnyGrid, ParseError};
use crate::notation::Notation;
use crate::notation::line;
use crate::notation::value::{MAX_RECORD, Value};
use std::io;
use std::ops::Range;

const UNCLOSED: &str = "a quote is never closed, or takes in the rows below it";

pub struct Csv {
    pub notation: Notation,
    pub delimiter: u8,
    /// The header as it was written, with its line end; empty if there is none.
    pub header: Vec<u8>,
    /// A name for each column, made up if there is no header.
    pub names: Vec<Vec<u8>>,
    /// The number of fields in a whole row.
    pub(super) width: usize,
    /// Whether it may be only a list of boards with remarks, since it has no header and no column was named.
    pub(super) is_list: bool,
    pub roles: Roles,
}

impl Csv {
    /// With no header, the puzzles' column gets the name that a list of lines would give it.
    pub fn name_puzzle_column(&mut self) {
        if self.header.is_empty() && self.roles.puzzle.columns.len() == 1 {
            self.names[self.roles.puzzle.columns.start] = b"puzzle".into();
        }
    }

    pub fn passing(&self) -> impl Rows + use<> {
        Splitter::new(self.delimiter)
    }

    fn rows(&self, text: &[u8], all: bool) -> impl Iterator<Item = Row> {
        rows(text, self.delimiter, all, |row| self.swallows_rows(row))
    }

    /// Whether a row of several lines is really several rows, between two stray quotes.
    fn swallows_rows(&self, row: &[u8]) -> bool {
        let is_whole_row = |line: Range<usize>| {
            let fields = || row[line.clone()].split(|&byte| byte == self.delimiter);
            let field = |column| fields().nth(column).map_or(Value::Missing, Value::text);
            line.len() >= self.notation.size.cells()
                && fields().count() == self.width
                && self.roles.puzzle.board(&self.notation, field).is_ok()
        };
        // The first line or the last is the row's own.
        let whole: Vec<bool> = lines(row).map(is_whole_row).collect();
        whole[1..whole.len() - 1].contains(&true) || (whole[0] && whole[whole.len() - 1])
    }

    /// The length of the whole rows at the start of `text`: never a place inside quotes.
    pub fn cut(&self, text: &[u8]) -> Option<usize> {
        let text = &text[..whole_lines(text)?];
        if memchr::memchr(b'"', text).is_none() {
            return Some(text.len());
        }
        self.rows(text, false).last().map(|row| row.next)
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed = Parsed::new(&self.notation, text.len() / 100, self.roles.answer.is_some());
        let mut splitter = Splitter::new(self.delimiter);
        let mut matcher = Matcher::new(self.notation.size);
        for row in self.rows(text, true) {
            let is_plain = !row.unclosed && row.lines == 1 && row.bytes.len() <= MAX_RECORD;
            if !(is_plain
                && matcher.add(text, row.bytes.clone(), |rest| self.field_length(rest), &mut parsed))
            {
                if let Some(z) = self.parse_row(text, &row, &mut splitter, &mut parsed) {
                    parsed.end_before(&text[z + 1..]);
                    break;
                }
                if is_plain {
                    matcher.miss(|| self.pattern(&text[row.bytes.clone()], &mut splitter));
                }
            }
            parsed.lines += row.lines;
        }
        parsed
    }

    /// Adds a row's record. Gives the place of the `Z` that ends the file, if the row has it.
    #[inline]
    fn parse_row(
        &self,
        text: &[u8],
        row: &Row,
        splitter: &mut Splitter,
        parsed: &mut Parsed,
    ) -> Option<usize> {
        let (bytes, written) = (row.bytes.clone(), &text[row.bytes.clone()]);
        if written.len() > MAX_RECORD {
            parsed.push_fault(0..0, ParseError::TooLong);
            return None;
        }
        let fields = splitter.split(written);
        let value = |column| Value::text(fields.get(column));
        let is_whole =
            fields.len() == self.width || (fields.len() > self.width && fields.filled_len() <= self.width);
        if line::is_empty(written) || (!is_whole && line::is_comment(written)) {
            return None;
        }
        let puzzle = self.roles.puzzle.board(&self.notation, value);
        if puzzle.is_err() && (line::is_end(written) || self.is_line(written, is_whole)) {
            return Lines::of_boards(&self.notation).parse_line(text, bytes, parsed);
        }
        let misshapen =
            || ParseError::Malformed(format!("{} fields, expected {}", fields.len(), self.width).into());
        // A missing or extra field may have moved the solution into the puzzle's or the answer's place.
        let may_be_ragged = self.header.is_empty() || fields.len() < self.width;
        match &self.roles.answer {
            _ if row.unclosed => parsed.push_fault(bytes, ParseError::Malformed(UNCLOSED.into())),
            Some(answer) if is_whole => parsed.push(bytes, puzzle, || answer.board(&self.notation, value)),
            _ if is_whole || (may_be_ragged && puzzle.as_ref().is_ok_and(has_blanks)) => {
                parsed.push(bytes, puzzle, || Err(misshapen()))
            }
            _ => parsed.push_fault(bytes, misshapen()),
        }
        None
    }

    /// Whether a row of a list is laid out in a way of its own, or ends the file.
    fn is_line(&self, written: &[u8], is_whole: bool) -> bool {
        let is_own_way = |found: line::Found| {
            (found.ends_file || !is_whole)
                && (found.is_several() || found.board.as_ref().is_ok_and(has_blanks))
        };
        self.is_list && self.notation.puzzle(written).is_some_and(is_own_way)
    }
}

fn has_blanks(board: &AnyGrid) -> bool {
    !board.view().is_full()
}

impl Rows for Splitter {
    fn fields(&mut self, table: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<()> {
        let (fields, width) = (self.split(origins.written(row)), table.passed.len());
        (0..width - 1).try_for_each(|column| visit(Some(fields.get(column))))?;
        if fields.len() <= width {
            return visit(Some(fields.get(width - 1)));
        }
        // The extra fields of a bad row stay in its last column, so that the results stay in theirs.
        let rest: Vec<_> = fields.iter().take(fields.filled_len()).skip(width - 1).collect();
        visit(Some(&rest.join(&b',')))
    }
}
