//! Where to guess: in the narrow cell whose units are the most open and the most blamed.

use super::board::{Mask, Masks};
use fearless_simd::prelude::*;

/// Each lane's cell, counted from 1, or 0 if all its cells are decided. `weights` are laid out as in
/// `Weights`, and `sizes` is scratch space.
#[inline(always)]
pub fn choose<S: Simd, V: Masks<S>, const H: usize, const W: usize, const N: usize>(
    simd: S,
    cells: &[V],
    sizes: &mut [V],
    weights: &[V::Element],
) -> V {
    let zero = V::splat(simd, Mask::of(0));
    let one = V::splat(simd, Mask::of(1));
    let (cells, sizes) = (&cells[..N * N], &mut sizes[..N * N]);
    let (unit_weights, cell_weights) = weights[..(3 * N + N * N) * V::LEN].split_at(3 * N * V::LEN);
    let mut units = [[zero; N]; 3];
    for (unit, weight) in units.as_flattened_mut().iter_mut().zip(unit_weights.chunks_exact(V::LEN)) {
        *unit = V::from_slice(simd, weight);
    }
    let [rows, columns, boxes] = &mut units;

    // Sizes are kept less two, so those of decided cells wrap round and are never the least.
    let mut narrowest = V::splat(simd, Mask::of(N as u32));
    for row in 0..N {
        for stack in 0..H {
            let mut open = zero;
            for index in 0..W {
                let column = stack * W + index;
                let size = cells[row * N + column].count_ones();
                open += size;
                columns[column] += size;
                sizes[row * N + column] = size - (one + one);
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
                let own = V::from_slice(simd, &cell_weights[cell * V::LEN..][..V::LEN]);
                let full = segment + columns[column] + own;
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
