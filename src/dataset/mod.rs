//! The steps of building a dataset: making puzzles, telling isomorphs apart, and grading.

mod canon;
mod classes;
mod dig;
mod generate;
mod reason;
mod recipe;

pub use canon::canon;
pub use classes::{Classes, Seen};
pub(crate) use dig::dig_out;
pub use dig::minimize;
pub use generate::Generated;
pub use reason::{Action, Grade, Step, Technique, explain, rate};
pub use recipe::{Recipe, Symmetry};
