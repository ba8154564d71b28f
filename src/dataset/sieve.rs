//! Puts a batch of boards through one test after another.

use super::dig::{DUG_TOGETHER, Start, dig};
use super::{SolutionCount, Symmetry};
use crate::kernel::{Findings, Solver, Unfinished, Work};
use crate::model::random::{Purpose, Random};
use crate::model::{Error, GridView, Grids};
use crate::sharing;

/// What the tests made of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ruling {
    Passed,
    #[default]
    Failed,
    /// A search gave up, so it has done neither.
    GaveUp,
}

/// A board's ruling, and the kernel's work on it.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub ruling: Ruling,
    pub work: Work,
}

/// A board that has passed every test so far.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub puzzle: GridView<'a>,
    /// After the search, its solutions up to two, and the first of them.
    found: Option<(u64, GridView<'a>)>,
}

impl<'a> Candidate<'a> {
    pub fn count(self) -> Option<SolutionCount> {
        self.found.map(|(count, _)| SolutionCount::of(count))
    }

    /// Its solution, if the search found exactly one.
    pub fn solution(self) -> Option<GridView<'a>> {
        self.found.filter(|&(count, _)| count == 1).map(|(_, solution)| solution)
    }
}

pub struct Sieve<'a> {
    solver: &'a Solver,
    boards: &'a Grids,
    trials: Vec<Trial>,
    /// The rows that were searched, in order, and what was found.
    searched: Option<(Vec<usize>, Findings)>,
}

impl<'a> Sieve<'a> {
    /// Only the boards in `rows` take part.
    pub fn new(solver: &'a Solver, boards: &'a Grids, rows: impl Iterator<Item = usize>) -> Sieve<'a> {
        let mut trials = vec![Trial::default(); boards.len()];
        rows.for_each(|row| trials[row].ruling = Ruling::Passed);
        Sieve { solver, boards, trials, searched: None }
    }

    /// One for each board.
    pub fn trials(self) -> Vec<Trial> {
        self.trials
    }

    fn left(&self) -> Vec<usize> {
        (0..self.trials.len()).filter(|&row| self.trials[row].ruling == Ruling::Passed).collect()
    }

    fn candidate(&self, row: usize) -> Candidate<'_> {
        let found = self.searched.as_ref().and_then(|(rows, Findings { outcomes, solutions })| {
            let place = rows.binary_search(&row).ok()?;
            Some((outcomes[place].count, solutions.get(place)))
        });
        Candidate { puzzle: self.boards.get(row), found }
    }

    /// Applies a test that takes next to no time.
    pub fn keep(&mut self, test: impl Fn(Candidate) -> bool) {
        for row in self.left() {
            if !test(self.candidate(row)) {
                self.trials[row].ruling = Ruling::Failed;
            }
        }
    }

    /// Applies a test on every thread of the current rayon pool.
    pub fn keep_slowly(&mut self, test: impl Fn(Candidate) -> bool + Sync) -> Result<(), Error> {
        let rows = self.left();
        let passes =
            sharing::map(rows.len(), |at| !self.solver.is_cancelled() && test(self.candidate(rows[at])));
        for (row, _) in rows.into_iter().zip(passes).filter(|(_, passes)| !passes) {
            self.trials[row].ruling = Ruling::Failed;
        }
        if self.solver.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Looks for two solutions of each board, for the tests that follow.
    pub fn search(&mut self) -> Result<(), Error> {
        let rows = self.left();
        let findings = self.solver.search_grids(&self.boards.pick(rows.iter().copied()), 2);
        for (&row, outcome) in rows.iter().zip(&findings.outcomes) {
            self.trials[row].work += outcome.work;
            match outcome.unfinished() {
                Some(Unfinished::Cancelled) => return Err(Error::Cancelled),
                Some(Unfinished::GaveUp) => self.trials[row].ruling = Ruling::GaveUp,
                None => {}
            }
        }
        self.searched = Some((rows, findings));
        Ok(())
    }

    /// Keeps the puzzles that can lose no clue. Those that are left must have one solution each.
    pub fn keep_minimal(&mut self) -> Result<(), Error> {
        let start = |&row: &usize| {
            let board = self.candidate(row);
            Start {
                puzzle: board.puzzle.to_owned(),
                solution: board.solution().expect("the others have been failed").to_owned().digits,
                // One redundant clue settles it.
                floor: board.puzzle.clues().saturating_sub(1),
                random: Random::new(Purpose::Minimize, 0, 0),
                work: self.trials[row].work,
            }
        };
        let rows = self.left();
        let starts: Vec<Start> = rows.iter().map(start).collect();
        let size = self.boards.size();
        let probe = |group| dig(self.solver, size, Symmetry::None, &starts[group]);
        let dug = sharing::map_groups(starts.len(), DUG_TOGETHER, probe)?;
        for (row, dug) in rows.into_iter().zip(dug) {
            let ruling = if dug.puzzle.clues() < self.boards.get(row).clues() {
                Ruling::Failed
            } else if dug.unproven {
                Ruling::GaveUp
            } else {
                Ruling::Passed
            };
            self.trials[row] = Trial { ruling, work: dug.work };
        }
        Ok(())
    }
}
