//! Pencil marks, kept both by cell and by digit, since each technique reads them its own way.

use super::Action;
use crate::model::geometry::{PEER_SETS, UNIT_SETS, UNITS, units_of};
use crate::model::{Grid, bits};

/// Digits count from 0 here, and a set of cells has a bit for each.
pub struct Marks {
    /// Each cell's candidates; none once it is filled.
    pub cells: [u16; 81],
    /// Each digit's possible cells.
    pub digits: [u128; 9],
    pub blanks: u128,
    /// How many each unit has.
    pub blanks_in: [u8; 27],
}

impl Marks {
    pub fn new(puzzle: &Grid) -> Marks {
        let (mut placed, mut seen, mut blanks) = ([0u16; 27], [0u128; 9], (1 << 81) - 1);
        for (cell, &digit) in puzzle.0.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            units_of(cell).into_iter().for_each(|unit| placed[unit] |= 1 << (digit - 1));
            seen[usize::from(digit - 1)] |= PEER_SETS[cell];
            blanks ^= 1 << cell;
        }
        let blanks_in = UNIT_SETS.map(|unit| (blanks & unit).count_ones() as u8);
        let mut cells = [0; 81];
        bits(blanks).for_each(|cell| {
            cells[cell] = units_of(cell).into_iter().fold(0x1ff, |open, unit| open & !placed[unit])
        });
        Marks { cells, digits: seen.map(|seen| blanks & !seen), blanks, blanks_in }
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
        units_of(cell).into_iter().for_each(|unit| self.blanks_in[unit] -= 1);
        self.remove(digit, PEER_SETS[cell]);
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
        Some(((self.digits[digit] & UNIT_SETS[unit]).trailing_zeros() as usize, digit))
    }

    /// The candidates of each of a unit's cells.
    pub fn candidates(&self, unit: usize) -> [u16; 9] {
        UNITS[unit].map(|cell| self.cells[usize::from(cell)])
    }

    /// Goes through the units once. Gives whether it placed anything.
    pub fn place_hidden_singles(&mut self) -> bool {
        let before = self.blanks;
        for unit in 0..27 {
            while self.blanks_in[unit] > 0
                && let Some((cell, digit)) = self.hidden_single(unit)
            {
                self.place(cell, digit);
            }
        }
        self.blanks != before
    }
}
