//! The removal of some digits from some cells, which is what each branch of a guess does.

use super::chute::{LONE, LONE_CELLS};
use super::frame::Frame;
use super::mask::ALL;
use super::placement::covers;

/// The shapes that cuts have: each chute without each of its placements, and then each cell alone.
const SHAPES: usize = 36 + 81;

#[derive(Clone, Copy)]
pub struct Cut {
    pub digits: u16,
    shape: usize,
}

impl Cut {
    /// Confines a digit to one placement in a chute.
    #[inline(always)]
    pub fn to_placement(digit: u16, chute: usize, number: u32) -> Cut {
        Cut { digits: digit, shape: chute * 6 + number as usize }
    }

    #[inline(always)]
    pub fn from_cell(digits: u16, cell: usize) -> Cut {
        Cut { digits, shape: 36 + cell }
    }

    /// `ALL` for each cell that loses the digits, and 0 for the rest.
    #[inline(always)]
    pub fn cells(self) -> &'static Frame {
        static FRAMES: [Frame; SHAPES] = {
            let (mut frames, mut i) = ([Frame([0; 81]); SHAPES], 0);
            while i < SHAPES * 81 {
                frames[i / 81].0[i % 81] = mask(i / 81, i % 81);
                i += 1;
            }
            frames
        };
        &FRAMES[self.shape]
    }

    /// The same, as the cells of a lone board lie.
    #[inline(always)]
    pub fn lone_cells(self) -> &'static [[u16; 16]; LONE] {
        static BOARDS: [[[u16; 16]; LONE]; SHAPES] = {
            let (mut boards, mut i) = ([[[0; 16]; LONE]; SHAPES], 0);
            while i < SHAPES * LONE * 16 {
                let (shape, place, lane) = (i / 16 / LONE, i / 16 % LONE, i % 16);
                boards[shape][place][lane] = mask(shape, LONE_CELLS[place][lane] as usize);
                i += 1;
            }
            boards
        };
        &BOARDS[self.shape]
    }
}

const fn mask(shape: usize, cell: usize) -> u16 {
    let (row, column, chute) = (cell / 9, cell % 9, shape / 6);
    let inside = match chute {
        0..3 => row / 3 == chute && !covers(shape % 6, row % 3, column / 3),
        3..6 => column / 3 == chute - 3 && !covers(shape % 6, column % 3, row / 3),
        _ => cell == shape - 36,
    };
    if inside { ALL } else { 0 }
}
