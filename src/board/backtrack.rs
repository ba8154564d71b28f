//! Recursive backtracking: each call chooses a blank, and calls itself for each of the blank's candidates.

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

/// How a call chooses its blank.
#[derive(Clone, Copy)]
enum Choice {
    /// Fills the cells that are forced, then takes the blank with the fewest candidates (minimum remaining
    /// values).
    FewestCandidates,
    /// Takes the first in row order.
    FirstBlank,
}

impl AnyBoard {
    /// Looks for up to `limit` solutions in at most `max_calls` recursive calls. Each fills the cells that are
    /// forced, then tries the blank with the fewest candidates.
    pub fn search(&self, limit: u64, max_calls: u64) -> Backtracking<AnyGrid> {
        self.search_by(Choice::FewestCandidates, limit, max_calls)
    }

    /// The same as a textbook does it: each call tries the first blank, and fills nothing else.
    pub fn search_naively(&self, limit: u64, max_calls: u64) -> Backtracking<AnyGrid> {
        self.search_by(Choice::FirstBlank, limit, max_calls)
    }

    fn search_by(&self, choice: Choice, limit: u64, max_calls: u64) -> Backtracking<AnyGrid> {
        if self.grid().has_clash() {
            return Backtracking { calls: 1, ..Backtracking::NOTHING };
        }
        let board = self.clone();
        let mut search =
            Search { board, forced: Vec::new(), choice, limit, max_calls, found: Backtracking::NOTHING };
        search.complete(0);
        search.found
    }

    fn with_several_places(&self, unit: usize) -> u32 {
        let candidates = self.geometry.cells(unit).map(|cell| self.open_at(cell));
        let (_, twice) = candidates.fold((0, 0), |(once, twice), open| (once | open, twice | once & open));
        twice
    }

    fn is_blank(&self, cell: usize) -> bool {
        self.grid().digits()[cell] == 0
    }

    fn blanks_from(&self, first: usize) -> impl Iterator<Item = usize> {
        (first..self.grid().digits().len()).filter(|&cell| self.is_blank(cell))
    }
}

/// The one option if there is no choice, and a dead end if there is no option.
fn only<T>(mut options: impl Iterator<Item = T>) -> Result<Option<T>, DeadEnd> {
    let first = options.next().ok_or(DeadEnd)?;
    Ok(options.next().is_none().then_some(first))
}

struct Search {
    /// It never has a clash.
    board: AnyBoard,
    /// The cells that the calls under way have filled without a choice.
    forced: Vec<usize>,
    choice: Choice,
    limit: u64,
    max_calls: u64,
    found: Backtracking<AnyGrid>,
}

impl Search {
    /// Finds the ways to complete the board, and leaves it as it was. `last` is the cell that the caller chose.
    fn complete(&mut self, last: usize) {
        if self.found.count == self.limit {
            return;
        }
        if self.found.calls == self.max_calls {
            self.found.gave_up = true;
            return;
        }
        self.found.calls += 1;
        let forced_before = self.forced.len();
        match self.choose(last) {
            Ok(Some(cell)) => {
                for digit in digits(self.board.open_at(cell)) {
                    self.board.try_digit(cell, digit);
                    self.complete(cell);
                    self.board.take_back(cell);
                }
            }
            Ok(None) => self.note_solution(),
            Err(DeadEnd) => {}
        }
        self.forced.drain(forced_before..).for_each(|cell| self.board.take_back(cell));
    }

    /// The blank to try, unless the board is full.
    fn choose(&mut self, last: usize) -> Result<Option<usize>, DeadEnd> {
        match self.choice {
            Choice::FirstBlank => Ok(self.board.blanks_from(last).next()),
            Choice::FewestCandidates => {
                self.fill_forced_cells()?;
                Ok(self.board.blanks_from(0).min_by_key(|&cell| self.board.open_at(cell).count_ones()))
            }
        }
    }

    fn note_solution(&mut self) {
        let solution = GridView::new(self.board.size(), self.board.grid().digits());
        self.found.solution.get_or_insert_with(|| solution.to_owned());
        self.found.count += 1;
    }

    /// Fills cells that have one candidate, and digits that have one place, until there are no more.
    fn fill_forced_cells(&mut self) -> Result<(), DeadEnd> {
        loop {
            let forced_before = self.forced.len();
            for cell in 0..self.board.size().cells() {
                if self.board.is_blank(cell)
                    && let Some(digit) = only(digits(self.board.open_at(cell)))?
                {
                    self.force(cell, digit);
                }
            }
            self.board.geometry.units().try_for_each(|unit| self.fill_only_places(unit))?;
            if self.forced.len() == forced_before {
                return Ok(());
            }
        }
    }

    fn fill_only_places(&mut self, unit: usize) -> Result<(), DeadEnd> {
        let missing = self.board.missing_from(unit);
        if missing == 0 || missing == self.board.with_several_places(unit) {
            return Ok(());
        }
        for digit in digits(missing) {
            let cells = self.board.geometry.cells(unit);
            if let Some(cell) = only(cells.filter(|&cell| self.board.open_at(cell) & bit(digit) != 0))? {
                self.force(cell, digit);
            }
        }
        Ok(())
    }

    fn force(&mut self, cell: usize, digit: u8) {
        self.board.try_digit(cell, digit);
        self.forced.push(cell);
    }
}
