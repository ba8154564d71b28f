//! The puzzles that are a few clues away from a given one.
//!
//! Every change but the last added clue is listed here, and gives a base. [`last_clue`] finishes the bases.

mod last_clue;

use crate::kernel::Solver;
use crate::model::geometry::PEERS;
use crate::model::{Error, Grid};
use last_clue::{Base, Clues};
use rayon::prelude::*;

/// The most boards that one puzzle's neighbourhood may have: some hours' work for a core.
const MOST_BOARDS: f64 = 1e11;
/// How many bases share the lanes, and how many are shared among the threads before any is given out.
const BASES_IN_TASK: usize = 32;
const BASES_IN_WAVE: usize = 2048;

/// Each other puzzle with exactly one solution that is made by removing `remove` of a board's clues and then
/// adding `add`, once and in a fixed order. A removed clue may be put back, so two and two include one and one.
///
/// It uses the current rayon pool, and no search gives up. Over 10^11 boards to consider is an error.
///
/// ```
/// use ninefold::{Grid, Solver, dataset::nearby};
///
/// let puzzle: Grid =
///     "3...8.......7....51..............36...2..4....7...........6.13..452...........8..".parse()?;
/// assert_eq!(nearby(&Solver::new(), &puzzle, 0, 1)?.len(), 81 - 17);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn nearby(solver: &Solver, board: &Grid, remove: usize, add: usize) -> Result<Vec<Grid>, Error> {
    let mut found = Vec::new();
    each_nearby(solver, &[*board], remove, add, &mut |_, puzzle| {
        found.push(*puzzle);
        Ok(())
    })?;
    Ok(found)
}

/// Takes a puzzle, after the index of the board that it came from.
type Visit<'a> = &'a mut dyn FnMut(usize, &Grid) -> Result<(), Error>;

/// Hands over what [`nearby`] gives for each board in turn, in bounded memory.
pub fn each_nearby(
    solver: &Solver,
    boards: &[Grid],
    remove: usize,
    add: usize,
    visit: Visit,
) -> Result<(), Error> {
    boards.iter().try_for_each(|board| check_size(board.clues(), remove, add))?;
    let mut walk = Walk { solver, boards, visit, source: 0, wave: Vec::new() };
    for (source, board) in boards.iter().enumerate() {
        walk.source = source;
        for (remove, add) in net_changes(board.clues(), remove, add) {
            walk.remove(*board, 0, remove, add)?;
        }
    }
    walk.flush()
}

/// How many clues go and come when those that are put back are not counted, the fewest first. A puzzle
/// is reached by only one such change, so none is found twice.
fn net_changes(clues: usize, remove: usize, add: usize) -> impl Iterator<Item = (usize, usize)> {
    let is_possible = remove <= clues && add <= 81 - clues + remove;
    let put_back = 0..if is_possible { remove.min(add) + 1 } else { 0 };
    put_back.rev().map(move |back| (remove - back, add - back)).filter(|&change| change != (0, 0))
}

fn check_size(clues: usize, remove: usize, add: usize) -> Result<(), Error> {
    let choose = |from: usize, count| (0..count).map(|i| (from - i) as f64 / (i + 1) as f64).product::<f64>();
    let ways =
        |(remove, add)| choose(clues, remove) * choose(81 - clues + remove, add) * 9f64.powi(add as i32);
    let size: f64 = net_changes(clues, remove, add).map(ways).sum();
    if size <= MOST_BOARDS {
        return Ok(());
    }
    Err(Error::Impossible(format!(
        "removing {remove} of {clues} clues and adding {add} makes about {size:.1e} boards, \
         and the most for one puzzle is {MOST_BOARDS:e}"
    )))
}

/// Lists the bases in order, and finishes them a wave at a time.
struct Walk<'a> {
    solver: &'a Solver,
    boards: &'a [Grid],
    visit: Visit<'a>,
    /// The board whose bases are being listed.
    source: usize,
    wave: Vec<Base>,
}

impl Walk<'_> {
    /// Removes `count` clues from cell `from` on, in every way, and then adds `add`.
    fn remove(&mut self, grid: Grid, from: usize, count: usize, add: usize) -> Result<(), Error> {
        if count == 0 {
            return self.add(grid, 0, add);
        }
        let clues: Vec<usize> = (from..81).filter(|&cell| grid.0[cell] != 0).collect();
        clues
            .windows(count)
            .try_for_each(|rest| self.remove(with(grid, rest[0], 0), rest[0] + 1, count - 1, add))
    }

    /// Adds `count` clues from cell `from` on, in every way.
    fn add(&mut self, grid: Grid, from: usize, count: usize) -> Result<(), Error> {
        if count == 0 {
            return self.push(grid, None);
        }
        let clues = self.new_clues(&grid, from);
        if count == 1 {
            return self.push(grid, Some(clues));
        }
        clues.iter().try_for_each(|(cell, digit)| self.add(with(grid, cell, digit), cell + 1, count - 1))
    }

    /// The clues from cell `from` on that fit the grid, and that its source did not have.
    fn new_clues(&self, grid: &Grid, from: usize) -> Clues {
        let Clues(present) = Clues::of(grid);
        let Clues(old) = Clues::of(&self.boards[self.source]);
        let mut clues = Clues::NONE;
        for cell in (from..81).filter(|&cell| present[cell] == 0) {
            let taken = PEERS[cell].iter().fold(old[cell], |taken, &peer| taken | present[usize::from(peer)]);
            clues.0[cell] = Clues::EVERY_DIGIT & !taken;
        }
        clues
    }

    fn push(&mut self, grid: Grid, last: Option<Clues>) -> Result<(), Error> {
        self.wave.push(Base { source: self.source, grid, last });
        if self.wave.len() < BASES_IN_WAVE { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<(), Error> {
        let solver = self.solver;
        let finish = |bases| {
            if solver.is_cancelled() { Err(Error::Cancelled) } else { Ok(last_clue::finish(solver, bases)) }
        };
        let tasks: Vec<_> = self.wave.par_chunks(BASES_IN_TASK).map(finish).collect::<Result<_, _>>()?;
        self.wave.clear();
        for Base { source, grid, last } in tasks.into_iter().flatten() {
            match last {
                None => (self.visit)(source, &grid)?,
                Some(clues) => clues
                    .iter()
                    .try_for_each(|(cell, digit)| (self.visit)(source, &with(grid, cell, digit)))?,
            }
        }
        Ok(())
    }
}

fn with(mut grid: Grid, cell: usize, digit: u8) -> Grid {
    grid.0[cell] = digit;
    grid
}
