//! Parquet, cut into batches of rows that the workers decode.

mod ahead;
mod batches;
mod leaves;
mod scalars;
mod stored;
mod textual;
mod values;

pub use batches::{Batches, Decoded, Undecoded};
pub use leaves::{Cells, Leaf};
pub use stored::Stored;
pub use values::{Columns, Notation};

use crate::formats::arrow::Chosen;
use crate::formats::fields::SAMPLE_ROWS;
use crate::formats::{Needs, Parsed};
use arrow_array::RecordBatch;
use batches::Plan;
use parquet::arrow::{ProjectionMask, parquet_to_arrow_field_levels};
use parquet::basic::ConvertedType;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt::Display, fs::File, io, sync::Arc};

/// The most rows, and roughly the most decoded bytes, in a batch.
const BATCH_ROWS: usize = 4096;
const BATCH_BYTES: usize = 1 << 20;
const SAMPLE_BYTES: usize = 16 << 20;
/// The most Arrow readers for one file. Each takes time in proportion to the whole schema to set up.
const READERS: usize = 16;

/// What the output needs of the columns that hold no boards.
#[derive(Clone, Copy, PartialEq)]
pub enum Others {
    /// Nothing: they are left out.
    Unread,
    /// Every row as Parquet: a copy of their bytes or, if the file is not worth copying, their leaves.
    Whole,
    /// Their values, to write as text.
    Values,
    /// Their leaves as they are stored, to write some rows as Parquet.
    Leaves,
}

pub struct Parquet {
    pub stored: Arc<Stored>,
    pub chosen: Chosen,
    /// Whether its batches have every leaf as it is stored.
    pub has_leaves: bool,
}

thread_local! {
    static GUARDING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Whether a panic on this thread is about to be caught and reported as a damaged file.
#[cfg(feature = "cli")]
pub fn is_guarding() -> bool {
    GUARDING.get()
}

/// The parquet crate panics on some kinds of damage, which are errors like any other.
fn guarded<T, E: Display>(read: impl FnOnce() -> Result<T, E>) -> io::Result<T> {
    caught(read).map_err(damaged)
}

fn caught<T, E: Display>(read: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let was_guarding = GUARDING.replace(true);
    let result = catch_unwind(AssertUnwindSafe(read));
    GUARDING.set(was_guarding);
    result.map_err(|_| "its data is inconsistent")?.map_err(|error| error.to_string())
}

fn damaged(cause: impl Display) -> io::Error {
    io::Error::other(format!("damaged Parquet file: {cause}"))
}

fn miscounted() -> io::Error {
    damaged("it has not the rows that it declares")
}

impl Parquet {
    pub fn open(file: File, needs: &Needs, others: Others) -> io::Result<(Parquet, Batches)> {
        let stored = Arc::new(Stored::open(file)?);
        let every: Vec<usize> = (0..stored.arrow.schema().fields().len()).collect();
        let json =
            stored.schema().columns().iter().filter(|leaf| leaf.converted_type() == ConvertedType::JSON);
        let json = json.map(|leaf| leaf.path().string()).collect();
        let chosen = Chosen::new(&sample(&stored, &every)?, json, needs)?;

        let others =
            if others == Others::Whole && !stored.is_worth_copying() { Others::Leaves } else { others };
        let columns = if others == Others::Values { every.clone() } else { chosen.columns() };
        let row_bytes = match others {
            Others::Unread => stored.row_bytes(&columns, stored.rows())?,
            Others::Whole => stored.row_bytes(&columns, stored.rows())?.max(stored.compressed_row_bytes()),
            Others::Values | Others::Leaves => stored.row_bytes(&every, stored.rows())?,
        };
        let types = if others == Others::Values { textual::types(&stored)? } else { stored.arrow.clone() };
        let levels = |columns: &[usize]| {
            let mask = ProjectionMask::roots(stored.schema(), columns.iter().copied());
            guarded(|| parquet_to_arrow_field_levels(stored.schema(), mask, Some(types.schema().fields())))
        };
        let values = columns.chunks(columns.len().div_ceil(READERS).max(1));
        let has_leaves = others == Others::Leaves;
        let batches = Batches::new(Plan {
            stored: stored.clone(),
            schema: types.schema().project(&columns).map_err(io::Error::other)?.into(),
            values: values.map(levels).collect::<io::Result<_>>()?,
            leaves: if has_leaves { stored.schema().num_columns() } else { 0 },
            batch_rows: (BATCH_BYTES / row_bytes).clamp(1, BATCH_ROWS) as u64,
        });
        Ok((Parquet { stored, chosen: chosen.among(&columns), has_leaves }, batches))
    }

    pub fn parse(&self, batch: &Decoded) -> Parsed {
        self.chosen.parse(&batch.values)
    }
}

/// The first rows.
fn sample(stored: &Stored, columns: &[usize]) -> io::Result<RecordBatch> {
    let rows = (SAMPLE_BYTES / stored.row_bytes(columns, SAMPLE_ROWS as u64)?).clamp(1, SAMPLE_ROWS);
    let mut reader = stored.reader(rows)?;
    let sample = guarded(|| reader.next().transpose())?;
    Ok(sample.unwrap_or_else(|| RecordBatch::new_empty(stored.arrow.schema().clone())))
}
