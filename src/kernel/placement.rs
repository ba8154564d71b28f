//! The six ways in which a digit can sit in a chute: once in each line and once in each square.
//!
//! Laid out as a 3x3 table of triads, by line and square, they are the three falling diagonals and
//! the three rising ones. Every triad lies on one of each.

use super::chute::Chutes;
use super::vector::{Vector, three};
use fearless_simd::Simd;

/// One value for each triad of a chute, by line and square.
pub type Triads<V> = [[V; 3]; 3];

/// One value for each placement, by the square in which it crosses a line: the first, unless said otherwise.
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
    /// The same placements, by the squares in which they cross the next line.
    #[inline(always)]
    pub fn next_line<S: Simd, V: Vector<S>>(placements: Placements<V>) -> Placements<V> {
        Placements {
            falling: three!(|square| Self::beside(placements.falling, square, 2)),
            rising: three!(|square| Self::beside(placements.rising, square, 1)),
        }
    }

    /// For each placement, the digits that all three of its triads have.
    #[inline(always)]
    pub fn possible<S: Simd, V: Vector<S>>(&[top, middle, bottom]: &Triads<V>) -> Placements<V> {
        Placements {
            falling: three!(|k| top[k] & Self::beside(middle, k, 1) & Self::beside(bottom, k, 2)),
            rising: three!(|k| top[k] & Self::beside(middle, k, 2) & Self::beside(bottom, k, 1)),
        }
    }
}
