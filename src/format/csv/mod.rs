//! CSV and TSV: a board in one field, or in 81 fields of one cell each.

mod rows;
mod sniff;

pub use rows::{Fields, Splitter};
pub use sniff::{only_a_header, sniff};

use super::{MAX_RECORD, Parsed, whole_lines};
use crate::error::ParseError;
use crate::grid::{Grid, cell_value, is_cell};
use crate::text::line;
use rows::rows;
use std::ops::Range;

pub struct Csv {
    pub delimiter: u8,
    /// The header as it was written, with its line end; empty if there is none.
    pub header: Vec<u8>,
    /// A name for each column, made up if there is no header.
    pub names: Vec<Vec<u8>>,
    puzzle: Range<usize>,
    answer: Option<Range<usize>>,
}

impl Csv {
    pub fn has_answers(&self) -> bool {
        self.answer.is_some()
    }

    /// The length of the whole rows at the start of `text`: never a place inside quotes.
    pub fn cut(&self, text: &[u8]) -> Option<usize> {
        let text = &text[..whole_lines(text)?];
        if memchr::memchr(b'"', text).is_none() {
            return Some(text.len());
        }
        rows(text, self.delimiter, false).last().map(|row| row.next)
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed = Parsed::new(text.len() / 100, self.has_answers());
        let mut splitter = Splitter::new(self.delimiter);
        for row in rows(text, self.delimiter, true) {
            let written = &text[row.bytes.clone()];
            let fields = splitter.split(written);
            let puzzle = board(&fields, &self.puzzle);
            if written.len() > MAX_RECORD {
                parsed.push_fault(0..0, ParseError::TooLong);
            } else if self.is_comment(written, &fields)
                || ((puzzle.is_err() || self.puzzle.len() > 1) && line::is_empty(written))
            {
                // Neither is a record.
            } else if puzzle.is_err() && line::is_end(written) {
                parsed.end_before(&text[row.bytes.end..]);
                break;
            } else if let Some(cause) = self.misshapen(&fields, row.unclosed) {
                parsed.push_fault(row.bytes, ParseError::Malformed(cause.into()));
            } else {
                let answer = || board(&fields, self.answer.as_ref().ok_or(ParseError::NoBoard)?);
                parsed.push(row.bytes, puzzle, answer);
            }
            parsed.lines += row.lines;
        }
        parsed
    }

    /// A `#` may also start an ordinary row's first field, such as `#12` or a spreadsheet's `#N/A`.
    #[inline]
    fn is_comment(&self, written: &[u8], fields: &Fields) -> bool {
        let is_row = || {
            let rest = line::trim_start(fields.get(0)).get(1..).unwrap_or_default();
            (fields.filled_len().max(2)..=fields.len()).contains(&self.names.len())
                && !rest.starts_with(b" ")
                && !line::is_record(rest)
        };
        line::is_comment(written) && !is_row()
    }

    /// Why a row's fields cannot be trusted to be in their columns.
    #[inline]
    fn misshapen(&self, fields: &Fields, unclosed: bool) -> Option<String> {
        let width = self.names.len();
        if unclosed {
            return Some("a quote is never closed".into());
        }
        let wrong = fields.len() < self.puzzle.end || (fields.len() > width && fields.filled_len() > width);
        wrong.then(|| format!("{} fields, expected {width}", fields.len()))
    }
}

#[inline]
fn board(fields: &Fields, columns: &Range<usize>) -> Result<Grid, ParseError> {
    if columns.len() == 1 {
        return Grid::from_bytes(fields.get(columns.start));
    }
    let mut grid = Grid::EMPTY;
    for (digit, column) in grid.0.iter_mut().zip(columns.clone()) {
        let field = fields.get(column);
        let fault = || format!("{:?} in column {} is not a cell", String::from_utf8_lossy(field), column + 1);
        *digit = cell(field).ok_or_else(|| ParseError::Malformed(fault().into()))?;
    }
    Ok(grid)
}

/// A field that holds one cell. Where blanks are missing values, pandas writes the rest as `5.0`.
#[inline]
fn cell(field: &[u8]) -> Option<u8> {
    match field.trim_ascii() {
        [] => Some(0),
        [byte] | [byte, b'.', b'0'] if is_cell(*byte) => Some(cell_value(*byte)),
        _ => None,
    }
}
