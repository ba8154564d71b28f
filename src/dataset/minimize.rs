//! Removes given puzzles' redundant clues.

use super::dig::{Dug, Start, dig};
use super::{Symmetry, refuse_marks};
use crate::kernel::{Findings, Outcome, Solver, Unfinished};
use crate::model::random::{Purpose, Random};
use crate::model::{AnyGrid, Error, Grid, GridView, Grids, Size, Status};

/// Removes redundant clues until each puzzle is minimal. A board without exactly one solution gives
/// their number instead: 0, or 2 for several. No search gives up, whatever the solver's bound.
///
/// The order in which clues are tried depends on the seed and the board alone.
pub fn minimize(solver: &Solver, boards: &[Grid], seed: u64) -> Vec<Result<Grid, u64>> {
    let results = dig_out(&solver.clone().max_guesses(None), &boards.iter().copied().collect(), seed);
    let result = |(outcome, dug): (Outcome<()>, Option<Dug>)| {
        dug.and_then(|dug| dug.puzzle.to_grid()).ok_or(outcome.count)
    };
    results.expect("9x9 boards always finish").into_iter().map(result).collect()
}

/// A puzzle that has lost its redundant clues.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Minimized {
    /// It has the same single solution.
    pub puzzle: AnyGrid,
    /// Whether it kept a clue because a search gave up, and so may not be minimal.
    pub unproven: bool,
}

/// [`minimize`] for boards of any one size. A board that cannot be minimized gives its status: unsolvable,
/// multiple or gave-up. Mixed sizes and pencil marks are errors.
pub fn minimize_any(
    solver: &Solver,
    boards: &[AnyGrid],
    seed: u64,
) -> Result<Vec<Result<Minimized, Status>>, Error> {
    let mut grids = Grids::with_capacity(boards.first().map_or(Size::NINE, AnyGrid::size), boards.len());
    for board in boards {
        refuse_marks(board.marks().is_some(), "minimized")?;
        if board.size() != grids.size() {
            return Err(Error::Impossible("the boards must all have one size and shape of boxes".into()));
        }
        grids.push(board.view());
    }
    let result = |(outcome, dug): (Outcome<()>, Option<Dug>)| match dug {
        Some(Dug { puzzle, unproven, .. }) => Ok(Minimized { puzzle, unproven }),
        None if outcome.unfinished().is_some() => Err(Status::GaveUp),
        None if outcome.count == 0 => Err(Status::Unsolvable),
        None => Err(Status::Multiple),
    };
    Ok(dig_out(solver, &grids, seed)?.into_iter().map(result).collect())
}

/// A board's search for two solutions and, if it has just one, the puzzle that was dug from it.
type Digging = (Outcome<()>, Option<Dug>);

pub fn dig_out(solver: &Solver, boards: &Grids, seed: u64) -> Result<Vec<Digging>, Error> {
    let Findings { outcomes, solutions } = search(solver, boards);
    if outcomes.iter().any(|outcome| outcome.unfinished() == Some(Unfinished::Cancelled)) {
        return Err(Error::Cancelled);
    }
    let is_proper = |outcome: &Outcome<()>| outcome.count == 1 && outcome.unfinished().is_none();
    let start = |row: usize| {
        let GridView { digits, .. } = boards.get(row);
        let position =
            digits.iter().fold(0u64, |hash, &digit| hash.wrapping_mul(11).wrapping_add(digit.into()));
        Start {
            puzzle: boards.get(row).to_owned(),
            solution: solutions.get(row).to_owned().digits,
            floor: 0,
            random: Random::new(Purpose::Minimize, seed, position),
            work: outcomes[row].work,
        }
    };
    let starts: Vec<Start> = (0..boards.len()).filter(|&row| is_proper(&outcomes[row])).map(start).collect();
    let mut dug = dig(solver, boards.size(), Symmetry::None, &starts)?.into_iter();
    Ok(outcomes
        .iter()
        .map(|outcome| (*outcome, if is_proper(outcome) { dug.next() } else { None }))
        .collect())
}

/// 9x9 boards stay on this thread, and always finish.
fn search(solver: &Solver, boards: &Grids) -> Findings {
    if boards.size() != Size::NINE {
        return solver.search_grids(boards, 2);
    }
    let outcomes = solver.search(&boards.to_nines(), 2);
    Findings {
        solutions: outcomes.iter().map(|outcome| *outcome.solution().unwrap_or(&Grid::EMPTY)).collect(),
        outcomes: outcomes.iter().map(|outcome| outcome.with(())).collect(),
    }
}
