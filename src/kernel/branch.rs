//! Guessing: how to split a board that deduction cannot finish.
//!
//! The base rule takes the cell with the fewest candidates (minimum remaining values). Once a board is
//! tight, a digit with two placements left in a chute is just as narrow a choice and settles much more,
//! so the best of those is taken instead.

use super::frame::Cut;
use super::placement::{self, Placements, Triads};
use super::propagate::Verdict;
use super::vector::{ALL, LaneSet, Vector, each, lanes_with, three, union};
use crate::geometry::TRIADS;
use fearless_simd::prelude::*;

/// For each chute and placement, the cells of the chute that lie off the placement.
static OFF_PLACEMENT: [[[u16; 81]; 6]; 6] = {
    let mut table = [[[0; 81]; 6]; 6];
    let mut i = 0;
    while i < 6 * 6 * 27 {
        let (chute, number, line, square) = (i / 162, i / 27 % 6, i / 9 % 3, i / 3 % 3);
        if number != placement::falling(line, square) && number != 3 + placement::rising(line, square) {
            table[chute][number][TRIADS[chute][line][square][i % 3] as usize] = ALL;
        }
        i += 1;
    }
    table
};

/// The 81 values from `80 - cell` on mark that one cell.
static ONE_CELL: [u16; 161] = {
    let mut table = [0; 161];
    table[80] = ALL;
    table
};

/// How each lane that is stuck would split.
pub struct Choices<V> {
    /// The lanes that split on a cell; which cell; and its candidates.
    on_cell: LaneSet,
    cell: V,
    candidates: V,
    /// For the other lanes, the chute; and for every chute, its best digits and its placements.
    chute: V,
    digits: [V; 6],
    placements: [[V; 6]; 6],
}

impl<V> Choices<V> {
    #[inline(always)]
    pub fn none<S: Simd>(simd: S) -> Self
    where
        V: Vector<S>,
    {
        let zero = V::splat(simd, 0);
        Choices {
            on_cell: 0,
            cell: zero,
            candidates: zero,
            chute: zero,
            digits: [zero; 6],
            placements: [[zero; 6]; 6],
        }
    }

    /// Chooses for the stuck lanes, and gives those that will split. Each rule is only worked out if some
    /// lane needs it.
    #[inline(always)]
    pub fn choose<S: Simd>(
        &mut self,
        simd: S,
        cells: &[V; 81],
        &Verdict { stuck, still, loose, .. }: &Verdict,
    ) -> LaneSet
    where
        V: Vector<S>,
    {
        self.on_cell = stuck & loose;
        if self.on_cell != stuck {
            let mut best = V::splat(simd, 0);
            for i in 0..3 {
                best = best.max(self.rate_chute::<S, 0>(simd, cells, i));
            }
            for i in 0..3 {
                best = best.max(self.rate_chute::<S, 3>(simd, cells, i));
            }
            self.chute = best & 7;
            self.on_cell |= stuck & lanes_with(best, 0);
        }
        // A cell is the poorer guess, so a lane that is still changing waits instead.
        let waiting = self.on_cell & !still;
        self.on_cell &= still;
        if self.on_cell != 0 {
            self.cell = fewest_candidates(simd, cells) & 127;
            each(self.on_cell).for_each(|lane| {
                self.candidates[lane % V::LEN] = cells[usize::from(self.cell[lane % V::LEN])][lane % V::LEN]
            });
        }
        stuck & !waiting
    }

    /// Finds the best two-way digits of the `index`th chute that is shaped like chute number `SHAPE`.
    /// Gives a key whose low three bits are the chute's number, or 0 if there is no such digit.
    ///
    /// A digit scores a point for each of its triads that would narrow the crossing chute: one whose
    /// cells offer the digit in fewer of the crossing lines than the square as a whole does.
    #[inline(always)]
    fn rate_chute<S: Simd, const SHAPE: usize>(&mut self, simd: S, cells: &[V; 81], index: usize) -> V
    where
        V: Vector<S>,
    {
        let zero = V::splat(simd, 0);
        let cells = if SHAPE == 0 { &cells[index * 27..][..27] } else { &cells[index * 3..][..75] };
        let mut may: Triads<V> = [[zero; 3]; 3];
        let points = three!(|square| {
            let part = three!(|line, i| cells[usize::from(TRIADS[SHAPE][line][square][i])]);
            let crossing = three!(|i| union(three!(|line| part[line][i])));
            add(three!(|line| {
                may[line][square] = union(part[line]);
                may[line][square] & union(three!(|i| crossing[i] & !part[line][i]))
            }))
        });
        // Scores are added in binary, one mask for each bit, so that all nine digits go at once.
        let [ones, carry] = add(three!(|square| points[square][0]));
        let [twos, fours] = add(three!(|square| points[square][1]));
        let score = [fours | (twos & carry), twos ^ carry, ones];

        let Placements { falling, rising } = placement::possible(&may);
        let ([odd_falling, many_falling], [odd_rising, many_rising]) = (add(falling), add(rising));
        // One of each kind, or two of one kind.
        let two_way = (odd_falling & odd_rising & !(many_falling | many_rising))
            | (!(odd_falling | odd_rising) & (many_falling ^ many_rising));

        let (mut digits, mut key) = (two_way, V::splat(simd, 64 + (SHAPE + index) as u16));
        three!(|bit| {
            let none = (digits & score[bit]).simd_eq(0);
            digits = none.select(digits, digits & score[bit]);
            key = none.select(key, key + (32 >> bit));
        });
        self.digits[SHAPE + index] = digits;
        self.placements[SHAPE + index] =
            [falling[0], falling[1], falling[2], rising[0], rising[1], rising[2]];
        digits.simd_eq(0).select(zero, key)
    }

    /// Two cuts that share out a lane's solutions, or `None` if every cell is decided.
    #[inline(always)]
    pub fn cuts<S: Simd>(&self, lane: usize) -> Option<[Cut; 2]>
    where
        V: Vector<S>,
    {
        let (on_cell, lane) = (self.on_cell >> lane & 1 != 0, lane % V::LEN);
        if on_cell {
            let (candidates, cells) =
                (self.candidates[lane], ONE_CELL[80 - usize::from(self.cell[lane])..].first_chunk()?);
            let rest = candidates & (candidates - 1);
            return (rest != 0)
                .then_some([Cut { digits: rest, cells }, Cut { digits: candidates ^ rest, cells }]);
        }
        let chute = usize::from(self.chute[lane]);
        let digits = 1 << self.digits[chute][lane].trailing_zeros();
        let mut both = 0u32;
        for (number, placement) in self.placements[chute].iter().enumerate() {
            both |= u32::from(placement[lane] & digits != 0) << number;
        }
        Some(
            [both.trailing_zeros(), both.ilog2()]
                .map(|number| Cut { digits, cells: &OFF_PLACEMENT[chute][number as usize] }),
        )
    }
}

/// Adds three masks bit by bit: the bits that one or three of them have, and those that two or three have.
#[inline(always)]
fn add<S: Simd, V: Vector<S>>([a, b, c]: [V; 3]) -> [V; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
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
