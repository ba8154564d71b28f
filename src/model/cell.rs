//! Digits, cells and units: small types in which a bad value cannot exist.

use crate::model::geometry::{PEERS, UNITS, units_of};
use crate::model::{AnyCell, AnyClash, OutOfRange, Size, Symbols, UnitKind};
use std::fmt;

/// Checks a number that counts from 1 to 9, and gives it counted from 0.
fn one_to_nine(what: &'static str, value: i64) -> Result<u8, OutOfRange> {
    if (1..=9).contains(&value) { Ok(value as u8 - 1) } else { Err(OutOfRange { what, value }) }
}

/// A digit from 1 to 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit(pub(crate) u8);

impl Digit {
    /// The digit with this value.
    pub fn new(value: i64) -> Result<Digit, OutOfRange> {
        one_to_nine("digit", value).map(|index| Digit(index + 1))
    }

    /// The value, from 1 to 9.
    pub fn get(self) -> u8 {
        self.0
    }

    /// Its bit in a mask of digits.
    pub(crate) fn bit(self) -> u16 {
        1 << (self.0 - 1)
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of digits, as a bitmask. It prints as its digits, lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digits(pub(crate) u16);

impl Digits {
    /// All nine.
    pub const ALL: Digits = Digits(0x1ff);

    /// Whether the set has a digit.
    pub fn contains(self, digit: Digit) -> bool {
        self.0 & digit.bit() != 0
    }

    /// How many digits it has.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Its digits, lowest first.
    pub fn iter(self) -> impl Iterator<Item = Digit> {
        bits(self.0).map(|index| Digit(index as u8 + 1))
    }

    /// The mask, in which digit `d` is bit `d - 1`.
    pub fn mask(self) -> u16 {
        self.0
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.iter().try_for_each(|digit| digit.fmt(f))
    }
}

/// An integer that stands for the set of its bits.
pub(crate) trait Mask: Copy {
    /// Removes the lowest bit, and gives its place.
    fn pop_lowest(&mut self) -> Option<usize>;
}

macro_rules! masks {
    ($($integer:ty),*) => {$(
        impl Mask for $integer {
            #[inline(always)]
            fn pop_lowest(&mut self) -> Option<usize> {
                let place = (*self != 0).then_some(self.trailing_zeros() as usize);
                *self &= self.wrapping_sub(1);
                place
            }
        }
    )*};
}
masks!(u8, u16, u32, u64, u128);

/// The places of a mask's set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut mask: impl Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || mask.pop_lowest())
}

/// A row, column or square. It prints as `row 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit(pub(crate) u8);

impl Unit {
    /// A row, counted from 1.
    pub fn row(number: i64) -> Result<Unit, OutOfRange> {
        one_to_nine("row", number).map(Unit)
    }

    /// A column, counted from 1.
    pub fn column(number: i64) -> Result<Unit, OutOfRange> {
        one_to_nine("column", number).map(|index| Unit(9 + index))
    }

    /// A square, counted from 1: left to right, then top to bottom.
    pub fn square(number: i64) -> Result<Unit, OutOfRange> {
        one_to_nine("square", number).map(|index| Unit(18 + index))
    }

    /// The nine rows, then the nine columns, then the nine squares.
    pub fn all() -> impl Iterator<Item = Unit> {
        (0..27).map(Unit)
    }

    /// Its cells, in row order.
    pub fn cells(self) -> [Cell; 9] {
        UNITS[self.index()].map(Cell)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", UnitKind::ALL[self.index() / 9].name(), self.0 % 9 + 1)
    }
}

/// One of the 81 cells. It prints as `r4c7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(crate) u8);

impl Cell {
    /// The cell at a row and column, both counted from 1.
    pub fn new(row: i64, column: i64) -> Result<Cell, OutOfRange> {
        Ok(Cell(one_to_nine("row", row)? * 9 + one_to_nine("column", column)?))
    }

    /// Every cell, row by row.
    pub fn all() -> impl Iterator<Item = Cell> {
        (0..81).map(Cell)
    }

    /// The row, from 1 to 9.
    pub fn row(self) -> u8 {
        self.0 / 9 + 1
    }

    /// The column, from 1 to 9.
    pub fn column(self) -> u8 {
        self.0 % 9 + 1
    }

    /// The square, from 1 to 9: left to right, then top to bottom.
    pub fn square(self) -> u8 {
        units_of(self.index())[2] as u8 - 17
    }

    /// Its row, column and square.
    pub fn units(self) -> [Unit; 3] {
        units_of(self.index()).map(|unit| Unit(unit as u8))
    }

    /// The twenty cells that share a row, column or square with this one.
    pub fn peers(self) -> impl Iterator<Item = Cell> {
        PEERS[self.index()].into_iter().map(Cell)
    }

    /// The position in row order, from 0 to 80.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<Cell> for AnyCell {
    fn from(cell: Cell) -> AnyCell {
        AnyCell::at(Size::NINE, cell.index())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        AnyCell::from(*self).fmt(f)
    }
}

/// Two peers that hold the same digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    /// The two cells, in row order.
    pub cells: [Cell; 2],
    /// The digit that both hold.
    pub digit: Digit,
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clash = AnyClash { cells: self.cells.map(AnyCell::from), digit: self.digit.get() };
        f.write_str(&clash.describe(&Symbols::default()))
    }
}
