//! Depth-first search of one board, with a square in each lane. It takes just the steps that the board would
//! take among many, at a sixth of the cost of a round of all the lanes.

use super::Work;
use super::branch::Choices;
use super::chute::{LONE, LONE_CELLS, lone_place};
use super::frame::Frame;
use super::propagate::{SWEEPS, round};
use fearless_simd::{prelude::*, u16x16};

/// A lone board's candidates.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Squares([[u16; 16]; LONE]);

impl Squares {
    #[inline(always)]
    pub fn new(frame: &Frame) -> Squares {
        let mut masks = [[0; 16]; LONE];
        for (mask, &cell) in masks.as_flattened_mut().iter_mut().zip(LONE_CELLS.as_flattened()) {
            *mask = frame.0[usize::from(cell)];
        }
        Squares(masks)
    }

    #[inline(always)]
    pub fn frame(&self) -> Frame {
        let mut masks = [0; 81];
        for (cell, mask) in masks.iter_mut().enumerate() {
            let (place, lane) = lone_place(cell);
            *mask = self.0[place][lane];
        }
        Frame(masks)
    }
}

/// Searches the `branches`, last first, up to the next solution or until it has made `most_guesses` in all.
#[inline(never)]
pub fn next_solution<S: Simd>(
    simd: S,
    branches: &mut Vec<Squares>,
    work: &mut Work,
    most_guesses: u64,
) -> Option<Frame> {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut choices = Choices::none(simd);
            let mut cells = [u16x16::splat(simd, 0); LONE];
            while work.guesses <= most_guesses {
                let Squares(masks) = branches.pop()?;
                for (cell, masks) in cells.iter_mut().zip(masks) {
                    *cell = u16x16::simd_from(simd, masks);
                }
                loop {
                    work.sweeps += SWEEPS;
                    let verdict = round(simd, &mut cells, 1);
                    if verdict.dead != 0 {
                        break;
                    } else if verdict.solved != 0 {
                        return Some(Squares(cells.map(|cell| *cell)).frame());
                    } else if choices.choose(simd, &cells, &verdict) == 0 {
                        continue;
                    }
                    let Some([first, second]) = choices.cuts(0) else { break };
                    let mut later = [[0; 16]; LONE];
                    for (place, cell) in cells.iter_mut().enumerate() {
                        later[place] =
                            *(*cell & !(u16x16::simd_from(simd, second.lone_cells()[place]) & second.digits));
                        *cell &= !(u16x16::simd_from(simd, first.lone_cells()[place]) & first.digits);
                    }
                    branches.push(Squares(later));
                    work.guesses += 1;
                }
            }
            None
        },
    )
}
