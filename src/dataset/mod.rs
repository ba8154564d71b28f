//! The steps of building a dataset: making puzzles, telling isomorphs apart, and grading.

mod canon;
mod cell_set;
mod classes;
mod dig;
mod digger;
mod effort;
mod fill;
mod generate;
mod minimize;
mod minlex;
mod nearby;
mod rating;
mod recipe;
mod rounds;
mod selection;
mod sieve;

pub use crate::logic::{Action, Grade, Link, Proof, SeStep, Step, Technique, explain, rate};
pub(crate) use canon::check_canon;
pub use canon::{canon, canon_any};
pub(crate) use classes::{Classes, Seen};
pub(crate) use dig::DUG_TOGETHER;
pub use effort::effort;
pub(crate) use effort::effort_of_form;
pub use generate::{AnyGenerated, Generated};
pub(crate) use minimize::dig_out;
pub use minimize::{Minimized, minimize, minimize_any};
pub use minlex::minlex;
pub(crate) use nearby::each_nearby;
pub use nearby::nearby;
pub use rating::{explain_any, explain_se, rate_any, rate_se};
pub(crate) use rating::{se_rating, se_steps};
pub use recipe::{Recipe, Symmetry};
pub use selection::{SolutionCount, Tests};
pub(crate) use sieve::{Ruling, Trial};

use crate::model::{Error, Grids, Size};

/// Refuses pencil marks, which cannot be `done` to.
pub(crate) fn refuse_marks(are_marks: bool, done: &str) -> Result<(), Error> {
    if are_marks { Err(Error::Impossible(format!("pencil marks cannot be {done}"))) } else { Ok(()) }
}

/// Refuses all but 9x9 boards of clues, since no others can be `done` to.
pub(crate) fn check_nine_clues(boards: &Grids, done: &str) -> Result<(), Error> {
    let size = boards.size();
    if size != Size::NINE {
        return Err(Error::Impossible(format!("only 9x9 boards can be {done}, and these are {size}")));
    }
    refuse_marks(boards.marks().is_some(), done)
}
