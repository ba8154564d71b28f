//! Where to guess: in the narrow cell whose units are the most open and the most blamed.

use super::board::{Mask, Masks, SMALL};
use crate::model::bits;
use fearless_simd::prelude::*;

/// Each lane's cell, counted from 1, or 0 if all its cells are decided. `weights` are laid out as in
/// `Weights`, and `sizes` is scratch space.
#[inline(always)]
pub fn choose<S: Simd, V: Masks<S>, const H: usize, const W: usize, const N: usize>(
    simd: S,
    cells: &[V],
    sizes: &mut [V],
    weights: &[V],
) -> V {
    let zero = V::splat(simd, Mask::of(0));
    let one = V::splat(simd, Mask::of(1));
    let two = one + one;
    let (cells, sizes) = (&cells[..N * N], &mut sizes[..N * N]);
    let (cell_weights, unit_weights) = weights[..N * N + 3 * N].split_at(N * N);
    let mut units = [[zero; N]; 3];
    units.as_flattened_mut().copy_from_slice(unit_weights);
    let [rows, columns, boxes] = &mut units;

    // Sizes are kept less two, so those of decided cells wrap round and are never the least.
    let mut narrowest = V::splat(simd, Mask::of(N as u32));
    for row in 0..N {
        for stack in 0..H {
            let mut open = zero;
            for index in 0..W {
                let column = stack * W + index;
                let size = cells[row * N + column].count_ones();
                // On large boards pairs count most, since a guess nearby is likely to decide them.
                let worth =
                    if N > SMALL { size.min(two) + size.simd_eq(two).select(two, zero) } else { size + size };
                open += worth;
                columns[column] += worth;
                sizes[row * N + column] = size - two;
                narrowest = narrowest.min(sizes[row * N + column]);
            }
            rows[row] += open;
            boxes[row / H * H + stack] += open;
        }
    }

    // A cell with one candidate more than the narrowest competes at half its score.
    let [mut best, mut chosen, mut place] = [zero; 3];
    for row in 0..N {
        for stack in 0..H {
            let segment = rows[row] + boxes[row / H * H + stack];
            for index in 0..W {
                let column = stack * W + index;
                let cell = row * N + column;
                let full = segment + columns[column] + cell_weights[cell];
                let score = sizes[cell].simd_eq(narrowest).select(full, zero)
                    | sizes[cell].simd_eq(narrowest + one).select(full >> 1, zero);
                place += one;
                let better = best.max(score);
                chosen = chosen.max(better.simd_eq(best).select(zero, place));
                best = better;
            }
        }
    }
    chosen
}

/// The candidate of a cell that is likeliest to be right: the one with the fewest places in its units.
#[inline(always)]
pub fn likeliest<M: Mask, const H: usize, const W: usize, const N: usize>(frame: &[M], cell: usize) -> M {
    let rows = &frame.as_chunks::<N>().0[..N];
    let (row, column) = (cell / N % N, cell % N);
    let (top, left) = (row / H * H, column / W * W);
    let mut units = [rows[row]; 3];
    for (index, line) in rows.iter().enumerate() {
        units[1][index] = line[column];
    }
    for (segment, line) in units[2].as_chunks_mut::<W>().0.iter_mut().zip(&rows[top..]) {
        segment.copy_from_slice(&line[left..left + W]);
    }
    let rivals = |&digit: &usize| {
        let places = |unit: &[M; N]| unit.iter().map(|&mask| mask >> digit & M::of(1)).sum::<M>().into();
        units.iter().map(places).product::<u32>()
    };
    M::of(bits(rows[row][column].into()).min_by_key(rivals).map_or(0, |digit| 1 << digit))
}
