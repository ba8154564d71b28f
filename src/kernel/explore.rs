//! Searches too large to finish in one go: they run in short rounds, each of which hands back the
//! branches that it did not reach. Between rounds the rest can be streamed, shared out or dropped.

use super::frame::Frame;
use super::lanes::{Lanes, Pending};
use super::search::Shares;
use super::vector::{MAX_LANES, Vector, each};
use super::{Outcome, Solver, Task, Unfinished};
use crate::model::Grid;
use fearless_simd::{Level, Simd, dispatch};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The most branches and sweeps in a round.
const ROUND_BRANCHES: usize = 256;
const ROUND_SWEEPS: u64 = 512;

/// What a round did with one branch.
#[derive(Default)]
struct Progress {
    count: u64,
    solutions: Vec<Grid>,
    /// The unsearched branches, in search order.
    rest: Vec<Frame>,
}

/// Gives the progress of each branch that it started, from the front of `branches`.
struct Round<'a> {
    branches: &'a [Frame],
    /// A branch is put aside once it has given this many solutions.
    limit: u64,
    keep_solutions: bool,
}

impl Task for Round<'_> {
    type Output = Vec<Progress>;

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, simd: S, pending: &mut Pending, _: &mut Shares) -> Vec<Progress> {
        let mut lanes = Lanes::<S, V>::new(simd, pending);
        let mut progress: Vec<Progress> = Vec::with_capacity(self.branches.len());
        let mut branch_of = [0; MAX_LANES];
        loop {
            for (lane, branch) in each(lanes.idle()).zip(&self.branches[progress.len()..]) {
                lanes.start(lane, branch);
                branch_of[lane] = progress.len();
                progress.push(Progress::default());
            }
            if lanes.busy() == 0 {
                return progress;
            }
            let stops = lanes.step();
            each(stops.exhausted).for_each(|lane| lanes.stop(lane));
            let mut aside = 0;
            for lane in each(stops.solved) {
                let progress = &mut progress[branch_of[lane]];
                progress.count += 1;
                if self.keep_solutions {
                    progress.solutions.push(lanes.solution(lane));
                }
                if !lanes.backtrack(lane) {
                    lanes.stop(lane);
                } else if progress.count >= self.limit {
                    aside |= 1 << lane;
                }
            }
            // With lanes idle it pays to end early, and to start again on the pending branches.
            let starved = progress.len() == self.branches.len() && lanes.idle().count_ones() > 2;
            let over = lanes.clock() >= if starved { ROUND_SWEEPS / 16 } else { ROUND_SWEEPS };
            for lane in each(if over { lanes.busy() } else { aside }) {
                let rest = &mut progress[branch_of[lane]].rest;
                rest.push(lanes.frame(lane));
                while lanes.backtrack(lane) {
                    rest.push(lanes.frame(lane));
                }
                lanes.stop(lane);
            }
            if over {
                return progress;
            }
        }
    }
}

fn frame_of(grid: &Grid) -> Frame {
    dispatch!(Level::baseline(), simd => Frame::new(simd, &grid.0))
}

/// A piece of one board's search.
enum Piece {
    Found(Vec<Grid>),
    Unsearched(Frame),
}

impl Solver {
    /// Hands over every solution of each board, up to `limit` for a board, with the board's index.
    /// Boards come in order, and a board's solutions in the same order on any machine.
    pub fn for_each_solution<B>(
        &self,
        grids: &[Grid],
        limit: u64,
        mut visit: impl FnMut(usize, &Grid) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut fresh =
            grids.iter().enumerate().map(|(board, grid)| (board, Piece::Unsearched(frame_of(grid))));
        let mut pieces: VecDeque<(usize, Piece)> = VecDeque::new();
        let (mut current, mut given) = (0, 0);
        loop {
            // Searching only near the front bounds the solutions that wait for their turn.
            pieces.extend(fresh.by_ref().take(ROUND_BRANCHES.saturating_sub(pieces.len())));
            if pieces.is_empty() {
                return ControlFlow::Continue(());
            }
            self.advance(&mut pieces, limit);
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
                        }
                    }
                }
                pieces.pop_front();
            }
        }
    }

    /// Runs a round on the first pieces, and puts what became of each in its place.
    fn advance(&self, pieces: &mut VecDeque<(usize, Piece)>, limit: u64) {
        let front: Vec<_> = pieces.drain(..pieces.len().min(ROUND_BRANCHES)).collect();
        let unsearched = front.iter().filter_map(|(_, piece)| match piece {
            Piece::Unsearched(frame) => Some(*frame),
            Piece::Found(_) => None,
        });
        let round = Round { branches: &unsearched.collect::<Vec<_>>(), limit, keep_solutions: true };
        let mut progress = self.run_wide(round).into_iter();
        let mut replaced = Vec::new();
        for (board, piece) in front {
            match matches!(piece, Piece::Unsearched(_)).then(|| progress.next()).flatten() {
                Some(Progress { solutions, rest, .. }) => {
                    replaced.extend((!solutions.is_empty()).then_some((board, Piece::Found(solutions))));
                    replaced.extend(rest.into_iter().map(|frame| (board, Piece::Unsearched(frame))));
                }
                None => replaced.push((board, piece)),
            }
        }
        replaced.into_iter().rev().for_each(|piece| pieces.push_front(piece));
    }

    /// Raises an outcome's count as far as `limit`, on every thread of the current pool.
    pub(super) fn count_in_rounds(&self, grid: &Grid, limit: u64, outcome: &mut Outcome<()>) {
        let count = Count {
            solver: self,
            limit,
            total: AtomicU64::new(0),
            teams: AtomicUsize::new(1),
            dropped_branches: AtomicBool::new(false),
        };
        rayon::scope(|scope| count.run(scope, vec![frame_of(grid)]));
        outcome.count = count.total.into_inner().clamp(outcome.count, limit);
        if outcome.count < limit && count.dropped_branches.into_inner() {
            outcome.unfinished = Some(Unfinished::Cancelled);
        }
    }
}

/// One board's count, shared among threads.
struct Count<'a> {
    solver: &'a Solver,
    limit: u64,
    total: AtomicU64,
    /// How many tasks hold branches.
    teams: AtomicUsize,
    /// Whether some task stopped with branches unsearched.
    dropped_branches: AtomicBool,
}

impl Count<'_> {
    /// Works through `branches`, giving away half whenever a thread has none.
    fn run<'s>(&'s self, scope: &rayon::Scope<'s>, mut branches: Vec<Frame>) {
        while !branches.is_empty() && self.total.load(Relaxed) < self.limit && !self.solver.is_cancelled() {
            let front = &branches[..branches.len().min(ROUND_BRANCHES)];
            let progress =
                self.solver.run_wide(Round { branches: front, limit: u64::MAX, keep_solutions: false });
            self.total.fetch_add(progress.iter().map(|branch| branch.count).sum(), Relaxed);
            branches.splice(..progress.len(), progress.into_iter().flat_map(|branch| branch.rest));
            if branches.len() > MAX_LANES && self.teams.load(Relaxed) < rayon::current_num_threads() {
                // Later branches are larger, so deal them alternately.
                let given = branches.iter().skip(1).step_by(2).copied().collect();
                branches = branches.into_iter().step_by(2).collect();
                self.teams.fetch_add(1, Relaxed);
                scope.spawn(move |scope| self.run(scope, given));
            }
        }
        self.dropped_branches.fetch_or(!branches.is_empty(), Relaxed);
        self.teams.fetch_sub(1, Relaxed);
    }
}
