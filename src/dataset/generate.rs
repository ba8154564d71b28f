//! Makes puzzles: a random full grid, dug down, and kept if it fits the recipe.

use super::dig::{DUG_TOGETHER, Dug, Start, dig};
use super::fill::full_grids;
use super::{Recipe, Ruling, Tests};
use crate::kernel::{Solver, Work};
use crate::model::random::{Purpose, Random};
use crate::model::{AnyGrid, Error, Grid, Grids, Size};
use crate::sharing;
use std::collections::VecDeque;
use std::ops::Range;

/// A position aims at one number of clues for this many tries, and then draws another. So the numbers
/// that are easily reached come up equally often, and the others hold nothing up.
const TRIES_FOR_A_COUNT: u64 = 32;

/// A new puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// Its clues.
    pub puzzle: Grid,
    /// Its only solution.
    pub solution: Grid,
}

/// A new puzzle of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnyGenerated {
    /// Its clues.
    pub puzzle: AnyGrid,
    /// Its only solution.
    pub solution: AnyGrid,
    /// Whether it was to be minimal and may not be, since it kept a clue when a search gave up.
    pub unproven: bool,
}

impl Recipe {
    /// The puzzles at some positions of the recipe's endless series. They are the same however the
    /// series is divided, and on any threads and instruction set. There is one for each position, or
    /// else an error, as when the solver is cancelled or the size is not 9x9.
    pub fn generate(&self, solver: &Solver, positions: Range<u64>) -> Result<Vec<Generated>, Error> {
        if self.size != Size::NINE {
            return Err(Error::Impossible(format!("{} puzzles need generate_any", self.size)));
        }
        let nine = |made: &AnyGenerated| {
            Some(Generated { puzzle: made.puzzle.to_grid()?, solution: made.solution.to_grid()? })
        };
        Ok(self.generate_any(solver, positions)?.iter().filter_map(nine).collect())
    }

    /// The same, for any size.
    pub fn generate_any(&self, solver: &Solver, positions: Range<u64>) -> Result<Vec<AnyGenerated>, Error> {
        self.generate_counting(solver, positions, &mut Work::default())
    }

    /// The same, adding to `work` that of each position's tries up to the one that fits.
    pub(crate) fn generate_counting(
        &self,
        solver: &Solver,
        positions: Range<u64>,
        work: &mut Work,
    ) -> Result<Vec<AnyGenerated>, Error> {
        self.check()?;
        let plan = Plan {
            recipe: self,
            tests: self.all_tests(),
            seed: self.series(),
            clue_counts: self.clue_counts(),
        };
        let mut made = vec![None; positions.clone().count()];
        let slot = |position: u64| (position - positions.start) as usize;
        // A position's puzzle is its first try that fits. Here is the next try of each that has none yet.
        let mut open: VecDeque<Try> = positions.clone().map(|position| Try { position, number: 0 }).collect();
        let mut tries_each = 1;
        while let Some(next) = open.front() {
            if next.number >= self.max_tries {
                return Err(Error::NotFound(self.max_tries));
            }
            let room = DUG_TOGETHER * rayon::current_num_threads();
            let served = open.len().min(room.div_ceil(tries_each));
            let tries = |&next: &Try| {
                (next.number..self.max_tries).take(tries_each).map(move |number| Try { number, ..next })
            };
            let wave: Vec<Try> = open.iter().take(served).flat_map(tries).collect();
            let results =
                sharing::map_groups(wave.len(), DUG_TOGETHER, |tries| plan.attempt(solver, &wave[tries]))?;
            let mut fits = 0;
            for (Try { position, .. }, tried) in wave.iter().zip(results) {
                fits += usize::from(tried.fit.is_some());
                // How many tries run past the first fit depends on the threads, so they are not counted.
                if made[slot(*position)].is_none() {
                    made[slot(*position)] = tried.fit;
                    *work += tried.work;
                }
            }
            // Only the front of the queue changes, so a long one costs no more.
            for Try { position, number } in open.drain(..served).rev().collect::<Vec<_>>() {
                if made[slot(position)].is_none() {
                    open.push_front(Try { position, number: number + tries_each as u64 });
                }
            }
            // The rarer a fit, the more tries each position gets at once; a hopeless request then soon
            // spends all of its tries on the first.
            tries_each = (wave.len() / (8 * fits + 1)).clamp(1, room);
        }
        Ok(made.into_iter().flatten().collect())
    }
}

/// One of the tries at a position's puzzle, which are numbered from 0.
#[derive(Clone, Copy)]
struct Try {
    position: u64,
    number: u64,
}

/// How a try turned out.
struct Tried {
    fit: Option<AnyGenerated>,
    work: Work,
}

/// A recipe, with what all of its tries need worked out.
struct Plan<'a> {
    recipe: &'a Recipe,
    tests: Tests,
    seed: u64,
    clue_counts: Vec<usize>,
}

impl Plan<'_> {
    /// The number of clues that a try must end with, or `None` to dig as far as it can.
    fn aim(&self, Try { position, number }: Try) -> Option<usize> {
        let mut random = Random::for_try(Purpose::ClueCount, self.seed, position, number / TRIES_FOR_A_COUNT);
        self.clue_counts.get(random.below(self.clue_counts.len())).copied()
    }

    fn attempt(&self, solver: &Solver, tries: &[Try]) -> Result<Vec<Tried>, Error> {
        if solver.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let random = |one: &Try| Random::for_try(Purpose::Generate, self.seed, one.position, one.number);
        let mut randoms: Vec<Random> = tries.iter().map(random).collect();
        let Recipe { size, symmetry, .. } = *self.recipe;
        let aims: Vec<Option<usize>> = tries.iter().map(|&one| self.aim(one)).collect();
        let grids = full_grids(solver, size, &mut randoms);
        let starts = grids.into_iter().zip(randoms).zip(&aims).map(|(((puzzle, work), random), aim)| Start {
            solution: puzzle.digits.clone(),
            puzzle,
            floor: aim.unwrap_or(0),
            random,
            work,
        });
        let starts: Vec<Start> = starts.collect();
        let dug = dig(solver, size, symmetry, &starts)?;
        let fits = self.fits(solver, &dug, &aims)?;
        let results = dug.into_iter().zip(starts).zip(aims).zip(fits);
        let tried = results.map(|(((Dug { puzzle, work, unproven }, start), aim), fits)| {
            let made = AnyGenerated { puzzle, solution: start.puzzle, unproven: unproven && aim.is_none() };
            Tried { fit: fits.then_some(made), work }
        });
        Ok(tried.collect())
    }

    /// Whether each puzzle has the clues that it aimed at, and passes the tests.
    fn fits(&self, solver: &Solver, dug: &[Dug], aims: &[Option<usize>]) -> Result<Vec<bool>, Error> {
        let size = self.recipe.size;
        let mut puzzles = Grids::with_capacity(size, dug.len());
        dug.iter().for_each(|dug| puzzles.push(dug.puzzle.view()));
        let on_target =
            (0..dug.len()).filter(|&row| aims[row].is_none_or(|aim| dug[row].puzzle.clues() == aim));
        // A bound on guesses is for the large boards, and must not turn away the hardest of the small.
        let solver = if size.side() > 9 { solver.clone() } else { solver.clone().max_guesses(None) };
        let trials = self.tests.try_on(&solver, &puzzles, on_target)?;
        Ok(trials.iter().map(|trial| trial.ruling == Ruling::Passed).collect())
    }
}
