//! The two ways in which cells lie in vectors, behind one view of a chute, so that each rule is written once.
//!
//! *Many* boards take 81 vectors, one for each cell, with a board in each lane. A *lone* board takes nine, one
//! for each place within a square, with a square in each of 16 lanes:
//!
//! ```text
//! 0 1 2 0
//! 3 4 5 3     The last row and column repeat the first, so they never tell of anything new.
//! 6 7 8 6
//! 0 1 2 0
//! ```
//!
//! Then the first square of the first chute stands for all nine. The rules still speak of three squares, and
//! the compiler drops what they work out for the other two, since nothing keeps it.

use super::vector::{LaneSet, Vector, lanes_with};
use crate::model::geometry::TRIADS;
use fearless_simd::prelude::*;
use std::{hint, ops::Range};

/// How many vectors hold many boards, and a lone one.
pub const MANY: usize = 81;
pub const LONE: usize = 9;

/// For each vector of a lone board, the cell in each lane.
pub const LONE_CELLS: [[u8; 16]; LONE] = {
    let mut cells = [[0; 16]; LONE];
    let mut i = 0;
    while i < LONE * 16 {
        let (place, lane) = (i / 16, i % 16);
        cells[place][lane] = TRIADS[lane / 4 % 3][place / 3][lane % 4 % 3][place % 3];
        i += 1;
    }
    cells
};

/// For each cell, the vector of a lone board that holds it, and the lane.
pub const LONE_PLACES: [(u8, u8); 81] = {
    let (mut places, mut cell) = ([(0, 0); 81], 0);
    while cell < 81 {
        places[cell as usize] = (cell / 9 % 3 * 3 + cell % 3, cell / 27 * 4 + cell % 9 / 3);
        cell += 1;
    }
    places
};

/// The bands or the stacks of cells that lie in `N` vectors.
pub struct Chutes<const N: usize, const STACKS: bool>;

pub type Bands<const N: usize> = Chutes<N, false>;
pub type Stacks<const N: usize> = Chutes<N, true>;

impl<const N: usize, const STACKS: bool> Chutes<N, STACKS> {
    /// How many chutes have vectors of their own, and how many squares of each.
    pub const APART: usize = if N == LONE { 1 } else { 3 };

    /// The numbers of a chute's lines. Hiding the end keeps a loop over many boards' lines a loop: unrolled,
    /// it runs out of registers.
    #[inline(always)]
    pub fn lines() -> Range<usize> {
        0..if N == MANY { hint::black_box(3).min(3) } else { 3 }
    }

    /// The vector that holds cell `i` of a triad.
    #[inline(always)]
    pub const fn at(chute: usize, line: usize, square: usize, i: usize) -> usize {
        match (N, STACKS) {
            (LONE, false) => line * 3 + i,
            (LONE, true) => i * 3 + line,
            (_, false) => chute * 27 + line * 9 + square * 3 + i,
            (_, true) => chute * 3 + line + square * 27 + i * 9,
        }
    }

    /// Of a value for each square of a chute, that of the square which is `by` further on, wrapping round.
    #[inline(always)]
    pub fn beside<S: Simd, V: Vector<S>>(values: [V; 3], square: usize, by: usize) -> V {
        if N == MANY || by.is_multiple_of(3) {
            return values[(square + by) % 3];
        }
        let bytes = const { [Self::turn(1), Self::turn(2)] }[by % 3 - 1];
        let simd = values[0].token();
        values[square].swizzle_dyn(V::Bytes::from_slice(simd, &bytes[..2 * V::LEN]))
    }

    /// For each byte of a lone board's vector, the byte that lies `by` squares further on.
    const fn turn(by: usize) -> [u8; 64] {
        let (mut bytes, mut i) = ([0; 64], 0);
        while i < 32 {
            let (row, column) = (i / 8, i / 2 % 4);
            let lane = if STACKS { (row + by) % 3 * 4 + column } else { row * 4 + (column + by) % 3 };
            bytes[i] = (2 * lane + i % 2) as u8;
            i += 1;
        }
        bytes
    }

    /// The values of a chute's three squares, starting with that of `square`.
    #[inline(always)]
    pub fn round_from<S: Simd, V: Vector<S>>(values: [V; 3], square: usize) -> [V; 3] {
        [values[square], Self::beside(values, square, 1), Self::beside(values, square, 2)]
    }

    /// `mark` and the number of the chute, bands first. A lone board has them in each chute's first square.
    #[inline(always)]
    pub fn numbers<S: Simd, V: Vector<S>>(simd: S, chute: usize, mark: u16) -> V {
        let first = if STACKS { mark + 3 } else { mark };
        if N == MANY {
            return V::splat(simd, first + chute as u16);
        }
        let (mut numbers, step) = ([0; 32], if STACKS { 1 } else { 4 });
        (numbers[0], numbers[step], numbers[2 * step]) = (first, first + 1, first + 2);
        V::from_slice(simd, &numbers[..V::LEN])
    }
}

/// Each board's total, from a sum over the squares that have vectors of their own.
#[inline(always)]
pub fn total<S: Simd, V: Vector<S>, const N: usize>(sum: V) -> V {
    if N == MANY {
        return sum;
    }
    let [a, b, c] = Bands::<N>::round_from([sum; 3], 0);
    let [a, b, c] = Stacks::<N>::round_from([a.saturating_add(b).saturating_add(c); 3], 0);
    a.saturating_add(b).saturating_add(c)
}

/// The boards for which a vector holds `value` in every square. A lone board is number 0.
#[inline(always)]
pub fn boards_with<S: Simd, V: Vector<S>, const N: usize>(vector: V, value: u16) -> LaneSet {
    let lanes = lanes_with(vector, value);
    if N == MANY { lanes } else { LaneSet::from(lanes == 0xffff) }
}
