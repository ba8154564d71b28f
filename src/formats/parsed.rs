//! What a reader makes of a chunk.

use super::{first_text, lines};
use crate::model::GridView;
use crate::model::{AnyGrid, Boards, ParseError};
use crate::notation::Notation;
use std::ops::Range;

/// Where a record is in its chunk.
#[derive(Clone, Copy)]
pub struct Place {
    /// Its first line, counted from 0.
    pub line: u32,
    start: u32,
    end: u32,
}

impl Place {
    /// The place of a record that is not text.
    pub fn row(line: u32) -> Place {
        Place { line, start: 0, end: 0 }
    }

    /// The record as it was written, without its line end.
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The `Z` that ends a file.
#[derive(Clone, Copy)]
pub struct End {
    /// The line of the first text after it in the same chunk.
    pub leftover: Option<u32>,
}

/// The records of one chunk.
#[derive(Default)]
pub struct Parsed {
    pub boards: Boards,
    pub answers: Option<Boards>,
    pub places: Vec<Place>,
    /// The lines read so far; in the end, how many the chunk has.
    pub lines: u32,
    pub end: Option<End>,
}

impl Parsed {
    pub fn new(notation: &Notation, records: usize, answers: bool) -> Parsed {
        Parsed {
            boards: notation.boards(records),
            answers: answers.then(|| notation.of_answers().boards(records)),
            places: Vec::with_capacity(records),
            ..Parsed::default()
        }
    }

    /// Adds a record that starts on the current line. `answer` is called only if answers are kept.
    #[inline(always)]
    pub fn push(
        &mut self,
        bytes: Range<usize>,
        board: Result<AnyGrid, ParseError>,
        answer: impl FnOnce() -> Result<AnyGrid, ParseError>,
    ) {
        self.push_place(bytes);
        self.boards.add(board);
        if let Some(answers) = &mut self.answers {
            answers.add(answer());
        }
    }

    /// The same for a board that a fast path has read.
    #[inline(always)]
    pub fn push_clean(
        &mut self,
        bytes: Range<usize>,
        board: GridView,
        answer: Result<GridView, &ParseError>,
    ) {
        self.push_place(bytes);
        self.boards.push(Ok(board));
        if let Some(answers) = &mut self.answers {
            answers.push(answer);
        }
    }

    #[inline(always)]
    fn push_place(&mut self, bytes: Range<usize>) {
        self.places.push(Place { line: self.lines, start: bytes.start as u32, end: bytes.end as u32 });
    }

    /// Adds a record that has neither board nor answer.
    pub fn push_fault(&mut self, bytes: Range<usize>, fault: ParseError) {
        self.push(bytes, Err(fault.clone()), || Err(fault));
    }

    /// The first record that can be read in two ways, with its line. It stops the run.
    pub fn ambiguity(&self) -> Option<(u32, &ParseError)> {
        let mut faults = [&self.boards].into_iter().chain(&self.answers).flat_map(Boards::faults);
        faults
            .find(|(_, fault)| *fault == ParseError::MinusOneAndZero)
            .map(|(row, fault)| (self.places[*row].line, fault))
    }

    /// Ends the file on the current line, where `rest` is all that follows the `Z`.
    pub(super) fn end_before(&mut self, rest: &[u8]) {
        self.end = Some(End { leftover: first_text(rest).map(|line| self.lines + line) });
        self.lines += lines(rest).count() as u32;
    }
}
