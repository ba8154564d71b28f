//! Finds the boards in free text: a prompt, a model's answer, a log or XML.
//!
//! Prose parts the text into stretches of cells. A long stretch is a board by itself. Short ones on
//! successive lines are a block, whose rows are gathered as those of any grid. So no board has prose in it.

mod block;
mod choose;
mod markup;
mod words;

#[cfg(feature = "files")]
pub use choose::Speaker;
pub use choose::{Passage, Seek};

use super::Notation;
use super::cells::BLANK;
use crate::model::{AnyGrid, ParseError};
use block::Block;
use std::ops::Range;
use words::words;

/// A board in free text, whole or damaged.
pub struct Mention {
    pub board: Result<AnyGrid, ParseError>,
    pub span: Range<usize>,
    /// What is left of a damaged one: its digits, with 0 for a blank.
    remains: Vec<u8>,
}

impl Mention {
    /// Whether it has no blanks, even if it is damaged.
    pub fn is_full(&self) -> bool {
        self.board.as_ref().map_or_else(|_| !self.remains.contains(&0), |board| board.view().is_full())
    }
}

impl Notation {
    /// Every board that has a clue, in order.
    pub(crate) fn scan(&self, text: &[u8]) -> Vec<Mention> {
        let notation = self.bare();
        let mut scanner = Scanner::new(&notation);
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]) {
            if !(start == end && text[..end].ends_with(b"\r") && text[end..].starts_with(b"\n")) {
                scanner.line(&text[start..end], start);
            }
            start = end + 1;
        }
        scanner.close();
        scanner.found
    }

    /// Whether no board can run on from a line into the next.
    pub(crate) fn ends_boards(&self, line: &[u8]) -> bool {
        let notation = self.bare();
        let mut scanner = Scanner::new(&notation);
        scanner.block.add(b"+", 0);
        scanner.line(line, 0);
        scanner.block.is_empty()
    }

    /// Fewer cells than this are not even a damaged row, and fewer rows not a damaged grid.
    fn most_of_a_side(&self) -> usize {
        self.size.side() / 2 + 1
    }

    /// How far some bytes are plainly prose: up to the last letter before most of a row of cells. `None` if
    /// they are so to their end.
    fn prose_length<'a>(&self, bytes: impl Iterator<Item = &'a u8>) -> Option<usize> {
        let (mut run, mut length) = (0, 0);
        for (&byte, count) in bytes.zip(1..) {
            let is_cell = self.of_char(byte.into()).is_some();
            let is_letter = byte.is_ascii_alphabetic() & !is_cell;
            run = (run + usize::from(is_cell)) & usize::from(is_letter).wrapping_sub(1);
            length = std::hint::select_unpredictable(is_letter, count, length);
            if run >= self.most_of_a_side() {
                return Some(length);
            }
        }
        (length == 0).then_some(0)
    }

    /// The part of a line that may hold cells, with some words on either side, unless it is all prose.
    fn past_prose(&self, line: &[u8]) -> Option<Range<usize>> {
        const MARGIN: usize = 24;
        // Markup has letters between its cells.
        if memchr::memchr3(b'<', b'\\', b'|', line).is_some() || memchr::memchr(b'[', line).is_some() {
            return Some(0..line.len());
        }
        let before = self.prose_length(line.iter())?.saturating_sub(MARGIN);
        let after = self.prose_length(line.iter().rev())?.saturating_sub(MARGIN);
        let start = memchr::memrchr(b' ', &line[..before]).map_or(0, |space| space + 1);
        let end = line.len() - after;
        Some(start..memchr::memchr(b' ', &line[end..]).map_or(line.len(), |space| end + space))
    }
}

struct Scanner<'a> {
    notation: &'a Notation,
    block: Block,
    found: Vec<Mention>,
}

impl<'a> Scanner<'a> {
    fn new(notation: &'a Notation) -> Scanner<'a> {
        Scanner { notation, block: Block::default(), found: Vec::new() }
    }

    fn line(&mut self, line: &[u8], mut at: usize) {
        let Some(kept) = self.notation.past_prose(line) else { return self.close() };
        at += kept.start;
        for part in markup::without(self.notation, &line[kept]).split(|&byte| byte == b'\n') {
            self.part(part, at);
            at += part.len() + 1;
        }
    }

    /// Takes a line with no markup. Prose may come before a grid's first row, and after any.
    fn part(&mut self, line: &[u8], at: usize) {
        let notation = self.notation;
        let mut follows_row = false;
        for stretch in words::stretches(notation, line) {
            let (text, start) = (&line[stretch.clone()], at + stretch.start);
            let cells = notation.count(text);
            if cells >= notation.damaged_length() && notation.count_digits(text) > 0 {
                self.close();
                self.on_one_line(text, start, stretch.start > 0);
                follows_row = false;
            } else if text.len() == line.len() {
                self.block.add(text, start);
            } else if cells >= notation.most_of_a_side() {
                if stretch.start > 0 {
                    self.close();
                }
                self.block.add(text, start);
                // A remark is the weakest of gaps.
                self.block.add(b"+", start);
                follows_row = true;
            } else if !follows_row {
                self.close();
            }
        }
    }

    /// Takes a stretch that is long enough for a board.
    fn on_one_line(&mut self, text: &[u8], at: usize, in_sentence: bool) {
        let notation = self.notation;
        let mut runs = words(text).filter(|word| word.len() >= notation.damaged_length()).peekable();
        if runs.peek().is_none() {
            let cells = without_full_stop(text.trim_ascii_end());
            // A number beside the cells may be a label or a score.
            let board = notation
                .board(text)
                .or_else(|_| notation.board(cells))
                .or_else(|fault| notation.find(cells).and_then(|found| found.board.ok()).ok_or(fault));
            return self.add(board, cells, at..at + text.len());
        }
        for word in runs {
            let run = &text[word.clone()];
            let cells = match run {
                [cells @ .., b'.' | b'?'] if in_sentence && notation.board(cells).is_ok() => cells,
                [b'*', cells @ .., b'*'] | [b'_', cells @ .., b'_'] if notation.board(cells).is_ok() => cells,
                [cells @ .., b'Z'] => cells,
                _ => without_full_stop(run),
            };
            let board = notation.board(run).or_else(|_| notation.board(cells));
            self.add(board, cells, at + word.start..at + word.end);
        }
    }

    fn close(&mut self) {
        if !self.block.is_empty() {
            for (board, cells, span) in self.block.take_grids(self.notation) {
                self.add(board, &cells, span);
            }
        }
    }

    /// Keeps a board, unless it is an empty frame, or too few digits to have been one.
    fn add(&mut self, board: Result<AnyGrid, ParseError>, cells: &[u8], span: Range<usize>) {
        let notation = self.notation;
        let mut remains = Vec::new();
        if board.is_err() {
            for word in words(cells).map(|word| &cells[word]) {
                match notation.of_word(word) {
                    Some(code) => remains.push(code),
                    None => remains.extend(word.iter().filter_map(|&byte| notation.of_char(byte.into()))),
                }
            }
            remains.iter_mut().filter(|code| **code >= BLANK).for_each(|code| *code = 0);
        }
        let is_board = match &board {
            Ok(board) => board.clues() > 0,
            Err(_) => remains.iter().filter(|&&digit| digit > 0).count() >= notation.size.side(),
        };
        if is_board {
            self.found.push(Mention { board, span, remains });
        }
    }
}

/// Cells without the point that ends their sentence, where it cannot be one of their blanks.
fn without_full_stop(text: &[u8]) -> &[u8] {
    match text {
        [.., b' ', b'.'] => text,
        [.., b']' | b')' | b'"', b'.'] | [.., b' ', _, b'.'] => &text[..text.len() - 1],
        [cells @ .., b'.'] if !cells.contains(&b'.') => cells,
        _ => text,
    }
}
