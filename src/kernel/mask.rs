//! A cell's candidates as sixteen bits, laid out so that they are quick to count:
//!
//! ```text
//! . . . . 9 8 7 6   . . . 5 4 3 2 1
//! ```

use super::vector::Vector;
use fearless_simd::prelude::*;

/// All nine digits.
pub const ALL: u16 = spread(0x1ff);

/// The mask of a set that has bit `d - 1` for digit `d`.
pub const fn spread(digits: u16) -> u16 {
    digits & 0x1f | digits >> 5 << 8
}

/// What each digit adds to a [`size`], as a power of two.
#[inline(always)]
pub fn size_shift<S: Simd>(simd: S) -> u32 {
    match simd.level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx2(_) => 4,
        _ => 0,
    }
}

/// How many digits each mask has, shifted by [`size_shift`].
#[inline(always)]
pub fn size<S: Simd, V: Vector<S>>(masks: V) -> V {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let fearless_simd::Level::Avx2(avx2) = masks.token().level() {
        let sizes = avx2::size(avx2, fearless_simd::u16x16::from_slice(avx2, masks.as_slice()));
        return V::from_slice(masks.token(), sizes.as_slice());
    }
    masks.count_ones()
}

/// AVX2 cannot count bits, and the library takes seven instructions to do it.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{SimdInto, prelude::*, u8x32, u16x16};

    /// Added to a byte, its low four bits' entry turns each of them into a 16, like the fifth.
    const TO_SIXTEENS: [u8; 32] = {
        let (mut table, mut i) = ([0; 32], 0u8);
        while i < 32 {
            table[i as usize] = 16 * (i % 16).count_ones() as u8 - i % 16;
            i += 1;
        }
        table
    };

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn size(avx2: Avx2, masks: u16x16<fearless_simd::Avx2>) -> u16x16<fearless_simd::Avx2> {
            let masks: __m256i = masks.into();
            let table = u8x32::simd_from(avx2, TO_SIXTEENS).into();
            let halves = _mm256_add_epi8(masks, _mm256_shuffle_epi8(table, masks));
            _mm256_maddubs_epi16(halves, _mm256_set1_epi8(1)).simd_into(avx2)
        }
    );
}

/// A mask that has one digit, or else zero.
#[inline(always)]
pub fn if_single<S: Simd, V: Vector<S>>(mask: V) -> V {
    // The XOR is twice the lowest bit, less one, which any higher bit outweighs.
    (mask ^ (mask - 1)).saturating_sub(mask - 1)
}
