//! Depth-first search of one board, with a square in each lane. It takes just the steps that the board would
//! take among many, at a sixth of the cost of a round of all the lanes.

use super::Work;
use super::branch::Choices;
use super::chute::LONE;
use super::frame::Frame;
use super::propagate::{SWEEPS, round, run};
use super::vector::three;
use fearless_simd::{prelude::*, u16x16};

/// Whether so many boards are no slower one after another than in a vector of `lanes`.
#[inline(always)]
pub fn are_few(boards: usize, lanes: usize) -> bool {
    boards <= (lanes / 3).min(5)
}

/// A lone board's candidates.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Squares([[u16; 16]; LONE]);

impl Squares {
    #[inline(always)]
    pub fn new(frame: &Frame) -> Squares {
        let mut masks = [[0; 16]; LONE];
        three!(|row, column| {
            let squares = three!(|band, stack| frame.0[band * 27 + row * 9 + stack * 3 + column]);
            let padded =
                three!(|band| [squares[band][0], squares[band][1], squares[band][2], squares[band][0]]);
            masks[row * 3 + column]
                .copy_from_slice([padded[0], padded[1], padded[2], padded[0]].as_flattened());
        });
        Squares(masks)
    }

    #[inline(always)]
    pub fn frame(&self) -> Frame {
        let mut masks = [0; 81];
        three!(|band, row| three!(|stack, column| {
            masks[band * 27 + row * 9 + stack * 3 + column] = self.0[row * 3 + column][band * 4 + stack];
        }));
        Frame(masks)
    }
}

/// A board after a [`run`], and whether that solved it.
#[inline(never)]
pub fn run_on<S: Simd>(simd: S, board: &Frame) -> (Frame, bool) {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut cells = Squares::new(board).0.map(|masks| u16x16::simd_from(simd, masks));
            let solved = run(simd, &mut cells, 1);
            (Squares(cells.map(|cell| *cell)).frame(), solved != 0)
        },
    )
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
