//! Deduction: the rules that remove candidates, applied to every lane at once with no branch.

use super::placement::{self, Placements, falling, rising};
use super::vector::{ALL, LaneSet, Vector, lanes_with, others, three, union};
use crate::model::geometry::{TRIADS, UNITS};
use fearless_simd::prelude::*;
use std::hint;

/// The sweeps in a round. Between rounds lanes guess, backtrack and refill, which costs about as much as
/// a sweep, so it pays to do that less often even though some lanes wait.
pub const SWEEPS: u64 = 2;
/// A lane whose last sweep tied no more digits than this to triads is better off guessing.
const SLOW_PROGRESS: u16 = 2;
/// A board is loose while the triads of its stacks may hold more digits than this, of at most 243.
const LOOSE: u16 = 160;

/// What a round found out. A lane in none of the first three sets is still making progress.
pub struct Verdict {
    /// Lanes that hold a solution.
    pub solved: LaneSet,
    /// Lanes that hold a contradiction.
    pub dead: LaneSet,
    /// Lanes that have all but stopped changing.
    pub stuck: LaneSet,
    /// Stuck lanes in which the last sweep tied no digit at all.
    pub still: LaneSet,
    /// Lanes that are wide open.
    pub loose: LaneSet,
}

/// What a sweep notices on its way, lane by lane.
struct Signs<V> {
    /// How many digits the stacks' triads may hold in all, and the fewest that any triad may.
    may: V,
    fewest: V,
    /// How many digits the stacks' triads must hold in all, and the most that any triad must.
    must: V,
    most: V,
}

/// Sweeps twice, and says where each lane stands.
#[inline(always)]
pub fn round<S: Simd, V: Vector<S>>(simd: S, cells: &mut [V; 81]) -> Verdict {
    // Hiding the count keeps this a loop. Unrolled, it overflows the CPU's cache of decoded instructions.
    let (mut left, mut before) = (hint::black_box(SWEEPS), V::splat(simd, 0));
    let signs = loop {
        let signs = sweep(simd, cells);
        left -= 1;
        if left == 0 {
            break signs;
        }
        before = signs.must;
    };
    let (mut sum, mut emptiest) = (V::splat(simd, 0), V::splat(simd, ALL));
    for &[a, b, c] in cells.as_chunks().0 {
        (sum, emptiest) = (sum + (a + b + c), emptiest.min(a.min(b).min(c)));
    }
    // Every triad holds exactly three digits. A contradiction lasts, so the last sweep sees them all.
    let dead = lanes_with(emptiest, 0) | !lanes_with(signs.most ^ signs.fewest, 0);
    // With this sum and no empty cell, rows that each have every digit have one digit in each cell.
    let filled = lanes_with(sum, 9 * ALL) & !dead;
    Verdict {
        solved: if filled == 0 { 0 } else { filled & complete(simd, cells) },
        dead,
        stuck: lanes_with(signs.must.saturating_sub(before + SLOW_PROGRESS), 0),
        still: lanes_with(signs.must ^ before, 0),
        loose: !lanes_with(signs.may.saturating_sub(LOOSE), 0),
    }
}

/// Applies every rule to the three bands, then to the three stacks.
#[inline(always)]
fn sweep<S: Simd, V: Vector<S>>(simd: S, cells: &mut [V; 81]) -> Signs<V> {
    let (zero, three) = (V::splat(simd, 0), V::splat(simd, 3));
    let mut signs = Signs { may: zero, fewest: three, must: zero, most: three };
    for band in 0..3 {
        pass::<S, V, 0>(simd, cells, band * 27, &mut signs);
    }
    // The bands' totals go unused, and so cost nothing.
    (signs.may, signs.must) = (zero, zero);
    for stack in 0..3 {
        pass::<S, V, 3>(simd, cells, stack * 3, &mut signs);
    }
    signs
}

/// One pass over the chute that lies `offset` cells on from chute number `SHAPE`.
#[inline(always)]
fn pass<S: Simd, V: Vector<S>, const SHAPE: usize>(
    simd: S,
    cells: &mut [V; 81],
    offset: usize,
    signs: &mut Signs<V>,
) {
    let zero = V::splat(simd, 0);
    let at = |line: usize, square: usize, i: usize| offset + usize::from(TRIADS[SHAPE][line][square][i]);

    // From cells to triads: a triad must hold its placed digits, or all it may if those are three.
    let (mut may, mut must) = ([[zero; 3]; 3], [[zero; 3]; 3]);
    three!(|line, square| {
        let triad = three!(|i| cells[at(line, square, i)]);
        let placed = union(three!(|i| if_single(triad[i])));
        let any = union(triad);
        let size = any.count_ones();
        signs.fewest = signs.fewest.min(size);
        signs.may = signs.may.saturating_add(size);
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
        signs.must = signs.must.saturating_add(size);
        let may = size.simd_eq(3).select(must, may);
        let old = three!(|i| cells[at(line, square, i)]);
        three!(|i| {
            let hidden = must & !others(old, i);
            let new = old[i] & hidden.simd_eq(0).select(may, hidden);

            cells[at(line, square, i)] = new;
        });
    });
}

/// A mask that has one digit, or else zero.
#[inline(always)]
fn if_single<S: Simd, V: Vector<S>>(mask: V) -> V {
    // The XOR is twice the lowest bit, less one, which any higher bit outweighs.
    (mask ^ (mask - 1)).saturating_sub(mask - 1)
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
