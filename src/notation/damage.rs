//! Says what became of text that is not a board.

use super::tokens::tokens;
use super::{Notation, marks};
use crate::model::{ParseError, Size, Symbols};

impl Notation {
    /// Text with this many cells is a board, whole or damaged. Half of a small board could be a date.
    pub(crate) fn damaged_length(&self) -> usize {
        if self.size.side() < 9 { self.size.cells() * 3 / 4 } else { self.size.cells() / 2 }
    }

    /// Whether text that is not a board was meant to be one: mostly cells, a board's length with some other
    /// mark for a blank, or a number that a spreadsheet has made of one.
    pub(super) fn is_damaged_board(&self, text: &[u8]) -> bool {
        if text.len() < self.damaged_length() {
            return spreadsheet_number(text).is_some();
        }
        let cells = self.count(text);
        let (words, length) =
            tokens(text).fold((0, 0), |(words, length), word| (words + 1, length + word.text.len()));
        let one_board = words == 1 || (words >= self.size.side() && cells < 2 * self.size.cells());
        (one_board && cells >= self.damaged_length() && cells * 10 >= length * 9)
            || self.has_strange_blanks(text)
    }

    /// Whether a word has a board's length, and is of digits and one other character.
    pub(super) fn has_strange_blanks(&self, word: &[u8]) -> bool {
        let mut blanks = word.iter().filter(|&&byte| self.count_digits(&[byte]) == 0);
        let first = blanks.next();
        word.len() == self.size.cells()
            && self.count(word) > word.len() / 5
            && blanks.all(|blank| Some(blank) == first)
    }

    /// Whether a line is what is left of a board that was cut short, or a board of another size, rather than
    /// a count, a date or a rule.
    pub(crate) fn is_fragment(&self, line: &[u8]) -> bool {
        let (cells, digits) = (self.count(line), self.count_digits(line));
        let only_cells = tokens(line).map(|word| word.text.len()).sum::<usize>() == cells;
        let has_blanks = digits >= 1 && line.windows(2).any(|pair| pair == b"..");
        (only_cells && (has_blanks || (digits >= 5 && cells >= 20)))
            || (has_blanks && self.other_kind(line).is_some())
    }

    /// Recognises a board of another size, or pencil marks, on one line or many.
    pub(crate) fn other_kind(&self, text: &[u8]) -> Option<ParseError> {
        let words: Vec<&[u8]> = tokens(text).map(|token| token.text).take(marks::PLACES + 1).collect();
        let characters = words.concat();
        if !self.marks && (marks::of_places(&characters).is_some() || marks::of_line(text).is_some()) {
            return Some(ParseError::Marks);
        }
        let other = |cells| Size::of_cells(cells).filter(|size| size.cells() != self.size.cells());
        let plain = |size| Notation::new(size, Symbols::standard(size)).in_either_case();
        let by_character = other(characters.len()).filter(|&size| {
            plain(size).count(&characters) == size.cells()
                || (size.side() > 9
                    && characters.iter().all(|&byte| byte == b'.' || byte.is_ascii_alphabetic()))
        });
        let by_word = || {
            other(words.len()).filter(|&size| words.iter().all(|word| plain(size).of_word(word).is_some()))
        };
        by_character.or_else(by_word).map(|found| ParseError::OtherSize { found, expected: self.size })
    }
}

/// Recognises what is left of a board's digits after a trip through floating point, such as `4.30021E+78`.
pub fn spreadsheet_number(text: &[u8]) -> Option<ParseError> {
    let text = str::from_utf8(text).ok().filter(|text| text.len() < 30 && text.contains(['e', 'E']))?;
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (text.contains(['+', '.']) && (1e30..1e82).contains(&number))
        .then(|| ParseError::Spreadsheet(text.into()))
}
