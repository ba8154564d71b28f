//! Places on a board of any size.

use super::{Size, Symbols};
use std::fmt;

/// A row, a column or a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnitKind {
    /// Counted from the top.
    Row,
    /// Counted from the left.
    Column,
    /// Counted left to right, then top to bottom.
    Square,
}

impl UnitKind {
    /// Rows, columns, then squares.
    pub const ALL: [UnitKind; 3] = [UnitKind::Row, UnitKind::Column, UnitKind::Square];

    /// The word for it.
    pub fn name(self) -> &'static str {
        ["row", "column", "square"][self as usize]
    }
}

/// A cell of a board of any size. It prints as `r4c12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AnyCell {
    /// The row, from 1.
    pub row: u8,
    /// The column, from 1.
    pub column: u8,
}

impl AnyCell {
    /// The cell at a position in row order.
    pub(crate) fn at(size: Size, index: usize) -> AnyCell {
        let [row, column, _] = size.place(index);
        AnyCell { row: row as u8 + 1, column: column as u8 + 1 }
    }
}

impl fmt::Display for AnyCell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.column)
    }
}

/// Two peers that hold the same digit, on a board of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnyClash {
    /// The two cells, in row order.
    pub cells: [AnyCell; 2],
    /// The digit that both hold.
    pub digit: u8,
}

impl AnyClash {
    /// A sentence such as `r1c1 and r1c12 both hold A`.
    pub fn describe(&self, symbols: &Symbols) -> String {
        let [first, second] = self.cells;
        format!("{first} and {second} both hold {}", char::from(symbols.of(self.digit)))
    }
}
