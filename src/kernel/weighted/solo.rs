//! Every board starts alone in one lane. Those that outlast their turn are set aside for a team.

use super::board::{Mask, SWEEPS};
use super::lanes::{Lanes, Remainder};
use crate::kernel::vector::{MAX_LANES, each};
use crate::kernel::{Outcome, Solver, Unfinished, Work};
use crate::model::{GridView, Grids};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// The times that a board may backtrack alone.
const TURN: u32 = 512;
/// A thread takes no more boards once the branches set aside hold this many masks.
const MOST_ASIDE: usize = 1 << 19;
/// After sweeping this many cells, some milliseconds, a thread offers half of its boards to others.
const SHARE_AFTER_CELLS: u64 = 1 << 21;
/// The boards whose first solutions wait together to be listed.
const LISTED_TOGETHER: usize = 64;

/// Boards to be searched for up to `limit` solutions each, which is at least 1.
pub struct Batch<'a> {
    pub solver: &'a Solver,
    pub grids: &'a Grids,
    /// For each board, a cell and a digit that it may not hold; or empty.
    pub banned: &'a [(u16, u8)],
    pub limit: u64,
}

/// A board that needs a team.
struct Aside<M> {
    /// Its place in the run's outcomes.
    index: usize,
    remainder: Remainder<M>,
}

/// Takes a board's index, its count so far, and the lane that holds its latest solution.
type Found<'a, M> = &'a mut dyn FnMut(usize, u64, &mut Lanes<M>, usize);

impl Batch<'_> {
    /// Fills in the outcomes and first solutions of the boards from `start` on, using every thread.
    pub fn search<M: Mask>(&self, start: usize, outcomes: &mut [Outcome<()>], solutions: &mut [u8]) {
        let cells = self.grids.size().cells();
        if outcomes.is_empty() || self.solver.is_cancelled() {
            return;
        }
        let alone = rayon::current_num_threads() == 1;
        let budget = if alone { u64::MAX } else { SHARE_AFTER_CELLS / cells as u64 };
        let (taken, aside) = self.run::<M>(start, outcomes, budget, &mut |index, count, lanes, lane| {
            if count == 1 {
                solutions[index * cells..][..cells].copy_from_slice(lanes.solution(lane));
            }
        });
        let (done, rest) = outcomes.split_at_mut(taken);
        let (solved, unsolved) = solutions.split_at_mut(taken * cells);
        if !aside.is_empty() {
            self.finish(aside, done, solved);
        }
        if !rest.is_empty() {
            let half = rest.len() / 2;
            let (outcomes, solutions) = (rest.split_at_mut(half), unsolved.split_at_mut(half * cells));
            rayon::join(
                || self.search::<M>(start + taken, outcomes.0, solutions.0),
                || self.search::<M>(start + taken + half, outcomes.1, solutions.1),
            );
        }
    }

    /// Gives each board that was set aside a team, on any thread.
    fn finish<M: Mask>(&self, mut aside: Vec<Aside<M>>, outcomes: &mut [Outcome<()>], solutions: &mut [u8]) {
        aside.sort_unstable_by_key(|board| std::cmp::Reverse(board.index));
        let places = outcomes.iter_mut().zip(solutions.chunks_mut(self.grids.size().cells())).enumerate();
        let boards: Vec<_> = places
            .filter_map(|(index, place)| Some((aside.pop_if(|board| board.index == index)?.remainder, place)))
            .collect();
        boards.into_par_iter().with_max_len(1).for_each(|(remainder, (outcome, solution))| {
            self.search_in_team(remainder, outcome, solution);
        });
    }

    /// Gives `visit` the solutions of each board in turn. It ends early if the solver is cancelled.
    pub fn list<M: Mask>(
        &self,
        visit: &mut dyn FnMut(usize, GridView) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let size = self.grids.size();
        let mut start = 0;
        while start < self.grids.len() && !self.solver.is_cancelled() {
            let mut outcomes = vec![Outcome::unsearched(()); LISTED_TOGETHER.min(self.grids.len() - start)];
            let mut found = vec![Vec::new(); outcomes.len()];
            let (taken, mut aside) =
                self.run::<M>(start, &mut outcomes, u64::MAX, &mut |index, _, lanes, lane| {
                    found[index].extend_from_slice(lanes.solution(lane));
                });
            for index in (0..taken).take_while(|_| !self.solver.is_cancelled()) {
                let mut visit = |digits: &[u8]| visit(start + index, GridView::new(size, digits));
                found[index].chunks(size.cells()).try_for_each(&mut visit)?;
                if let Some(place) = aside.iter().position(|board| board.index == index) {
                    self.list_in_team(aside.swap_remove(place).remainder, &mut outcomes[index], &mut visit)?;
                }
            }
            start += taken;
        }
        ControlFlow::Continue(())
    }

    /// Whether a board's work is still being counted, and bounded.
    pub(super) fn is_metered(&self, outcome: &Outcome<()>) -> bool {
        outcome.count < self.limit.min(2)
    }

    /// Gives boards their turns, taking no more after `budget` sweeps. Says how many it took.
    fn run<M: Mask>(
        &self,
        start: usize,
        outcomes: &mut [Outcome<()>],
        budget: u64,
        found: Found<M>,
    ) -> (usize, Vec<Aside<M>>) {
        let most_guesses = self.solver.most_guesses(self.grids.size());
        let mut lanes = Lanes::<M>::new(self.solver.level, self.grids.size());
        let mut turns = [Turn::default(); MAX_LANES];
        let mut fresh = 0..outcomes.len();
        let mut aside = Vec::new();
        let mut masks_aside = 0;
        let mut clock = 0;
        loop {
            if clock < budget && masks_aside < MOST_ASIDE {
                for (lane, index) in each(lanes.idle()).zip(&mut fresh) {
                    lanes.start(lane, self.grids.get(start + index), self.banned.get(start + index).copied());
                    turns[lane] = Turn { index, since: clock, backtracks: 0 };
                }
            }
            if lanes.busy() == 0 || self.solver.is_cancelled() {
                return (fresh.start, aside);
            }
            let events = lanes.step();
            clock += SWEEPS;
            for lane in each(events.guessed | events.solved | events.dead) {
                let turn = &mut turns[lane];
                let outcome = &mut outcomes[turn.index];
                let guessed = events.guessed >> lane & 1 != 0;
                if self.is_metered(outcome) {
                    outcome.work = Work {
                        guesses: outcome.work.guesses + u64::from(guessed),
                        sweeps: clock - turn.since,
                    };
                }
                if guessed {
                    if outcome.work.guesses > most_guesses {
                        outcome.unfinished = Some(Unfinished::GaveUp);
                        lanes.stop(lane);
                    }
                    continue;
                }
                if events.solved >> lane & 1 != 0 {
                    outcome.count += 1;
                    found(turn.index, outcome.count, &mut lanes, lane);
                }
                turn.backtracks += 1;
                if outcome.count == self.limit || lanes.depth(lane) == 0 {
                    outcome.unfinished = None;
                    lanes.stop(lane);
                } else if turn.backtracks == TURN {
                    let remainder = lanes.take_branches(lane, lanes.depth(lane));
                    masks_aside += remainder.frames.len();
                    aside.push(Aside { index: turn.index, remainder });
                    lanes.stop(lane);
                } else {
                    lanes.backtrack(lane);
                }
            }
        }
    }
}

/// A board's stay in a lane.
#[derive(Clone, Copy, Default)]
struct Turn {
    index: usize,
    /// The sweeps that had been run when it came.
    since: u64,
    backtracks: u32,
}
