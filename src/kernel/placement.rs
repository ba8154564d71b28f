//! The six ways in which a digit can sit in a chute: once in each line and once in each square.
//!
//! Laid out as a 3x3 table of triads, by line and square, they are the three falling diagonals and
//! the three rising ones. Every triad lies on one of each.

use super::chute::Chutes;
use super::vector::{Vector, three};
use fearless_simd::Simd;

/// One value for each triad of a chute, by line and square.
pub type Triads<V> = [[V; 3]; 3];

/// One value for each placement, by the square in which it crosses the first line.
#[derive(Clone, Copy)]
pub struct Placements<V> {
    pub falling: [V; 3],
    pub rising: [V; 3],
}

/// Whether a triad lies on a placement. The falling ones are numbered first.
pub const fn covers(number: usize, line: usize, square: usize) -> bool {
    square == if number < 3 { (number + line) % 3 } else { (number - line) % 3 }
}

impl<const N: usize, const STACKS: bool> Chutes<N, STACKS> {
    /// The values on each placement's three triads.
    #[inline(always)]
    pub fn along<S: Simd, V: Vector<S>>(triads: &Triads<V>) -> Placements<[V; 3]> {
        Placements {
            falling: three!(|k, line| Self::beside(triads[line], k, line)),
            rising: three!(|k, line| Self::beside(triads[line], k, 3 - line)),
        }
    }

    /// For each placement, the digits that all three of its triads may hold.
    #[inline(always)]
    pub fn possible<S: Simd, V: Vector<S>>(may: &Triads<V>) -> Placements<V> {
        let Placements { falling, rising } = Self::along(may);
        Placements {
            falling: three!(|k| falling[k][0] & falling[k][1] & falling[k][2]),
            rising: three!(|k| rising[k][0] & rising[k][1] & rising[k][2]),
        }
    }
}
