//! NumPy's arrays: `.npy`, which is one, and `.npz`, a zip archive in which each is a column of a table.

mod archive;
mod array;
mod offset;
mod read;
pub mod write;

pub use archive::{is_npz, members};
pub use array::{Array, MAGIC};
pub use read::Arrays;
