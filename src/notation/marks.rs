//! Pencil marks: nine places for each cell, or a group of candidates for each.

use super::tokens::{Token, tokens};
use crate::model::AnyGrid;

/// The length of the form that has a place for every candidate.
pub const PLACES: usize = 729;

/// Reads 729 characters, each of which is a blank or its own place's digit.
pub fn of_places(text: &[u8]) -> Option<AnyGrid> {
    let places: &[u8; PLACES] = text.try_into().ok()?;
    let (mut marks, mut stray) = ([0; 81], false);
    for (mask, places) in marks.iter_mut().zip(places.as_chunks::<9>().0) {
        for (place, &byte) in places.iter().enumerate() {
            let is_marked = byte == b'1' + place as u8;
            *mask |= u16::from(is_marked) << place;
            stray |= !(is_marked | matches!(byte, b'.' | b'0' | b'_' | b'-' | b'*'));
        }
    }
    (!stray && marks != [0; 81]).then(|| AnyGrid::from_marks(marks))
}

/// Reads a cell's candidates, which must be in order. A blank has all nine.
pub fn of_group(word: &[u8]) -> Option<u16> {
    match word {
        [b'.' | b'0' | b'_' | b'-' | b'*'] => Some(0x1ff),
        [b'1'..=b'9', ..] if word.is_sorted_by(|a, b| a < b && *b <= b'9') => {
            Some(word.iter().fold(0, |mask, digit| mask | 1 << (digit - b'1')))
        }
        _ => None,
    }
}

/// Reads so many groups, and nothing else.
pub fn of_groups<'a, const COUNT: usize>(mut words: impl Iterator<Item = Token<'a>>) -> Option<[u16; COUNT]> {
    let mut masks = [0; COUNT];
    for mask in &mut masks {
        *mask = of_group(words.next()?.text)?;
    }
    words.next().is_none().then_some(masks)
}

/// Reads text that is pencil marks on one line, and nothing else.
pub fn of_line(text: &[u8]) -> Option<AnyGrid> {
    of_places(text)
        .or_else(|| of_groups(tokens(text)).map(AnyGrid::from_marks).filter(|_| has_wide_group(text)))
}

pub fn has_wide_group(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit))
}
