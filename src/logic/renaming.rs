//! Carries steps from a 9x9 board to an isomorph of it.

use super::{Action, Proof, Step};
use crate::model::{Cell, Digit, Digits, Grid, ORDERS, Unit};

/// What each row, column and digit of a board is in an isomorph.
#[derive(Clone, Copy)]
pub struct Renaming {
    /// Whether the rows then become columns.
    transposes: bool,
    rows: [u8; 9],
    columns: [u8; 9],
    /// From 1. While it is being found, 0 is a digit that has not been met.
    digits: [u8; 10],
}

impl Renaming {
    /// One that turns the first board into the second, if they are isomorphs.
    pub fn between(from: &Grid, to: &Grid) -> Option<Renaming> {
        let mut found = (0..2 * 6usize.pow(4)).find_map(|number| {
            let order = |place: u32| ORDERS[number / 6usize.pow(place) % 6];
            let (stacks, within) = (order(3), [order(0), order(1), order(2)]);
            let columns =
                std::array::from_fn(|column| stacks[column / 3] * 3 + within[column / 3][column % 3]);
            let transposes = number >= 6usize.pow(4);
            Renaming { transposes, rows: [0; 9], columns, digits: [0; 10] }.with_rows_from(0, from, to)
        })?;
        let unused: Vec<u8> = (1..=9).filter(|digit| !found.digits.contains(digit)).collect();
        found.digits[1..]
            .iter_mut()
            .filter(|name| **name == 0)
            .zip(unused)
            .for_each(|(name, digit)| *name = digit);
        Some(found)
    }

    /// Finds this row and those below it.
    fn with_rows_from(self, row: usize, from: &Grid, to: &Grid) -> Option<Renaming> {
        if row == 9 {
            return Some(self);
        }
        let fits = |new: &u8| {
            !self.rows[..row].contains(new) && (row.is_multiple_of(3) || new / 3 == self.rows[row - 1] / 3)
        };
        (0..9).filter(fits).find_map(|new| {
            let mut next = self;
            next.rows[row] = new;
            for cell in row * 9..row * 9 + 9 {
                let (old, new) = (usize::from(from.0[cell]), to.0[next.cell(Cell(cell as u8)).index()]);
                if old != 0 && next.digits[old] == 0 && !next.digits.contains(&new) {
                    next.digits[old] = new;
                }
                if next.digits[old] != new || (old == 0) != (new == 0) {
                    return None;
                }
            }
            next.with_rows_from(row + 1, from, to)
        })
    }

    fn cell(&self, cell: Cell) -> Cell {
        let (row, column) = (self.rows[cell.index() / 9], self.columns[cell.index() % 9]);
        Cell(if self.transposes { column * 9 + row } else { row * 9 + column })
    }

    fn digit(&self, digit: Digit) -> Digit {
        Digit(self.digits[usize::from(digit.get())])
    }

    fn unit(&self, unit: Unit) -> Unit {
        let kinds = if self.transposes { [1, 0, 2] } else { [0, 1, 2] };
        self.cell(unit.cells()[0]).units()[kinds[unit.index() / 9]]
    }

    pub fn proof(&self, proof: &mut Proof) {
        for link in proof.branches.iter_mut().flatten() {
            let cell = self.cell(Cell((link.row - 1) * 9 + link.column - 1));
            link.row = cell.row();
            link.column = cell.column();
            link.digit = self.digit(Digit(link.digit)).get();
            link.proof.iter_mut().for_each(|nested| self.proof(nested));
        }
    }

    pub fn step(&self, mut step: Step) -> Step {
        step.units.iter_mut().for_each(|unit| *unit = self.unit(*unit));
        step.units.sort_by_key(|unit| unit.index());
        step.cells.iter_mut().for_each(|cell| *cell = self.cell(*cell));
        step.cells.sort_by_key(|cell| cell.index());
        step.digits = Digits(step.digits.iter().fold(0, |digits, digit| digits | self.digit(digit).bit()));
        match &mut step.action {
            Action::Place(cell, digit) => (*cell, *digit) = (self.cell(*cell), self.digit(*digit)),
            Action::Remove(marks) => {
                marks.iter_mut().for_each(|mark| *mark = (self.cell(mark.0), self.digit(mark.1)));
                marks.sort_by_key(|(cell, digit)| (cell.index(), digit.get()));
            }
        }
        step
    }
}
