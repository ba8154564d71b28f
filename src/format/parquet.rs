//! Parquet, streamed by batches of rows.

use super::arrow::Chosen;
use super::{Needs, Parsed, SAMPLE_ROWS};
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt::Display, fs::File, io};

/// The most rows, and roughly the most bytes, in a batch.
const BATCH_ROWS: i64 = 4096;
const BATCH_BYTES: i64 = 4 << 20;

pub struct Parquet {
    /// The columns that are read: all of them if they pass through.
    pub schema: SchemaRef,
    pub chosen: Chosen,
}

pub struct Batches {
    reader: ParquetRecordBatchReader,
    rows_left: i64,
    bytes_per_row: f64,
    pub bytes_done: u64,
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
    let result = catch_unwind(AssertUnwindSafe(read)).map_err(|_| "its data is inconsistent".to_owned());
    GUARDING.set(false);
    result
        .and_then(|result| result.map_err(|error| error.to_string()))
        .map_err(|cause| io::Error::other(format!("damaged Parquet file: {cause}")))
}

impl Parquet {
    pub fn open(file: File, needs: &Needs) -> io::Result<(Parquet, Batches)> {
        let metadata = guarded(|| ArrowReaderMetadata::load(&file, Default::default()))?;
        let rows = metadata.metadata().file_metadata().num_rows();
        let row_bytes = metadata
            .metadata()
            .row_groups()
            .iter()
            .map(|group| group.total_byte_size() / group.num_rows().max(1));
        let batch_rows = (BATCH_BYTES / row_bytes.max().unwrap_or(1).max(1)).clamp(1, BATCH_ROWS) as usize;
        let reader = |columns: &[usize], batch_rows| {
            let builder =
                ParquetRecordBatchReaderBuilder::new_with_metadata(file.try_clone()?, metadata.clone());
            let mask = ProjectionMask::roots(builder.parquet_schema(), columns.iter().copied());
            guarded(|| builder.with_projection(mask).with_batch_size(batch_rows).build())
        };

        let every: Vec<usize> = (0..metadata.schema().fields().len()).collect();
        let mut sampler = reader(&every, batch_rows.min(SAMPLE_ROWS))?;
        let sample = guarded(|| sampler.next().transpose())?;
        let sample = sample.unwrap_or_else(|| RecordBatch::new_empty(metadata.schema().clone()));
        let chosen = Chosen::new(&sample, needs)?;
        let columns = if needs.passes_columns { every } else { chosen.columns() };
        let schema = metadata.schema().project(&columns).map_err(io::Error::other)?.into();
        let layout = Parquet { schema, chosen: chosen.among(&columns) };
        let bytes_per_row = file.metadata()?.len() as f64 / rows.max(1) as f64;
        Ok((
            layout,
            Batches { reader: reader(&columns, batch_rows)?, rows_left: rows, bytes_per_row, bytes_done: 0 },
        ))
    }

    pub fn has_answers(&self) -> bool {
        self.chosen.has_answers()
    }

    pub fn parse(&self, batch: &RecordBatch) -> Parsed {
        self.chosen.parse(batch)
    }
}

impl Batches {
    pub fn next(&mut self) -> io::Result<Option<RecordBatch>> {
        let batch = guarded(|| self.reader.next().transpose())?;
        let rows = batch.as_ref().map_or(0, RecordBatch::num_rows);
        self.rows_left -= rows as i64;
        self.bytes_done += (rows as f64 * self.bytes_per_row) as u64;
        guarded(|| {
            if batch.is_none() && self.rows_left != 0 {
                Err("it has not the rows that it declares")
            } else {
                Ok(batch)
            }
        })
    }
}
