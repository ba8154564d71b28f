//! One board's candidates outside the lanes, and how they get in and out.

use super::cut::Cut;
use super::mask::{ALL, spread};
use super::tiles::tile;
use super::vector::Vector;
use fearless_simd::{prelude::*, u8x16, u16x8};

/// Each cell's candidate mask, for one board.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Frame(pub [u16; 81]);

/// The cells that move together.
const BLOCK: usize = tile::<u16>();
/// The cell that is left over after ten blocks. It moves alone.
const LAST: usize = 80;

/// Multiplied by this, each digit's mask has its own top four bits.
const SPREADER: u16 = 0x09af;

/// The low and the high byte of each digit's mask, and of a blank's; and the digit for those four bits.
const TABLES: [[u8; 16]; 3] = {
    let (mut tables, mut digit) = ([[0; 16]; 3], 0);
    while digit <= 9 {
        let mask = if digit == 0 { ALL } else { spread(1 << (digit - 1)) };
        [tables[0][digit], tables[1][digit]] = mask.to_le_bytes();
        tables[2][mask.wrapping_mul(SPREADER) as usize >> 12] = digit as u8;
        digit += 1;
    }
    tables
};
const LOW: [u8; 16] = TABLES[0];
const HIGH: [u8; 16] = TABLES[1];
const DIGITS: [u8; 16] = TABLES[2];

impl Frame {
    /// A clue is its cell's only candidate; a blank has all nine.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, grid: &[u8; 81]) -> Frame {
        let mut masks = [0; 81];
        for (digits, masks) in grid.as_chunks::<16>().0.iter().zip(masks.as_chunks_mut::<16>().0) {
            let digits = u8x16::from_slice(simd, digits);
            let low = u8x16::simd_from(simd, LOW).swizzle_dyn_within_blocks(digits);
            let high = u8x16::simd_from(simd, HIGH).swizzle_dyn_within_blocks(digits);
            let (left, right) = low.interleave(high);
            left.bitcast::<u16x8<S>>().store_slice(&mut masks[..BLOCK]);
            right.bitcast::<u16x8<S>>().store_slice(&mut masks[BLOCK..]);
        }
        masks[LAST] =
            u16::from_le_bytes([LOW[usize::from(grid[LAST] % 16)], HIGH[usize::from(grid[LAST] % 16)]]);
        Frame(masks)
    }

    /// Writes the digits of a frame that has one candidate in each cell.
    #[inline(always)]
    pub fn solution<S: Simd>(&self, simd: S, digits: &mut [u8; 81]) {
        for (masks, digits) in self.0.as_chunks::<16>().0.iter().zip(digits.as_chunks_mut::<16>().0) {
            let left = (u16x8::from_slice(simd, &masks[..BLOCK]) * SPREADER) >> 12;
            let right = (u16x8::from_slice(simd, &masks[BLOCK..]) * SPREADER) >> 12;
            u8x16::simd_from(simd, DIGITS)
                .swizzle_dyn_within_blocks(left.relaxed_narrow(right))
                .store_slice(digits);
        }
        digits[LAST] = DIGITS[usize::from(self.0[LAST].wrapping_mul(SPREADER) >> 12)];
    }

    /// Copies a lane out of vectors that are flipped.
    #[inline(always)]
    pub fn read<S: Simd, V: Vector<S>>(cells: &[V; 81], lane: usize) -> Frame {
        let (lane, mut masks) = (lane % V::LEN, [0; 81]);
        for (group, block) in cells.as_chunks::<BLOCK>().0.iter().zip(masks.as_chunks_mut().0) {
            *block = group[lane % BLOCK].as_slice().as_chunks::<BLOCK>().0[lane / BLOCK];
        }
        masks[LAST] = cells[LAST][lane];
        Frame(masks)
    }

    /// Makes the first cut in a lane of vectors that are flipped, and becomes what the second would
    /// have left.
    #[inline(always)]
    pub fn fork<S: Simd, V: Vector<S>>(&mut self, simd: S, cells: &mut [V; 81], lane: usize, cuts: [Cut; 2]) {
        let (lane, [first, second]) = (lane % V::LEN, cuts);
        let (Frame(first_cells), Frame(second_cells)) = (first.cells(), second.cells());
        for (index, group) in cells.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let block = &mut group[lane % BLOCK].as_mut_slice().as_chunks_mut::<BLOCK>().0[lane / BLOCK];
            let (old, span) = (u16x8::from_slice(simd, block), index * BLOCK..(index + 1) * BLOCK);
            (old & !(u16x8::from_slice(simd, &first_cells[span.clone()]) & first.digits)).store_slice(block);
            (old & !(u16x8::from_slice(simd, &second_cells[span.clone()]) & second.digits))
                .store_slice(&mut self.0[span]);
        }
        self.0[LAST] = cells[LAST][lane] & !(second_cells[LAST] & second.digits);
        cells[LAST][lane] &= !(first_cells[LAST] & first.digits);
    }

    /// Copies the frame into a lane of vectors that are flipped.
    #[inline(always)]
    pub fn write<S: Simd, V: Vector<S>>(&self, cells: &mut [V; 81], lane: usize) {
        let lane = lane % V::LEN;
        for (group, block) in cells.as_chunks_mut::<BLOCK>().0.iter_mut().zip(self.0.as_chunks().0) {
            group[lane % BLOCK].as_mut_slice().as_chunks_mut::<BLOCK>().0[lane / BLOCK] = *block;
        }
        cells[LAST][lane] = self.0[LAST];
    }
}
