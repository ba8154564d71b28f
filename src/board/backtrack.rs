//! Recursive backtracking: fill the cells that are forced, then try each candidate of the blank that
//! has the fewest (minimum remaining values).

use super::Board;
use crate::model::{Cell, Digit, Digits, Grid, Unit};

/// What a recursive search found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Backtracking {
    /// The first solution.
    pub solution: Option<Grid>,
    /// How many solutions were found.
    pub count: u64,
    /// The recursive calls, the first included.
    pub calls: u64,
    /// Whether the search ran out of calls, so that there may be solutions that it did not find.
    pub gave_up: bool,
}

/// The board cannot be completed.
struct DeadEnd;

impl Board {
    /// Finds the first solution. Some sparse boards take this solver minutes: see [`Board::search`].
    pub fn solve(&self) -> Backtracking {
        self.search(1, u64::MAX)
    }

    /// Counts solutions, up to `limit`.
    pub fn count_solutions(&self, limit: u64) -> u64 {
        self.search(limit, u64::MAX).count
    }

    /// Looks for up to `limit` solutions in at most `max_calls` recursive calls.
    pub fn search(&self, limit: u64, max_calls: u64) -> Backtracking {
        if self.grid.has_clash() {
            return Backtracking { calls: 1, ..Backtracking::default() };
        }
        let mut search = Search { limit, max_calls, found: Backtracking::default() };
        search.complete(self.clone());
        search.found
    }

    /// Fills cells that have one candidate, and digits that have one place, until there are no more.
    fn fill_forced_cells(&mut self) -> Result<(), DeadEnd> {
        loop {
            let clues = self.grid.clues();
            for cell in Cell::all() {
                if self.is_blank(cell)
                    && let Some(digit) = only(self.candidates(cell).iter())?
                {
                    self.set(cell, digit);
                }
            }
            for unit in Unit::all() {
                for digit in self.missing_from(unit) {
                    let places =
                        unit.cells().into_iter().filter(|&cell| self.candidates(cell).contains(digit));
                    if let Some(cell) = only(places)? {
                        self.set(cell, digit);
                    }
                }
            }
            if self.grid.clues() == clues {
                return Ok(());
            }
        }
    }

    fn missing_from(&self, unit: Unit) -> impl Iterator<Item = Digit> + use<> {
        Digits(Digits::ALL.0 & !self.placed(unit).0).iter()
    }

    fn blank_with_fewest_candidates(&self) -> Option<Cell> {
        Cell::all().filter(|&cell| self.is_blank(cell)).min_by_key(|&cell| self.candidates(cell).len())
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
    found: Backtracking,
}

impl Search {
    /// Finds the ways to complete a board that has no clash.
    fn complete(&mut self, mut board: Board) {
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
            self.found.solution.get_or_insert(board.grid);
            return;
        };
        for digit in board.candidates(cell).iter() {
            board.set(cell, digit);
            self.complete(board.clone());
        }
    }
}
