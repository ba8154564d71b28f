//! A puzzle or a solution of any size, owned or borrowed.

use super::{AnyCell, AnyClash, Error, Grid, Size, Symbols, bits};
use smallvec::SmallVec;
use std::fmt;

/// The candidates of each cell of a 9x9 board. Digit `d` is bit `d - 1`.
pub type Marks = [u16; 81];

/// A board's cells, which up to 9x9 need no allocation.
pub type CellBuffer = SmallVec<[u8; 81]>;

/// A puzzle or a solution of any [`Size`], or a 9x9 puzzle in pencil marks. It prints as one line.
///
/// ```
/// let puzzle: ninefold::AnyGrid = "...3..4114..3...".parse()?;
/// assert_eq!((puzzle.size().side(), puzzle.clues()), (4, 6));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AnyGrid {
    pub(crate) size: Size,
    pub(crate) digits: CellBuffer,
    pub(crate) marks: Option<Box<Marks>>,
}

impl AnyGrid {
    /// The grid with no clues.
    pub fn empty(size: Size) -> AnyGrid {
        AnyGrid { size, digits: SmallVec::from_elem(0, size.cells()), marks: None }
    }

    /// A grid from its cells in row order, with 0 for a blank.
    pub fn from_digits(size: Size, digits: &[u8]) -> Result<AnyGrid, Error> {
        if digits.len() != size.cells() || digits.iter().any(|&digit| usize::from(digit) > size.side()) {
            return Err(Error::Impossible(format!(
                "a {size} board is {} numbers from 0 to {}",
                size.cells(),
                size.side()
            )));
        }
        Ok(GridView::new(size, digits).to_owned())
    }

    /// A 9x9 puzzle from each cell's candidates, in which digit `d` is bit `d - 1`. Higher bits are ignored.
    pub fn from_marks(marks: [u16; 81]) -> AnyGrid {
        let marks = marks.map(|mask| mask & 0x1ff);
        let digits =
            marks.map(|mask| if mask.is_power_of_two() { mask.trailing_zeros() as u8 + 1 } else { 0 });
        AnyGrid { marks: Some(marks.into()), ..Grid(digits).into() }
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells in row order, with 0 for a blank. In pencil marks, a cell with one candidate holds it.
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// Each cell's candidates, if the puzzle is in pencil marks.
    pub fn marks(&self) -> Option<&[u16; 81]> {
        self.marks.as_deref()
    }

    /// How many cells hold a digit.
    pub fn clues(&self) -> usize {
        self.view().clues()
    }

    /// Whether two peers hold the same digit.
    pub fn has_clash(&self) -> bool {
        self.view().has_clash()
    }

    /// The same as a [`Grid`], if it is 9x9 and not in pencil marks.
    pub fn to_grid(&self) -> Option<Grid> {
        self.view().to_grid().filter(|_| self.marks.is_none())
    }

    #[inline]
    pub(crate) fn view(&self) -> GridView<'_> {
        GridView { size: self.size, digits: &self.digits, marks: self.marks() }
    }
}

impl From<Grid> for AnyGrid {
    #[inline]
    fn from(grid: Grid) -> AnyGrid {
        AnyGrid { size: Size::NINE, digits: SmallVec::from_buf(grid.0), marks: None }
    }
}

impl fmt::Display for AnyGrid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.view().to_text(&Symbols::standard(self.size)))
    }
}

impl fmt::Debug for AnyGrid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "AnyGrid({self})")
    }
}

/// A borrowed [`AnyGrid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridView<'a> {
    /// Its size.
    pub size: Size,
    /// Its cells in row order, with 0 for a blank.
    pub digits: &'a [u8],
    /// Its candidates, if it is in pencil marks.
    pub marks: Option<&'a Marks>,
}

impl<'a> GridView<'a> {
    /// A board with no pencil marks. The digits must fit the size.
    #[inline]
    pub fn new(size: Size, digits: &'a [u8]) -> GridView<'a> {
        GridView { size, digits, marks: None }
    }

    /// A copy.
    pub fn to_owned(self) -> AnyGrid {
        AnyGrid {
            size: self.size,
            digits: SmallVec::from_slice(self.digits),
            marks: self.marks.map(|marks| (*marks).into()),
        }
    }

    /// Its digits, if it is 9x9.
    #[inline]
    pub fn to_grid(self) -> Option<Grid> {
        self.digits.try_into().ok().map(Grid)
    }

    /// How many cells hold a digit.
    #[inline]
    pub fn clues(self) -> usize {
        self.digits.iter().map(|&digit| u16::from(digit != 0)).sum::<u16>().into()
    }

    /// Whether every cell holds a digit.
    #[inline]
    pub fn is_full(self) -> bool {
        self.clues() == self.digits.len()
    }

    /// Whether two peers hold the same digit.
    pub fn has_clash(self) -> bool {
        if let Some(grid) = self.to_grid() {
            return grid.has_clash();
        }
        let (mut placed, mut twice) = ([[0u32; Size::LONGEST_SIDE]; 3], 0);
        for (cell, &digit) in self.digits.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            for (units, unit) in placed.iter_mut().zip(self.size.place(cell)) {
                twice |= units[unit] & 1 << digit;
                units[unit] |= 1 << digit;
            }
        }
        twice != 0
    }

    /// Every pair of peers that hold the same digit, in row order.
    pub fn clashes(self) -> impl Iterator<Item = AnyClash> + 'a {
        let GridView { size, digits, .. } = self;
        let suspects = if self.has_clash() { digits } else { &[] };
        suspects.iter().enumerate().filter(|(_, digit)| **digit != 0).flat_map(move |(cell, &digit)| {
            let is_peer =
                move |other| size.place(cell).into_iter().zip(size.place(other)).any(|(a, b)| a == b);
            let twins =
                (cell + 1..digits.len()).filter(move |&other| digits[other] == digit && is_peer(other));
            twins.map(move |twin| AnyClash { cells: [cell, twin].map(|at| AnyCell::at(size, at)), digit })
        })
    }

    /// Whether its clashes would all go if the boxes lay the other way.
    pub fn fits_turned_boxes(self) -> bool {
        self.has_clash() && !GridView { size: self.size.turned(), ..self }.has_clash()
    }

    /// Adds it as one line: a character for each cell or, in pencil marks, nine.
    #[inline(always)]
    pub fn write(self, symbols: &Symbols, out: &mut Vec<u8>) {
        let Some(marks) = self.marks else { return symbols.write(self.digits, out) };
        for &mask in marks {
            let mut places = [b'.'; 9];
            bits(mask).for_each(|place| places[place] = symbols.of(place as u8 + 1));
            out.extend_from_slice(&places);
        }
    }

    /// The same as a string.
    pub fn to_text(self, symbols: &Symbols) -> String {
        let mut text = Vec::with_capacity(self.digits.len());
        self.write(symbols, &mut text);
        String::from_utf8(text).unwrap_or_default()
    }
}

impl<'a> From<&'a Grid> for GridView<'a> {
    #[inline]
    fn from(grid: &'a Grid) -> GridView<'a> {
        GridView::new(Size::NINE, &grid.0)
    }
}
