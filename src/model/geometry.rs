//! Which cells see which: units, peers and triads, as tables built at compile time.
//!
//! Everything here counts from 0, and a cell's index is `row * 9 + column`.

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
pub const UNIT_SETS: [u128; 27] = sets(&UNITS);
pub const PEER_SETS: [u128; 81] = sets(&PEERS);

const fn sets<const LISTS: usize, const CELLS: usize>(lists: &[[u8; CELLS]; LISTS]) -> [u128; LISTS] {
    let (mut sets, mut i) = ([0; LISTS], 0);
    while i < LISTS * CELLS {
        sets[i / CELLS] |= 1 << lists[i / CELLS][i % CELLS];
        i += 1;
    }
    sets
}

/// The indices in [`UNITS`] of a cell's row, column and square.
pub const fn units_of(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

/// Whether two different cells share a unit.
pub const fn are_peers(a: usize, b: usize) -> bool {
    let (of_a, of_b) = (units_of(a), units_of(b));
    a != b && (of_a[0] == of_b[0] || of_a[1] == of_b[1] || of_a[2] == of_b[2])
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
