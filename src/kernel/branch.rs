//! Guessing: how to split a board that deduction cannot finish.
//!
//! The base rule takes the cell with the fewest candidates (minimum remaining values). Once a board is
//! tight, a digit with two placements left in a chute is just as narrow a choice and settles much more,
//! so the best of those is taken instead.

use super::chute::{Bands, Chutes, LONE_PLACES, MANY, Stacks};
use super::cut::Cut;
use super::mask::{size, size_shift};
use super::placement::{Placements, Triads};
use super::propagate::Verdict;
use super::vector::{LaneSet, Vector, add, each, lanes_with, three, union};
use fearless_simd::prelude::*;

/// A chute's key is 0 if it has no two-way digit, and otherwise `1 s s s s c c c`: a score, and the chute.
const HAS_DIGIT: u16 = 128;

/// How each board that is stuck would split.
pub struct Choices<V> {
    /// The boards that split on a cell, rather than on two placements.
    on_cell: LaneSet,
    /// The cell; or else the chute, and above its three bits one for each placement.
    place: V,
    /// The cell's candidates, or else the digit.
    digits: V,
}

/// The best two-way digits found so far.
#[derive(Clone, Copy)]
struct Best<V> {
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

    /// Chooses for the stuck boards, and gives those that will split. Each rule is only worked out if some
    /// board needs it.
    #[inline(always)]
    pub fn choose<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        cells: &[V; N],
        &Verdict { stuck, still, loose, .. }: &Verdict,
    ) -> LaneSet
    where
        V: Vector<S>,
    {
        self.on_cell = stuck & loose;
        if self.on_cell != stuck {
            self.on_cell |= stuck & self.choose_placements(simd, cells);
        }
        // A cell is the poorer guess, so a board that is still changing waits instead.
        let waiting = self.on_cell & !still;
        self.on_cell &= still;
        if self.on_cell != 0 {
            match cells.first_chunk() {
                Some(many) => self.choose_cells(simd, many),
                None => self.choose_cells(simd, &in_every_lane(simd, cells)),
            }
        }
        stuck & !waiting
    }

    /// Gives the boards that have no two-way digit.
    #[inline(always)]
    fn choose_placements<S: Simd, const N: usize>(&mut self, simd: S, cells: &[V; N]) -> LaneSet
    where
        V: Vector<S>,
    {
        let zero = V::splat(simd, 0);
        let mut best = Best { key: zero, digits: zero, placements: [[zero; 3]; 2] };
        for band in 0..Bands::<N>::APART {
            Bands::rate(simd, cells, band, &mut best);
        }
        for stack in 0..Stacks::<N>::APART {
            Stacks::rate(simd, cells, stack, &mut best);
        }
        (self.place, self.digits) = (best.key & 7, best.digits & (zero - best.digits));
        for (number, &placement) in best.placements.as_flattened().iter().enumerate() {
            self.place = (placement & self.digits).simd_eq(0).select(self.place, self.place | (8 << number));
        }
        if N == MANY {
            return lanes_with(best.key, 0);
        }
        // These lanes have the chutes' first squares.
        let top = [0, 1, 2, 4, 8].iter().fold(0, |top, &lane| top.max(best.key[lane] << 4 | lane as u16));
        let lane = usize::from(top % 16);
        (self.place, self.digits) = (V::splat(simd, self.place[lane]), V::splat(simd, self.digits[lane]));
        LaneSet::from(top < 16)
    }

    #[inline(never)]
    fn choose_cells<S: Simd>(&mut self, simd: S, cells: &[V; MANY])
    where
        V: Vector<S>,
    {
        let keys = simd.vectorize(
            #[inline(always)]
            || fewest_candidates(simd, cells),
        );
        for lane in each(self.on_cell).map(|lane| lane % V::LEN) {
            self.place[lane] = keys[lane] & 127;
            self.digits[lane] = cells[usize::from(self.place[lane])][lane];
        }
    }

    /// Two cuts that share out a board's solutions, or `None` if every cell is decided.
    #[inline(always)]
    pub fn cuts<S: Simd>(&self, lane: usize) -> Option<[Cut; 2]>
    where
        V: Vector<S>,
    {
        let (place, digits) = (usize::from(self.place[lane % V::LEN]), self.digits[lane % V::LEN]);
        if self.on_cell >> lane & 1 != 0 {
            let rest = digits & (digits - 1);
            return (rest != 0)
                .then_some([Cut::from_cell(rest, place), Cut::from_cell(digits ^ rest, place)]);
        }
        let (chute, both) = (place & 7, place >> 3);
        Some([
            Cut::to_placement(digits, chute, both.trailing_zeros()),
            Cut::to_placement(digits, chute, both.ilog2()),
        ])
    }
}

/// A lone board, as many that are all the same.
#[inline(always)]
fn in_every_lane<S: Simd, V: Vector<S>>(simd: S, lone: &[V]) -> [V; MANY] {
    let mut cells = [V::splat(simd, 0); MANY];
    for (cell, &(place, lane)) in cells.iter_mut().zip(&LONE_PLACES) {
        *cell = V::splat(simd, lone[usize::from(place)][usize::from(lane)]);
    }
    cells
}

impl<const N: usize, const STACKS: bool> Chutes<N, STACKS> {
    /// Scores a chute's two-way digits by how much either choice would narrow the crossing chutes.
    ///
    /// Where a square offers the digit in two triads, it gives a point for each crossing line that just one
    /// of them offers it in, or three points if they have no such line in common.
    #[inline(always)]
    fn rate<S: Simd, V: Vector<S>>(simd: S, cells: &[V; N], chute: usize, best: &mut Best<V>) {
        let zero = V::splat(simd, 0);
        // Scores are added in binary, one mask for each bit, so that all nine digits go at once.
        let (mut may, mut points): (Triads<V>, _) = ([[zero; 3]; 3], [[zero; 3]; 2]);
        three!(|square| {
            let part = three!(|line, i| cells[Self::at(chute, line, square, i)]);
            let [a, b, c] = three!(|line| union(part[line]));
            (may[0][square], may[1][square], may[2][square]) = (a, b, c);
            let alone = three!(|i| part[0][i] ^ part[1][i] ^ part[2][i]);
            let shared = union(three!(|i| (part[0][i] | part[1][i]) & !alone[i]));
            let [ones, twos] = add(alone);
            points[0][square] = !((shared & !ones) | (a ^ b ^ c));
            points[1][square] = twos & !(a ^ b ^ c);
        });
        let [ones, carry] = add(Self::round_from(points[0], 0));
        let [twos, fours] = add(Self::round_from(points[1], 0));
        let score = [fours & twos & carry, fours ^ (twos & carry), twos ^ carry, ones];

        let Placements { falling, rising } = Self::possible(&may);
        let (falling, rising) = (Self::round_from(falling, 0), Self::round_from(rising, 0));
        let ([odd_falling, many_falling], [odd_rising, many_rising]) = (add(falling), add(rising));
        let one_of_each = odd_falling & odd_rising & !(many_falling | many_rising);
        let two_of_a_kind = !(odd_falling | odd_rising) & (many_falling ^ many_rising);

        // From the score's top bit down, keep the digits that have it, if any does.
        let (mut digits, mut key) =
            (one_of_each | two_of_a_kind, Self::numbers::<S, V>(simd, chute, HAS_DIGIT));
        for (bit, &has_it) in score.iter().enumerate() {
            let none = (digits & has_it).simd_eq(0);
            digits = none.select(digits, digits & has_it);
            key += none.select(zero, V::splat(simd, 64 >> bit));
        }
        let key = digits.simd_eq(0).select(best.key, key.max(best.key));
        let same = key.simd_eq(best.key);
        let placements = [
            three!(|k| same.select(best.placements[0][k], falling[k])),
            three!(|k| same.select(best.placements[1][k], rising[k])),
        ];
        *best = Best { key, digits: same.select(best.digits, digits), placements };
    }
}

/// Minimum remaining values: a key whose low seven bits are the open cell with the fewest candidates.
/// Ties go to the cell with the most candidates in its row, column and square, where a guess does most.
#[inline(always)]
fn fewest_candidates<S: Simd, V: Vector<S>>(simd: S, cells: &[V; MANY]) -> V {
    let (zero, shift) = (V::splat(simd, 0), size_shift(simd));
    let (mut sizes, mut rows, mut columns, mut squares) = ([zero; 81], [zero; 9], [zero; 9], [zero; 9]);
    let mut fewest = !zero;
    for row in 0..9 {
        three!(|stack, i| {
            let column = stack * 3 + i;
            let size = size(cells[row * 9 + column]);
            sizes[row * 9 + column] = size;
            // A decided cell wraps round to a large value.
            fewest = fewest.min(size - (2 << shift));
            rows[row] += size;
            columns[column] += size;
            squares[row / 3 * 3 + stack] += size;
        });
    }
    fewest += 2 << shift;
    let mut best = zero;
    for row in 0..9 {
        three!(|stack, i| {
            let (column, cell) = (stack * 3 + i, row * 9 + stack * 3 + i);
            let key =
                ((rows[row] + squares[row / 3 * 3 + stack] + columns[column]) << (7 - shift)) | cell as u16;
            best = best.max(sizes[cell].simd_eq(fewest).select(key, zero));
        });
    }
    best
}
