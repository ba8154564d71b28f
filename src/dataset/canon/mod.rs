//! The canonical form: one board that stands for all of its isomorphs.
//!
//! The pattern of clues is settled first, a band at a time, without trying orders of columns: for any
//! order of rows, the best is found by sorting. Digits only decide among the few that tie.

mod digits;
mod pattern;
mod small;
mod solution;

use super::refuse_marks;
use crate::model::{AnyGrid, Error, Grid, Size};
use fearless_simd::{Level, dispatch};

/// [`canon`] for any size up to 9x9. Larger boards and pencil marks are errors.
pub fn canon_any(board: &AnyGrid) -> Result<AnyGrid, Error> {
    check_canon(board.size(), board.marks().is_some())?;
    Ok(board.to_grid().map_or_else(|| small::canon(board.view()), |grid| canon(&grid).into()))
}

/// Refuses boards that have no canonical form.
pub fn check_canon(size: Size, are_marks: bool) -> Result<(), Error> {
    if size.side() > 9 {
        return Err(Error::Impossible(format!("canonical forms go up to 9x9, and these boards are {size}")));
    }
    refuse_marks(are_marks, "given a canonical form")
}

/// The isomorph with the least pattern of clues in row order, a blank coming before a clue, and among
/// those with the least digits. Any board has one, whatever its solutions.
///
/// ```
/// use ninefold::{Grid, Transformation, dataset::canon};
///
/// let puzzle: Grid =
///     "3...8.......7....51..............36...2..4....7...........6.13..452...........8..".parse()?;
/// assert_eq!(canon(&Transformation::random(1, 2).apply(&puzzle)), canon(&puzzle));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
pub fn canon(board: &Grid) -> Grid {
    let mut transposed = *board;
    (0..9)
        .for_each(|row| (0..9).for_each(|column| transposed.0[row * 9 + column] = board.0[column * 9 + row]));
    let sides = [*board, transposed];
    if board.clues() == 81 && !board.has_clash() {
        return dispatch!(Level::new(), simd => solution::least(simd, &sides));
    }
    dispatch!(Level::new(), simd => {
        let (rows, ties) = pattern::least(simd, &sides);
        digits::least(simd, &sides, rows, &ties)
    })
}
