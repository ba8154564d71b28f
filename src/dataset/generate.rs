//! Makes puzzles: a random full grid, dug down, and kept if it fits the recipe.

use super::dig::{Digger, Orbits};
use super::reason::{Grade, rate};
use crate::error::Error;
use crate::geometry::UNITS;
use crate::grid::Grid;
use crate::isomorph::Transformation;
use crate::kernel::Solver;
use crate::random::{Purpose, Random};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

/// The attempts that share the lanes at one time.
const WAVE: usize = 512;
/// Few minimal puzzles have more clues than this, so a request for more is not for minimal ones.
const MOST_MINIMAL_CLUES: usize = 26;

/// How the pattern of clues maps onto itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Symmetry {
    /// In no particular way
    #[default]
    None,
    /// By a quarter turn
    Rotate90,
    /// By a half turn
    Rotate180,
    /// Left to right
    Mirror,
    /// Top to bottom
    Flip,
}

impl Symmetry {
    fn image(self, cell: usize) -> usize {
        let (row, column) = (cell / 9, cell % 9);
        match self {
            Symmetry::None => cell,
            Symmetry::Rotate90 => column * 9 + 8 - row,
            Symmetry::Rotate180 => 80 - cell,
            Symmetry::Mirror => row * 9 + 8 - column,
            Symmetry::Flip => (8 - row) * 9 + column,
        }
    }

    fn orbits(self) -> Orbits {
        let orbit = |cell| std::iter::successors(Some(cell), |&cell| Some(self.image(cell))).take(4);
        std::array::from_fn(|cell| orbit(cell).fold(0, |set, cell| set | 1 << cell))
    }
}

/// What puzzles to make. Each has exactly one solution.
///
/// ```
/// use ninefold::dataset::{Recipe, Symmetry};
///
/// let recipe = Recipe { seed: 1, symmetry: Symmetry::Rotate180, ..Recipe::default() };
/// for made in recipe.generate(&ninefold::Solver::new(), 0..10)? {
///     assert_eq!(ninefold::solve(&made.puzzle), Some(made.solution));
/// }
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recipe {
    /// With a position, it decides a puzzle.
    pub seed: u64,
    /// The clues allowed. If the fewest is 26 or less, puzzles are minimal; otherwise each is dug down
    /// to a random number of clues in the range.
    pub clues: RangeInclusive<usize>,
    /// With a symmetry, a minimal puzzle is one that can lose no symmetric set of clues.
    pub symmetry: Symmetry,
    /// The one grade allowed, or any.
    pub grade: Option<Grade>,
    /// How many tries one puzzle may take.
    pub max_tries: u64,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe { seed: 0, clues: 17..=81, symmetry: Symmetry::None, grade: None, max_tries: 500_000 }
    }
}

/// A new puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generated {
    /// Its clues.
    pub puzzle: Grid,
    /// Its only solution.
    pub solution: Grid,
}

impl Recipe {
    /// Refuses a recipe that no puzzle can meet.
    pub fn check(&self) -> Result<(), Error> {
        let (fewest, most) = (*self.clues.start(), *self.clues.end());
        Err(Error::Request(match self.symmetry {
            _ if fewest > most || most > 81 => {
                format!("{fewest}-{most} is not a range of clues within 17-81")
            }
            _ if most < 17 => "no puzzle with fewer than 17 clues has a single solution".into(),
            Symmetry::Rotate90 if !self.clues.clone().any(|clues| clues >= 17 && clues % 4 < 2) => {
                "with rotate90, clues come in fours, and perhaps one in the centre".into()
            }
            _ => return Ok(()),
        }))
    }

    /// The puzzles at some positions of the seed's endless series. They are the same however the series
    /// is divided, and on any threads and instruction set.
    pub fn generate(&self, solver: &Solver, positions: Range<u64>) -> Result<Vec<Generated>, Error> {
        self.check()?;
        let orbits = self.symmetry.orbits();
        let mut made = vec![None; positions.clone().count()];
        // A position's puzzle is its first try that fits. These have none yet, and have had so many tries.
        let mut open: VecDeque<(u64, u64)> = positions.clone().map(|position| (position, 0)).collect();
        let mut tries_each = 1;
        while let Some(&(_, tried)) = open.front().filter(|_| !solver.is_cancelled()) {
            if tried >= self.max_tries {
                return Err(Error::Request(format!(
                    "no such puzzle turned up in {tried} tries; ask for less, or allow more tries"
                )));
            }
            let room = WAVE * rayon::current_num_threads();
            let served = open.len().min(room.div_ceil(tries_each));
            let tries = |&(position, tried): &(u64, u64)| {
                (tried..self.max_tries).take(tries_each).map(move |number| (position, number))
            };
            let wave: Vec<(u64, u64)> = open.iter().take(served).flat_map(tries).collect();
            let results = wave.par_chunks(WAVE).flat_map_iter(|tries| self.attempt(solver, &orbits, tries));
            let results: Vec<Option<Generated>> = results.collect();
            for ((position, _), result) in wave.iter().zip(&results) {
                let slot: &mut Option<Generated> = &mut made[(position - positions.start) as usize];
                *slot = slot.or(*result);
            }
            // Only the front of the queue changes, so a long one costs no more.
            for (position, tried) in open.drain(..served).rev().collect::<Vec<_>>() {
                if made[(position - positions.start) as usize].is_none() {
                    open.push_front((position, self.max_tries.min(tried + tries_each as u64)));
                }
            }
            // The rarer a fit, the more tries each position gets at once; a hopeless request then soon
            // spends all of its tries on the first.
            tries_each = (wave.len() / (8 * results.iter().flatten().count() + 1)).clamp(1, room);
        }
        Ok(made.into_iter().flatten().collect())
    }

    /// One try for each pair of a position and a try's number.
    fn attempt(&self, solver: &Solver, orbits: &Orbits, tries: &[(u64, u64)]) -> Vec<Option<Generated>> {
        if solver.is_cancelled() {
            return vec![None; tries.len()];
        }
        let random = |&(position, number): &(u64, u64)| {
            Random::for_try(Purpose::Generate, self.seed, position, number)
        };
        let mut randoms: Vec<Random> = tries.iter().map(random).collect();
        let starts: Vec<Grid> = randoms.iter_mut().map(diagonal_squares).collect();
        let (mut solutions, mut diggers) = (Vec::new(), Vec::new());
        for (outcome, random) in solver.search(&starts, 1).iter().zip(&mut randoms) {
            // The kernel favours some completions, and an isomorph hides where.
            let solution = Transformation::draw(random)
                .apply(outcome.solution().expect("any three diagonal squares can be completed"));
            let fewest = *self.clues.start();
            let floor = if fewest <= MOST_MINIMAL_CLUES {
                0
            } else {
                fewest + random.below(self.clues.end() - fewest + 1)
            };
            diggers.push(Digger::new(solution, orbits, floor, random));
            solutions.push(solution);
        }
        solver.probe(&mut diggers);
        let fits = |puzzle: &Grid| {
            self.clues.contains(&puzzle.clues())
                && self.grade.is_none_or(|grade| Grade::needed_for(rate(puzzle)) == grade)
        };
        diggers
            .iter()
            .zip(solutions)
            .map(|(dug, solution)| fits(&dug.puzzle).then_some(Generated { puzzle: dug.puzzle, solution }))
            .collect()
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
