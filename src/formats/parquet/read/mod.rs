//! Parquet, cut into batches of rows that the workers decode.

mod leaves;
mod scalars;
mod stored;
mod textual;
mod values;

pub use leaves::{Cells, Leaf};
pub use stored::Stored;
pub use values::{Columns, Notation};

use crate::formats::arrow::Chosen;
use crate::formats::fields::SAMPLE_ROWS;
use crate::formats::{Needs, Parsed};
use crate::turnstile::Turnstile;
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use leaves::LeafReader;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use parquet::basic::ConvertedType;
use parquet::file::reader::Length;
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
    /// Nothing: they are left out, or copied unopened.
    Unread,
    /// Their values, to write as text.
    Values,
    /// Their leaves as they are stored, to write some rows as Parquet.
    Leaves,
}

pub struct Parquet {
    pub stored: Arc<Stored>,
    pub chosen: Chosen,
}

/// A batch of rows.
pub struct Decoded {
    /// The columns with boards or, for [`Others::Values`], all.
    pub values: RecordBatch,
    /// For [`Others::Leaves`].
    pub leaves: Vec<Leaf>,
}

/// A column can only be decoded in order, so batches take turns at each: while one worker is at the
/// second column, the next is at the first.
struct Decoders {
    schema: SchemaRef,
    values: Vec<Turnstile<ParquetRecordBatchReader>>,
    leaves: Vec<Turnstile<LeafReader>>,
}

/// A batch that has yet to be decoded. Those after it wait until it is.
pub struct Undecoded {
    decoders: Arc<Decoders>,
    number: u64,
    rows: usize,
}

pub struct Batches {
    decoders: Arc<Decoders>,
    batch_rows: u64,
    rows_done: u64,
    rows: u64,
    size: u64,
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
    GUARDING.set(true);
    let result = catch_unwind(AssertUnwindSafe(read));
    GUARDING.set(false);
    result.map_err(|_| damaged("its data is inconsistent"))?.map_err(damaged)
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

        let columns = if others == Others::Values { every.clone() } else { chosen.columns() };
        let decoded = if others == Others::Unread { &columns } else { &every };
        let batch_rows = (BATCH_BYTES / stored.row_bytes(decoded, stored.rows())?).clamp(1, BATCH_ROWS);
        let types = if others == Others::Values { textual::types(&stored)? } else { stored.arrow.clone() };
        let values = columns.chunks(columns.len().div_ceil(READERS).max(1));
        let leaves = if others == Others::Leaves { stored.schema().num_columns() } else { 0 };
        let decoders = Decoders {
            schema: types.schema().project(&columns).map_err(io::Error::other)?.into(),
            values: values
                .map(|columns| stored.reader(&types, columns, batch_rows).map(Turnstile::new))
                .collect::<io::Result<_>>()?,
            leaves: (0..leaves).map(|leaf| Turnstile::new(LeafReader::new(stored.clone(), leaf))).collect(),
        };
        let batches = Batches {
            decoders: Arc::new(decoders),
            batch_rows: batch_rows as u64,
            rows_done: 0,
            rows: stored.rows(),
            size: stored.file.len(),
        };
        Ok((Parquet { stored, chosen: chosen.among(&columns) }, batches))
    }

    pub fn parse(&self, batch: &Decoded) -> Parsed {
        self.chosen.parse(&batch.values)
    }
}

/// The first rows.
fn sample(stored: &Stored, columns: &[usize]) -> io::Result<RecordBatch> {
    let rows = (SAMPLE_BYTES / stored.row_bytes(columns, SAMPLE_ROWS as u64)?).clamp(1, SAMPLE_ROWS);
    let mut reader = stored.reader(&stored.arrow, columns, rows)?;
    let sample = guarded(|| reader.next().transpose())?;
    Ok(sample.unwrap_or_else(|| RecordBatch::new_empty(stored.arrow.schema().clone())))
}

impl Batches {
    pub fn next(&mut self) -> Option<Undecoded> {
        let number = self.rows_done / self.batch_rows;
        let rows = self.batch_rows.min(self.rows - self.rows_done);
        self.rows_done += rows;
        (rows > 0).then(|| Undecoded { decoders: self.decoders.clone(), number, rows: rows as usize })
    }

    /// How much of the file's size has been cut.
    pub fn progress(&self) -> u64 {
        (self.size as f64 * self.rows_done as f64 / self.rows.max(1) as f64) as u64
    }
}

impl Undecoded {
    pub fn decode(self) -> io::Result<Decoded> {
        let Decoders { schema, values, leaves } = &*self.decoders;
        let next = |reader: &mut ParquetRecordBatchReader| {
            let batch = guarded(|| reader.next().transpose())?;
            batch.filter(|batch| batch.num_rows() == self.rows).ok_or_else(miscounted)
        };
        // Every turn is taken before any error is looked at.
        let values: Vec<_> = values.iter().map(|reader| reader.turn(self.number, 1, next)).collect();
        let leaves: Vec<_> =
            leaves.iter().map(|reader| reader.turn(self.number, 1, |leaf| leaf.read(self.rows))).collect();
        let mut columns = Vec::new();
        for batch in values {
            columns.extend_from_slice(batch?.columns());
        }
        Ok(Decoded {
            values: RecordBatch::try_new(schema.clone(), columns).map_err(damaged)?,
            leaves: leaves.into_iter().collect::<io::Result<_>>()?,
        })
    }
}

impl Decoded {
    /// Roughly how many bytes were decoded for a row.
    pub fn row_bytes(&self, row: usize) -> usize {
        let values = self.values.columns().iter().map(|column| textual::bytes(column, row..row + 1));
        values.chain(self.leaves.iter().map(|leaf| leaf.row_bytes(row))).sum()
    }
}
