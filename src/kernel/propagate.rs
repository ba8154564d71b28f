//! Deduction: the rules that remove candidates, applied to every lane at once with no branch.

use super::placement::{self, Placements, falling, rising};
use super::vector::{ALL, LaneSet, Vector, lanes_with, others, three, union};
use crate::geometry::{TRIADS, UNITS};
use fearless_simd::prelude::*;

/// What a sweep found out. A lane in none of these sets is still making progress.
pub struct Verdict {
    /// Lanes that hold a solution.
    pub solved: LaneSet,
    /// Lanes that hold a contradiction.
    pub dead: LaneSet,
    /// Lanes in which the pass over the stacks removed nothing.
    pub quiet: LaneSet,
}

/// What a pass notices on its way, lane by lane.
struct Signs<V> {
    /// The sum of all candidate masks. Masks only shrink, so an equal sum means no change.
    sum: V,
    /// Zero if a cell has no candidate.
    emptiest: V,
    /// The fewest digits that a triad may hold, and the most that one must.
    fewest: V,
    most: V,
}

/// Applies every rule to the three bands, then to the three stacks.
#[inline(always)]
pub fn sweep<S: Simd, V: Vector<S>>(simd: S, cells: &mut [V; 81]) -> Verdict {
    let (zero, three) = (V::splat(simd, 0), V::splat(simd, 3));
    let mut signs = Signs { sum: zero, emptiest: three, fewest: three, most: three };
    for band in 0..3 {
        pass::<S, V, 0>(simd, &mut cells[band * 27..][..27], &mut signs);
    }
    let halfway = signs.sum;
    // An empty cell stays empty, so only the second half needs to look for one.
    (signs.sum, signs.emptiest) = (zero, three);
    for stack in 0..3 {
        pass::<S, V, 3>(simd, &mut cells[stack * 3..][..75], &mut signs);
    }
    let dead = lanes_with(signs.emptiest, 0) | !lanes_with(signs.most ^ signs.fewest, 0);
    // With this sum and no empty cell, rows that each have every digit have one digit in each cell.
    let filled = lanes_with(signs.sum, 9 * ALL) & !dead;
    let solved = if filled == 0 { 0 } else { filled & complete(simd, cells) };
    Verdict { solved, dead, quiet: lanes_with(signs.sum ^ halfway, 0) }
}

/// One pass over a chute that is laid out in `cells` as chute number `SHAPE` is in the grid.
#[inline(always)]
fn pass<S: Simd, V: Vector<S>, const SHAPE: usize>(simd: S, cells: &mut [V], signs: &mut Signs<V>) {
    let zero = V::splat(simd, 0);
    let at = |line: usize, square: usize, i: usize| usize::from(TRIADS[SHAPE][line][square][i]);

    // From cells to triads: a triad must hold its placed digits, or all it may if those are three.
    let (mut may, mut must) = ([[zero; 3]; 3], [[zero; 3]; 3]);
    three!(|line, square| {
        let triad = three!(|i| cells[at(line, square, i)]);
        let placed = union(three!(|i| (triad[i] & (triad[i] - 1)).simd_eq(0).select(triad[i], zero)));
        let any = union(triad);
        let size = any.count_ones();
        signs.fewest = signs.fewest.min(size);
        may[line][square] = any;
        must[line][square] = size.simd_eq(3).select(any, placed);
    });

    // From triads to placements: one survives if it covers every triad that must hold the digit.
    let (possible, musts) = (placement::possible(&may), placement::along(&must));
    let claimed = Placements {
        falling: three!(|k| union(musts.falling[k])),
        rising: three!(|k| union(musts.rising[k])),
    };
    let open = Placements {
        falling: three!(|k| possible.falling[k] & !others(claimed.falling, k)),
        rising: three!(|k| possible.rising[k] & !others(claimed.rising, k)),
    };

    // Back to cells: a digit that the triad must hold and only one cell can is that cell's digit.
    three!(|line, square| {
        let (down, up) = (falling(line, square), rising(line, square));
        let may = open.falling[down] | open.rising[up];
        let must = !(others(open.falling, down) | others(open.rising, up)) & ALL;
        let size = must.count_ones();
        signs.most = signs.most.max(size);
        let may = size.simd_eq(3).select(must, may);
        let old = three!(|i| cells[at(line, square, i)]);
        three!(|i| {
            let hidden = must & !others(old, i);
            let new = old[i] & hidden.simd_eq(0).select(may, hidden);
            signs.emptiest = signs.emptiest.min(new);
            signs.sum += new;
            cells[at(line, square, i)] = new;
        });
    });
}

/// The lanes in which every unit has all nine digits.
#[inline(always)]
fn complete<S: Simd, V: Vector<S>>(simd: S, cells: &[V; 81]) -> LaneSet {
    let mut common = V::splat(simd, ALL);
    three!(|kind| three!(|i, j| {
        let unit = UNITS[kind * 9 + i * 3 + j];
        common &= union(three!(|k| union(three!(|l| cells[usize::from(unit[k * 3 + l])]))));
    }));
    lanes_with(common, ALL)
}
