//! The caller's boards, in the forms that the crate takes.

use ninefold::internal::{Boards, Grids, Notation, Source};
use ninefold::{Grid, Size, Symbols};
use std::ops::Range;
use std::slice;

/// Whole boards, end to end, whose cells are not yet checked.
#[derive(Clone, Copy)]
pub struct Digits<'a> {
    pub size: Size,
    pub cells: &'a [u8],
}

pub fn notation(size: Size) -> Notation {
    Notation::new(size, Symbols::standard(size))
}

impl<'a> Digits<'a> {
    pub fn part(self, rows: Range<usize>) -> Digits<'a> {
        Digits { cells: &self.cells[rows.start * self.size.cells()..rows.end * self.size.cells()], ..self }
    }

    /// There is no early exit, so that this becomes vector code.
    fn are_in_range(self) -> bool {
        usize::from(self.cells.iter().fold(0, |most, &cell| most.max(cell))) <= self.size.side()
    }

    /// The same memory as grids, if they are 9x9 and all valid.
    pub fn as_grids(self) -> Option<&'a [Grid]> {
        let boards: &[[u8; 81]] = self.cells.as_chunks().0;
        // SAFETY: a `Grid` is a transparent `[u8; 81]`, in which each cell is from 0 to 9.
        let cast = || unsafe { slice::from_raw_parts(boards.as_ptr().cast(), boards.len()) };
        (self.size == Size::NINE && self.are_in_range()).then(cast)
    }

    /// A copy, which notes the boards that are invalid.
    pub fn to_boards(self) -> Boards {
        if self.are_in_range() {
            return Grids::from_digits(self.size, self.cells.to_vec()).into();
        }
        let notation = notation(self.size);
        let mut boards = notation.boards(self.rows());
        self.cells
            .chunks(self.size.cells())
            .for_each(|board| notation.add_integers(board, false, &mut boards));
        boards
    }

    /// Why a board is invalid, if it is.
    pub fn fault(self, row: usize) -> Option<String> {
        self.part(row..row + 1).to_boards().get(0).err().map(ToString::to_string)
    }
}

impl Source for Digits<'_> {
    fn rows(&self) -> usize {
        self.cells.len() / self.size.cells()
    }

    fn read(&self, _: &Notation, rows: Range<usize>) -> Boards {
        self.part(rows).to_boards()
    }

    fn text(&self, _: usize) -> Option<Vec<u8>> {
        None
    }

    fn is_null(&self, _: usize) -> bool {
        false
    }

    fn position(&self, row: usize) -> u64 {
        row as u64
    }
}

/// The places in a recipe's series for which puzzles are wanted.
pub struct Positions {
    pub first: u64,
    pub count: usize,
}

impl Source for Positions {
    fn rows(&self) -> usize {
        self.count
    }

    fn read(&self, notation: &Notation, rows: Range<usize>) -> Boards {
        notation.blank_boards(rows.len())
    }

    fn text(&self, _: usize) -> Option<Vec<u8>> {
        None
    }

    fn is_null(&self, _: usize) -> bool {
        false
    }

    fn position(&self, row: usize) -> u64 {
        self.first + row as u64
    }
}
