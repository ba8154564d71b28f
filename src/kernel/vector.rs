//! The vector types that the kernel is generic over, and the helpers that all its parts use.

use crate::model::bits;
use fearless_simd::prelude::*;

/// The lanes in the widest vector.
pub const MAX_LANES: usize = 32;

/// A vector of 16-bit lanes.
pub trait Vector<S: Simd>: SimdInt<S, Element = u16> {}
impl<S: Simd, V: SimdInt<S, Element = u16>> Vector<S> for V {}

/// A set of lanes, one bit each.
pub type LaneSet = u32;

/// The lanes of a set, lowest first.
#[inline(always)]
pub fn each(lanes: LaneSet) -> impl Iterator<Item = usize> {
    bits(lanes)
}

/// The lanes in which a vector holds `value`.
#[inline(always)]
pub fn lanes_with<S: Simd, V: Vector<S>>(vector: V, value: u16) -> LaneSet {
    vector.simd_eq(value).to_bitmask() as LaneSet
}

/// The array of an expression's three values, for an index of 0, 1 and 2. Unlike a loop or a closure
/// it is always unrolled and inlined, which keeps table look-ups constant and vectors in registers.
macro_rules! three {
    (|$i:ident| $value:expr) => {
        [three!($i = 0, $value), three!($i = 1, $value), three!($i = 2, $value)]
    };
    (|$i:ident, $j:ident| $value:expr) => {
        three!(|$i| three!(|$j| $value))
    };
    ($i:ident = $index:literal, $value:expr) => {{
        let $i: usize = $index;
        $value
    }};
}
pub(super) use three;

/// The bits that any of three vectors has.
#[inline(always)]
pub fn union<S: Simd, V: Vector<S>>([a, b, c]: [V; 3]) -> V {
    a | b | c
}

/// The bits that either of the two vectors other than number `i` has.
#[inline(always)]
pub fn others<S: Simd, V: Vector<S>>(vectors: [V; 3], i: usize) -> V {
    vectors[(i + 1) % 3] | vectors[(i + 2) % 3]
}

/// Adds three masks bit by bit: the bits that one or three of them have, and those that two or three have.
#[inline(always)]
pub fn add<S: Simd, V: Vector<S>>([a, b, c]: [V; 3]) -> [V; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}
