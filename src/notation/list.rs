//! A board's cells as they come, perhaps in rows.

use super::cells::{Code, NO_CELL, Notation};
use super::tokens::unsigned;
use crate::model::{AnyGrid, CellBuffer, ParseError, Size};

pub struct List<'a> {
    pub notation: &'a Notation,
    codes: CellBuffer,
    count: usize,
    rows: usize,
    row_start: usize,
    /// The first row of the wrong length.
    odd_row: Option<ParseError>,
}

impl<'a> List<'a> {
    pub fn new(notation: &'a Notation) -> List<'a> {
        let codes = CellBuffer::from_elem(0, notation.size.cells());
        List { notation, codes, count: 0, rows: 0, row_start: 0, odd_row: None }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn push(&mut self, code: Code) {
        if let Some(slot) = self.codes.get_mut(self.count) {
            *slot = code;
        }
        self.count += 1;
    }

    pub fn extend(&mut self, codes: &[Code]) {
        if let Some(slots) = self.codes.get_mut(self.count..self.count + codes.len()) {
            slots.copy_from_slice(codes);
        }
        self.count += codes.len();
    }

    /// Adds a word that is one cell, or else a cell for each of its characters.
    #[inline]
    pub fn push_word(&mut self, word: &[u8]) {
        match self.notation.of_word(word) {
            Some(code) => self.push(code),
            None => unsigned(word).for_each(|c| self.push(self.notation.of_char(c).unwrap_or(NO_CELL))),
        }
    }

    pub fn end_row(&mut self) {
        let length = self.count - self.row_start;
        (self.rows, self.row_start) = (self.rows + 1, self.count);
        if length != self.notation.size.side() && self.odd_row.is_none() {
            self.odd_row = Some(ParseError::row_length(self.rows, length, self.notation.size));
        }
    }

    pub fn finish(self) -> Result<AnyGrid, ParseError> {
        let expected = self.notation.size;
        match (self.odd_row, Size::of_cells(self.count)) {
            (Some(fault), _)
                if self.rows == expected.side() || (self.rows > 1 && self.count == expected.cells()) =>
            {
                Err(fault)
            }
            _ if self.count == expected.cells() => self.notation.resolve(self.codes),
            _ if self.count == 0 => Err(ParseError::NoBoard),
            (_, Some(found)) => Err(ParseError::OtherSize { found, expected }),
            _ => Err(ParseError::Length { found: self.count, expected: expected.cells() }),
        }
    }
}
