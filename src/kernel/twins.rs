//! Spots boards that have exactly two solutions left, which spares a count the rounds that would tell them apart.
//!
//! Say that every unit has every digit, and has each an even number of times in its open cells. Then a line with
//! an open cell has two, so six extra candidates can only make a rectangle, a block of two by three, or a hexagon
//! of two cells in each of three rows and columns. Each can be filled in exactly two ways.

use super::chute::MANY;
use super::mask::{if_single, size, size_shift};
use super::propagate::complete;
use super::vector::{LaneSet, Vector, lanes_with, three};
use fearless_simd::prelude::*;

/// The candidates of a board with six open cells that have two each.
const MOST_CANDIDATES: u16 = 81 + 6;

/// Of some boards that have no empty cell and are not solved, those that are sure to have two solutions.
#[inline(always)]
pub fn twins<S: Simd, V: Vector<S>>(simd: S, cells: &[V; MANY], boards: LaneSet) -> LaneSet {
    let zero = V::splat(simd, 0);
    let (mut candidates, mut odd, mut columns) = (zero, zero, [[zero; 3]; 3]);
    for band in cells.as_chunks::<27>().0 {
        let mut squares = [zero; 3];
        for row in band.as_chunks::<9>().0 {
            let [a, b, c] = three!(|square| {
                let [a, b, c] = three!(|i| {
                    let cell = row[square * 3 + i];
                    let open = cell ^ if_single(cell);
                    candidates = candidates.saturating_add(size(cell));
                    columns[square][i] ^= open;
                    open
                });
                squares[square] ^= a ^ b ^ c;
                a ^ b ^ c
            });
            odd |= a ^ b ^ c;
        }
        // The rows speak for the third.
        odd |= squares[0] | squares[1];
    }
    three!(|square, i| odd |= columns[square][i]);
    let even = boards & lanes_with(odd | candidates.saturating_sub(MOST_CANDIDATES << size_shift(simd)), 0);
    if even == 0 { 0 } else { even & complete(simd, cells) }
}
