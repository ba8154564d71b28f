//! Splits text into words, at the marks that people put between cells and around boards.

use super::{Notation, cells};
use crate::model::ParseError;
use std::iter;

/// A stretch of text with no separator in it.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a [u8],
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// How many cells the token starts with, and their length in bytes.
    pub fn leading_cells(&self, notation: &Notation) -> (usize, usize) {
        // Most tokens that matter are one clean board, which vector code confirms quickly.
        let known = if notation.is_nine() && self.text.first_chunk().and_then(cells::unbroken_nine).is_some()
        {
            81
        } else {
            0
        };
        let (mut count, mut at) = (known, known);
        while at < self.text.len() {
            let sign = usize::from(matches!(self.text[at..], [b'+', b'1'..=b'9', ..]));
            let (found, length) = first_char(&self.text[at + sign..]);
            if notation.of_char(found).is_none() {
                break;
            }
            (count, at) = (count + 1, at + sign + length);
        }
        (count, at)
    }

    /// How many cells the token is, if it is nothing else.
    pub fn size(&self, notation: &Notation) -> Option<usize> {
        if notation.of_word(self.text).is_some() {
            return Some(1);
        }
        let (count, length) = self.leading_cells(notation);
        (length == self.text.len()).then_some(count)
    }

    /// The token's first character that is not a cell, with its place in `line`.
    pub fn foreign(&self, notation: &Notation, line: &[u8]) -> Option<ParseError> {
        let at = self.start + self.leading_cells(notation).1;
        let column = || chars(&line[..at]).count() + 1;
        self.size(notation)
            .is_none()
            .then(|| ParseError::Character { found: first_char(&line[at..]).0, column: column() })
    }
}

/// The first character and its length. A byte that is not UTF-8 is read as Latin-1.
#[inline]
fn first_char(text: &[u8]) -> (char, usize) {
    if text[0].is_ascii() {
        return (text[0].into(), 1);
    }
    let valid = text[..text.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    valid.map_or((text[0].into(), 1), |found| (found, found.len_utf8()))
}

pub fn chars(mut text: &[u8]) -> impl Iterator<Item = char> {
    iter::from_fn(move || {
        let (found, length) = (!text.is_empty()).then(|| first_char(text))?;
        text = &text[length..];
        Some(found)
    })
}

/// The characters of some text, less the `+` with which HoDoKu marks a digit that was filled in.
pub fn unsigned(text: &[u8]) -> impl Iterator<Item = char> {
    let mut chars = chars(text).peekable();
    iter::from_fn(move || match chars.next()? {
        '+' => chars.next_if(|next| ('1'..='9').contains(next)).or(Some('+')),
        other => Some(other),
    })
}

/// White space, with the invisible marks that editors and web pages leave behind.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

#[inline]
pub fn is_separator(c: char) -> bool {
    matches!(
        c,
        ',' | ':' | ';' | '|' | '/' | '#' | '"' | '\'' | '[' | ']' | '(' | ')' | '‘' | '’' | '“' | '”'
    ) || is_space(c)
}

/// The length of the text's leading characters that pass a test.
#[inline]
pub fn span(text: &[u8], test: impl Fn(char) -> bool) -> usize {
    let mut at = 0;
    while at < text.len() {
        let (found, length) = first_char(&text[at..]);
        if !test(found) {
            break;
        }
        at += length;
    }
    at
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    iter::from_fn(move || {
        let start = at + span(&text[at..], is_separator);
        at =
            start + if text[start..].first_chunk().and_then(cells::unbroken_nine).is_some() { 81 } else { 0 };
        at += span(&text[at..], |c| !is_separator(c));
        (at > start).then(|| Token { text: &text[start..at], start })
    })
}
