//! Grading and explaining puzzles of any size up to 9x9, and pencil marks.

use crate::logic::{self, Step, Technique};
use crate::model::{AnyGrid, Error};

/// As [`rate`](super::rate), for any size up to 9x9, or from pencil marks. A larger size is an error.
pub fn rate_any(puzzle: &AnyGrid) -> Result<Option<Technique>, Error> {
    logic::check_size(puzzle.size())?;
    Ok(logic::rate_any(puzzle.view()))
}

/// As [`explain`](super::explain), for any size up to 9x9, or from pencil marks. A larger size is an error.
///
/// The steps' cells and units are right as they print, and by `row` and `column`. Their other methods
/// describe a 9x9 board.
pub fn explain_any(puzzle: &AnyGrid, solution: &AnyGrid) -> Result<Vec<Step>, Error> {
    logic::check_size(puzzle.size())?;
    if solution.size().side() != puzzle.size().side() {
        let cause = format!("the puzzle is {}, but the solution is {}", puzzle.size(), solution.size());
        return Err(Error::Impossible(cause));
    }
    Ok(logic::explain_any(puzzle.view(), solution.view()))
}
