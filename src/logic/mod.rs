//! Solving as a person would: always by the simplest technique that makes progress.
//!
//! Each technique only gains from what the others remove, so how far a set of them gets does not depend
//! on the order of its steps. That is why isomorphs need the same hardest technique.

mod chains;
mod explainer;
mod layout;
mod marks;
mod renaming;
mod step;
mod techniques;

pub use chains::{Link, Proof};
pub use explainer::{SeStep, check_se_size, explain_se, se_rating};
pub use renaming::Renaming;
pub use step::{Action, Grade, Sentence, Step, Technique};

use crate::model::{Cell, Error, Grid, GridView, Size, bits};
use layout::Layout;
use marks::Marks;

/// The hardest technique that a puzzle needs, which is [`Technique::Guess`] if the rest are not enough,
/// or `None` for a full grid. It means nothing unless the puzzle has exactly one solution.
///
/// ```
/// use ninefold::dataset::{Grade, rate};
///
/// let puzzle = ".....2.......7...17..3...9.8..7......2.89.6...13..6....9..5.824.....891..........".parse()?;
/// assert!(Grade::needed_for(rate(&puzzle)) > Grade::Easy);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
pub fn rate(puzzle: &Grid) -> Option<Technique> {
    rate_any(puzzle.into())
}

/// Refuses a size that the techniques do not cover.
pub fn check_size(size: Size) -> Result<(), Error> {
    Layout::of(size).map(drop)
}

fn marks_of(puzzle: GridView) -> Marks {
    Marks::new(Layout::of(puzzle.size).expect("the caller has checked the size"), puzzle)
}

/// As [`rate`], for a size that has passed [`check_size`].
pub fn rate_any(puzzle: GridView) -> Option<Technique> {
    let mut marks = marks_of(puzzle);
    let mut hardest = None;
    while !marks.is_full() {
        // Hidden singles are most of any solution, and here only their effect matters.
        if marks.place_hidden_singles(0..27) {
            hardest = hardest.max(Some(Technique::HiddenSingle));
            continue;
        }
        let Some(step) = techniques::beyond_hidden_singles(&marks) else { return Some(Technique::Guess) };
        marks.apply(&step.action);
        hardest = hardest.max(Some(step.technique));
    }
    hardest
}

/// The steps from a puzzle to its only `solution`. Where the techniques run out, the step is a guess
/// that places the right digit in the cell with the fewest candidates.
pub fn explain(puzzle: &Grid, solution: &Grid) -> Vec<Step> {
    explain_any(puzzle.into(), solution.into())
}

/// As [`explain`], for a size that has passed [`check_size`].
pub fn explain_any(puzzle: GridView, solution: GridView) -> Vec<Step> {
    let mut marks = marks_of(puzzle);
    let solution = Grid(marks.layout.spread(solution.digits));
    let mut steps = Vec::with_capacity(64);
    let guess = |marks: &Marks| {
        let cell = Cell(bits(marks.blanks).min_by_key(|&cell| marks.cells[cell].count_ones())? as u8);
        Some(Step::placing(Technique::Guess, None, cell, solution.get(cell)?))
    };
    while let Some(step) = techniques::hidden_single(&marks)
        .or_else(|| techniques::beyond_hidden_singles(&marks))
        .or_else(|| guess(&marks))
    {
        marks.apply(&step.action);
        steps.push(step);
    }
    steps
}
