//! Grading and explaining puzzles of any size up to 9x9, and pencil marks.

use super::canon;
use crate::logic::{self, Renaming, SeStep, Step, Technique};
use crate::model::{AnyGrid, Error, Grid, GridView};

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

/// A puzzle's rating on the scale of Sudoku Explainer 1.2.1, in tenths: 72 is 7.2, and a full grid has 0.
/// Isomorphs have the same. It means nothing unless the puzzle has exactly one solution. Any size but 9x9
/// is an error.
///
/// ```
/// use ninefold::{Grid, dataset::rate_se};
///
/// let puzzle: Grid =
///     "3...8.......7....51..............36...2..4....7...........6.13..452...........8..".parse()?;
/// assert!(rate_se(&puzzle.into())? >= 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rate_se(puzzle: &AnyGrid) -> Result<u8, Error> {
    logic::check_se_size(puzzle.size())?;
    se_rating(puzzle.view(), u8::MAX, &|| false).ok_or(Error::Cancelled)
}

/// The steps that solve a puzzle with exactly one solution, each the easiest on the scale of [`rate_se`].
/// None is a guess. Any size but 9x9 is an error.
pub fn explain_se(puzzle: &AnyGrid) -> Result<Vec<SeStep>, Error> {
    logic::check_se_size(puzzle.size())?;
    se_steps(puzzle.view(), &|| false).ok_or(Error::Cancelled)
}

/// Which of two equal steps comes first can change the rating, so clues are rated in their canonical form.
/// Pencil marks have none.
fn clues_of(puzzle: GridView) -> Option<Grid> {
    puzzle.to_grid().filter(|_| puzzle.marks.is_none())
}

/// As [`rate_se`], for a size that has been checked. As soon as the rating is known to be above `most`, it
/// gives some value that is. It gives `None` if it was cancelled.
pub fn se_rating(puzzle: GridView, most: u8, cancelled: &dyn Fn() -> bool) -> Option<u8> {
    let canonical = clues_of(puzzle).map(|clues| canon(&clues));
    logic::se_rating(canonical.as_ref().map_or(puzzle, GridView::from), most, cancelled)
}

/// As [`explain_se`], for a size that has been checked. It gives `None` if it was cancelled.
pub fn se_steps(puzzle: GridView, cancelled: &dyn Fn() -> bool) -> Option<Vec<SeStep>> {
    let Some(clues) = clues_of(puzzle) else { return logic::explain_se(puzzle, cancelled) };
    let canonical = canon(&clues);
    let back = Renaming::between(&canonical, &clues).expect("a canonical form is an isomorph");
    let steps = logic::explain_se((&canonical).into(), cancelled)?;
    Some(steps.into_iter().map(|step| step.renamed(&back)).collect())
}
