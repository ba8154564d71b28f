//! The lane kernel: one board in each lane of a vector. `docs/algorithm.md` explains it.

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
mod survey;
mod tiles;
mod vector;
mod weighted;

pub use dispatch::InstructionSet;
pub(crate) use feeds::Prober;
pub(crate) use outcome::Findings;
pub use outcome::{Outcome, Unfinished, Work};
pub(crate) use survey::Surveyor;

use crate::model::{Grid, Size, UnsupportedSimd};
use dispatch::Task;
use fearless_simd::Level;
use feeds::{List, Probes, Slots};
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
    /// is warm this does not allocate.
    pub fn search_one(&self, grid: &Grid, limit: u64) -> Outcome {
        let mut outcome = [Outcome::unsearched(Grid::EMPTY)];
        self.search_alone(Slots::Grids(slice::from_ref(grid), &mut outcome), limit, &[]);
        outcome[0]
    }

    fn search_alone(&self, mut slot: Slots, limit: u64, cancelled: &[Arc<AtomicBool>]) {
        let most_guesses = self.most_guesses(Size::NINE);
        let feed = &mut List::new(slot.all(), u64::MAX);
        dispatch::narrow(self.level, Search { feed, limit: limit.clamp(1, 2), most_guesses, cancelled });
        // Only a board with several solutions may have work for every lane.
        if limit > 2 && slot.outcome(0).count == 2 {
            slot.amend(0, Outcome { unfinished: Some(Unfinished::Cancelled), ..slot.outcome(0) });
            self.run_wide(Search { feed: &mut List::new(slot, u64::MAX), limit, most_guesses, cancelled });
        }
    }

    /// Searches each board for up to `limit` solutions (0 counts as 1), on this thread.
    pub fn search(&self, grids: &[Grid], limit: u64) -> Vec<Outcome> {
        if let [grid] = grids {
            return vec![self.search_one(grid, limit)];
        }
        let mut outcomes = vec![Outcome::unsearched(Grid::EMPTY); grids.len()];
        let feed = &mut List::new(Slots::Grids(grids, &mut outcomes), u64::MAX);
        let most_guesses = self.most_guesses(Size::NINE);
        self.run_wide(Search { feed, limit: limit.max(1), most_guesses, cancelled: &[] });
        outcomes
    }

    /// Gives what [`Solver::search`] gives, using every thread of the current rayon pool.
    pub fn search_parallel(&self, grids: &[Grid], limit: u64) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::unsearched(Grid::EMPTY); grids.len()];
        self.search_slots(Slots::Grids(grids, &mut outcomes), limit);
        outcomes
    }

    fn search_slots(&self, mut slots: Slots, limit: u64) {
        self.spread(slots.all(), limit.clamp(1, LARGE_COUNT));
        if limit <= LARGE_COUNT {
            return;
        }
        let large = (0..slots.len()).filter(|&index| slots.outcome(index).count == LARGE_COUNT);
        let mut large: Vec<_> = large
            .filter_map(|index| Some((index, Grid(*slots.board(index)?), slots.outcome(index))))
            .collect();
        if !large.is_empty() {
            large.par_iter_mut().for_each(|(_, grid, outcome)| self.count_in_rounds(grid, limit, outcome));
            large.into_iter().for_each(|(index, _, outcome)| slots.amend(index, outcome));
        }
    }

    /// Splits only work that has proved slow, so easy boards stay in one cache and hard ones spread out.
    fn spread(&self, mut slots: Slots, limit: u64) {
        if slots.len() == 0 || self.is_cancelled() {
            return;
        }
        if slots.len() == 1 {
            return self.search_alone(slots, limit, &self.cancelled);
        }
        let mut list = List::new(slots.all(), SHARE_AFTER_SWEEPS);
        let most_guesses = self.most_guesses(Size::NINE);
        self.run_wide(Search { feed: &mut list, limit, most_guesses, cancelled: &self.cancelled });
        let done = list.taken;
        let mut rest = slots.split_at(done).1;
        if rest.len() > 0 {
            let (front, back) = rest.split_at(rest.len() / 2);
            rayon::join(|| self.spread(front, limit), || self.spread(back, limit));
        }
    }

    /// Answers all of the probers' questions, on this thread.
    pub(crate) fn probe(&self, probers: &mut [impl Prober]) {
        let few = probers.len() <= 8;
        let search = Search {
            feed: &mut Probes::new(probers),
            limit: 1,
            most_guesses: self.most_guesses(Size::NINE),
            cancelled: &[],
        };
        if few { dispatch::narrow(self.level, search) } else { self.run_wide(search) }
    }

    fn run_wide<T: Task>(&self, task: T) -> T::Output {
        dispatch::wide(self.level, task)
    }
}
