//! A head start for sparse boards, which deduce for many sweeps before they are solved or stuck.
//!
//! A full vector of them is swept in step, with none of the judging, guessing and moving that goes on between
//! rounds. Many end solved, and the rest go on to the search.

use super::chute::MANY;
use super::frame::Frame;
use super::lanes::Lanes;
use super::lone;
use super::propagate::{RUN_COST, run};
use super::search::Feed;
use super::tiles::flip;
use super::vector::{LaneSet, MAX_LANES, Vector, each};
use super::{Outcome, Work};
use crate::model::Grid;
use fearless_simd::Simd;
use std::{mem, ops::RangeInclusive};

/// The clues of a sparse board. Fewer never settle a board, and more are soon solved or stuck.
const SPARSE: RangeInclusive<usize> = 17..=20;

#[inline(always)]
pub fn is_sparse(digits: &[u8; 81]) -> bool {
    SPARSE.contains(&Grid(*digits).clues())
}

/// What the search of one board starts from.
#[inline(always)]
pub fn first_frame<S: Simd>(simd: S, digits: &[u8; 81]) -> Frame {
    let frame = Frame::new(simd, digits);
    if is_sparse(digits) { lone::run_on(simd, &frame).0 } else { frame }
}

/// Stands between a feed and the search.
pub struct HeadStart<V> {
    /// The sparse boards, flipped, and their numbers. A search that meets none does not pay for the room.
    cells: Option<[V; MANY]>,
    boards: [usize; MAX_LANES],
    /// How many lanes wait to be swept; and those that have been, and wait for the search.
    gathered: usize,
    unsolved: LaneSet,
    /// What its runs have cost so far, in sweeps.
    clock: u64,
}

impl<V> HeadStart<V> {
    #[inline(always)]
    pub fn new() -> Self {
        HeadStart { cells: None, boards: [0; MAX_LANES], gathered: 0, unsolved: 0, clock: 0 }
    }

    /// Starts an idle lane on the next board that needs one, and gives the board's number. Boards that the head
    /// start solves go back to the feed.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        feed: &mut impl Feed,
        lanes: &mut Lanes<S, V>,
        idle: usize,
    ) -> Option<usize>
    where
        V: Vector<S>,
    {
        while self.unsolved == 0 {
            match feed.next(simd, lanes.clock() + self.clock) {
                Some((board, frame)) if !feed.is_sparse(board) => {
                    lanes.start(idle, &frame);
                    return Some(board);
                }
                Some((board, frame)) => {
                    let lane = self.gathered;
                    frame.write(self.cells(simd), lane);
                    (self.boards[lane], self.gathered) = (board, lane + 1);
                    if self.gathered < V::LEN {
                        continue;
                    }
                }
                None if self.gathered == 0 => return None,
                None => {}
            }
            self.sweep(simd, feed);
        }
        let lane = self.unsolved.trailing_zeros() as usize;
        self.unsolved &= self.unsolved - 1;
        lanes.start(idle, &Frame::read(self.cells(simd), lane));
        lanes.add_sweeps(idle, RUN_COST);
        Some(self.boards[lane])
    }

    #[inline(always)]
    fn cells<S: Simd>(&mut self, simd: S) -> &mut [V; MANY]
    where
        V: Vector<S>,
    {
        self.cells.get_or_insert_with(
            #[inline(always)]
            || [V::splat(simd, 0); MANY],
        )
    }

    /// Sweeps the gathered boards, and gives the feed those that are solved.
    #[inline(never)]
    fn sweep<S: Simd>(&mut self, simd: S, feed: &mut impl Feed)
    where
        V: Vector<S>,
    {
        let (count, boards) = (mem::take(&mut self.gathered), self.boards);
        let gathered = LaneSet::MAX >> (MAX_LANES - count);
        self.clock += RUN_COST;
        self.unsolved = simd.vectorize(
            #[inline(always)]
            || {
                let (cells, mut solved) = (self.cells(simd), 0);
                if lone::are_few(count, V::LEN) {
                    for lane in 0..count {
                        let (frame, is_solved) = lone::run_on(simd, &Frame::read(cells, lane));
                        frame.write(cells, lane);
                        solved |= LaneSet::from(is_solved) << lane;
                    }
                } else {
                    flip(simd, cells);
                    solved = run(simd, cells, gathered);
                    flip(simd, cells);
                }
                for lane in each(solved) {
                    if let Some(digits) = feed.first_solution(boards[lane]) {
                        Frame::read(cells, lane).solution(simd, digits);
                    }
                    let work = Work { guesses: 0, sweeps: RUN_COST };
                    feed.finish(boards[lane], Outcome { count: 1, work, first: (), unfinished: None });
                }
                gathered & !solved
            },
        );
    }
}
