//! One board's candidates outside the lanes, and how they get in and out.

use super::tiles::tile;
use super::vector::{ALL, Vector};
use crate::model::Grid;
use fearless_simd::{prelude::*, u8x16, u16x8};

/// Each cell's candidate mask, for one board.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Frame(pub [u16; 81]);

/// The removal of some digits from some cells.
#[derive(Clone, Copy)]
pub struct Cut {
    pub digits: u16,
    /// `ALL` for each cell that loses them, and 0 for the rest.
    pub cells: &'static [u16; 81],
}

/// The cells that move together.
const BLOCK: usize = tile::<u16>();
/// The cell that is left over after ten blocks. It moves alone.
const LAST: usize = 80;

impl Frame {
    /// A clue is its cell's only candidate; a blank has all nine.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, grid: &[u8; 81]) -> Frame {
        const LOW: [u8; 16] = [0xff, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
        const HIGH: [u8; 16] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];
        let mut masks = [0; 81];
        for (digits, masks) in grid.as_chunks::<16>().0.iter().zip(masks.as_chunks_mut::<16>().0) {
            let digits = u8x16::from_slice(simd, digits);
            let low = u8x16::simd_from(simd, LOW).swizzle_dyn_within_blocks(digits);
            let high = u8x16::simd_from(simd, HIGH).swizzle_dyn_within_blocks(digits);
            let (left, right) = low.interleave(high);
            left.bitcast::<u16x8<S>>().store_slice(&mut masks[..BLOCK]);
            right.bitcast::<u16x8<S>>().store_slice(&mut masks[BLOCK..]);
        }
        masks[LAST] = if grid[LAST] == 0 { ALL } else { 1 << (grid[LAST] - 1) };
        Frame(masks)
    }

    /// The digits of a frame that has one candidate in each cell.
    #[inline(always)]
    pub fn solution<S: Simd>(&self, simd: S) -> Grid {
        let mut digits = [0; 81];
        for (masks, digits) in self.0.as_chunks::<16>().0.iter().zip(digits.as_chunks_mut::<16>().0) {
            let left = u16x8::from_slice(simd, &masks[..BLOCK]) - 1;
            let right = u16x8::from_slice(simd, &masks[BLOCK..]) - 1;
            (left.relaxed_narrow(right).count_ones() + 1).store_slice(digits);
        }
        digits[LAST] = self.0[LAST].trailing_zeros() as u8 + 1;
        Grid(digits)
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
        for (index, group) in cells.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let block = &mut group[lane % BLOCK].as_mut_slice().as_chunks_mut::<BLOCK>().0[lane / BLOCK];
            let (old, span) = (u16x8::from_slice(simd, block), index * BLOCK..(index + 1) * BLOCK);
            (old & !(u16x8::from_slice(simd, &first.cells[span.clone()]) & first.digits)).store_slice(block);
            (old & !(u16x8::from_slice(simd, &second.cells[span.clone()]) & second.digits))
                .store_slice(&mut self.0[span]);
        }
        self.0[LAST] = cells[LAST][lane] & !(second.cells[LAST] & second.digits);
        cells[LAST][lane] &= !(first.cells[LAST] & first.digits);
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
