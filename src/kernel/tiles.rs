//! Transposes square tiles of cells by lanes, so that a board moves 128 bits at a time.

use fearless_simd::prelude::*;

/// The side of a tile: the elements in 128 bits, the span within which every instruction set shuffles fast.
pub const fn tile<Element>() -> usize {
    16 / size_of::<Element>()
}

/// Transposes every whole tile of 16-bit or 32-bit lanes. A second flip undoes the first.
#[inline(always)]
pub fn flip<S: Simd, V: SimdInt<S>>(simd: S, cells: &mut [V]) {
    if tile::<V::Element>() == 8 {
        for group in cells.as_chunks_mut().0 {
            *group = riffle_eight(simd, riffle_eight(simd, riffle_eight(simd, *group)));
        }
    } else {
        for group in cells.as_chunks_mut().0 {
            *group = riffle_four(simd, riffle_four(simd, *group));
        }
    }
}

/// One perfect shuffle of each tile's 64 values; three make a transposition.
#[inline(always)]
fn riffle_eight<S: Simd, V: SimdInt<S>>(simd: S, v: [V; 8]) -> [V; 8] {
    let [(a, b), (c, d), (e, f), (g, h)] =
        [zip(simd, v[0], v[4]), zip(simd, v[1], v[5]), zip(simd, v[2], v[6]), zip(simd, v[3], v[7])];
    [a, b, c, d, e, f, g, h]
}

/// The same for 16 values, which take two.
#[inline(always)]
fn riffle_four<S: Simd, V: SimdInt<S>>(simd: S, v: [V; 4]) -> [V; 4] {
    let [(a, b), (c, d)] = [zip(simd, v[0], v[2]), zip(simd, v[1], v[3])];
    [a, b, c, d]
}

/// Interleaves two vectors within each 128 bits. Each half compiles to one unpack instruction.
#[inline(always)]
fn zip<S: Simd, V: SimdInt<S>>(simd: S, a: V, b: V) -> (V, V) {
    // For each byte of the low half's result, its place in `a` followed by `b`.
    let low = V::Bytes::from_fn(
        simd,
        #[inline(always)]
        |i| {
            let (bytes, element) = (size_of::<V::Element>(), i % 16 / size_of::<V::Element>());
            (i / 16 * 16 + (element / 2 + element % 2 * V::LEN) * bytes + i % bytes) as u8
        },
    );
    (a.concat_swizzle_dyn(b, low), a.concat_swizzle_dyn(b, low + 8))
}

/// Copies a lane out of vectors that are flipped.
#[inline(always)]
pub fn read_lane<S: Simd, V: SimdInt<S>>(vectors: &[V], lane: usize, values: &mut [V::Element]) {
    let side = tile::<V::Element>();
    let start = lane % V::LEN / side * side;
    for (group, block) in vectors.chunks_exact(side).zip(values.chunks_exact_mut(side)) {
        block.copy_from_slice(&group[lane % side].as_slice()[start..start + side]);
    }
}

/// Copies values into a lane of vectors that are flipped.
#[inline(always)]
pub fn write_lane<S: Simd, V: SimdInt<S>>(vectors: &mut [V], lane: usize, values: &[V::Element]) {
    let side = tile::<V::Element>();
    let start = lane % V::LEN / side * side;
    for (group, block) in vectors.chunks_exact_mut(side).zip(values.chunks_exact(side)) {
        group[lane % side].as_mut_slice()[start..start + side].copy_from_slice(block);
    }
}
