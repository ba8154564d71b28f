//! One board on many lanes. Weights depend on the path, so a team has the same number of lanes on every
//! instruction set, in as many vectors as that takes, and they move in step.

use super::Batch;
use super::board::{Mask, SWEEPS};
use super::lanes::{Events, Lanes, Remainder};
use crate::kernel::vector::each;
use crate::kernel::{Outcome, Unfinished, Work};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The steps of a count between its reports to the other threads.
const STINT: usize = 256;

struct Team<M>(Lanes<M>);

impl<M: Mask> Team<M> {
    fn new(batch: &Batch, remainder: Remainder<M>) -> Self {
        Team(Lanes::team(batch.solver.level, batch.grids.size(), remainder))
    }

    fn is_done(&self) -> bool {
        self.0.busy() == 0
    }

    /// Finds work for idle lanes, and runs a round.
    fn step(&mut self) -> Events {
        for lane in each(self.0.idle()) {
            let Some(owner) = self.0.richest() else { break };
            self.0.lend(lane, owner);
        }
        self.0.step()
    }

    /// Moves on the lanes that ended a branch in the last step.
    fn move_on(&mut self, events: &Events) {
        for lane in each(events.solved | events.dead) {
            if !self.0.backtrack(lane) {
                self.0.stop(lane);
            }
        }
    }
}

impl Batch<'_> {
    /// Finishes a board's search.
    pub(super) fn search_in_team<M: Mask>(
        &self,
        rest: Remainder<M>,
        outcome: &mut Outcome<()>,
        first: &mut [u8],
    ) {
        let most_guesses = self.solver.most_guesses(self.grids.size());
        let mut team = Team::new(self, rest);
        while self.is_metered(outcome) && !team.is_done() {
            if self.solver.is_cancelled() {
                return;
            }
            let sweeps = u64::from(team.0.busy().count_ones()) * SWEEPS;
            let events = team.step();
            if outcome.count == 0 && events.solved != 0 {
                first.copy_from_slice(team.0.solution(events.solved.trailing_zeros() as usize));
            }
            outcome.count = self.limit.min(outcome.count + u64::from(events.solved.count_ones()));
            // The guesses of the step that settles a board were not needed.
            let guesses = if self.is_metered(outcome) { events.guessed.count_ones().into() } else { 0 };
            outcome.work += Work { guesses, sweeps };
            if outcome.work.guesses > most_guesses {
                outcome.unfinished = Some(Unfinished::GaveUp);
                return;
            }
            team.move_on(&events);
        }
        let count = Count {
            batch: self,
            total: AtomicU64::new(outcome.count),
            teams: AtomicUsize::new(1),
            dropped_branches: AtomicBool::new(false),
        };
        rayon::in_place_scope(|scope| count.run(scope, team));
        outcome.count = count.total.into_inner().min(self.limit);
        if outcome.count == self.limit || !count.dropped_branches.into_inner() {
            outcome.unfinished = None;
        }
    }

    /// Finishes a board's listing, by the same steps as its search.
    pub(super) fn list_in_team<M: Mask>(
        &self,
        rest: Remainder<M>,
        outcome: &mut Outcome<()>,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut team = Team::new(self, rest);
        while outcome.count < self.limit && !team.is_done() && !self.solver.is_cancelled() {
            let events = team.step();
            for (lane, _) in each(events.solved).zip(outcome.count..self.limit) {
                visit(team.0.solution(lane))?;
                outcome.count += 1;
            }
            team.move_on(&events);
        }
        ControlFlow::Continue(())
    }
}

/// A count past the second solution. Its order no longer matters, so it is shared among threads.
struct Count<'a> {
    batch: &'a Batch<'a>,
    total: AtomicU64,
    teams: AtomicUsize,
    /// Whether some team stopped with branches unsearched.
    dropped_branches: AtomicBool,
}

impl Count<'_> {
    /// Works through a team's branches, giving one away whenever a thread has none.
    fn run<'s, M: Mask>(&'s self, scope: &rayon::Scope<'s>, mut team: Team<M>) {
        let Batch { solver, limit, .. } = *self.batch;
        while !team.is_done() && self.total.load(Relaxed) < limit && !solver.is_cancelled() {
            let wanted = limit.saturating_sub(self.total.load(Relaxed));
            let mut found = 0;
            for _ in 0..STINT {
                let events = team.step();
                found += u64::from(events.solved.count_ones());
                team.move_on(&events);
                if found >= wanted || team.is_done() {
                    break;
                }
            }
            self.total.fetch_add(found, Relaxed);
            if found < wanted
                && self.teams.load(Relaxed) < rayon::current_num_threads()
                && let Some(owner) = team.0.richest()
            {
                let branch = team.0.take_branches(owner, 1);
                self.teams.fetch_add(1, Relaxed);
                scope.spawn(move |scope| self.run(scope, Team::new(self.batch, branch)));
            }
        }
        self.dropped_branches.fetch_or(!team.is_done(), Relaxed);
        self.teams.fetch_sub(1, Relaxed);
    }
}
