//! Lists solutions in search order, on as many threads as the listing has proved worth.

use super::frame::Frame;
use super::stint::{BRANCHES, Progress, SWEEPS, Stint};
use super::{Solver, head_start};
use crate::model::Grid;
use fearless_simd::dispatch;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::{mem, ops::ControlFlow};

/// A listing takes on another thread for each so many solutions that it has given, so that what is searched
/// in vain beyond a limit stays a small part.
const SOLUTIONS_FOR_A_THREAD: usize = 1 << 14;
/// One thread hands over the solutions, which keeps about this many busy.
const MOST_THREADS: usize = 6;
/// No branch is searched that has more solutions than this before it, for each stint, waiting for their turn.
const WAITING: usize = 1 << 14;

/// A piece of one board's search.
enum Piece {
    Found(Vec<Grid>),
    Unsearched(Box<Frame>),
}

impl Solver {
    /// Hands over every solution of each board, up to `limit` for a board, with the board's index.
    /// Boards come in order, and a board's solutions in the same order on any machine. A long listing is
    /// searched on every thread of the current rayon pool.
    pub fn for_each_solution<B>(
        &self,
        grids: &[Grid],
        limit: u64,
        mut visit: impl FnMut(usize, &Grid) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let unsearched = |grid: &Grid| dispatch!(self.level, simd => head_start::first_frame(simd, &grid.0));
        let mut fresh = grids.iter().map(|grid| Piece::Unsearched(Box::new(unsearched(grid)))).enumerate();
        let mut pieces: VecDeque<(usize, Piece)> = VecDeque::new();
        let (mut current, mut given, mut in_all) = (0, 0, 0);
        loop {
            let mut ready = Vec::new();
            while let Some((board, piece)) = pieces.front_mut() {
                if *board != current {
                    (current, given) = (*board, 0);
                }
                match piece {
                    _ if given == limit => {}
                    Piece::Unsearched(_) => break,
                    Piece::Found(solutions) => {
                        solutions.truncate(usize::try_from(limit - given).unwrap_or(usize::MAX));
                        given += solutions.len() as u64;
                        in_all += solutions.len();
                        ready.push((current, mem::take(solutions)));
                    }
                }
                pieces.pop_front();
            }
            let mut hand_over = || {
                let mut visit_all =
                    |board, solutions: &[Grid]| solutions.iter().try_for_each(|one| visit(board, one));
                ready.iter().try_for_each(|(board, solutions)| visit_all(*board, solutions))
            };
            let threads = match in_all / SOLUTIONS_FOR_A_THREAD {
                0 => 1,
                more => rayon::current_num_threads().min(MOST_THREADS).min(1 + more),
            };
            pieces.extend(fresh.by_ref().take((threads * BRANCHES).saturating_sub(pieces.len())));
            if pieces.is_empty() {
                return hand_over();
            } else if threads == 1 {
                hand_over()?;
                self.advance(&mut pieces, limit, 1);
            } else {
                let mut flow = ControlFlow::Continue(());
                rayon::in_place_scope(|scope| {
                    // This thread joins in when it has handed over.
                    scope.spawn(|_| self.advance(&mut pieces, limit, threads));
                    flow = hand_over();
                });
                flow?;
            }
        }
    }

    /// Deals the first pieces to some stints, and puts what became of each in its place.
    fn advance(&self, pieces: &mut VecDeque<(usize, Piece)>, limit: u64, stints: usize) {
        let (mut branches, mut waiting) = (0, 0);
        let is_near = |(_, piece): &&(usize, Piece)| {
            let has_room = branches < stints * BRANCHES && waiting < stints * WAITING;
            match piece {
                Piece::Found(solutions) => waiting += solutions.len(),
                Piece::Unsearched(_) => branches += 1,
            }
            has_room
        };
        let near = pieces.iter().take_while(is_near).count();
        let front: Vec<_> = pieces.drain(..near).collect();
        let unsearched = front.iter().filter_map(|(_, piece)| match piece {
            Piece::Unsearched(frame) => Some(&**frame),
            Piece::Found(_) => None,
        });
        let ended = &AtomicBool::new(false);
        let stint = |number: usize| {
            let branches: Vec<_> = unsearched.clone().skip(number).step_by(stints).copied().collect();
            // Threads take a while to meet.
            let sweeps = if stints > 1 { 4 * SWEEPS } else { SWEEPS };
            self.run(Stint { branches: &branches, sweeps, ended, limit, keep_solutions: true }).into_iter()
        };
        let mut progress = match stints {
            1 => vec![stint(0)],
            _ => (0..stints).into_par_iter().map(stint).collect(),
        };
        let (mut replaced, mut dealt) = (Vec::new(), 0);
        for (board, piece) in front {
            let mut searched = None;
            if let Piece::Unsearched(_) = piece {
                searched = progress[dealt % stints].next();
                dealt += 1;
            }
            match searched {
                Some(Progress { solutions, rest, .. }) => {
                    replaced.extend((!solutions.is_empty()).then_some((board, Piece::Found(solutions))));
                    replaced
                        .extend(rest.into_iter().map(|frame| (board, Piece::Unsearched(Box::new(frame)))));
                }
                None => replaced.push((board, piece)),
            }
        }
        replaced.into_iter().rev().for_each(|piece| pieces.push_front(piece));
    }
}
