//! The lane kernel: one board in each 16-bit lane of a vector. `docs/algorithm.md` explains it.

mod any_size;
mod branch;
mod dispatch;
mod explore;
mod feeds;
mod frame;
mod lanes;
mod outcome;
mod placement;
mod propagate;
mod search;
mod vector;

pub use dispatch::InstructionSet;
pub(crate) use feeds::Prober;
pub(crate) use outcome::Findings;
pub use outcome::{Outcome, Unfinished, Work};

use crate::model::{Grid, Size, UnsupportedSimd};
use dispatch::Task;
use fearless_simd::Level;
use feeds::{List, Probes};
use rayon::prelude::*;
use search::Search;
use std::slice;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// After this many sweeps, about a millisecond, a thread offers half of its remaining boards to others.
const SHARE_AFTER_SWEEPS: u64 = 2048;
/// A board with this many solutions is worth counting again, on every thread.
const LARGE_COUNT: u64 = 1 << 15;

/// The kernel on one instruction set. It is free to make and to clone.
///
/// ```
/// use ninefold::{Grid, Solver};
///
/// let outcomes = Solver::new().search_parallel(&[Grid::EMPTY; 100], 2);
/// assert!(outcomes.iter().all(|outcome| outcome.count == 2));
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    set: InstructionSet,
    level: Level,
    cancelled: Vec<Arc<AtomicBool>>,
    /// Unless it is the size's default.
    max_guesses: Option<u64>,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl Solver {
    /// The kernel on this CPU's fastest instruction set.
    pub fn new() -> Solver {
        let baseline = Solver {
            set: InstructionSet::Baseline,
            level: Level::baseline(),
            cancelled: Vec::new(),
            max_guesses: None,
        };
        InstructionSet::ALL.into_iter().find_map(|set| Solver::on(set).ok()).unwrap_or(baseline)
    }

    /// The kernel on a given instruction set.
    pub fn on(set: InstructionSet) -> Result<Solver, UnsupportedSimd> {
        Ok(Solver { set, level: set.level()?, cancelled: Vec::new(), max_guesses: None })
    }

    /// The instruction set in use.
    pub fn instruction_set(&self) -> InstructionSet {
        self.set
    }

    /// Makes [`Solver::search_parallel`] return soon after `flag` is set; each outcome that it had not
    /// settled is then [unfinished](Outcome::unfinished). A job or a recipe that is cut short gives an
    /// error. The searches that stay on one thread always finish.
    ///
    /// ```
    /// use ninefold::{Grid, Solver, Unfinished};
    /// use std::sync::{Arc, atomic::AtomicBool};
    ///
    /// let solver = Solver::new().cancelled_by(Arc::new(AtomicBool::new(true)));
    /// assert_eq!(solver.search_parallel(&[Grid::EMPTY], 1)[0].unfinished(), Some(Unfinished::Cancelled));
    /// ```
    pub fn cancelled_by(mut self, flag: Arc<AtomicBool>) -> Solver {
        self.cancelled.push(flag);
        self
    }

    /// Makes the search of a board [give up](Unfinished::GaveUp) if it needs more than `most` guesses to
    /// find two solutions, or all. By default there is no bound up to 9x9, and it is a million above.
    pub fn max_guesses(mut self, most: Option<u64>) -> Solver {
        self.max_guesses = Some(most.unwrap_or(u64::MAX));
        self
    }

    pub(crate) fn most_guesses(&self, size: Size) -> u64 {
        self.max_guesses.unwrap_or(if size.side() > 9 { 1_000_000 } else { u64::MAX })
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.iter().any(|flag| flag.load(Relaxed))
    }

    /// Searches one board for up to `limit` solutions (0 counts as 1), on this thread. Once a thread
    /// is warm this does not allocate.
    pub fn search_one(&self, grid: &Grid, limit: u64) -> Outcome {
        let (grids, mut outcome) = (slice::from_ref(grid), [Outcome::UNSEARCHED]);
        let feed = &mut List::new(grids, &mut outcome, u64::MAX);
        dispatch::narrow(self.level, Search { feed, limit: limit.clamp(1, 2) });
        // Only a board with several solutions may have work for every lane.
        if limit > 2 && outcome[0].count == 2 {
            self.run_wide(Search { feed: &mut List::new(grids, &mut outcome, u64::MAX), limit });
        }
        outcome[0]
    }

    /// Searches each board for up to `limit` solutions (0 counts as 1), on this thread.
    pub fn search(&self, grids: &[Grid], limit: u64) -> Vec<Outcome> {
        if let [grid] = grids {
            return vec![self.search_one(grid, limit)];
        }
        let mut outcomes = vec![Outcome::UNSEARCHED; grids.len()];
        self.run_wide(Search { feed: &mut List::new(grids, &mut outcomes, u64::MAX), limit: limit.max(1) });
        outcomes
    }

    /// Gives what [`Solver::search`] gives, using every thread of the current rayon pool.
    pub fn search_parallel(&self, grids: &[Grid], limit: u64) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::UNSEARCHED; grids.len()];
        self.spread(grids, &mut outcomes, limit.clamp(1, LARGE_COUNT));
        if limit > LARGE_COUNT && outcomes.iter().any(|outcome| outcome.count == LARGE_COUNT) {
            let large =
                outcomes.par_iter_mut().zip(grids).filter(|(outcome, _)| outcome.count == LARGE_COUNT);
            large.for_each(|(outcome, grid)| self.count_in_rounds(grid, limit, outcome));
        }
        outcomes
    }

    /// Splits only work that has proved slow, so easy boards stay in one cache and hard ones spread out.
    fn spread(&self, grids: &[Grid], outcomes: &mut [Outcome], limit: u64) {
        if grids.is_empty() || self.is_cancelled() {
            return;
        }
        if let ([grid], [outcome]) = (grids, &mut *outcomes) {
            *outcome = self.search_one(grid, limit);
            return;
        }
        let mut list = List::new(grids, outcomes, SHARE_AFTER_SWEEPS);
        self.run_wide(Search { feed: &mut list, limit });
        let done = list.taken;
        if done < grids.len() {
            let half = (grids.len() - done) / 2;
            let (grids, outcomes) = (grids[done..].split_at(half), outcomes[done..].split_at_mut(half));
            rayon::join(
                || self.spread(grids.0, outcomes.0, limit),
                || self.spread(grids.1, outcomes.1, limit),
            );
        }
    }

    /// Answers all of the probers' questions, on this thread.
    pub(crate) fn probe(&self, probers: &mut [impl Prober]) {
        let few = probers.len() <= 8;
        let search = Search { feed: &mut Probes::new(probers), limit: 1 };
        if few { dispatch::narrow(self.level, search) } else { self.run_wide(search) }
    }

    fn run_wide<T: Task>(&self, task: T) -> T::Output {
        dispatch::wide(self.level, task)
    }
}
