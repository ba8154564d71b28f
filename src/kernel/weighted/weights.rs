//! Conflict weights: how often each cell and unit has lately been to blame for a dead end.

use super::board::Mask;
use crate::kernel::tiles::tile;
use crate::model::Size;

/// What a dead end adds to each unit that failed, to the cell last guessed, and to each cell that was
/// decided on the way.
const UNIT_BLAME: u32 = 32;
const GUESS_BLAME: u32 = 128;
const TRAIL_BLAME: u32 = 32;
/// Weights halve after this many dead ends, which also keeps every score within 16 bits.
const HALF_LIFE: u32 = 64;

/// The weights of one board.
#[derive(Clone, Default)]
pub struct Weights<M> {
    /// Those of the cells, then of the rows, columns and boxes, padded to whole tiles.
    pub values: Vec<M>,
    cells: usize,
    dead_ends: u32,
}

impl<M: Mask> Weights<M> {
    /// Makes them all zero, and says whether that changed any.
    pub fn clear(&mut self) -> bool {
        let used = self.dead_ends > 0;
        if used {
            self.values.fill(M::of(0));
            self.dead_ends = 0;
        }
        used
    }

    /// Makes room for the weights, which most boards never need.
    pub fn prepare(&mut self, size: Size) {
        self.cells = size.cells();
        self.values.resize((size.cells() + 3 * size.side()).next_multiple_of(tile::<M>()), M::of(0));
    }

    pub fn blame_unit(&mut self, unit: usize) {
        self.values[self.cells + unit] += M::of(UNIT_BLAME);
    }

    /// Blames the cells that are decided in the `dead` frame, and were not in an `earlier` one.
    pub fn blame_trail(&mut self, dead: &[M], earlier: &[M]) {
        for ((weight, &now), &before) in self.values[..self.cells].iter_mut().zip(dead).zip(earlier) {
            let decided = now & M::of(now.into().wrapping_sub(1)) == M::of(0);
            *weight += M::of(if decided & (now != before) { TRAIL_BLAME } else { 0 });
        }
    }

    /// Blames the last guess, which ends the account of a dead end. Says whether the weights then faded.
    pub fn blame_guess(&mut self, cell: usize) -> bool {
        self.values[cell] += M::of(GUESS_BLAME);
        self.dead_ends += 1;
        let fade = self.dead_ends > HALF_LIFE;
        if fade {
            self.dead_ends = 1;
            self.values.iter_mut().for_each(|weight| *weight >>= 1);
        }
        fade
    }
}
