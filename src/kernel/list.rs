//! Lists solutions in search order, on as many threads as the listing has proved worth.

use super::Solver;
use super::frame::Frame;
use super::stint::{BRANCHES, Progress, SWEEPS, Stint};
use crate::model::Grid;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::ops::ControlFlow;

/// A listing takes on another thread for each so many solutions that it has given, so that what is searched
/// in vain beyond a limit stays a small part.
const SOLUTIONS_FOR_A_THREAD: u64 = 1 << 14;
/// One thread hands over the solutions, which keeps about this many busy.
const MOST_THREADS: usize = 16;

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
        let unsearched = |grid: &Grid| dispatch!(Level::baseline(), simd => Frame::new(simd, &grid.0));
        let mut fresh = grids.iter().map(|grid| Piece::Unsearched(Box::new(unsearched(grid)))).enumerate();
        let mut pieces: VecDeque<(usize, Piece)> = VecDeque::new();
        let (mut current, mut given, mut in_all) = (0, 0, 0);
        loop {
            let threads = match in_all / SOLUTIONS_FOR_A_THREAD {
                0 => 1,
                more => rayon::current_num_threads().min(MOST_THREADS).min(1 + more as usize),
            };
            // Searching only near the front bounds the solutions that wait for their turn.
            pieces.extend(fresh.by_ref().take((threads * BRANCHES).saturating_sub(pieces.len())));
            if pieces.is_empty() {
                return ControlFlow::Continue(());
            }
            self.advance(&mut pieces, limit, threads);
            while let Some((board, piece)) = pieces.front() {
                if *board != current {
                    (current, given) = (*board, 0);
                }
                match piece {
                    _ if given == limit => {}
                    Piece::Unsearched(_) => break,
                    Piece::Found(solutions) => {
                        for (solution, _) in solutions.iter().zip(given..limit) {
                            visit(current, solution)?;
                            given += 1;
                            in_all += 1;
                        }
                    }
                }
                pieces.pop_front();
            }
        }
    }

    /// Deals the first pieces to a stint on each thread, and puts what became of each in its place.
    fn advance(&self, pieces: &mut VecDeque<(usize, Piece)>, limit: u64, threads: usize) {
        let front: Vec<_> = pieces.drain(..pieces.len().min(threads * BRANCHES)).collect();
        let unsearched = front.iter().filter_map(|(_, piece)| match piece {
            Piece::Unsearched(frame) => Some(&**frame),
            Piece::Found(_) => None,
        });
        let stint = |thread: usize| {
            let branches: Vec<_> = unsearched.clone().skip(thread).step_by(threads).copied().collect();
            // Threads take a while to meet.
            let sweeps = if threads > 1 { 4 * SWEEPS } else { SWEEPS };
            self.run(Stint { branches: &branches, sweeps, limit, keep_solutions: true }).into_iter()
        };
        let mut progress = match threads {
            1 => vec![stint(0)],
            _ => (0..threads).into_par_iter().map(stint).collect(),
        };
        let (mut replaced, mut dealt) = (Vec::new(), 0);
        for (board, piece) in front {
            let mut searched = None;
            if let Piece::Unsearched(_) = piece {
                searched = progress[dealt % threads].next();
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
