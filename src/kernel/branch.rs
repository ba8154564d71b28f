//! Guessing: how to split a board that deduction cannot finish.
//!
//! The base rule takes the cell with the fewest candidates (minimum remaining values). Once a board is
//! tight, a digit with two placements left in a chute is just as narrow a choice and settles much more,
//! so the best of those is taken instead.

use super::frame::Cut;
use super::placement::{self, Placements, Triads};
use super::propagate::Verdict;
use super::vector::{ALL, LaneSet, Vector, each, lanes_with, three, union};
use crate::model::geometry::TRIADS;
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
    /// The lanes that split on a cell, rather than on two placements.
    on_cell: LaneSet,
    /// The cell; or else the chute, and above its three bits one for each placement.
    place: V,
    /// The cell's candidates, or else the digit.
    digits: V,
}

/// The best two-way digits found so far.
#[derive(Clone, Copy)]
struct Best<V> {
    /// The score above three bits for the chute, or 0 if there is no such digit.
    key: V,
    digits: V,
    /// The chute's placements, falling and then rising.
    placements: [[V; 3]; 2],
}

impl<V> Choices<V> {
    #[inline(always)]
    pub fn none<S: Simd>(simd: S) -> Self
    where
        V: Vector<S>,
    {
        Choices { on_cell: 0, place: V::splat(simd, 0), digits: V::splat(simd, 0) }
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
            let zero = V::splat(simd, 0);
            let mut best = Best { key: zero, digits: zero, placements: [[zero; 3]; 2] };
            for band in 0..3 {
                rate_chute::<S, V, 0>(simd, &cells[band * 27..][..27], band, &mut best);
            }
            for stack in 0..3 {
                rate_chute::<S, V, 3>(simd, &cells[stack * 3..][..75], 3 + stack, &mut best);
            }
            (self.place, self.digits) = (best.key & 7, best.digits & (zero - best.digits));
            for (number, &placement) in best.placements.as_flattened().iter().enumerate() {
                self.place =
                    (placement & self.digits).simd_eq(0).select(self.place, self.place | (8 << number));
            }
            self.on_cell |= stuck & lanes_with(best.key, 0);
        }
        // A cell is the poorer guess, so a lane that is still changing waits instead.
        let waiting = self.on_cell & !still;
        self.on_cell &= still;
        if self.on_cell != 0 {
            let keys = fewest_candidates(simd, cells);
            for lane in each(self.on_cell).map(|lane| lane % V::LEN) {
                self.place[lane] = keys[lane] & 127;
                self.digits[lane] = cells[usize::from(self.place[lane])][lane];
            }
        }
        stuck & !waiting
    }

    /// Two cuts that share out a lane's solutions, or `None` if every cell is decided.
    #[inline(always)]
    pub fn cuts<S: Simd>(&self, lane: usize) -> Option<[Cut; 2]>
    where
        V: Vector<S>,
    {
        let (place, digits) = (usize::from(self.place[lane % V::LEN]), self.digits[lane % V::LEN]);
        if self.on_cell >> lane & 1 != 0 {
            let (rest, cells) = (digits & (digits - 1), ONE_CELL[80 - place..].first_chunk()?);
            return (rest != 0)
                .then_some([Cut { digits: rest, cells }, Cut { digits: digits ^ rest, cells }]);
        }
        let (chute, both) = (place & 7, place >> 3);
        Some(
            [both.trailing_zeros(), both.ilog2()]
                .map(|number| Cut { digits, cells: &OFF_PLACEMENT[chute][number as usize] }),
        )
    }
}

/// Scores the two-way digits of a chute, which is laid out in `cells` as chute number `SHAPE` is in the grid.
///
/// A digit scores a point for each of its triads that would narrow the crossing chute: one whose cells
/// offer the digit in fewer of the crossing lines than the square as a whole does.
#[inline(always)]
fn rate_chute<S: Simd, V: Vector<S>, const SHAPE: usize>(
    simd: S,
    cells: &[V],
    chute: usize,
    best: &mut Best<V>,
) {
    let mut may: Triads<V> = [[V::splat(simd, 0); 3]; 3];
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
    let one_of_each = odd_falling & odd_rising & !(many_falling | many_rising);
    let two_of_a_kind = !(odd_falling | odd_rising) & (many_falling ^ many_rising);

    // From the score's top bit down, keep the digits that have it, if any does.
    let (mut digits, mut key) = (one_of_each | two_of_a_kind, V::splat(simd, 64 + chute as u16));
    three!(|bit| {
        let none = (digits & score[bit]).simd_eq(0);
        digits = none.select(digits, digits & score[bit]);
        key = none.select(key, key + (32 >> bit));
    });
    let key = digits.simd_eq(0).select(best.key, key.max(best.key));
    let same = key.simd_eq(best.key);
    let placements = [
        three!(|k| same.select(best.placements[0][k], falling[k])),
        three!(|k| same.select(best.placements[1][k], rising[k])),
    ];
    *best = Best { key, digits: same.select(best.digits, digits), placements };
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
