//! Finds the clues that leave a board with exactly one solution.
//!
//! Each clue is searched until two known solutions have it, or it has no more. A solution counts for all of
//! its clues, so few need a search of their own. And once a clue's solutions are all known, later searches
//! go without that candidate.

use crate::kernel::{Outcome, Solver, Surveyor};
use crate::model::{Grid, bits};
use std::array::from_fn;
use std::collections::VecDeque;

/// A tour in steps of this many cells meets them all, and spreads the first searches over the board.
const STRIDE: usize = 31;

/// A set of clues: each cell's digits, as a mask of candidates.
#[derive(Clone, Copy)]
pub struct Clues(pub [u16; 81]);

impl Clues {
    pub const NONE: Clues = Clues([0; 81]);
    pub const EVERY_DIGIT: u16 = 0x1ff;

    #[inline(always)]
    pub fn of(grid: &Grid) -> Clues {
        Clues(from_fn(|cell| (1 << grid.0[cell]) >> 1))
    }

    /// Each cell and digit, in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u8)> {
        (0..81).flat_map(|cell| bits(self.0[cell]).map(move |bit| (cell, bit as u8 + 1)))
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
    let outcomes = solver.search(&grids, 2);
    let mut trials = Trials {
        all: bases.iter().zip(&outcomes).map(|(base, outcome)| Trial::new(base, outcome)).collect(),
        turns: (0..bases.len()).filter(|&index| outcomes[index].count > 1).collect(),
    };
    solver.survey(&mut trials);
    let finished = |(index, base): (usize, &Base)| match &base.last {
        Some(clues) => Some(Base { last: Some(trials.all[index].seen_once(clues)), ..*base }),
        None => (outcomes[index].count == 1).then_some(*base),
    };
    bases.iter().enumerate().filter_map(finished).collect()
}

/// What is known of one board's solutions.
struct Trial {
    /// Every solution that is not yet known lies within these.
    candidates: Clues,
    untried: Clues,
    /// How far it has got in its two tours of the cells.
    visits: usize,
    /// The known solutions, all different, and the clues that at least one has, and at least two.
    solutions: Vec<Grid>,
    seen: Clues,
    seen_twice: Clues,
}

impl Trial {
    fn new(base: &Base, outcome: &Outcome) -> Trial {
        let mut trial = Trial {
            candidates: Clues(
                Clues::of(&base.grid).0.map(|clue| if clue == 0 { Clues::EVERY_DIGIT } else { clue }),
            ),
            untried: base.last.unwrap_or(Clues::NONE),
            visits: 0,
            solutions: Vec::new(),
            seen: Clues::NONE,
            seen_twice: Clues::NONE,
        };
        if let Some(solution) = outcome.solution() {
            trial.learn(solution);
        }
        trial
    }

    #[inline(always)]
    fn learn(&mut self, solution: &Grid) {
        let Clues(clues) = Clues::of(solution);
        let unseen = (0..81).fold(0, |unseen, cell| unseen | clues[cell] & !self.seen.0[cell]);
        if unseen == 0 && self.solutions.contains(solution) {
            return;
        }
        self.solutions.push(*solution);
        for (cell, clue) in clues.into_iter().enumerate() {
            self.seen_twice.0[cell] |= self.seen.0[cell] & clue;
            self.seen.0[cell] |= clue;
        }
    }

    /// The cell and the mask of a clue that is still in doubt. Those that no known solution has come first,
    /// since their solutions teach the most.
    #[inline(always)]
    fn take_clue(&mut self) -> Option<(usize, u16)> {
        while self.visits < 2 * 81 {
            let cell = self.visits * STRIDE % 81;
            let passed_over = if self.visits < 81 { &self.seen } else { &self.seen_twice };
            if let Some(bit) = bits(self.untried.0[cell] & !passed_over.0[cell]).next() {
                self.untried.0[cell] ^= 1 << bit;
                return Some((cell, 1 << bit));
            }
            self.visits += 1;
        }
        None
    }

    fn seen_once(&self, clues: &Clues) -> Clues {
        Clues(from_fn(|cell| clues.0[cell] & self.seen.0[cell] & !self.seen_twice.0[cell]))
    }
}

/// The boards take turns, so that each one's searches seldom overlap, and learn from those before.
struct Trials {
    all: Vec<Trial>,
    turns: VecDeque<usize>,
}

#[derive(Clone, Copy, Default)]
struct Question {
    trial: usize,
    cell: usize,
    clue: u16,
}

impl Surveyor for Trials {
    type Question = Question;

    #[inline(always)]
    fn next(&mut self) -> Option<(Question, [u16; 81])> {
        loop {
            let trial = self.turns.pop_front()?;
            if let Some((cell, clue)) = self.all[trial].take_clue() {
                self.turns.push_back(trial);
                let Clues(mut candidates) = self.all[trial].candidates;
                candidates[cell] = clue;
                return Some((Question { trial, cell, clue }, candidates));
            }
        }
    }

    #[inline(always)]
    fn wants_more(&mut self, Question { trial, cell, clue }: Question, solution: &Grid) -> bool {
        self.all[trial].learn(solution);
        self.all[trial].seen_twice.0[cell] & clue == 0
    }

    fn exhausted(&mut self, Question { trial, cell, clue }: Question) {
        self.all[trial].candidates.0[cell] &= !clue;
    }
}
