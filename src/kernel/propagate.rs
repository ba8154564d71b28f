//! Deduction: the rules that remove candidates, applied to every lane at once with no branch.

use super::chute::{Bands, Chutes, Stacks, boards_with, total};
use super::mask::{ALL, if_single, size, size_shift};
use super::placement::Placements;
use super::vector::{LaneSet, Vector, lanes_with, others, three, union};
use fearless_simd::prelude::*;
use std::hint;

/// The sweeps in a round. Between rounds lanes guess, backtrack and refill, which costs about as much as
/// a sweep, so it pays to do that less often even though some lanes wait.
pub const SWEEPS: u64 = 2;
/// The sweeps in a run. They solve half of the 17-clue boards.
const RUN_SWEEPS: u64 = 11;
/// The sweeps that a run counts as: it takes as long as this many in rounds.
pub const RUN_COST: u64 = 5;
/// A board whose last sweep tied no more digits than this to triads is better off guessing.
const SLOW_PROGRESS: u16 = 2;
/// A board is loose while the triads of its stacks may hold more digits than this, of at most 243.
const LOOSE: u16 = 160;

/// What a round found out. The first three sets are disjoint, and a board in none is still making progress.
pub struct Verdict {
    /// Boards that are solved.
    pub solved: LaneSet,
    /// Boards that hold a contradiction.
    pub dead: LaneSet,
    /// Boards that have all but stopped changing.
    pub stuck: LaneSet,
    /// Stuck boards in which the last sweep tied no digit at all.
    pub still: LaneSet,
    /// Boards that are wide open.
    pub loose: LaneSet,
}

/// The rules that a sweep applies.
#[derive(Clone, Copy)]
enum Rules {
    All,
    /// Those that count no digits.
    Quick,
}

impl Rules {
    /// The `digits` where their `size` fills a triad, if that is a rule, and elsewhere `otherwise`.
    #[inline(always)]
    fn if_three<S: Simd, V: Vector<S>>(self, size: V, digits: V, otherwise: V) -> V {
        match self {
            Rules::All => size.simd_eq(3 << size_shift(size.token())).select(digits, otherwise),
            Rules::Quick => otherwise,
        }
    }
}

/// What a sweep notices on its way, lane by lane, as sizes.
struct Signs<V> {
    /// How many digits the stacks' triads may hold in all, and the fewest that any triad may.
    may: V,
    fewest: V,
    /// How many digits the stacks' triads must hold in all, and the most that any triad must.
    must: V,
    most: V,
}

/// Sweeps twice, and says where each of the `busy` boards stands.
#[inline(always)]
pub fn round<S: Simd, V: Vector<S>, const N: usize>(simd: S, cells: &mut [V; N], busy: LaneSet) -> Verdict {
    // Hiding the count keeps this a loop. Unrolled, it overflows the CPU's cache of decoded instructions.
    let (mut left, mut before) = (hint::black_box(SWEEPS), V::splat(simd, 0));
    let signs = loop {
        let signs = sweep(simd, cells, Rules::All);
        left -= 1;
        if left == 0 {
            break signs;
        }
        before = signs.must;
    };
    // Every triad holds exactly three digits. A contradiction lasts, so the last sweep sees them all.
    let (alive, solved) = judge(simd, cells, busy, signs.most ^ signs.fewest);
    let (progress, shift) = (total::<S, V, N>(signs.must - before), size_shift(simd));
    Verdict {
        solved,
        dead: busy & !alive,
        stuck: alive & !solved & lanes_with(progress.saturating_sub(SLOW_PROGRESS << shift), 0),
        still: lanes_with(progress, 0),
        loose: !lanes_with(total::<S, V, N>(signs.may).saturating_sub(LOOSE << shift), 0),
    }
}

/// Sweeps many times with the quick rules, and says which of the `busy` boards are solved.
#[inline(always)]
pub fn run<S: Simd, V: Vector<S>, const N: usize>(simd: S, cells: &mut [V; N], busy: LaneSet) -> LaneSet {
    for _ in 0..hint::black_box(RUN_SWEEPS) {
        sweep(simd, cells, Rules::Quick);
    }
    judge(simd, cells, busy, V::splat(simd, 0)).1
}

/// Of the `busy` boards, those that have no empty cell and no bit in `faults`, and those that are solved.
#[inline(always)]
fn judge<S: Simd, V: Vector<S>, const N: usize>(
    simd: S,
    cells: &[V; N],
    busy: LaneSet,
    faults: V,
) -> (LaneSet, LaneSet) {
    let (mut sum, mut emptiest) = (V::splat(simd, 0), V::splat(simd, ALL));
    for &[a, b, c] in cells.as_chunks().0 {
        (sum, emptiest) = (sum.saturating_add(a + b + c), emptiest.min(a.min(b).min(c)));
    }
    let empty = V::splat(simd, 1).saturating_sub(emptiest);
    let alive = busy & boards_with::<S, V, N>(faults | empty, 0);
    // With this sum and no empty cell, rows that each have every digit have one digit in each cell.
    let filled = alive & lanes_with(total::<S, V, N>(sum), 9 * ALL);
    (alive, if filled == 0 { 0 } else { filled & complete(simd, cells) })
}

/// Applies the rules to the three bands, then to the three stacks.
#[inline(always)]
fn sweep<S: Simd, V: Vector<S>, const N: usize>(simd: S, cells: &mut [V; N], rules: Rules) -> Signs<V> {
    let (zero, three) = (V::splat(simd, 0), V::splat(simd, 3 << size_shift(simd)));
    let mut signs = Signs { may: zero, fewest: three, must: zero, most: three };
    for band in 0..Bands::<N>::APART {
        Bands::pass(simd, cells, band, rules, &mut signs);
    }
    // The bands' totals go unused, and so cost nothing.
    (signs.may, signs.must) = (zero, zero);
    for stack in 0..Stacks::<N>::APART {
        Stacks::pass(simd, cells, stack, rules, &mut signs);
    }
    signs
}

/// The boards in which every unit has all nine digits.
#[inline(always)]
pub fn complete<S: Simd, V: Vector<S>, const N: usize>(simd: S, cells: &[V; N]) -> LaneSet {
    let mut common = V::splat(simd, ALL);
    for chute in 0..Bands::<N>::APART {
        common &= Bands::in_every_unit(cells, chute) & Stacks::in_every_unit(cells, chute);
    }
    boards_with::<S, V, N>(common, ALL)
}

impl<const N: usize, const STACKS: bool> Chutes<N, STACKS> {
    /// One pass over a chute.
    #[inline(always)]
    fn pass<S: Simd, V: Vector<S>>(
        simd: S,
        cells: &mut [V; N],
        chute: usize,
        rules: Rules,
        signs: &mut Signs<V>,
    ) {
        let zero = V::splat(simd, 0);

        // A placement stays open for the digits that each of its three triads allows.
        let mut open = Placements { falling: [!zero; 3], rising: [!zero; 3] };
        for line in Self::lines() {
            // A triad must hold its placed digits, or all that it may if those are three.
            let (mut may, mut must) = ([zero; 3], [zero; 3]);
            three!(|square| if square < Self::APART {
                let triad = three!(|i| cells[Self::at(chute, line, square, i)]);
                let placed = union(three!(|i| if_single(triad[i])));
                may[square] = union(triad);
                let size = size(may[square]);
                signs.fewest = signs.fewest.min(size);
                signs.may = signs.may.saturating_add(size);
                must[square] = rules.if_three(size, may[square], placed);
            });
            let allowed = three!(|square| may[square] & !others(Self::round_from(must, square), 0));
            open = Self::next_line(Placements {
                falling: three!(|square| open.falling[square] & allowed[square]),
                rising: three!(|square| open.rising[square] & allowed[square]),
            });
        }

        for line in Self::lines() {
            let may = three!(|square| open.falling[square] | open.rising[square]);
            open = Self::next_line(open);
            three!(|square| if square < Self::APART {
                // A triad must hold what the rest of its line may not. If those are three, they fill it.
                let must = !others(Self::round_from(may, square), 0) & ALL;
                let size = size(must);
                signs.most = signs.most.max(size);
                signs.must = signs.must.saturating_add(size);
                let may = rules.if_three(size, must, may[square]);
                let old = three!(|i| cells[Self::at(chute, line, square, i)]);
                three!(|i| {
                    // A digit that the triad must hold and only one cell can is that cell's digit. One that a
                    // band leaves a single place is found in the stack, so the bands need not look.
                    let hidden = if STACKS { must & !others(old, i) } else { zero };
                    cells[Self::at(chute, line, square, i)] = old[i] & hidden.simd_eq(0).select(may, hidden);
                });
            });
        }
    }

    /// The digits that every line of a chute has and, in a band, every square.
    #[inline(always)]
    fn in_every_unit<S: Simd, V: Vector<S>>(cells: &[V; N], chute: usize) -> V {
        let triads = three!(|line, square| union(three!(|i| cells[Self::at(chute, line, square, i)])));
        let [a, b, c] = three!(|line| union(Self::round_from(triads[line], 0)));
        let [d, e, f] = three!(|square| union(three!(|line| triads[line][square])));
        if STACKS { a & b & c } else { a & b & c & d & e & f }
    }
}
