//! What a search tells its caller.

use crate::model::{Grid, Grids};
use std::{iter::Sum, ops::AddAssign};

/// How hard the kernel worked on a board, up to its second solution (its first, at a limit of 1).
///
/// Both figures depend on the board alone: not on threads, instruction set or other boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Work {
    /// The times that the search split in two.
    pub guesses: u64,
    /// The passes of every rule over the whole board.
    pub sweeps: u64,
}

impl Work {
    pub(super) const NONE: Work = Work { guesses: 0, sweeps: 0 };
}

impl AddAssign for Work {
    #[inline(always)]
    fn add_assign(&mut self, other: Work) {
        self.guesses += other.guesses;
        self.sweeps += other.sweeps;
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Work>>(parts: I) -> Work {
        let mut total = Work::NONE;
        parts.for_each(|part| total += part);
        total
    }
}

/// Why a search stopped before it had reached its limit or tried everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unfinished {
    /// The flag given to [`Solver::cancelled_by`](super::Solver::cancelled_by) was set.
    #[error("the search was cancelled")]
    Cancelled,
    /// The board needs more guesses than [`Solver::max_guesses`](super::Solver::max_guesses) allows.
    #[error("the search gave up")]
    GaveUp,
}

/// What the search of one board found.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<G = Grid> {
    /// The number of solutions, or the limit if there are at least that many. If the search is
    /// [unfinished](Outcome::unfinished), only the number found so far.
    pub count: u64,
    /// The work that it took.
    pub work: Work,
    pub(super) first: G,
    pub(super) unfinished: Option<Unfinished>,
}

impl<G> Outcome<G> {
    /// A board's outcome until its search ends, so that one which is never reached says so.
    pub(super) const fn unsearched(first: G) -> Outcome<G> {
        Outcome { count: 0, work: Work::NONE, first, unfinished: Some(Unfinished::Cancelled) }
    }

    /// The same outcome, with its solution in another form.
    pub(crate) fn with<H>(&self, first: H) -> Outcome<H> {
        Outcome { count: self.count, work: self.work, first, unfinished: self.unfinished }
    }

    /// The first solution in search order, which is the same on any machine. `None` means that there
    /// is no solution, unless the search is [unfinished](Outcome::unfinished).
    #[inline]
    pub fn solution(&self) -> Option<&G> {
        (self.count > 0).then_some(&self.first)
    }

    /// Why the search stopped early, if it did. The board may then have more solutions than were found.
    #[inline]
    pub fn unfinished(&self) -> Option<Unfinished> {
        self.unfinished
    }
}

/// What the search of some boards of one size found.
#[derive(Clone, Debug)]
pub(crate) struct Findings {
    pub outcomes: Vec<Outcome<()>>,
    /// Each board's first solution or, if it has none, any grid.
    pub solutions: Grids,
}

impl<G: PartialEq> PartialEq for Outcome<G> {
    fn eq(&self, other: &Outcome<G>) -> bool {
        self.count == other.count
            && self.work == other.work
            && self.solution() == other.solution()
            && self.unfinished == other.unfinished
    }
}
