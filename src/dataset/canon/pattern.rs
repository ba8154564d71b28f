//! The least pattern of clues.
//!
//! A column is a number with one octal digit for each row, the top row first: 1 for a clue. Sorting a
//! stack's columns and adding them as 4a + 2b + c gives its key, in which each octal digit is a row's
//! three cells. Sorting the stacks' keys then gives the least pattern for that order of rows.

use crate::model::{Grid, ORDERS, bits};
use fearless_simd::{prelude::*, u32x8};

/// For the clues in a column of a band, a bit for each row: three octal digits, in each order of rows.
/// The two spare lanes repeat the first orders.
const REORDERED: [[u32; 8]; 8] = {
    let (mut table, mut i) = ([[0; 8]; 8], 0);
    while i < 64 {
        let (clues, [top, middle, bottom]) = (i as u32 / 8, ORDERS[i % 8 % 6]);
        table[i / 8][i % 8] = (clues >> top & 1) << 6 | (clues >> middle & 1) << 3 | (clues >> bottom & 1);
        i += 1;
    }
    table
};

/// An order of the rows so far that gives the least pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tie {
    /// 1 if the board is transposed.
    pub side: usize,
    /// The bands that have been used, a bit for each.
    bands: u8,
    pub columns: [u32; 9],
}

#[inline(always)]
fn sorted<S: Simd>([a, b, c]: [u32x8<S>; 3]) -> [u32x8<S>; 3] {
    let (low, high) = (a.min(b), a.max(b));
    [low.min(c), high.min(low.max(c)), high.max(c)]
}

/// The least pattern of a stack of three columns.
#[inline(always)]
fn key<S: Simd>(columns: &[u32x8<S>]) -> u32x8<S> {
    let [a, b, c] = sorted([columns[0], columns[1], columns[2]]);
    (a << 2) | (b << 1) | c
}

/// A key's last three rows, nine bits apart.
#[inline(always)]
fn spread<S: Simd>(key: u32x8<S>) -> u32x8<S> {
    ((key & 0o700) << 12) | ((key & 0o070) << 6) | (key & 0o007)
}

/// Each row of the least pattern, its first cell the highest bit, and the ways to get it.
#[inline(always)]
pub fn least<S: Simd>(simd: S, sides: &[Grid; 2]) -> ([u16; 9], Vec<Tie>) {
    let mut clues = [[[0u8; 9]; 3]; 2];
    for (side, clues) in sides.iter().zip(&mut clues) {
        for (band, clues) in side.0.as_chunks::<27>().0.iter().zip(clues) {
            for column in 0..9 {
                clues[column] =
                    band[column].min(1) | band[9 + column].min(1) << 1 | band[18 + column].min(1) << 2;
            }
        }
    }
    let (mut ties, mut next) = (Vec::with_capacity(16), Vec::with_capacity(16));
    ties.extend([0, 1].map(|side| Tie { side, bands: 0, columns: [0; 9] }));
    let mut rows = [0; 9];
    for rows in rows.as_chunks_mut::<3>().0 {
        let mut least = u32::MAX;
        for tie in &ties {
            for band in (0..3).filter(|band| tie.bands >> band & 1 == 0) {
                let mut columns = [u32x8::splat(simd, 0); 9];
                for (i, column) in columns.iter_mut().enumerate() {
                    *column = u32x8::simd_from(simd, REORDERED[usize::from(clues[tie.side][band][i] & 7)])
                        | (tie.columns[i] << 9);
                }
                let [a, b, c] = sorted([key(&columns[..3]), key(&columns[3..6]), key(&columns[6..])]);
                let patterns = (spread(a) << 6) | (spread(b) << 3) | spread(c);
                if patterns.reduce_min() < least {
                    least = patterns.reduce_min();
                    next.clear();
                }
                for order in bits(patterns.simd_eq(least).to_bitmask() & 0b11_1111) {
                    next.push(Tie {
                        side: tie.side,
                        bands: tie.bands | 1 << band,
                        columns: columns.map(|column| column[order]),
                    });
                }
            }
        }
        // Rows with the same clues give the same columns in either order.
        next.sort_unstable();
        next.dedup();
        std::mem::swap(&mut ties, &mut next);
        *rows = [18, 9, 0].map(|shift| (least >> shift & 0o777) as u16);
    }
    (rows, ties)
}
