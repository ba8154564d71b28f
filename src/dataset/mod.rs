//! The steps of building a dataset: making puzzles, telling isomorphs apart, and grading.

mod canon;
mod classes;
mod dig;
mod generate;
mod rating;
mod recipe;

pub use crate::logic::{Action, Grade, Step, Technique, explain, rate};
pub use canon::canon;
pub(crate) use classes::{Classes, Seen};
pub(crate) use dig::dig_out;
pub use dig::minimize;
pub use generate::Generated;
pub use rating::{explain_any, rate_any};
pub use recipe::{Recipe, Symmetry};
