//! Boards with no columns beside them: one on each line, or each in nine rows.

mod grids;
mod lines;
mod rows;
pub mod write;

pub use grids::Grids;
pub use lines::Lines;
pub use rows::PlainRows;
