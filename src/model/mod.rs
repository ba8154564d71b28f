//! The vocabulary of every other folder. Nothing here reads text, or uses files or threads.

mod any_cell;
mod any_grid;
mod batch;
mod cell;
mod error;
pub mod geometry;
mod grid;
mod grids;
mod isomorph;
pub(crate) mod names;
pub mod random;
mod records;
mod schema;
mod size;
mod symbols;

pub use any_cell::{AnyCell, AnyClash, UnitKind};
pub use any_grid::{AnyGrid, CellBuffer, GridView, Marks};
pub use batch::{Batch, Boards};
pub(crate) use cell::bits;
pub use cell::{Cell, Clash, Digit, Digits, Unit};
pub(crate) use error::Lacking;
pub use error::{Error, OutOfRange, ParseError, Remedy, UnsupportedSimd};
pub use grid::Grid;
pub use grids::Grids;
pub use isomorph::{ORDERS, Transformation};
pub use names::UnknownName;
pub use records::{Records, Status, Tenths, Value, Values};
pub use schema::{Answers, Column, Kind, Schema, fresh_name};
pub use size::Size;
pub use symbols::Symbols;
