//! Guessing: where to split a board that deduction cannot finish.

use super::frame::Frame;
use super::vector::{LaneSet, Vector, three};
use fearless_simd::prelude::*;

/// Where each lane would split.
pub struct Choices<V> {
    cell: V,
}

impl<V> Choices<V> {
    #[inline(always)]
    pub fn none<S: Simd>(simd: S) -> Self
    where
        V: Vector<S>,
    {
        Choices { cell: V::splat(simd, 0) }
    }

    /// Chooses for the `stuck` lanes.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, cells: &[V; 81], _stuck: LaneSet) -> Self
    where
        V: Vector<S>,
    {
        Choices { cell: fewest_candidates(simd, cells) }
    }

    /// Splits a lane's frame into two that share out its solutions, or `None` if every cell is decided.
    #[inline(always)]
    pub fn split<S: Simd>(&self, lane: usize, frame: Frame) -> Option<[Frame; 2]>
    where
        V: Vector<S>,
    {
        let cell = usize::from(self.cell[lane % V::LEN] & 127);
        let [mut first, mut second] = [frame; 2];
        let rest = frame.0[cell] & (frame.0[cell] - 1);
        first.0[cell] ^= rest;
        second.0[cell] = rest;
        (rest != 0).then_some([first, second])
    }
}

/// Minimum remaining values: a key whose low seven bits are the open cell with the fewest candidates.
/// Ties go to the cell with the most candidates in its row, column and square, where a guess does most.
#[inline(always)]
fn fewest_candidates<S: Simd, V: Vector<S>>(simd: S, cells: &[V; 81]) -> V {
    let zero = V::splat(simd, 0);
    let (mut sizes, mut rows, mut columns, mut squares) = ([zero; 81], [zero; 9], [zero; 9], [zero; 9]);
    let mut fewest = !zero;
    for row in 0..9 {
        three!(|stack, i| {
            let column = stack * 3 + i;
            let size = cells[row * 9 + column].count_ones();
            sizes[row * 9 + column] = size;
            // A decided cell wraps round to the largest value.
            fewest = fewest.min(size - 2);
            rows[row] += size;
            columns[column] += size;
            squares[row / 3 * 3 + stack] += size;
        });
    }
    fewest += 2;
    let mut best = zero;
    for row in 0..9 {
        three!(|stack, i| {
            let (column, cell) = (stack * 3 + i, row * 9 + stack * 3 + i);
            let key = ((rows[row] + squares[row / 3 * 3 + stack] + columns[column]) << 7) | cell as u16;
            best = best.max(sizes[cell].simd_eq(fewest).select(key, zero));
        });
    }
    best
}
