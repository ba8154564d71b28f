//! Pencil marks, kept both by cell and by digit, since each technique reads them its own way.

use super::Action;
use super::layout::Layout;
use crate::model::{GridView, bits};

/// Digits count from 0 here, and a set of cells has a bit for each.
pub struct Marks {
    pub layout: &'static Layout,
    /// Each cell's candidates; none once it is filled.
    pub cells: [u16; 81],
    /// Each digit's possible cells.
    pub digits: [u128; 9],
    pub blanks: u128,
    /// How many each unit has.
    pub blanks_in: [u8; 27],
}

impl Marks {
    /// What the clues leave, less whatever the puzzle's own pencil marks leave out.
    pub fn new(layout: &'static Layout, puzzle: GridView) -> Marks {
        let mut placed = [0u16; 27];
        let mut seen = [0u128; 9];
        let mut blanks = layout.cells;
        let clues = puzzle.digits.try_into().unwrap_or_else(|_| layout.spread(puzzle.digits));
        for (cell, &digit) in clues.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            layout.units_of(cell).into_iter().for_each(|unit| placed[unit] |= 1 << (digit - 1));
            seen[usize::from(digit - 1)] |= layout.peer_sets[cell];
            blanks ^= 1 << cell;
        }
        let blanks_in = std::array::from_fn(|unit| (blanks & layout.unit_sets[unit]).count_ones() as u8);
        let mut cells = [0; 81];
        bits(blanks).for_each(|cell| {
            cells[cell] =
                layout.units_of(cell).into_iter().fold(layout.digits, |open, unit| open & !placed[unit])
        });
        let mut digits = [0; 9];
        bits(layout.digits).for_each(|digit| digits[digit] = blanks & !seen[digit]);
        let mut marks = Marks { layout, cells, digits, blanks, blanks_in };
        for (cell, given) in puzzle.marks.into_iter().flatten().enumerate() {
            bits(marks.cells[cell] & !given).for_each(|digit| marks.remove(digit, 1 << cell));
        }
        marks
    }

    pub fn is_full(&self) -> bool {
        self.blanks == 0
    }

    fn remove(&mut self, digit: usize, cells: u128) {
        bits(self.digits[digit] & cells).for_each(|cell| self.cells[cell] &= !(1 << digit));
        self.digits[digit] &= !cells;
    }

    fn place(&mut self, cell: usize, digit: usize) {
        let others = !(1 << cell);
        self.digits.iter_mut().for_each(|cells| *cells &= others);
        (self.cells[cell], self.blanks) = (0, self.blanks & others);
        self.layout.units_of(cell).into_iter().for_each(|unit| self.blanks_in[unit] -= 1);
        self.remove(digit, self.layout.peer_sets[cell]);
    }

    pub fn apply(&mut self, action: &Action) {
        match action {
            Action::Place(cell, digit) => self.place(cell.index(), usize::from(digit.get() - 1)),
            Action::Remove(marks) => marks
                .iter()
                .for_each(|(cell, digit)| self.remove(usize::from(digit.get() - 1), 1 << cell.index())),
        }
    }

    /// A cell of the unit that is some digit's only place there, and that digit.
    #[inline]
    pub fn hidden_single(&self, unit: usize) -> Option<(usize, usize)> {
        let candidates = self.candidates(unit);
        let (once, twice) =
            candidates.iter().fold((0, 0), |(once, twice), mask| (once | mask, twice | once & mask));
        let digit = bits(once & !twice).next()?;
        Some(((self.digits[digit] & self.layout.unit_sets[unit]).trailing_zeros() as usize, digit))
    }

    /// The candidates of each of a unit's cells.
    pub fn candidates(&self, unit: usize) -> [u16; 9] {
        self.layout.units[unit].map(|cell| self.cells[usize::from(cell)])
    }

    /// The cells that have one candidate.
    pub fn naked_singles(&self) -> u128 {
        let (once, twice) =
            self.digits.iter().fold((0, 0), |(once, twice), cells| (once | cells, twice | once & cells));
        once & !twice
    }

    /// The blanks that have at most so many candidates.
    pub fn with_at_most(&self, candidates: usize) -> u128 {
        let mut more_than = [0; 9];
        for cells in self.digits {
            (1..=candidates).rev().for_each(|count| more_than[count] |= more_than[count - 1] & cells);
            more_than[0] |= cells;
        }
        self.blanks & !more_than[candidates]
    }

    /// The cells that see every one of these.
    pub fn seeing(&self, cells: u128) -> u128 {
        bits(cells).fold(self.blanks, |seeing, cell| seeing & self.layout.peer_sets[cell])
    }

    /// Places those that there are now. Gives whether there were any.
    pub fn place_naked_singles(&mut self) -> bool {
        let before = self.blanks;
        for cell in bits(self.naked_singles()) {
            if let Some(digit) = bits(self.cells[cell]).next() {
                self.place(cell, digit);
            }
        }
        self.blanks != before
    }

    /// Goes through the units once. Gives whether it placed anything.
    #[inline]
    pub fn place_hidden_singles(&mut self, units: std::ops::Range<usize>) -> bool {
        let before = self.blanks;
        for unit in units {
            while self.blanks_in[unit] > 0
                && let Some((cell, digit)) = self.hidden_single(unit)
            {
                self.place(cell, digit);
            }
        }
        self.blanks != before
    }
}
