//! CSV and TSV: a board in one field, or in 81 fields of one cell each.

mod fit;
mod header;
mod learn;
mod read;
mod rows;
pub mod write;

pub use read::Csv;
