//! Finishes a long count on every lane and, where threads are allowed, on all of those.

use super::frame::Frame;
use super::stint::{BRANCHES, SWEEPS, Stint};
use super::vector::MAX_LANES;
use super::{Outcome, Solver, Unfinished};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// A count that has got this far is likely to outlast the waking of another thread.
const WORTH_SHARING: u64 = 1 << 14;

/// One board's count.
pub struct Count<'a> {
    solver: &'a Solver,
    limit: u64,
    total: AtomicU64,
    /// How many tasks hold branches.
    teams: AtomicUsize,
    /// Whether some task stopped with branches unsearched.
    dropped_branches: AtomicBool,
}

impl<'a> Count<'a> {
    /// Adds the solutions in `branches` to an outcome's count, as far as `limit`.
    pub fn finish(
        solver: &'a Solver,
        mut branches: Vec<Frame>,
        limit: u64,
        threads: bool,
        outcome: &mut Outcome<()>,
    ) {
        let count = Count {
            solver,
            limit,
            total: AtomicU64::new(outcome.count),
            teams: AtomicUsize::new(1),
            dropped_branches: AtomicBool::new(false),
        };
        while (!threads || count.total.load(Relaxed) < WORTH_SHARING) && count.advance(&mut branches) {}
        if threads && count.goes_on(&branches) {
            rayon::scope(|scope| count.share(scope, branches));
        } else {
            count.dropped_branches.store(!branches.is_empty(), Relaxed);
        }
        outcome.count = count.total.into_inner().min(limit);
        if outcome.count < limit && count.dropped_branches.into_inner() {
            outcome.unfinished = Some(Unfinished::Cancelled);
        }
    }

    fn goes_on(&self, branches: &[Frame]) -> bool {
        !branches.is_empty() && self.total.load(Relaxed) < self.limit && !self.solver.is_cancelled()
    }

    /// Runs a stint on the first branches, unless the count is over.
    fn advance(&self, branches: &mut Vec<Frame>) -> bool {
        if !self.goes_on(branches) {
            return false;
        }
        // A sweep of the lanes finds a few solutions, so this does not run far past the limit.
        let sweeps = SWEEPS.min(self.limit.saturating_sub(self.total.load(Relaxed)) / 4);
        let front = &branches[..branches.len().min(BRANCHES)];
        let ended = &AtomicBool::new(false);
        let progress =
            self.solver.run(Stint { branches: front, sweeps, ended, limit: u64::MAX, keep_solutions: false });
        self.total.fetch_add(progress.iter().map(|branch| branch.count).sum(), Relaxed);
        branches.splice(..progress.len(), progress.into_iter().flat_map(|branch| branch.rest));
        true
    }

    /// Works through `branches`, giving away half whenever a thread has none.
    fn share<'s>(&'s self, scope: &rayon::Scope<'s>, mut branches: Vec<Frame>) {
        while self.advance(&mut branches) {
            if branches.len() > MAX_LANES && self.teams.load(Relaxed) < rayon::current_num_threads() {
                // Later branches are larger, so deal them alternately.
                let given = branches.iter().skip(1).step_by(2).copied().collect();
                branches = branches.into_iter().step_by(2).collect();
                self.teams.fetch_add(1, Relaxed);
                scope.spawn(move |scope| self.share(scope, given));
            }
        }
        self.dropped_branches.fetch_or(!branches.is_empty(), Relaxed);
        self.teams.fetch_sub(1, Relaxed);
    }
}
