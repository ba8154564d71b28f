//! Removes clues from a puzzle for as long as its solution stays the only one.
//!
//! A clue is redundant if the puzzle has no solution with another digit in its cell. That question, a
//! probe, takes only a first solution, and many puzzles' probes share the kernel's lanes.

use crate::kernel::{Outcome, Prober, Solver, Work};
use crate::model::geometry::{PEER_SETS, UNIT_SETS, units_of};
use crate::model::random::{Purpose, Random};
use crate::model::{Cell, Digit, Grid, bits};

/// For each cell, the set of cells that come and go with it.
pub type Orbits = [u128; 81];

/// Every cell on its own.
pub const SINGLE_CELLS: Orbits = {
    let (mut orbits, mut cell) = ([0; 81], 0);
    while cell < 81 {
        orbits[cell] = 1 << cell;
        cell += 1;
    }
    orbits
};

/// One puzzle on its way down.
pub struct Digger<'a> {
    pub puzzle: Grid,
    /// The kernel's work on its probes.
    pub work: Work,
    orbits: &'a Orbits,
    /// The fewest clues to leave.
    floor: u32,
    /// The cells in the order that they are tried, and how many have been.
    order: [u8; 81],
    tried: usize,
    /// The cells that hold each digit, and at index 0 the blanks.
    places: [u128; 10],
    /// The orbit on trial: its cells that are out, awaiting their probes. Those that pass go back in
    /// for the moment, which is harmless and makes the later probes quicker.
    orbit: u128,
    unproven: u128,
    /// What each cell held at the start.
    original: Grid,
}

impl<'a> Digger<'a> {
    /// `puzzle` must have exactly one solution.
    pub fn new(puzzle: Grid, orbits: &'a Orbits, floor: usize, random: &mut Random) -> Self {
        let mut order = std::array::from_fn(|cell| cell as u8);
        random.shuffle(&mut order);
        let mut places = [0; 10];
        puzzle.0.iter().zip(SINGLE_CELLS).for_each(|(&digit, cell)| places[usize::from(digit)] |= cell);
        Digger {
            puzzle,
            work: Work::default(),
            orbits,
            floor: floor as u32,
            order,
            tried: 0,
            places,
            orbit: 0,
            unproven: 0,
            original: puzzle,
        }
    }

    /// Blanks cells that hold their digits, and restores cells that are blank.
    fn toggle(&mut self, cells: u128) {
        for cell in bits(cells) {
            let digit = self.original.0[cell];
            self.puzzle.0[cell] ^= digit;
            self.places[0] ^= SINGLE_CELLS[cell];
            self.places[usize::from(digit)] ^= SINGLE_CELLS[cell];
        }
    }

    /// Takes out the next orbit that may go. Each is tried once, at its lowest cell's turn.
    fn start_trial(&mut self) -> Option<()> {
        while self.unproven == 0 {
            let cell = usize::from(*self.order.get(self.tried)?);
            self.tried += 1;
            let orbit = self.orbits[cell] & !self.places[0];
            if orbit.trailing_zeros() as usize == cell
                && (self.places[0] | orbit).count_ones() <= 81 - self.floor
            {
                (self.orbit, self.unproven) = (orbit, orbit);
                self.toggle(orbit);
            }
        }
        Some(())
    }

    /// Whether a blank's digit is its only candidate, or the cell is that digit's only place in a unit.
    /// Most early removals are settled so, without a probe.
    fn is_single(&self, cell: usize) -> bool {
        if self.places[1..].iter().filter(|&&places| places & PEER_SETS[cell] != 0).count() == 8 {
            return true;
        }
        let twins = bits(self.places[usize::from(self.original.0[cell])]);
        let elsewhere = twins.fold(self.places[0] ^ SINGLE_CELLS[cell], |open, twin| open & !PEER_SETS[twin]);
        units_of(cell).iter().any(|&unit| elsewhere & UNIT_SETS[unit] == 0)
    }

    /// Ends the trial of the first unproven cell. If its clue is `needed`, the whole orbit stays.
    fn settle(&mut self, needed: bool) {
        let cell = self.unproven & self.unproven.wrapping_neg();
        let (toggled, unproven) = match needed {
            true => (self.unproven, 0),
            false if self.unproven == cell => (self.orbit ^ cell, 0),
            false => (cell, self.unproven ^ cell),
        };
        self.toggle(toggled);
        self.unproven = unproven;
    }
}

impl Prober for Digger<'_> {
    fn question(&mut self) -> Option<(&Grid, Cell, Digit)> {
        loop {
            self.start_trial()?;
            let cell = self.unproven.trailing_zeros() as usize;
            if !self.is_single(cell) {
                return Some((&self.puzzle, Cell(cell as u8), Digit(self.original.0[cell])));
            }
            self.settle(false);
        }
    }

    fn answer(&mut self, outcome: &Outcome) {
        self.work += outcome.work;
        // Only a finished search proves that a clue can go.
        self.settle(outcome.count > 0 || outcome.unfinished().is_some());
    }
}

/// Removes redundant clues until each puzzle is minimal. A board without exactly one solution gives
/// their number instead: 0, or 2 for several.
///
/// The order in which clues are tried depends on the seed and the board alone.
pub fn minimize(solver: &Solver, boards: &[Grid], seed: u64) -> Vec<Result<Grid, u64>> {
    let result = |dug: Dug| if dug.solutions == 1 { Ok(dug.puzzle) } else { Err(dug.solutions) };
    dig_out(solver, boards, seed).into_iter().map(result).collect()
}

/// What became of a board that was to be minimized.
pub struct Dug {
    /// How many solutions it has, up to two.
    pub solutions: u64,
    /// A minimal puzzle if it has just one, and otherwise the board itself.
    pub puzzle: Grid,
    /// The kernel's work on the board and on its probes.
    pub work: Work,
}

/// [`minimize`], with the work that each board took.
pub fn dig_out(solver: &Solver, boards: &[Grid], seed: u64) -> Vec<Dug> {
    let untouched =
        |(&puzzle, outcome): (&Grid, Outcome)| Dug { solutions: outcome.count, puzzle, work: outcome.work };
    let mut results: Vec<Dug> = boards.iter().zip(solver.search(boards, 2)).map(untouched).collect();
    let digger = |&Dug { puzzle, .. }: &Dug| {
        let position =
            puzzle.0.iter().fold(0u64, |hash, &digit| hash.wrapping_mul(11).wrapping_add(digit.into()));
        Digger::new(puzzle, &SINGLE_CELLS, 0, &mut Random::new(Purpose::Minimize, seed, position))
    };
    let mut diggers: Vec<Digger> = results.iter().filter(|dug| dug.solutions == 1).map(digger).collect();
    solver.probe(&mut diggers);
    for (dug, digger) in results.iter_mut().filter(|dug| dug.solutions == 1).zip(diggers) {
        dug.puzzle = digger.puzzle;
        dug.work += digger.work;
    }
    results
}
