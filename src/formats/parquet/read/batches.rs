//! Cuts a file into batches, and decodes them.
//!
//! A *stretch* is some row groups that share decoders. Small groups make stretches of one batch, which
//! waits for no other. Large ones make a long stretch, whose batches take turns at each column: while one
//! worker is at the second, the next is at the first. Its pages are decompressed ahead, out of turn.

use super::ahead::Ahead;
use super::leaves::LeafReader;
use super::{Leaf, Stored, damaged, guarded, miscounted, textual};
use crate::turnstile::Turnstile;
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::FieldLevels;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups};
use parquet::column::page::{PageIterator, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::file::reader::Length;
use std::sync::{Arc, OnceLock};
use std::{cell::RefCell, io, ops::Range};

/// What is to be decoded of a file.
pub struct Plan {
    pub stored: Arc<Stored>,
    pub schema: SchemaRef,
    /// The columns of that schema, parted among Arrow readers.
    pub values: Vec<FieldLevels>,
    /// How many leaves are read as they are stored: all, or none.
    pub leaves: usize,
    pub batch_rows: u64,
}

pub struct Batches {
    plan: Arc<Plan>,
    stretch: Option<Arc<Stretch>>,
    rows_done: u64,
}

struct Stretch {
    plan: Arc<Plan>,
    groups: Range<usize>,
    rows: Range<u64>,
    /// Made by the first worker that needs them.
    decoders: OnceLock<io::Result<Arc<Decoders>>>,
}

struct Decoders {
    values: Vec<Turnstile<ParquetRecordBatchReader>>,
    leaves: Vec<Turnstile<LeafReader>>,
    ahead: Vec<Arc<Ahead>>,
}

/// A batch that has yet to be decoded. Those after it in its stretch wait until it is.
pub struct Undecoded {
    stretch: Arc<Stretch>,
    rows: Range<u64>,
}

/// A batch of rows.
pub struct Decoded {
    /// The columns with boards or, for [`Others::Values`](super::Others::Values), all.
    pub values: RecordBatch,
    /// For [`Others::Leaves`](super::Others::Leaves).
    pub leaves: Vec<Leaf>,
    decoders: Arc<Decoders>,
    /// The row after its last.
    end: u64,
}

impl Batches {
    pub(super) fn new(plan: Plan) -> Batches {
        Batches { plan: Arc::new(plan), stretch: None, rows_done: 0 }
    }

    pub fn next(&mut self) -> Option<Undecoded> {
        let start = self.rows_done;
        let stretch = self.stretch.take().filter(|stretch| start < stretch.rows.end);
        if start == self.plan.stored.rows() {
            return None;
        }
        let stretch = stretch.unwrap_or_else(|| Arc::new(Stretch::new(self.plan.clone(), start)));
        self.rows_done = stretch.rows.end.min(start + self.plan.batch_rows);
        self.stretch = Some(stretch.clone());
        Some(Undecoded { stretch, rows: start..self.rows_done })
    }

    /// How much of the file's size has been cut.
    pub fn progress(&self) -> u64 {
        let stored = &self.plan.stored;
        (stored.file.len() as f64 * self.rows_done as f64 / stored.rows().max(1) as f64) as u64
    }
}

impl Stretch {
    /// The stretch that starts at a row group's first row.
    fn new(plan: Arc<Plan>, start: u64) -> Stretch {
        let stored = &plan.stored;
        let first = stored.group_of(start);
        let is_large = |&group: &usize| stored.groups()[group].num_rows() as u64 > plan.batch_rows;
        let later = first..stored.groups().len();
        let count = if is_large(&first) {
            later.take_while(is_large).count()
        } else {
            later.take_while(|&group| stored.end_of(group) - start <= plan.batch_rows).count()
        };
        let rows = start..stored.end_of(first + count - 1);
        Stretch { groups: first..first + count, rows, decoders: OnceLock::new(), plan }
    }

    fn decoders(&self) -> io::Result<Arc<Decoders>> {
        let Plan { stored, values, leaves, batch_rows, .. } = &*self.plan;
        let supply = Supply { stretch: self, ahead: RefCell::default() };
        let reader = |columns| {
            guarded(|| {
                ParquetRecordBatchReader::try_new_with_row_groups(
                    columns,
                    &supply,
                    *batch_rows as usize,
                    None,
                )
            })
        };
        let values = values.iter().map(|columns| reader(columns).map(Turnstile::new));
        let values = values.collect::<io::Result<_>>()?;
        let leaf = |leaf| LeafReader::new(stored.clone(), leaf, self.rows.start, supply.chunks(leaf));
        let leaves = (0..*leaves).map(leaf).map(Turnstile::new).collect();
        Ok(Arc::new(Decoders { values, leaves, ahead: supply.ahead.into_inner() }))
    }
}

/// Gives a stretch's decoders their pages.
struct Supply<'a> {
    stretch: &'a Stretch,
    ahead: RefCell<Vec<Arc<Ahead>>>,
}

impl Supply<'_> {
    fn chunks(&self, leaf: usize) -> Chunks {
        let Stretch { plan, groups, .. } = self.stretch;
        let mut chunks = Chunks::new(plan.stored.clone(), leaf, groups.clone());
        if self.num_rows() as u64 > plan.batch_rows {
            chunks.ahead = Some(Arc::new(Ahead::new(plan.stored.clone(), leaf, groups.clone())));
            self.ahead.borrow_mut().extend(chunks.ahead.clone());
        }
        chunks
    }
}

impl RowGroups for Supply<'_> {
    fn num_rows(&self) -> usize {
        (self.stretch.rows.end - self.stretch.rows.start) as usize
    }

    fn column_chunks(&self, leaf: usize) -> Result<Box<dyn PageIterator>> {
        Ok(Box::new(self.chunks(leaf)))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(self.stretch.plan.stored.groups()[self.stretch.groups.clone()].iter())
    }

    fn metadata(&self) -> &ParquetMetaData {
        self.stretch.plan.stored.arrow.metadata()
    }
}

/// A leaf's pages in each of some row groups that has rows.
pub struct Chunks {
    stored: Arc<Stored>,
    leaf: usize,
    groups: Range<usize>,
    ahead: Option<Arc<Ahead>>,
}

impl Chunks {
    pub fn new(stored: Arc<Stored>, leaf: usize, groups: Range<usize>) -> Chunks {
        Chunks { stored, leaf, groups, ahead: None }
    }
}

impl Iterator for Chunks {
    type Item = Result<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        let group = self.groups.find(|&group| self.stored.groups()[group].num_rows() > 0)?;
        Some(match &self.ahead {
            Some(ahead) => Ok(ahead.pages(group)),
            None => self.stored.pages(group, self.leaf).map(|pages| Box::new(pages) as _),
        })
    }
}

impl PageIterator for Chunks {}

impl Undecoded {
    pub fn decode(self) -> io::Result<Decoded> {
        let Undecoded { stretch, rows } = self;
        let Plan { schema, batch_rows, .. } = &*stretch.plan;
        let decoders = stretch.decoders.get_or_init(|| stretch.decoders());
        let decoders = decoders.as_ref().map_err(|error| io::Error::other(error.to_string()))?.clone();
        let number = (rows.start - stretch.rows.start) / batch_rows;
        let count = (rows.end - rows.start) as usize;
        let next = |reader: &mut ParquetRecordBatchReader| {
            let batch = guarded(|| reader.next().transpose())?;
            batch.filter(|batch| batch.num_rows() == count).ok_or_else(miscounted)
        };
        // Every turn is taken before any error is looked at.
        let values: Vec<_> = decoders.values.iter().map(|reader| reader.turn(number, 1, next)).collect();
        let leaves: Vec<_> =
            decoders.leaves.iter().map(|reader| reader.turn(number, 1, |leaf| leaf.read(count))).collect();
        let mut columns = Vec::new();
        for batch in values {
            columns.extend_from_slice(batch?.columns());
        }
        Ok(Decoded {
            values: RecordBatch::try_new(schema.clone(), columns).map_err(damaged)?,
            leaves: leaves.into_iter().collect::<io::Result<_>>()?,
            decoders,
            end: rows.end,
        })
    }
}

impl Decoded {
    /// Decompresses pages for the batches that the pool's workers will take next.
    pub fn read_ahead(&self) {
        let horizon = self.end + (2 * rayon::current_num_threads() * self.values.num_rows()) as u64;
        self.decoders.ahead.iter().for_each(|leaf| leaf.open_until(horizon));
    }

    /// Roughly how many bytes were decoded for a row.
    pub fn row_bytes(&self, row: usize) -> usize {
        let values = self.values.columns().iter().map(|column| textual::bytes(column, row..row + 1));
        values.chain(self.leaves.iter().map(|leaf| leaf.row_bytes(row))).sum()
    }
}
