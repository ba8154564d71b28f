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

/// [`UNITS`] and [`PEERS`] as sets, with a bit for each cell.
