//! The text of a board, with a place for each cell. The boards of one file are nearly always written alike,
//! so one that was read with care shows where the next has its cells.

use super::Notation;
use super::cells::{BLANK, NO_CELL, unbroken_nine};
use super::tokens::is_separator;
use crate::model::{AnyGrid, Symbols};

/// Which bytes may stand in a template's places.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// The symbols, with `0` or a point for a blank.
    Symbols,
    /// The symbols, with `0` or a space for a blank.
    Drawn,
    /// Numbers of one figure, whatever the symbols.
    Numbers,
}

impl Spelling {
    /// The digit that a byte stands for, 0 for a blank, or `NO_CELL`.
    fn digit(self, notation: &Notation, byte: u8) -> u8 {
        match (self, byte) {
            (Spelling::Symbols, b'.') | (Spelling::Drawn, b' ') => 0,
            (Spelling::Numbers, b'0'..=b'9') => notation.of_integer((byte - b'0').into()),
            (Spelling::Numbers, _) => NO_CELL,
            _ => notation.of_char(byte.into()).filter(|&code| code < BLANK).unwrap_or(NO_CELL),
        }
    }

    /// Where some text has cells.
    pub fn places(self, notation: &Notation, text: &[u8]) -> impl Iterator<Item = usize> {
        (0..text.len()).filter(move |&at| self.digit(notation, text[at]) != NO_CELL)
    }
}

pub struct Template {
    text: Vec<u8>,
    /// For each byte, no bits if it is a cell, and else all.
    fixed: Vec<u8>,
    places: Vec<usize>,
    /// What each byte stands for in a place.
    digits: [u8; 256],
    /// Whether the cells are 81 figures or points side by side, which need no gathering.
    is_unbroken_nine: bool,
}

impl Template {
    /// There must be a place for each cell, in order.
    pub fn new(notation: &Notation, spelling: Spelling, text: &[u8], places: Vec<usize>) -> Template {
        let mut fixed = vec![u8::MAX; text.len()];
        places.iter().for_each(|&at| fixed[at] = 0);
        Template {
            text: text.to_vec(),
            fixed,
            digits: std::array::from_fn(|byte| spelling.digit(notation, byte as u8)),
            is_unbroken_nine: notation.is_nine() && spelling == Spelling::Symbols && is_one_word(&places),
            places,
        }
    }

    /// That of text which was read as `board`, if other cells in the same places would be read likewise. So
    /// there are only separators among them, and each is a word or all are one: a group could spell `5.0`.
    pub fn learn(notation: &Notation, spelling: Spelling, text: &[u8], board: &AnyGrid) -> Option<Template> {
        let places: Vec<usize> = spelling.places(notation, text).collect();
        let separators = text.iter().filter(|&&byte| byte.is_ascii() && is_separator(byte.into())).count();
        let is_plain = !notation.marks
            && places.len() + separators == text.len()
            && places.iter().map(|&at| spelling.digit(notation, text[at])).eq(board.digits.iter().copied())
            && (is_one_word(&places) || places.windows(2).all(|pair| pair[0] + 1 < pair[1]));
        is_plain.then(|| Template::new(notation, spelling, text, places))
    }

    /// Its length in bytes.
    #[inline]
    pub fn length(&self) -> usize {
        self.text.len()
    }

    /// Whether `text` starts with a board that is written this way. If so, `digits` are its cells.
    #[inline]
    pub fn read(&self, text: &[u8], digits: &mut [u8]) -> bool {
        let Some(text) = text.get(..self.text.len()) else { return false };
        if self.is_unbroken_nine {
            let (before, rest) = text.split_at(self.places[0]);
            let grid = rest.first_chunk().and_then(unbroken_nine);
            return grid.map(|grid| digits.copy_from_slice(&grid.0)).is_some()
                && before.iter().eq(&self.text[..before.len()])
                && rest[81..].iter().eq(&self.text[before.len() + 81..]);
        }
        // With no early exit, this becomes vector code.
        let changes =
            text.iter().zip(&self.text).zip(&self.fixed).map(|((new, old), fixed)| (new ^ old) & fixed);
        if changes.fold(0, |any, change| any | change) != 0 {
            return false;
        }
        for (digit, &at) in digits.iter_mut().zip(&self.places) {
            *digit = self.digits[usize::from(text[at])];
        }
        digits.iter().fold(0, |any, digit| any | digit) != NO_CELL
    }

    /// Adds the text, with a byte in each place.
    #[inline]
    pub fn fill(&self, cells: impl IntoIterator<Item = u8>, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&self.text);
        let text = &mut out[start..];
        self.places.iter().zip(cells).for_each(|(&at, cell)| text[at] = cell);
    }

    /// The text with each group of cells as like a number as it can be: `1`, `1.0`, `1.00`.
    pub fn with_numbers(&self, symbols: &Symbols) -> Vec<u8> {
        let one = if symbols.series().contains(&b'1') { b'1' } else { symbols.of(1) };
        let groups = self.places.chunk_by(|left, right| left + 1 == *right);
        let mut text = Vec::new();
        self.fill(
            groups.flat_map(|group| (0..group.len()).map(|at| [one, b'.', b'0'][at.min(2)])),
            &mut text,
        );
        text
    }
}

fn is_one_word(places: &[usize]) -> bool {
    places.windows(2).all(|pair| pair[0] + 1 == pair[1])
}
