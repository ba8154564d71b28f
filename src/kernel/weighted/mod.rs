//! The kernel for every size and for pencil marks, whose guesses are steered by past conflicts.
//!
//! Only `board`, `rules` and `choose` use vectors. The rest drives them through a trait object, so it is
//! compiled once for each width of mask, and not for each size and instruction set.

mod board;
mod choose;
mod lanes;
mod rules;
mod solo;
mod team;
mod weights;

pub use solo::Batch;
