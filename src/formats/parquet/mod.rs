//! Parquet.

mod read;
pub mod write;

#[cfg(feature = "cli")]
pub use read::is_guarding;
pub use read::{Batches, Columns, Decoded, Notation, Others, Parquet, Undecoded};
