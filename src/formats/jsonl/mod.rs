//! JSON Lines: a board is a string, 81 numbers or nine rows, alone on its line or in an object.

pub(super) mod json;
mod learn;
pub mod objects;
mod read;
pub mod write;

pub use read::Jsonl;
