//! Many boards of one size.

use super::{Grid, GridView, Marks, Size};
use std::ops::Range;

/// Boards of one size, end to end in one buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grids {
    size: Size,
    digits: Vec<u8>,
    /// Every board's candidates, if they are in pencil marks.
    marks: Option<Vec<Marks>>,
}

impl Grids {
    /// No boards yet, with room for some.
    pub fn with_capacity(size: Size, capacity: usize) -> Grids {
        Grids::from_digits(size, Vec::with_capacity(capacity * size.cells()))
    }

    /// No boards yet; those that come will be kept as pencil marks.
    pub fn of_marks() -> Grids {
        Grids { marks: Some(Vec::new()), ..Grids::default() }
    }

    /// The digits must be those of whole boards.
    pub fn from_digits(size: Size, digits: Vec<u8>) -> Grids {
        Grids { size, digits, marks: None }
    }

    /// Some of the boards.
    pub fn pick(&self, rows: impl IntoIterator<Item = usize>) -> Grids {
        let mut picked =
            Grids { size: self.size, digits: Vec::new(), marks: self.marks.as_ref().map(|_| Vec::new()) };
        rows.into_iter().for_each(|row| picked.push(self.get(row)));
        picked
    }

    /// Adds a board of the same size.
    #[inline(always)]
    pub fn push(&mut self, grid: GridView) {
        debug_assert_eq!(grid.digits.len(), self.size.cells());
        match <&[u8; 81]>::try_from(grid.digits) {
            Ok(nine) => self.digits.extend_from_slice(nine),
            Err(_) => self.digits.extend_from_slice(grid.digits),
        }
        if let Some(marks) = &mut self.marks {
            let of_clue =
                |cell: usize| if grid.digits[cell] == 0 { 0x1ff } else { 1 << (grid.digits[cell] - 1) };
            marks.push(grid.marks.map_or_else(|| std::array::from_fn(of_clue), |given| *given));
        }
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.digits.truncate(length * self.size.cells());
        self.marks.iter_mut().for_each(|marks| marks.truncate(length));
    }

    /// Their size.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.digits.len() / self.size.cells()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.digits.is_empty()
    }

    /// One board.
    #[inline]
    pub fn get(&self, row: usize) -> GridView<'_> {
        GridView {
            size: self.size,
            digits: self.digits(row..row + 1),
            marks: self.marks.as_ref().map(|marks| &marks[row]),
        }
    }

    /// Every board.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = GridView<'_>> {
        let (size, marks) = (self.size, self.marks());
        let boards = self.digits.chunks_exact(size.cells()).enumerate();
        boards.map(move |(row, digits)| GridView { size, digits, marks: marks.map(|marks| &marks[row]) })
    }

    /// The cells of some consecutive boards.
    #[inline]
    pub fn digits(&self, rows: Range<usize>) -> &[u8] {
        &self.digits[rows.start * self.size.cells()..rows.end * self.size.cells()]
    }

    /// Every board's candidates, if they are in pencil marks.
    pub fn marks(&self) -> Option<&[Marks]> {
        self.marks.as_deref()
    }

    /// Copies of the boards, which must be 9x9.
    pub fn to_nines(&self) -> Vec<Grid> {
        self.digits.as_chunks().0.iter().copied().map(Grid).collect()
    }
}

impl FromIterator<Grid> for Grids {
    fn from_iter<I: IntoIterator<Item = Grid>>(grids: I) -> Grids {
        Grids::from_digits(
            Size::NINE,
            grids.into_iter().map(|grid| grid.0).collect::<Vec<_>>().into_flattened(),
        )
    }
}
