//! The steps of building a dataset: making puzzles, telling isomorphs apart, and grading.

mod canon;
mod classes;
mod dig;
mod generate;
mod reason;

pub use canon::canon;
pub use classes::{Classes, Seen};
pub use dig::minimize;
pub use generate::{Generated, Recipe, Symmetry};
pub use reason::{Action, Grade, Step, Technique, explain, rate};
