//! Boards with no columns beside them: one on each line, or each in nine rows, or among free text.

mod grids;
mod lines;
mod regular;
mod rows;
mod text;
pub mod write;

pub use grids::Grids;
pub use lines::Lines;
pub use rows::PlainRows;
pub use text::Text;
