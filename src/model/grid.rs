//! A puzzle or a solution.

use super::geometry::UNITS;
use super::{AnyCell, Cell, Clash, Digit, GridView, OutOfRange};
use std::fmt;

/// The contents of 81 cells: a puzzle or a solution. It prints as one line, with `.` for a blank.
///
/// ```
/// let grid: ninefold::Grid = format!("12{}", "0".repeat(79)).parse()?;
/// assert_eq!(grid.clues(), 2);
/// assert!(grid.to_string().starts_with("12..."));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
// The C library reads its callers' digits as grids, where they lie.
#[repr(transparent)]
pub struct Grid(pub(crate) [u8; 81]);

impl Grid {
    /// The grid with no clues.
    pub const EMPTY: Grid = Grid([0; 81]);

    /// A grid from its cells in row order, with 0 for a blank.
    pub fn from_digits(digits: [u8; 81]) -> Result<Grid, OutOfRange> {
        match digits.iter().fold(0, |most, &digit| most.max(digit)) {
            0..=9 => Ok(Grid(digits)),
            value => Err(OutOfRange { what: "digit", value: value.into() }),
        }
    }

    /// The cells in row order, with 0 for a blank.
    pub fn digits(&self) -> &[u8; 81] {
        &self.0
    }

    /// The digit in a cell, or `None` for a blank.
    pub fn get(&self, cell: Cell) -> Option<Digit> {
        Some(Digit(self.0[cell.index()])).filter(|digit| digit.0 != 0)
    }

    /// How many cells hold a digit.
    #[inline]
    pub fn clues(&self) -> usize {
        self.0.iter().map(|&digit| u8::from(digit != 0)).sum::<u8>().into()
    }

    /// Every pair of peers that hold the same digit.
    pub fn clashes(&self) -> impl Iterator<Item = Clash> + '_ {
        let cell = |AnyCell { row, column }| Cell((row - 1) * 9 + column - 1);
        GridView::from(self)
            .clashes()
            .map(move |clash| Clash { cells: clash.cells.map(cell), digit: Digit(clash.digit) })
    }

    /// Whether two peers hold the same digit. It is much quicker than listing them.
    pub fn has_clash(&self) -> bool {
        let bits = self.0.map(|digit| (1u16 << digit) >> 1);
        UNITS.iter().any(|unit| {
            // Distinct bits add up to their union.
            let (sum, union) = unit
                .iter()
                .map(|&cell| bits[usize::from(cell)])
                .fold((0, 0), |(sum, union), bit| (sum + bit, union | bit));
            sum != union
        })
    }

    /// The grid as 81 ASCII characters, with `.` for a blank.
    #[inline]
    pub fn to_ascii(&self) -> [u8; 81] {
        let mut text = self.0;
        for byte in &mut text {
            *byte = if *byte == 0 { b'.' } else { b'0' + *byte };
        }
        text
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.to_ascii()))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}
