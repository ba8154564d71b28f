//! A field of a record, as any container gives it.

use super::Notation;
use super::cells::{BLANK, Code, NO_CELL};
use super::damage;
use super::list::List;
use super::scan::{Passage, Seek};
use super::tokens::tokens;
use crate::model::{AnyGrid, ParseError};
use std::borrow::Cow;

/// The longest record, in bytes.
pub const MAX_RECORD: usize = 1 << 20;

pub enum Value<'a> {
    Missing,
    Text(Cow<'a, [u8]>),
    Number(f64),
    /// A list, or anything else with parts: what it reads as, and about how long it is.
    Nested(Result<AnyGrid, ParseError>, usize),
    /// A list or an object that is not a board: why not, about how long it is, and the text inside it.
    Parts(ParseError, usize, Vec<Passage>),
}

impl<'a> Value<'a> {
    #[inline]
    pub fn text(text: &'a [u8]) -> Value<'a> {
        Value::Text(Cow::Borrowed(text))
    }

    #[inline(always)]
    pub fn board(&self, notation: &Notation) -> Result<AnyGrid, ParseError> {
        match self {
            Value::Text(text) if text.len() > MAX_RECORD => Err(ParseError::TooLong),
            Value::Text(text) => notation.board(text),
            Value::Nested(board, _) => board.clone(),
            Value::Parts(fault, ..) => {
                self.seek(notation, notation.seeks).unwrap_or_else(|| Err(fault.clone()))
            }
            Value::Number(number) => {
                Err(damage::spreadsheet_number(format!("{number:+E}").as_bytes())
                    .unwrap_or(ParseError::NoBoard))
            }
            Value::Missing => Err(ParseError::NoBoard),
        }
    }

    /// The board somewhere in its text.
    pub fn seek(&self, notation: &Notation, seek: Seek) -> Option<Result<AnyGrid, ParseError>> {
        match self {
            Value::Text(text) if text.len() <= MAX_RECORD => notation.seek(seek, text),
            Value::Parts(_, _, passages) => notation.seek_among(seek, passages),
            _ => None,
        }
    }

    /// Its code as a single cell.
    #[inline]
    pub fn cell(&self, notation: &Notation) -> Code {
        match self {
            Value::Missing => BLANK,
            Value::Text(text) => notation.of_word(text.trim_ascii()).unwrap_or(NO_CELL),
            Value::Number(number) => notation.of_number(*number),
            Value::Nested(..) | Value::Parts(..) => NO_CELL,
        }
    }

    /// Adds it to a list's cells, as one cell or, if it is longer text, as a row.
    #[inline]
    pub fn add_to(&self, cells: &mut List) {
        match (self.cell(cells.notation), self) {
            (NO_CELL, Value::Text(row)) if row.len() > 3 => {
                tokens(row).for_each(|word| cells.push_word(word.text));
                cells.end_row();
            }
            (code, _) => cells.push(code),
        }
    }

    pub fn is_missing(&self) -> bool {
        match self {
            Value::Missing => true,
            Value::Text(text) => text.trim_ascii().is_empty(),
            Value::Number(number) => number.is_nan(),
            Value::Nested(..) | Value::Parts(..) => false,
        }
    }

    /// Whether it is a number of under 20 digits, such as an id or a score.
    pub fn is_plain_number(&self) -> bool {
        match self {
            Value::Number(number) => number.abs() < 1e19,
            Value::Text(text) => {
                let number = str::from_utf8(text.trim_ascii()).ok().and_then(|text| text.parse().ok());
                text.len() < 30 && number.is_some_and(|number| Value::Number(number).is_plain_number())
            }
            _ => false,
        }
    }

    pub fn is_integer(&self) -> bool {
        match self {
            Value::Number(number) => number.fract() == 0.0,
            Value::Text(text) => str::from_utf8(text).is_ok_and(|text| text.trim().parse::<i64>().is_ok()),
            _ => false,
        }
    }

    /// Whether it has room for a board.
    pub fn is_long(&self, notation: &Notation) -> bool {
        match self {
            Value::Text(text) => text.len() >= notation.size.cells(),
            Value::Nested(_, length) | Value::Parts(_, length, _) => *length >= notation.size.cells(),
            _ => false,
        }
    }

    /// Whether a value that is not a board, for this `fault`, was meant to be one.
    pub fn is_damaged_board(&self, notation: &Notation, fault: &ParseError) -> bool {
        match (self, fault) {
            (Value::Text(text), ParseError::OtherSize { .. } | ParseError::Marks) => text.len() > 81,
            (Value::Text(text), _) => notation.is_damaged_board(text),
            (_, ParseError::Length { found, expected }) => {
                (notation.damaged_length()..2 * expected).contains(found)
            }
            (_, fault) => *fault != ParseError::NoBoard,
        }
    }
}
