//! The six ways in which a digit can sit in a chute: once in each line and once in each square.
//!
//! Laid out as a 3x3 table of triads, by line and square, they are the three falling diagonals and
//! the three rising ones. Every triad lies on one of each.

use super::vector::{Vector, three};
use fearless_simd::Simd;

/// One value for each triad of a chute, by line and square.
pub type Triads<V> = [[V; 3]; 3];

/// One value for each placement.
#[derive(Clone, Copy)]
pub struct Placements<V> {
    pub falling: [V; 3],
    pub rising: [V; 3],
}

/// The falling diagonal through a triad.
#[inline(always)]
pub const fn falling(line: usize, square: usize) -> usize {
    (square + 3 - line) % 3
}

/// The rising diagonal through a triad.
#[inline(always)]
pub const fn rising(line: usize, square: usize) -> usize {
    (square + line) % 3
}

/// The values on each placement's three triads.
#[inline(always)]
pub fn along<V: Copy>(triads: &Triads<V>) -> Placements<[V; 3]> {
    Placements {
        falling: three!(|k, line| triads[line][(k + line) % 3]),
        rising: three!(|k, line| triads[line][(k + 3 - line) % 3]),
    }
}

/// For each placement, the digits that all three of its triads may hold.
#[inline(always)]
pub fn possible<S: Simd, V: Vector<S>>(may: &Triads<V>) -> Placements<V> {
    let Placements { falling, rising } = along(may);
    Placements {
        falling: three!(|k| falling[k][0] & falling[k][1] & falling[k][2]),
        rising: three!(|k| rising[k][0] & rising[k][1] & rising[k][2]),
    }
}
