//! The canonical form of a solution, in which every order of rows and columns has the same pattern.
//!
//! Any top row is named 123456789, so the second row decides. It starts 456 if its first box repeats one
//! box of the top row, and otherwise at best 457. Either start leaves one or two orders for the other six
//! columns. The rest of the rows then only need sorting.

use crate::model::{Grid, ORDERS};
use fearless_simd::{prelude::*, u8x16};

/// A row's cells, padded with blanks.
type Row = [u8; 16];

/// The least isomorph of a full grid with no clash, given it and its transpose.
#[inline(always)]
pub fn least<S: Simd>(simd: S, sides: &[Grid; 2]) -> Grid {
    // A row is a number with a byte for each cell, the first highest.
    let mut best = [u128::MAX; 9];
    for side in sides {
        let mut rows = [[0; 16]; 9];
        for (row, cells) in rows.iter_mut().zip(side.0.as_chunks::<9>().0) {
            row[..9].copy_from_slice(cells);
        }
        for band in [0, 3, 6] {
            for order in ORDERS {
                let top = order.map(|row| band + usize::from(row));
                try_top_band(simd, &rows, top, &mut best);
            }
        }
    }
    Grid(std::array::from_fn(|cell| best[cell / 9].to_le_bytes()[8 - cell % 9]))
}

/// Improves on `best`, if an isomorph that starts with the `top` rows can.
#[inline(always)]
fn try_top_band<S: Simd>(simd: S, rows: &[Row; 9], top: [usize; 3], best: &mut [u128; 9]) {
    let (first, second) = (&rows[top[0]], &rows[top[1]]);
    let mut column_of = [0; 16];
    (0..9).for_each(|column| column_of[usize::from(first[column]) % 16] = column as u8);
    let above = second.map(|digit| column_of[usize::from(digit) % 16]);
    for stack in [0, 3, 6] {
        for order in ORDERS {
            for columns in column_orders(order.map(|column| stack + column), &above).iter().flatten() {
                let naming = Naming::new(simd, first, columns);
                if naming.of(second) > best[1] {
                    continue;
                }
                let mut lower = [[0; 3]; 2];
                for (names, step) in lower.iter_mut().zip([1, 2]) {
                    let start = (top[0] / 3 + step) % 3 * 3;
                    let [a, b, c] = [&rows[start], &rows[start + 1], &rows[start + 2]];
                    *names = sorted([naming.of(a), naming.of(b), naming.of(c)]);
                }
                // Rows differ in their first cells, so the top ones order the bands.
                let [[d, e, f], [g, h, i]] =
                    if lower[0][0] < lower[1][0] { lower } else { [lower[1], lower[0]] };
                let named = [naming.of(first), naming.of(second), naming.of(&rows[top[2]]), d, e, f, g, h, i];
                if named < *best {
                    *best = named;
                }
            }
        }
    }
}

#[inline(always)]
fn sorted([a, b, c]: [u128; 3]) -> [u128; 3] {
    let (low, high) = (a.min(b), a.max(b));
    [low.min(c), high.min(low.max(c)), high.max(c)]
}

/// The orders of columns that begin with a given stack, and start the second row with 456789 or 457.
/// For each column, `above` is that in which the top row has the second row's digit.
#[inline(always)]
fn column_orders([a, b, c]: [u8; 3], above: &Row) -> [Option<[u8; 9]>; 2] {
    let above = |column: u8| above[usize::from(column) % 16];
    let [d, e, third] = [above(a), above(b), above(c)];
    if d / 3 != e / 3 {
        return [None, None];
    }
    // A stack's columns add up to three times its middle one.
    let f = d / 3 * 9 + 3 - d - e;
    if third == f {
        return [Some([a, b, c, d, e, f, above(d), above(e), above(f)]), None];
    }
    let [h, i] = [1, 2].map(|step| third / 3 * 3 + (third + step) % 3);
    [Some([a, b, c, d, e, f, third, h, i]), Some([a, b, c, d, e, f, third, i, h])]
}

/// An order of columns, and the names of digits that make the top row 123456789 in it.
struct Naming<S: Simd> {
    simd: S,
    last_to_first: u8x16<S>,
    names: u8x16<S>,
}

impl<S: Simd> Naming<S> {
    #[inline(always)]
    fn new(simd: S, top: &Row, columns: &[u8; 9]) -> Self {
        // Both are built in registers: a vector that is loaded from bytes just stored has to wait for them.
        let order = columns
            .iter()
            .fold(u128::from_le_bytes([15; 16]), |order, &column| order << 8 | u128::from(column));
        let last_to_first = u8x16::from_slice(simd, &order.to_le_bytes());
        let digits = u8x16::from_slice(simd, top).swizzle_dyn_within_blocks(last_to_first);
        let every_digit = u8x16::from_slice(simd, &std::array::from_fn::<u8, 16, _>(|digit| digit as u8));
        let mut names = u8x16::splat(simd, 0);
        for place in 0..9 {
            let digit = digits.swizzle_dyn_within_blocks(u8x16::splat(simd, place));
            names = digit.simd_eq(every_digit).select(u8x16::splat(simd, 9 - place), names);
        }
        Naming { simd, last_to_first, names }
    }

    #[inline(always)]
    fn of(&self, row: &Row) -> u128 {
        let moved = u8x16::from_slice(self.simd, row).swizzle_dyn_within_blocks(self.last_to_first);
        let mut named = [0; 16];
        self.names.swizzle_dyn_within_blocks(moved).store_slice(&mut named);
        u128::from_le_bytes(named)
    }
}
