//! Tells a line's cells from its prose.

use crate::notation::Notation;
use crate::notation::row::{is_box_drawing, is_wall};
use crate::notation::tokens::span;
use std::{iter, ops::Range};

/// Where each word is.
pub fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_gap = |c| is_wall(c) || is_box_drawing(c);
    let mut at = 0;
    iter::from_fn(move || {
        let start = at + span(&text[at..], is_gap);
        at = start + span(&text[start..], |c| !is_gap(c));
        (at > start).then_some(start..at)
    })
}

/// What lies before, between and after the words of prose on a line.
pub fn stretches(notation: &Notation, line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut words = words(line).enumerate().peekable();
    let (mut start, mut after_cell) = (Some(0), false);
    iter::from_fn(move || {
        let from = start?;
        while let Some((number, word)) = words.next() {
            let text = &line[word.clone()];
            let before_cell = words.peek().is_some_and(|(_, next)| is_cells(notation, &line[next.clone()]));
            // A letter among cells is damage, and one before them may be a label.
            let belongs = match text {
                [_] => number == 0 || (after_cell && before_cell),
                [b'R' | b'r', b'0'..=b'9', ..] => number == 0 && text.len() <= 3,
                _ => false,
            };
            after_cell = is_cells(notation, text);
            if !(after_cell || belongs) {
                // The number in `Attempt 2:` is prose too.
                let number = words.next_if(|(_, next)| next.len() <= 2 && line[next.end..].starts_with(b":"));
                start = Some(number.map_or(word.end, |(_, number)| number.end));
                return Some(from..word.start);
            }
        }
        start = None;
        Some(from..line.len())
    })
}

/// Whether a word is mostly cells, or part of a frame.
fn is_cells(notation: &Notation, word: &[u8]) -> bool {
    // Where letters are symbols, many words are spelt with them.
    let is_spelt = word.len() > 1
        && word.len() < notation.size.side()
        && word[1..].iter().all(u8::is_ascii_lowercase)
        && word[0].is_ascii_alphabetic();
    let is_drawn = |c| notation.of_char(c).is_some() || matches!(c, '+' | '~' | '—' | '0'..='9');
    notation.of_word(word).is_some()
        || (!is_spelt && (span(word, is_drawn) == word.len() || notation.count(word) * 6 >= word.len() * 5))
}
