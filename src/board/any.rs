//! The editable board of any size, which holds the logic of [`Board`](super::Board) too.

use crate::model::geometry::Geometry;
use crate::model::{AnyCell, AnyClash, AnyGrid, Error, ParseError, Size, UnitKind, bits};
use std::str::FromStr;

/// A [`Board`](super::Board) of any size, or in pencil marks.
///
/// Rows, columns, squares and digits count from 1, and one that the board does not have is an error.
///
/// ```
/// use ninefold::{AnyBoard, Size, Symbols};
///
/// let size = Size::new(12)?;
/// let mut board = AnyBoard::new(size);
/// board.set(1, 1, 10)?;
/// board.set(1, 12, 10)?;
/// assert_eq!(board.clashes()[0].describe(&Symbols::standard(size)), "r1c1 and r1c12 both hold A");
/// assert!(board.set(13, 1, 1).is_err());
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnyBoard {
    grid: AnyGrid,
    pub(super) geometry: &'static Geometry,
    /// For each unit, the digits in it. Digit `d` is bit `d - 1`.
    placed: [u32; 3 * Size::LONGEST_SIDE],
}

impl AnyBoard {
    /// An empty board.
    pub fn new(size: Size) -> AnyBoard {
        AnyGrid::empty(size).into()
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// The cells' contents.
    pub fn grid(&self) -> &AnyGrid {
        &self.grid
    }

    /// Makes every cell blank, and forgets any pencil marks.
    pub fn clear(&mut self) {
        *self = AnyBoard::new(self.size());
    }

    /// Puts a digit in a cell, in place of any digit or pencil marks that were there.
    pub fn set(&mut self, row: i64, column: i64, digit: i64) -> Result<(), Error> {
        self.put(self.cell(row, column)?, self.counted_from_0("digit", digit)? as u8 + 1);
        Ok(())
    }

    /// Makes a cell blank. In pencil marks, it has every candidate again.
    pub fn clear_cell(&mut self, row: i64, column: i64) -> Result<(), Error> {
        self.cell(row, column).map(|cell| self.erase(cell))
    }

    /// The digit in a cell, if it has one.
    pub fn get(&self, row: i64, column: i64) -> Result<Option<u8>, Error> {
        Ok(Some(self.grid.digits[self.cell(row, column)?]).filter(|&digit| digit != 0))
    }

    /// A cell's square: left to right, then top to bottom.
    pub fn square(&self, row: i64, column: i64) -> Result<u8, Error> {
        let [_, _, square] = self.size().place(self.cell(row, column)?);
        Ok(square as u8 + 1)
    }

    /// The digits that a row, column or square holds, lowest first.
    pub fn placed(&self, kind: UnitKind, number: i64) -> Result<Vec<u8>, Error> {
        let unit = self.geometry.unit(kind, self.counted_from_0(kind.name(), number)?);
        Ok(digits(self.placed[unit]).collect())
    }

    /// The digits that a blank cell could take without a clash, and that any pencil marks allow. A filled
    /// cell has none.
    pub fn candidates(&self, row: i64, column: i64) -> Result<Vec<u8>, Error> {
        Ok(digits(self.open_at(self.cell(row, column)?)).collect())
    }

    /// Every pair of peers that hold the same digit, in row order.
    pub fn clashes(&self) -> Vec<AnyClash> {
        self.grid.view().clashes().collect()
    }

    /// Whether every unit holds every digit.
    pub fn is_solved(&self) -> bool {
        self.geometry.units().all(|unit| self.missing_from(unit) == 0)
    }

    /// For each cell, whether it is in a clash.
    pub(crate) fn clashing_cells(&self) -> Vec<bool> {
        let side = self.size().side();
        let mut clashing = vec![false; self.size().cells()];
        for AnyCell { row, column } in self.grid.view().clashes().flat_map(|clash| clash.cells) {
            clashing[usize::from(row - 1) * side + usize::from(column - 1)] = true;
        }
        clashing
    }

    fn counted_from_0(&self, what: &str, value: i64) -> Result<usize, Error> {
        let most = self.size().side() as i64;
        if !(1..=most).contains(&value) {
            let cause = format!("{what} {value} is out of range: it must be from 1 to {most}");
            return Err(Error::Impossible(cause));
        }
        Ok(value as usize - 1)
    }

    fn cell(&self, row: i64, column: i64) -> Result<usize, Error> {
        Ok(self.counted_from_0("row", row)? * self.size().side() + self.counted_from_0("column", column)?)
    }
}

/// By index, with sets of digits as masks.
impl AnyBoard {
    pub(super) fn put(&mut self, cell: usize, digit: u8) {
        if self.grid.digits[cell] != 0 {
            self.erase(cell);
        }
        if let Some(marks) = &mut self.grid.marks {
            marks[cell] = bit(digit) as u16;
        }
        self.try_digit(cell, digit);
    }

    /// Fills a blank, and keeps its pencil marks for [`take_back`](Self::take_back).
    #[inline]
    pub(super) fn try_digit(&mut self, cell: usize, digit: u8) {
        self.grid.digits[cell] = digit;
        self.geometry.units_of(cell).into_iter().for_each(|unit| self.placed[unit] |= bit(digit));
    }

    /// Undoes [`try_digit`](Self::try_digit) of a candidate, which no peer can hold too.
    #[inline]
    pub(super) fn take_back(&mut self, cell: usize) {
        let digit = std::mem::take(&mut self.grid.digits[cell]);
        self.geometry.units_of(cell).into_iter().for_each(|unit| self.placed[unit] &= !bit(digit));
    }

    pub(super) fn erase(&mut self, cell: usize) {
        self.grid.digits[cell] = 0;
        if let Some(marks) = &mut self.grid.marks {
            marks[cell] = self.geometry.digits as u16;
        }
        // The digit may be in a unit twice.
        self.geometry.units_of(cell).into_iter().for_each(|unit| self.recount(unit));
    }

    fn recount(&mut self, unit: usize) {
        self.placed[unit] =
            self.geometry.cells(unit).fold(0, |held, cell| held | bit(self.grid.digits[cell]));
    }

    pub(super) fn placed_in(&self, unit: usize) -> u32 {
        self.placed[unit]
    }

    pub(super) fn missing_from(&self, unit: usize) -> u32 {
        self.geometry.digits & !self.placed[unit]
    }

    /// A cell's candidates.
    #[inline]
    pub(super) fn open_at(&self, cell: usize) -> u32 {
        if self.grid.digits[cell] != 0 {
            return 0;
        }
        let allowed = self.grid.marks().map_or(self.geometry.digits, |marks| marks[cell].into());
        self.geometry.units_of(cell).into_iter().fold(allowed, |open, unit| open & !self.placed[unit])
    }
}

/// A digit's bit in a mask. A blank has none.
pub(super) fn bit(digit: u8) -> u32 {
    1 << digit >> 1
}

/// The digits of a mask, lowest first.
pub(super) fn digits(mask: u32) -> impl Iterator<Item = u8> {
    bits(mask).map(|place| place as u8 + 1)
}

impl From<AnyGrid> for AnyBoard {
    fn from(grid: AnyGrid) -> AnyBoard {
        let geometry = Geometry::of(grid.size);
        let mut board = AnyBoard { grid, geometry, placed: [0; _] };
        geometry.units().for_each(|unit| board.recount(unit));
        board
    }
}

impl FromStr for AnyBoard {
    type Err = ParseError;

    /// Reads what [`AnyGrid`] reads.
    fn from_str(text: &str) -> Result<AnyBoard, ParseError> {
        text.parse::<AnyGrid>().map(AnyBoard::from)
    }
}
