//! Finds the clues that leave a board with exactly one solution.
//!
//! A clue that two of the board's solutions share is not one of them. So each search that fails, by finding
//! two solutions, rules out most of their clues too, and few clues need a search of their own.

use super::with;
use crate::kernel::Solver;
use crate::model::{Grid, bits};
use std::ops::ControlFlow;

/// How many boards a round searches. More fill the lanes better, and fewer learn more from each other.
const ROUND: usize = 128;

/// A set of clues: for each cell, bit `d` stands for the digit `d`.
#[derive(Clone, Copy)]
pub struct Clues(pub [u16; 81]);

impl Clues {
    pub const NONE: Clues = Clues([0; 81]);
    pub const DIGITS: u16 = 0b11_1111_1110;

    /// Each cell and digit, in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u8)> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(cell, &digits)| bits(digits).map(move |digit| (cell, digit as u8)))
    }
}

/// A board on its way to being a neighbour.
#[derive(Clone, Copy)]
pub struct Base {
    /// The index of the board that it was made from.
    pub source: usize,
    pub grid: Grid,
    /// The choices for its last clue, if it is to have one more.
    pub last: Option<Clues>,
}

/// The bases that give puzzles, in order, each with only those last clues that leave one solution.
pub fn finish(solver: &Solver, bases: &[Base]) -> Vec<Base> {
    let grids: Vec<Grid> = bases.iter().map(|base| base.grid).collect();
    let mut trials: Vec<Trial> = bases.iter().map(Trial::new).collect();
    let found = two_solutions(solver, &grids);
    trials.iter_mut().zip(&found).for_each(|(trial, found)| trial.begin(found));
    while run_round(solver, &mut trials) {}
    let finished = |((base, trial), found): ((&Base, Trial), Found)| match base.last {
        Some(_) => Some(Base { last: Some(trial.proven), ..*base }),
        None => (found.count == 1).then_some(*base),
    };
    bases.iter().zip(trials).zip(found).filter_map(finished).collect()
}

/// Tries a few clues of each board. False if none was left.
fn run_round(solver: &Solver, trials: &mut [Trial]) -> bool {
    let unfinished = trials.iter().filter(|trial| trial.untried.0 != [0; 81]).count();
    if unfinished == 0 {
        return false;
    }
    let mut asked = Vec::with_capacity(2 * ROUND);
    for (index, trial) in trials.iter_mut().enumerate() {
        let clues = std::iter::from_fn(|| trial.take_clue()).take(ROUND.div_ceil(unfinished));
        asked.extend(clues.map(|(cell, digit)| (index, cell, digit)));
    }
    let grids: Vec<Grid> =
        asked.iter().map(|&(index, cell, digit)| with(trials[index].grid, cell, digit)).collect();
    for ((index, cell, digit), found) in asked.into_iter().zip(two_solutions(solver, &grids)) {
        let trial = &mut trials[index];
        trial.proven.0[cell] |= u16::from(found.count == 1) << digit;
        found.solutions().iter().for_each(|solution| trial.learn(solution));
    }
    true
}

/// A board's first solutions.
#[derive(Clone)]
struct Found {
    count: usize,
    first: [Grid; 2],
}

impl Found {
    fn solutions(&self) -> &[Grid] {
        &self.first[..self.count]
    }
}

fn two_solutions(solver: &Solver, grids: &[Grid]) -> Vec<Found> {
    let mut all = vec![Found { count: 0, first: [Grid::EMPTY; 2] }; grids.len()];
    let ControlFlow::<std::convert::Infallible>::Continue(()) =
        solver.for_each_solution(grids, 2, |index, solution| {
            let found = &mut all[index];
            found.first[found.count] = *solution;
            found.count += 1;
            ControlFlow::Continue(())
        });
    all
}

/// What is known of one board's last clues.
struct Trial {
    grid: Grid,
    untried: Clues,
    proven: Clues,
    /// Some of the board's solutions, all different, and the clues that are in any of them.
    solutions: Vec<Grid>,
    seen: Clues,
    /// The cell that was last tried.
    cell: usize,
}

impl Trial {
    fn new(base: &Base) -> Trial {
        let untried = base.last.unwrap_or(Clues::NONE);
        Trial {
            grid: base.grid,
            untried,
            proven: Clues::NONE,
            solutions: Vec::new(),
            seen: Clues::NONE,
            cell: 0,
        }
    }

    /// Takes the search of the board itself, which settles every clue unless it has several solutions.
    fn begin(&mut self, found: &Found) {
        found.solutions().iter().for_each(|solution| self.learn(solution));
        if found.count < 2 {
            self.proven.0 = std::array::from_fn(|cell| self.untried.0[cell] & self.seen.0[cell]);
            self.untried = Clues::NONE;
        }
    }

    fn learn(&mut self, solution: &Grid) {
        if self.solutions.contains(solution) {
            return;
        }
        self.solutions.push(*solution);
        for (cell, digit) in solution.0.into_iter().enumerate() {
            self.untried.0[cell] &= !(self.seen.0[cell] & 1 << digit);
            self.seen.0[cell] |= 1 << digit;
        }
    }

    /// An untried clue, from the next cell that has one.
    fn take_clue(&mut self) -> Option<(usize, u8)> {
        self.cell = (self.cell + 1..81).chain(0..=self.cell).find(|&cell| self.untried.0[cell] != 0)?;
        let digit = self.untried.0[self.cell].trailing_zeros() as u8;
        self.untried.0[self.cell] ^= 1 << digit;
        Some((self.cell, digit))
    }
}
