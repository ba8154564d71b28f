//! Recursive backtracking: fill the cells that are forced, then try each candidate of the blank that
//! has the fewest (minimum remaining values).

use super::any::{AnyBoard, bit, digits};
use crate::model::{AnyGrid, Grid, GridView};

/// What a recursive search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Backtracking<G = Grid> {
    /// The first solution.
    pub solution: Option<G>,
    /// How many solutions were found.
    pub count: u64,
    /// The recursive calls, the first included.
    pub calls: u64,
    /// Whether the search ran out of calls, so that there may be solutions that it did not find.
    pub gave_up: bool,
}

impl<G> Backtracking<G> {
    const NOTHING: Self = Backtracking { solution: None, count: 0, calls: 0, gave_up: false };
}

impl Default for Backtracking {
    fn default() -> Backtracking {
        Backtracking::NOTHING
    }
}

/// The board cannot be completed.
struct DeadEnd;

impl AnyBoard {
    /// Looks for up to `limit` solutions in at most `max_calls` recursive calls.
    pub fn search(&self, limit: u64, max_calls: u64) -> Backtracking<AnyGrid> {
        if self.grid().has_clash() {
            return Backtracking { calls: 1, ..Backtracking::NOTHING };
        }
        let mut search = Search { limit, max_calls, found: Backtracking::NOTHING };
        search.complete(self.clone());
        search.found
    }

    /// Fills cells that have one candidate, and digits that have one place, until there are no more.
    fn fill_forced_cells(&mut self) -> Result<(), DeadEnd> {
        loop {
            let clues = self.grid().clues();
            for cell in 0..self.size().cells() {
                if self.is_blank(cell)
                    && let Some(digit) = only(digits(self.open_at(cell)))?
                {
                    self.put(cell, digit);
                }
            }
            self.geometry.units().try_for_each(|unit| self.fill_only_places(unit))?;
            if self.grid().clues() == clues {
                return Ok(());
            }
        }
    }

    fn fill_only_places(&mut self, unit: usize) -> Result<(), DeadEnd> {
        let missing = self.missing_from(unit);
        if missing == 0 || missing == self.with_several_places(unit) {
            return Ok(());
        }
        for digit in digits(missing) {
            let places = self.geometry.cells(unit).filter(|&cell| self.open_at(cell) & bit(digit) != 0);
            if let Some(cell) = only(places)? {
                self.put(cell, digit);
            }
        }
        Ok(())
    }

    fn with_several_places(&self, unit: usize) -> u32 {
        let candidates = self.geometry.cells(unit).map(|cell| self.open_at(cell));
        let (_, twice) = candidates.fold((0, 0), |(once, twice), open| (once | open, twice | once & open));
        twice
    }

    fn is_blank(&self, cell: usize) -> bool {
        self.grid().digits()[cell] == 0
    }

    fn blank_with_fewest_candidates(&self) -> Option<usize> {
        let blanks = (0..self.size().cells()).filter(|&cell| self.is_blank(cell));
        blanks.min_by_key(|&cell| self.open_at(cell).count_ones())
    }
}

/// The one option if there is no choice, and a dead end if there is no option.
fn only<T>(mut options: impl Iterator<Item = T>) -> Result<Option<T>, DeadEnd> {
    let first = options.next().ok_or(DeadEnd)?;
    Ok(options.next().is_none().then_some(first))
}

struct Search {
    limit: u64,
    max_calls: u64,
    found: Backtracking<AnyGrid>,
}

impl Search {
    /// Finds the ways to complete a board that has no clash.
    fn complete(&mut self, mut board: AnyBoard) {
        if self.found.count == self.limit {
            return;
        }
        if self.found.calls == self.max_calls {
            self.found.gave_up = true;
            return;
        }
        self.found.calls += 1;
        if board.fill_forced_cells().is_err() {
            return;
        }
        let Some(cell) = board.blank_with_fewest_candidates() else {
            self.found.count += 1;
            self.found
                .solution
                .get_or_insert_with(|| GridView::new(board.size(), board.grid().digits()).to_owned());
            return;
        };
        for digit in digits(board.open_at(cell)) {
            board.put(cell, digit);
            self.complete(board.clone());
        }
    }
}
