//! Makes puzzles: a random full grid, dug down, and kept if it fits the recipe.

use super::Recipe;
use super::dig::{Digger, Orbits};
use crate::kernel::{Solver, Unfinished, Work};
use crate::model::geometry::UNITS;
use crate::model::random::{Purpose, Random};
use crate::model::{Error, Grid, Transformation};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::ops::Range;

/// The tries that share the lanes at one time.
const WAVE: usize = 512;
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

impl Recipe {
    /// The puzzles at some positions of the recipe's endless series. They are the same however the
    /// series is divided, and on any threads and instruction set. There is one for each position, or
    /// else an error, as when the solver is cancelled.
    pub fn generate(&self, solver: &Solver, positions: Range<u64>) -> Result<Vec<Generated>, Error> {
        self.generate_counting(solver, positions, &mut Work::default())
    }

    /// The same, adding to `work` that of each position's tries up to the one that fits.
    pub(crate) fn generate_counting(
        &self,
        solver: &Solver,
        positions: Range<u64>,
        work: &mut Work,
    ) -> Result<Vec<Generated>, Error> {
        self.check()?;
        let plan = Plan {
            recipe: self,
            seed: self.series(),
            orbits: self.symmetry.orbits(),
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
            let room = WAVE * rayon::current_num_threads();
            let served = open.len().min(room.div_ceil(tries_each));
            let tries = |&next: &Try| {
                (next.number..self.max_tries).take(tries_each).map(move |number| Try { number, ..next })
            };
            let wave: Vec<Try> = open.iter().take(served).flat_map(tries).collect();
            let results = wave.par_chunks(WAVE).map(|tries| plan.attempt(solver, tries));
            let results = results.collect::<Result<Vec<_>, _>>().map_err(|_: Unfinished| Error::Cancelled)?;
            let mut fits = 0;
            for (Try { position, .. }, tried) in wave.iter().zip(results.iter().flatten()) {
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
    fit: Option<Generated>,
    work: Work,
}

/// A recipe, with what all of its tries need worked out.
struct Plan<'a> {
    recipe: &'a Recipe,
    seed: u64,
    orbits: Orbits,
    clue_counts: Vec<usize>,
}

impl Plan<'_> {
    /// The number of clues that a try must end with, or `None` to dig as far as it can.
    fn aim(&self, Try { position, number }: Try) -> Option<usize> {
        let mut random = Random::for_try(Purpose::ClueCount, self.seed, position, number / TRIES_FOR_A_COUNT);
        self.clue_counts.get(random.below(self.clue_counts.len())).copied()
    }

    fn attempt(&self, solver: &Solver, tries: &[Try]) -> Result<Vec<Tried>, Unfinished> {
        if solver.is_cancelled() {
            return Err(Unfinished::Cancelled);
        }
        let random = |one: &Try| Random::for_try(Purpose::Generate, self.seed, one.position, one.number);
        let mut randoms: Vec<Random> = tries.iter().map(random).collect();
        let starts: Vec<Grid> = randoms.iter_mut().map(diagonal_squares).collect();
        let aims: Vec<Option<usize>> = tries.iter().map(|&one| self.aim(one)).collect();
        let (mut solutions, mut diggers) = (Vec::new(), Vec::new());
        for ((outcome, random), aim) in solver.search(&starts, 1).iter().zip(&mut randoms).zip(&aims) {
            // The kernel favours some completions, and an isomorph hides where.
            let solution = Transformation::draw(random)
                .apply(outcome.solution().expect("any three diagonal squares can be completed"));
            let mut digger = Digger::new(solution, &self.orbits, aim.unwrap_or(0), random);
            digger.work = outcome.work;
            diggers.push(digger);
            solutions.push(solution);
        }
        solver.probe(&mut diggers);
        let results = diggers.iter().zip(solutions).zip(aims).map(|((dug, solution), aim)| {
            let fits = aim.is_none_or(|aim| dug.puzzle.clues() == aim) && self.recipe.accepts(&dug.puzzle);
            Tried { fit: fits.then_some(Generated { puzzle: dug.puzzle, solution }), work: dug.work }
        });
        Ok(results.collect())
    }
}

/// Random digits in the three squares that share no line.
fn diagonal_squares(random: &mut Random) -> Grid {
    let mut grid = Grid::EMPTY;
    for square in [UNITS[18], UNITS[22], UNITS[26]] {
        let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        random.shuffle(&mut digits);
        square.into_iter().zip(digits).for_each(|(cell, digit)| grid.0[usize::from(cell)] = digit);
    }
    grid
}
