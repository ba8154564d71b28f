//! A board to edit and inspect, and the plain recursive solver on top of it.
//!
//! It shares no logic with the kernel, so that each can check the other.

mod backtrack;
mod print;
mod svg;

pub use backtrack::Backtracking;

use crate::model::{Cell, Clash, Digit, Digits, Grid, ParseError, Unit};
use std::str::FromStr;

/// An editable board that keeps track of its conflicts: the digits placed in each row, column and square.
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
    grid: Grid,
    /// For each unit, the digits in it.
    placed: [Digits; 27],
    /// For each unit, how often each digit is in it, so that clearing one of two leaves the other.
    copies: [[u8; 9]; 27],
}

impl Board {
    /// An empty board.
    pub fn new() -> Board {
        Board { grid: Grid::EMPTY, placed: [Digits::default(); 27], copies: [[0; 9]; 27] }
    }

    /// Makes every cell blank.
    pub fn clear(&mut self) {
        *self = Board::new();
    }

    /// Puts a digit in a cell, in place of any that was there. It takes constant time.
    pub fn set(&mut self, cell: Cell, digit: Digit) {
        self.clear_cell(cell);
        self.grid.0[cell.index()] = digit.get();
        for unit in cell.units() {
            *self.copies_mut(unit, digit) += 1;
            self.placed[unit.index()].0 |= digit.bit();
        }
    }

    /// Makes a cell blank. It takes constant time.
    pub fn clear_cell(&mut self, cell: Cell) {
        let Some(digit) = self.get(cell) else { return };
        self.grid.0[cell.index()] = 0;
        for unit in cell.units() {
            let copies = self.copies_mut(unit, digit);
            *copies -= 1;
            if *copies == 0 {
                self.placed[unit.index()].0 &= !digit.bit();
            }
        }
    }

    fn copies_mut(&mut self, unit: Unit, digit: Digit) -> &mut u8 {
        &mut self.copies[unit.index()][usize::from(digit.get() - 1)]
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
        self.placed[unit.index()]
    }

    /// The digits that a blank cell could take without a clash. A filled cell has none.
    pub fn candidates(&self, cell: Cell) -> Digits {
        let [row, column, square] = cell.units().map(|unit| self.placed(unit).0);
        if self.is_blank(cell) { Digits(Digits::ALL.0 & !(row | column | square)) } else { Digits::default() }
    }

    /// Every pair of peers that hold the same digit, in row order.
    pub fn clashes(&self) -> Vec<Clash> {
        self.grid.clashes().collect()
    }

    /// Whether every unit holds all nine digits.
    pub fn is_solved(&self) -> bool {
        self.placed == [Digits::ALL; 27]
    }

    /// The cells' contents.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }
}

impl Default for Board {
    fn default() -> Board {
        Board::new()
    }
}

impl From<Grid> for Board {
    fn from(grid: Grid) -> Board {
        let mut board = Board::new();
        for cell in Cell::all() {
            if let Some(digit) = grid.get(cell) {
                board.set(cell, digit);
            }
        }
        board
    }
}

impl FromStr for Board {
    type Err = ParseError;

    /// Reads what [`Grid`] reads, which includes a board's own printout.
    fn from_str(text: &str) -> Result<Board, ParseError> {
        text.parse::<Grid>().map(Board::from)
    }
}
