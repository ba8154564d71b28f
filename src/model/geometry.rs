//! Which cells see which: units, peers and triads, as tables.
//!
//! Everything here counts from 0, and a cell's index is `row * side + column`. The constants are for 9x9,
//! and [`Geometry`] is for any size.

use super::{Size, UnitKind};
use std::{fmt, ops::Range, sync::LazyLock};

/// The cells of the nine rows, then the nine columns, then the nine squares.
pub const UNITS: [[u8; 9]; 27] = {
    let mut units = [[0; 9]; 27];
    let mut cell = 0;
    while cell < 81 {
        let [row, column, square] = units_of(cell);
        units[row][cell % 9] = cell as u8;
        units[column][cell / 9] = cell as u8;
        units[square][cell / 9 % 3 * 3 + cell % 3] = cell as u8;
        cell += 1;
    }
    units
};

/// For each cell, the twenty others that share a unit with it, in order.
pub const PEERS: [[u8; 20]; 81] = {
    let mut peers = [[0; 20]; 81];
    let mut cell = 0;
    while cell < 81 {
        let (mut other, mut found) = (0, 0);
        while other < 81 {
            if are_peers(cell, other) {
                peers[cell][found] = other as u8;
                found += 1;
            }
            other += 1;
        }
        cell += 1;
    }
    peers
};

/// `TRIADS[chute][line][square]` is the three cells that a line shares with a square. The chutes are
/// the three bands, whose lines are rows, then the three stacks, whose lines are columns.
pub const TRIADS: [[[[u8; 3]; 3]; 3]; 6] = {
    let mut triads = [[[[0; 3]; 3]; 3]; 6];
    let mut line = 0;
    while line < 18 {
        let mut i = 0;
        while i < 9 {
            triads[line / 3][line % 3][i / 3][i % 3] = UNITS[line][i];
            i += 1;
        }
        line += 1;
    }
    triads
};

/// The indices in [`UNITS`] of a cell's row, column and square.
pub const fn units_of(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

/// Whether two different cells share a unit.
pub const fn are_peers(a: usize, b: usize) -> bool {
    let (of_a, of_b) = (units_of(a), units_of(b));
    a != b && (of_a[0] == of_b[0] || of_a[1] == of_b[1] || of_a[2] == of_b[2])
}

/// The units of one size: its rows, then its columns, then its squares.
#[derive(PartialEq, Eq)]
pub struct Geometry {
    size: Size,
    /// Every digit, as a mask.
    pub digits: u32,
    cells: Vec<Vec<u16>>,
    units_of: Vec<[u8; 3]>,
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.size.fmt(f)
    }
}

impl Geometry {
    pub fn of(size: Size) -> &'static Geometry {
        static ALL: LazyLock<Vec<Geometry>> = LazyLock::new(|| {
            Size::ALL.iter().flat_map(|size| [*size, size.turned()]).map(Geometry::new).collect()
        });
        ALL.iter().find(|geometry| geometry.size == size).expect("a size is one of these, or one turned")
    }

    fn new(size: Size) -> Geometry {
        let side = size.side();
        let mut geometry = Geometry {
            size,
            digits: (1 << side) - 1,
            cells: vec![Vec::new(); 3 * side],
            units_of: Vec::new(),
        };
        for cell in 0..size.cells() {
            let units = UnitKind::ALL.map(|kind| geometry.unit(kind, size.place(cell)[kind as usize]));
            units.iter().for_each(|&unit| geometry.cells[unit].push(cell as u16));
            geometry.units_of.push(units.map(|unit| unit as u8));
        }
        geometry
    }

    pub fn units(&self) -> Range<usize> {
        0..self.cells.len()
    }

    pub fn unit(&self, kind: UnitKind, number: usize) -> usize {
        kind as usize * self.size.side() + number
    }

    /// A unit's cells, in row order.
    #[inline]
    pub fn cells(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.cells[unit].iter().map(|&cell| cell.into())
    }

    /// A cell's row, column and square.
    #[inline]
    pub fn units_of(&self, cell: usize) -> [usize; 3] {
        self.units_of[cell].map(usize::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_describe_the_grid() {
        assert_eq!(UNITS[1], [9, 10, 11, 12, 13, 14, 15, 16, 17]);
        assert_eq!(UNITS[9 + 2], [2, 11, 20, 29, 38, 47, 56, 65, 74]);
        assert_eq!(UNITS[18 + 5], [33, 34, 35, 42, 43, 44, 51, 52, 53]);
        assert_eq!(PEERS[0], [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 18, 19, 20, 27, 36, 45, 54, 63, 72]);
        assert_eq!(TRIADS[1][2][0], [45, 46, 47]);
        assert_eq!(TRIADS[4][0][2], [57, 66, 75]);
    }
}
