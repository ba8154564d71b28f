//! Which cells see which, for the sizes that the techniques cover.
//!
//! A smaller board lies in the top left corner of a 9x9 one, so that at every size a cell is
//! `row * 9 + column`, and the units are nine rows, nine columns and nine squares. Those that it lacks
//! are empty, and the techniques need not know the size.

use crate::model::{Error, Size};

pub struct Layout {
    size: Size,
    /// The board's digits, and its cells, as sets.
    pub digits: u16,
    pub cells: u128,
    /// The cells of each unit, filled up with one that is off the board.
    pub units: [[u8; 9]; 27],
    pub unit_sets: [u128; 27],
    pub peer_sets: [u128; 81],
    /// Each cell's row, column and square.
    units_of: [[u8; 3]; 81],
    /// The rows and then the columns that cross each square, filled up with a row that is off the board.
    pub crossing: [[u8; 6]; 9],
}

const LAST_CELL: u8 = 80;
const LAST_ROW: u8 = 8;

static LAYOUTS: [Layout; 6] = {
    let [four, six, eight] = [Size::ALL[0], Size::ALL[1], Size::ALL[2]];
    [
        Layout::new(Size::NINE),
        Layout::new(four),
        Layout::new(six),
        Layout::new(six.turned()),
        Layout::new(eight),
        Layout::new(eight.turned()),
    ]
};

impl Layout {
    pub fn of(size: Size) -> Result<&'static Layout, Error> {
        LAYOUTS.iter().find(|layout| layout.size == size).ok_or_else(|| {
            Error::Impossible(format!("only boards up to 9x9 can be rated or explained, not {size}"))
        })
    }

    #[inline]
    pub fn units_of(&self, cell: usize) -> [usize; 3] {
        self.units_of[cell].map(usize::from)
    }

    /// A grid's digits, moved to their cells here.
    pub fn spread(&self, digits: &[u8]) -> [u8; 81] {
        let mut spread = [0; 81];
        for (row, digits) in spread.chunks_exact_mut(9).zip(digits.chunks_exact(self.size.side())) {
            row[..digits.len()].copy_from_slice(digits);
        }
        spread
    }

    const fn new(size: Size) -> Layout {
        let mut layout = Layout {
            size,
            digits: (1 << size.side()) - 1,
            cells: 0,
            units: [[LAST_CELL; 9]; 27],
            unit_sets: [0; 27],
            peer_sets: [0; 81],
            units_of: [[0; 3]; 81],
            crossing: [[LAST_ROW; 6]; 9],
        };
        let mut index = 0;
        while index < size.cells() {
            layout.add(size.place(index));
            index += 1;
        }
        let mut cell = 0;
        while cell < 81 {
            let [row, column, square] = layout.units_of[cell];
            let sets = &layout.unit_sets;
            let seen = sets[row as usize] | sets[column as usize] | sets[square as usize];
            layout.peer_sets[cell] = seen & !(1 << cell);
            cell += 1;
        }
        layout
    }

    /// Adds the next cell in row order.
    const fn add(&mut self, [row, column, square]: [usize; 3]) {
        let cell = row * 9 + column;
        let units = [row, 9 + column, 18 + square];
        self.cells |= 1 << cell;
        self.crossing[square][row % self.size.box_rows()] = row as u8;
        self.crossing[square][self.size.box_rows() + column % self.size.box_columns()] = 9 + column as u8;
        let mut kind = 0;
        while kind < 3 {
            let unit = units[kind];
            self.units_of[cell][kind] = unit as u8;
            self.units[unit][self.unit_sets[unit].count_ones() as usize] = cell as u8;
            self.unit_sets[unit] |= 1 << cell;
            kind += 1;
        }
    }
}
