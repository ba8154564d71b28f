//! How hard a puzzle is for the kernel, whichever way round it is written.

use super::canon_any;
use crate::kernel::Solver;
use crate::model::{AnyGrid, Error, Grids, Size, Tenths, Transformation};
use std::{array, sync::LazyLock};

/// How many isomorphs are searched. They fill the lanes of the narrower vectors.
const ISOMORPHS: u64 = 16;

type Transformations = [Transformation; ISOMORPHS as usize];

fn transformations(size: Size) -> Transformations {
    array::from_fn(|position| Transformation::random_for(size, 0, position as u64))
}

/// The kernel's mean guesses to find two solutions, or all, over a fixed set of isomorphs of the board's
/// canonical form, to one decimal. It is equal for isomorphs, and holds within one release. A board
/// with no canonical form is refused.
///
/// ```
/// use ninefold::{Solver, dataset::effort};
///
/// assert_eq!(effort(&Solver::new(), &".234341221434321".parse()?)?, 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn effort(solver: &Solver, board: &AnyGrid) -> Result<f64, Error> {
    effort_of_form(solver, &canon_any(board)?).map(f64::from)
}

/// The same, given the canonical form.
pub(crate) fn effort_of_form(solver: &Solver, form: &AnyGrid) -> Result<Tenths, Error> {
    static OF_NINES: LazyLock<Transformations> = LazyLock::new(|| transformations(Size::NINE));
    let size = form.size();
    let transformations = if size == Size::NINE { &*OF_NINES } else { &transformations(size) };
    let mut digits = vec![0; ISOMORPHS as usize * size.cells()];
    for (moved, transformation) in digits.chunks_exact_mut(size.cells()).zip(transformations) {
        transformation.write(form.digits(), moved);
    }
    let outcomes =
        solver.clone().max_guesses(None).search_grids(&Grids::from_digits(size, digits), 2).outcomes;
    if outcomes.iter().any(|outcome| outcome.unfinished().is_some()) {
        return Err(Error::Cancelled);
    }
    let guesses: u64 = outcomes.iter().map(|outcome| outcome.work.guesses).sum();
    Ok(Tenths(((guesses * 10 + ISOMORPHS / 2) / ISOMORPHS).try_into().unwrap_or(u32::MAX)))
}
