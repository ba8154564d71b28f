//! The formats that boards come in and results go out in. Each has a folder, with its reader and its writer.
//!
//! A reader takes bytes to fields, `notation` takes a field to a board, and `choice` says which reader and
//! which field. A writer takes the input's other columns from any reader, through [`table::Rows`].

mod arrow;
pub mod choice;
mod csv;
pub mod document;
mod encoder;
mod fields;
mod jsonl;
mod labels;
mod layout;
mod line_ends;
mod needs;
pub mod numpy;
mod output;
pub mod parquet;
mod parsed;
mod pattern;
pub mod plain;
mod refusal;
mod replacing;
mod table;
#[cfg(test)]
mod tests;
mod writer;

pub use arrow::boards_from_arrow;
pub use encoder::{Body, Encoder, Heading};
pub use fields::SAMPLE_ROWS;
pub use layout::Layout;
pub use line_ends::{first_text, line_at, lines, whole_lines};
pub use needs::{Format, Needs, ReadOptions, Style};
pub use output::{Output, Stream};
pub use parsed::{Parsed, Place};
pub use table::Origins;
pub use writer::Writer;

use refusal::no_board;
pub use refusal::{holds_no_board, refusal};
