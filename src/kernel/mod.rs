//! The lane kernel: one board in each lane of a vector. `docs/algorithm.md` explains it.

mod any_size;
mod branch;
mod chute;
mod count;
mod cut;
mod dispatch;
mod feeds;
mod frame;
mod head_start;
mod lanes;
mod list;
mod lone;
mod mask;
mod outcome;
mod placement;
mod propagate;
mod search;
mod stint;
mod survey;
mod tiles;
mod twins;
mod vector;
mod weighted;

pub use dispatch::InstructionSet;
pub(crate) use feeds::Prober;
pub(crate) use outcome::Findings;
pub use outcome::{Outcome, Unfinished, Work};
pub(crate) use survey::Surveyor;

use crate::model::{Grid, Size, UnsupportedSimd};
use count::Count;
use dispatch::Task;
use fearless_simd::Level;
use feeds::{List, Probes, Slots};
use rayon::prelude::*;
use search::{Search, Uncounted};
use std::slice;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// After this many sweeps, about a millisecond, a thread offers half of its remaining boards to others.
const SHARE_AFTER_SWEEPS: u64 = 4096;
/// The most sweeps for which lanes take on new boards before they drain, and long counts are finished.
const MOST_SWEEPS: u64 = 1 << 16;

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

    /// Makes the searches that use a thread pool return soon after `flag` is set; each outcome not yet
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
    /// is warm this does not allocate, unless it counts past 64.
    pub fn search_one(&self, grid: &Grid, limit: u64) -> Outcome {
        let mut outcome = [Outcome::unsearched(Grid::EMPTY)];
        self.search_here(Slots::Grids(slice::from_ref(grid), &mut outcome), limit.max(1));
        outcome[0]
    }

    /// Searches each board for up to `limit` solutions (0 counts as 1), on this thread.
    pub fn search(&self, grids: &[Grid], limit: u64) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::unsearched(Grid::EMPTY); grids.len()];
        self.search_here(Slots::Grids(grids, &mut outcomes), limit.max(1));
        outcomes
    }

    /// Gives what [`Solver::search`] gives, using every thread of the current rayon pool.
    pub fn search_parallel(&self, grids: &[Grid], limit: u64) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::unsearched(Grid::EMPTY); grids.len()];
        self.spread(Slots::Grids(grids, &mut outcomes), limit.max(1), SHARE_AFTER_SWEEPS);
        outcomes
    }

    fn search_here(&self, mut slots: Slots, limit: u64) {
        let steady = Solver { cancelled: Vec::new(), ..*self };
        let mut done = 0;
        while done < slots.len() {
            done += steady.search_front(slots.split_at(done).1, limit, MOST_SWEEPS, false);
        }
    }

    /// Splits only work that has proved slow, so easy boards stay in one cache and hard ones spread out.
    /// Lanes idle as they drain, so the `budget` of sweeps grows while no other thread wants the work.
    fn spread(&self, mut slots: Slots, limit: u64, budget: u64) {
        if slots.len() == 0 || self.is_cancelled() {
            return;
        }
        let done = self.search_front(slots.all(), limit, budget, true);
        let mut rest = slots.split_at(done).1;
        if rest.len() > 0 {
            let (front, back) = rest.split_at(rest.len() / 2);
            let next = |stolen| if stolen { SHARE_AFTER_SWEEPS } else { MOST_SWEEPS.min(4 * budget) };
            rayon::join_context(
                |task| self.spread(front, limit, next(task.migrated())),
                |task| self.spread(back, limit, next(task.migrated())),
            );
        }
    }

    /// Searches the boards that the lanes reach within `budget` sweeps, and says how many those were.
    fn search_front(&self, mut slots: Slots, limit: u64, budget: u64, threads: bool) -> usize {
        let mut list = List::new(slots.all(), budget);
        let most_guesses = self.most_guesses(Size::NINE);
        let uncounted = self.run(Search { feed: &mut list, limit, most_guesses, cancelled: &self.cancelled });
        let taken = list.taken;
        let finish = |Uncounted { board, branches }| {
            let mut outcome = slots.outcome(board);
            if outcome.unfinished.is_none() {
                Count::finish(self, branches, limit, threads, &mut outcome);
            }
            (board, outcome)
        };
        let counted: Vec<_> = match uncounted.len() {
            2.. if threads => uncounted.into_par_iter().map(finish).collect(),
            _ => uncounted.into_iter().map(finish).collect(),
        };
        counted.into_iter().for_each(|(board, outcome)| slots.amend(board, outcome));
        taken
    }

    /// Answers all of the probers' questions, on this thread.
    pub(crate) fn probe(&self, probers: &mut [impl Prober]) {
        let most_guesses = self.most_guesses(Size::NINE);
        self.run(Search { feed: &mut Probes::new(probers), limit: 1, most_guesses, cancelled: &[] });
    }

    fn run<T: Task>(&self, task: T) -> T::Output {
        dispatch::run(self.level, task)
    }
}
