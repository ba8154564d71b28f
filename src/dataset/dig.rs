//! Removes clues from puzzles for as long as each solution stays the only one.
//!
//! A clue is redundant if the puzzle has no solution with another digit in its cell. That question, a
//! probe, takes only a first solution, and many puzzles' probes share the kernel's lanes.

use super::Symmetry;
use super::digger::{Digger, Site};
use super::rounds::dig_in_rounds;
use crate::kernel::{Outcome, Prober, Solver, Work};
use crate::model::random::Random;
use crate::model::{AnyGrid, Cell, CellBuffer, Digit, Error, Grid, Size};

/// The most boards to dig together. At every size, fewer leave lanes idle.
pub const DUG_TOGETHER: usize = 512;

/// A puzzle to dig.
pub struct Start {
    pub puzzle: AnyGrid,
    /// Its only solution.
    pub solution: CellBuffer,
    /// The fewest clues to leave.
    pub floor: usize,
    /// Decides the order in which clues are tried.
    pub random: Random,
    /// The kernel's work on it so far.
    pub work: Work,
}

/// A puzzle that has been dug.
pub struct Dug {
    pub puzzle: AnyGrid,
    /// The kernel's work on it, probes and all.
    pub work: Work,
    /// Whether it kept a clue because a probe gave up.
    pub unproven: bool,
}

/// Digs puzzles of one size. The only error is that the solver was cancelled, and 9x9 puzzles always finish.
pub fn dig(solver: &Solver, size: Size, symmetry: Symmetry, starts: &[Start]) -> Result<Vec<Dug>, Error> {
    match size.cells() {
        81 => Ok(dig_nines(solver, &Site::new(size, symmetry), starts)),
        ..=256 => dig_in_rounds::<4>(solver, &Site::new(size, symmetry), starts),
        _ => dig_in_rounds::<10>(solver, &Site::new(size, symmetry), starts),
    }
}

/// The 9x9 kernel asks for each probe as a lane comes free.
fn dig_nines(solver: &Solver, site: &Site<2>, starts: &[Start]) -> Vec<Dug> {
    let prober = |start| Nine { digger: Digger::new(site, start), asked: Grid::EMPTY };
    let mut probers: Vec<Nine> = starts.iter().map(prober).collect();
    solver.probe(&mut probers);
    probers.into_iter().map(|prober| prober.digger.dug).collect()
}

struct Nine<'a> {
    digger: Digger<'a, 2>,
    asked: Grid,
}

impl Prober for Nine<'_> {
    fn question(&mut self) -> Option<(&Grid, Cell, Digit)> {
        let cell = self.digger.next_doubt()?;
        self.asked.0.copy_from_slice(self.digger.dug.puzzle.digits());
        Some((&self.asked, Cell(cell as u8), Digit(self.digger.digit(cell))))
    }

    fn answer(&mut self, outcome: &Outcome<()>) {
        self.digger.take(outcome);
    }
}
