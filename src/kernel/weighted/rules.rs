//! Deduction for any shape of box. A segment is the cells that a line shares with a box.

use super::board::{Mask, Masks, nonzero};
use crate::kernel::vector::LaneSet;
use fearless_simd::prelude::*;

/// What a pass notices, lane by lane.
pub struct Signs<V, const M: usize> {
    /// For each line and each box, zero unless it holds a contradiction.
    pub lines: [V; M],
    pub boxes: [V; M],
    /// How many digits are tied to segments.
    pub tied: V,
}

/// Applies every rule to a chute of `M` lines and `M` boxes, whose segments have `K` cells. Its lines
/// start `ACROSS` cells apart, and the cells of a line are `ALONG` apart.
#[inline(always)]
pub fn pass<S: Simd, V: Masks<S>, const M: usize, const K: usize, const ACROSS: usize, const ALONG: usize>(
    simd: S,
    cells: &mut [V],
) -> Signs<V, M> {
    let zero = V::splat(simd, Mask::of(0));
    let one = V::splat(simd, Mask::of(1));
    let length = V::splat(simd, Mask::of(K as u32));
    let all = V::splat(simd, Mask::of((1 << (M * K)) - 1));
    let cells = &mut cells[..=(M - 1) * ACROSS + (M * K - 1) * ALONG];

    // Cells to segments. `spread` digits fit several cells of a segment, and `shared` ones several
    // segments of a unit.
    let [mut may, mut must, mut spread, mut room] = [[[zero; M]; M]; 4];
    let [mut in_line, mut in_box, mut line_shared, mut box_shared] = [[zero; M]; 4];
    for line in 0..M {
        for square in 0..M {
            let [mut union, mut repeated, mut decided] = [zero; 3];
            for index in 0..K {
                let cell = cells[line * ACROSS + (square * K + index) * ALONG];
                decided |= (cell & (cell - one)).simd_eq(zero).select(cell, zero);
                repeated |= union & cell;
                union |= cell;
            }
            may[line][square] = union;
            spread[line][square] = repeated;
            room[line][square] = union.count_ones();
            must[line][square] = decided | room[line][square].simd_eq(length).select(union, zero);
            line_shared[line] |= in_line[line] & union;
            in_line[line] |= union;
            box_shared[square] |= in_box[square] & union;
            in_box[square] |= union;
        }
    }

    // Segments to units: each digit needs exactly one segment of each line and each box.
    let mut signs = Signs { lines: [zero; M], boxes: [zero; M], tied: zero };
    let [mut line_tied, mut box_tied] = [[zero; M]; 2];
    for unit in 0..M {
        signs.lines[unit] = in_line[unit] ^ all;
        signs.boxes[unit] = in_box[unit] ^ all;
    }
    for line in 0..M {
        for square in 0..M {
            let tied = must[line][square] | (may[line][square] & !(line_shared[line] & box_shared[square]));
            must[line][square] = tied;
            signs.lines[line] |= line_tied[line] & tied;
            line_tied[line] |= tied;
            signs.boxes[square] |= box_tied[square] & tied;
            box_tied[square] |= tied;
        }
    }

    // Back to cells.
    for line in 0..M {
        for square in 0..M {
            let tied = must[line][square];
            let needed = tied.count_ones();
            let free = needed.simd_eq(length).select(zero, !(line_tied[line] | box_tied[square]));
            let (allowed, lone) = (tied | free, tied & !spread[line][square]);
            let mut least = all;
            for index in 0..K {
                let cell = &mut cells[line * ACROSS + (square * K + index) * ALONG];
                let hidden = *cell & lone;
                *cell = hidden | hidden.simd_eq(zero).select(*cell & allowed, zero);
                least = least.min(*cell);
            }
            let misfit = needed.max(length) ^ room[line][square].min(length);
            let wrong = misfit | least.simd_eq(zero).select(!zero, zero);
            signs.lines[line] |= wrong;
            signs.boxes[square] |= wrong;
            signs.tied += needed;
        }
    }
    signs
}

impl<V, const M: usize> Signs<V, M> {
    /// The lanes that hold a contradiction.
    #[inline(always)]
    pub fn dead<S: Simd>(&self) -> LaneSet
    where
        V: Masks<S>,
    {
        let mut wrong = self.lines[0];
        for unit in 0..M {
            wrong |= self.lines[unit] | self.boxes[unit];
        }
        nonzero(wrong)
    }
}

/// The lanes that hold a solution, on a board of side `N` whose boxes are `H` high and `W` wide.
#[inline(always)]
pub fn solved<S: Simd, V: Masks<S>, const H: usize, const W: usize, const N: usize>(
    simd: S,
    cells: &[V],
) -> LaneSet {
    let zero = V::splat(simd, Mask::of(0));
    let all = V::splat(simd, Mask::of((1 << N) - 1));
    let (mut wrong, mut columns) = (zero, [zero; N]);
    for band in cells[..N * N].as_chunks::<N>().0.as_chunks::<H>().0 {
        let mut boxes = [zero; H];
        for row in band {
            let mut seen = zero;
            for (square, segment) in row.as_chunks::<W>().0.iter().enumerate() {
                for (index, &cell) in segment.iter().enumerate() {
                    wrong |= seen & cell;
                    seen |= cell;
                    columns[square * W + index] |= cell;
                    boxes[square] |= cell;
                }
            }
            wrong |= seen ^ all;
        }
        for seen in boxes {
            wrong |= seen ^ all;
        }
    }
    for seen in columns {
        wrong |= seen ^ all;
    }
    // Each row has each digit once, so if no cell is empty then each has one digit.
    let mut least = all;
    for &cell in &cells[..N * N] {
        least = least.min(cell);
    }
    nonzero(least) & !nonzero(wrong)
}
