//! A board to edit and inspect, and the plain recursive solver on top of it.
//!
//! It shares no logic with the kernel, so that each can check the other.

mod any;
mod backtrack;
mod print;
mod svg;

pub use any::AnyBoard;
pub use backtrack::Backtracking;

use crate::model::{AnyGrid, Cell, Clash, Digit, Digits, Grid, ParseError, Unit};
use std::{fmt, str::FromStr};

/// An editable 9x9 board that keeps track of its conflicts: the digits placed in each row, column and square.
///
/// It may hold a digit twice in a unit. It prints as a framed grid.
///
/// ```
/// use ninefold::{Board, Cell, Digit, Unit};
///
/// let mut board = Board::new();
/// let (left, right, five) = (Cell::new(1, 1)?, Cell::new(1, 9)?, Digit::new(5)?);
/// board.set(left, five);
/// board.set(right, five);
/// assert_eq!(board.clashes()[0].to_string(), "r1c1 and r1c9 both hold 5");
///
/// board.clear_cell(left);
/// assert!(board.clashes().is_empty());
/// assert!(board.placed(Unit::row(1)?).contains(five));
/// assert_eq!(board.candidates(left).to_string(), "12346789");
///
/// let solved = Board::from(board.solve().solution.unwrap());
/// assert!(solved.is_solved());
/// println!("{solved}\n{}", solved.conflicts());
/// assert_eq!(Cell::new(10, 1).unwrap_err().value, 10);
/// # Ok::<(), ninefold::OutOfRange>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    board: AnyBoard,
    /// The same digits, to lend.
    grid: Grid,
}

impl Board {
    /// An empty board.
    pub fn new() -> Board {
        Grid::EMPTY.into()
    }

    /// Makes every cell blank.
    pub fn clear(&mut self) {
        *self = Board::new();
    }

    /// Puts a digit in a cell, in place of any that was there. It takes constant time.
    pub fn set(&mut self, cell: Cell, digit: Digit) {
        self.board.put(cell.index(), digit.get());
        self.grid.0[cell.index()] = digit.get();
    }

    /// Makes a cell blank. It takes constant time.
    pub fn clear_cell(&mut self, cell: Cell) {
        self.board.erase(cell.index());
        self.grid.0[cell.index()] = 0;
    }

    /// The digit in a cell, if it has one.
    pub fn get(&self, cell: Cell) -> Option<Digit> {
        self.grid.get(cell)
    }

    /// Whether a cell has no digit.
    pub fn is_blank(&self, cell: Cell) -> bool {
        self.get(cell).is_none()
    }

    /// The digits that a row, column or square holds.
    pub fn placed(&self, unit: Unit) -> Digits {
        Digits(self.board.placed_in(unit.index()) as u16)
    }

    /// The digits that a blank cell could take without a clash. A filled cell has none.
    pub fn candidates(&self, cell: Cell) -> Digits {
        Digits(self.board.open_at(cell.index()) as u16)
    }

    /// Every pair of peers that hold the same digit, in row order.
    pub fn clashes(&self) -> Vec<Clash> {
        self.grid.clashes().collect()
    }

    /// Whether every unit holds all nine digits.
    pub fn is_solved(&self) -> bool {
        self.board.is_solved()
    }

    /// The cells' contents.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// A table of the digits placed in each row, column and square, and then a line for each clash.
    pub fn conflicts(&self) -> String {
        self.board.conflicts()
    }

    /// The board as an SVG image, with clashes in red.
    pub fn to_svg(&self) -> String {
        self.board.to_svg()
    }

    /// Finds the first solution. Some sparse boards take this solver minutes: see [`Board::search`].
    pub fn solve(&self) -> Backtracking {
        self.search(1, u64::MAX)
    }

    /// Counts solutions, up to `limit`.
    pub fn count_solutions(&self, limit: u64) -> u64 {
        self.search(limit, u64::MAX).count
    }

    /// Looks for up to `limit` solutions in at most `max_calls` recursive calls. Each fills the cells that are
    /// forced, then tries the blank with the fewest candidates.
    pub fn search(&self, limit: u64, max_calls: u64) -> Backtracking {
        as_9x9(self.board.search(limit, max_calls))
    }

    /// The same as a textbook does it: each call tries the first blank, and fills nothing else.
    pub fn search_naively(&self, limit: u64, max_calls: u64) -> Backtracking {
        as_9x9(self.board.search_naively(limit, max_calls))
    }
}

fn as_9x9(Backtracking { solution, count, calls, gave_up }: Backtracking<AnyGrid>) -> Backtracking {
    Backtracking { solution: solution.and_then(|solution| solution.to_grid()), count, calls, gave_up }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.board.fmt(f)
    }
}

impl Default for Board {
    fn default() -> Board {
        Board::new()
    }
}

impl From<Grid> for Board {
    fn from(grid: Grid) -> Board {
        Board { board: AnyBoard::from(AnyGrid::from(grid)), grid }
    }
}

impl FromStr for Board {
    type Err = ParseError;

    /// Reads what [`Grid`] reads, which includes a board's own printout.
    fn from_str(text: &str) -> Result<Board, ParseError> {
        text.parse::<Grid>().map(Board::from)
    }
}
