//! How large a board is, and the shape of its squares.

use super::Error;
use std::fmt;

/// A board's size: 4x4, 6x6, 8x8, 9x9, 12x12, 16x16 or 25x25, with the shape of its boxes. It prints as
/// `16x16`.
///
/// ```
/// use ninefold::Size;
///
/// assert_eq!(Size::new(6)?, Size::with_boxes(2, 3)?);
/// assert_eq!(Size::with_boxes(3, 2)?.cells(), 36);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    box_rows: u8,
    box_columns: u8,
}

impl Size {
    /// The usual size.
    pub const NINE: Size = Size::of(3, 3);
    /// Every size, smallest first, with boxes that are as square as can be, and wider than high.
    pub const ALL: &[Size] = &[
        Size::of(2, 2),
        Size::of(2, 3),
        Size::of(2, 4),
        Size::NINE,
        Size::of(3, 4),
        Size::of(4, 4),
        Size::of(5, 5),
    ];
    /// The most cells in a row.
    pub(crate) const LONGEST_SIDE: usize = 25;

    const fn of(box_rows: u8, box_columns: u8) -> Size {
        Size { box_rows, box_columns }
    }

    /// The size with so many cells in a row, and the usual boxes.
    pub fn new(side: usize) -> Result<Size, Error> {
        let found = Size::ALL.iter().copied().find(|size| size.side() == side);
        found.ok_or_else(|| Error::Impossible(format!("a size is 4, 6, 8, 9, 12, 16 or 25, not {side}")))
    }

    /// The size whose boxes have so many rows and columns: the usual ones, or those turned on their side.
    pub fn with_boxes(rows: usize, columns: usize) -> Result<Size, Error> {
        let mut sizes = Size::ALL.iter().flat_map(|size| [*size, size.turned()]);
        sizes.find(|size| size.box_rows() == rows && size.box_columns() == columns).ok_or_else(|| {
            let known = "2x2, 2x3, 3x2, 2x4, 4x2, 3x3, 3x4, 4x3, 4x4 or 5x5";
            Error::Impossible(format!("boxes are {known}, not {rows}x{columns}"))
        })
    }

    /// The size that has so many cells, with the usual boxes.
    pub(crate) fn of_cells(cells: usize) -> Option<Size> {
        Size::ALL.iter().copied().find(|size| size.cells() == cells)
    }

    /// The cells in a row, which is also the number of digits.
    #[inline]
    pub const fn side(self) -> usize {
        self.box_rows() * self.box_columns()
    }

    /// The cells in all.
    #[inline]
    pub const fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// The rows in a box.
    #[inline]
    pub const fn box_rows(self) -> usize {
        self.box_rows as usize
    }

    /// The columns in a box.
    #[inline]
    pub const fn box_columns(self) -> usize {
        self.box_columns as usize
    }

    /// The same size with its boxes on their side.
    pub const fn turned(self) -> Size {
        Size::of(self.box_columns, self.box_rows)
    }

    /// A cell's row, column and square, each counted from 0.
    #[inline]
    pub(crate) const fn place(self, cell: usize) -> [usize; 3] {
        let (row, column) = (cell / self.side(), cell % self.side());
        [row, column, row / self.box_rows() * self.box_rows() + column / self.box_columns()]
    }
}

impl Default for Size {
    fn default() -> Size {
        Size::NINE
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{0}x{0}", self.side())
    }
}
