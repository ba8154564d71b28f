//! Leaf columns as Parquet stores them. No type is interpreted, so none can be changed.

use super::batches::Chunks;
use super::{Stored, guarded, miscounted};
use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::errors::ParquetError;
use parquet::schema::types::ColumnDescriptor;
use std::{io, ops::Range, sync::Arc};

/// Some rows of a leaf column.
pub struct Leaf {
    /// The levels of each value or null; empty if they can only be 0.
    pub definitions: Vec<i16>,
    pub repetitions: Vec<i16>,
    /// The values that are not null.
    pub cells: Cells,
    /// Where each row starts, and then where the last ends.
    starts: Vec<Start>,
}

#[derive(Clone, Copy)]
struct Start {
    level: usize,
    cell: usize,
}

macro_rules! cells {
    ($($name:ident($value:ty): $physical:ident, $reader:ident;)*) => {
        /// Values of one physical type.
        pub enum Cells {
            $($name(Vec<$value>),)*
        }

        impl Cells {
            fn new(physical: Physical) -> Cells {
                match physical {
                    $(Physical::$physical => Cells::$name(Vec::new()),)*
                }
            }
        }

        impl Leaf {
            /// Adds up to so many rows, and says how many.
            fn read(&mut self, reader: &mut ColumnReader, rows: usize) -> Result<usize, ParquetError> {
                let Leaf { definitions, repetitions, cells, .. } = self;
                let (rows, ..) = match (cells, reader) {
                    $((Cells::$name(cells), ColumnReader::$reader(reader)) => {
                        reader.read_records(rows, Some(definitions), Some(repetitions), cells)?
                    })*
                    _ => unreachable!("a leaf has its column's type"),
                };
                Ok(rows)
            }
        }
    };
}

cells! {
    Bools(bool): BOOLEAN, BoolColumnReader;
    Int32s(i32): INT32, Int32ColumnReader;
    Int64s(i64): INT64, Int64ColumnReader;
    Int96s(Int96): INT96, Int96ColumnReader;
    Floats(f32): FLOAT, FloatColumnReader;
    Doubles(f64): DOUBLE, DoubleColumnReader;
    Bytes(ByteArray): BYTE_ARRAY, ByteArrayColumnReader;
    Fixed(FixedLenByteArray): FIXED_LEN_BYTE_ARRAY, FixedLenByteArrayColumnReader;
}

impl Leaf {
    /// Where a row is among the levels, and among the cells.
    pub fn row(&self, row: usize) -> (Range<usize>, Range<usize>) {
        let [start, end] = [self.starts[row], self.starts[row + 1]];
        (start.level..end.level, start.cell..end.cell)
    }

    pub(super) fn row_bytes(&self, row: usize) -> usize {
        let [start, end] = [self.starts[row], self.starts[row + 1]];
        let beside = match &self.cells {
            Cells::Bytes(cells) => cells[start.cell..end.cell].iter().map(ByteArray::len).sum(),
            Cells::Fixed(cells) => cells[start.cell..end.cell].iter().map(|cell| cell.len()).sum(),
            _ => 0,
        };
        (end.level - start.level) * 12 + beside
    }

    fn find_starts(&mut self, column: &ColumnDescriptor, rows: usize) {
        let levels = if column.max_def_level() == 0 { rows } else { self.definitions.len() };
        let mut cell = 0;
        for level in 0..levels {
            if self.repetitions.get(level).is_none_or(|&repetition| repetition == 0) {
                self.starts.push(Start { level, cell });
            }
            cell +=
                usize::from(self.definitions.get(level).is_none_or(|&depth| depth == column.max_def_level()));
        }
        self.starts.push(Start { level: levels, cell });
    }
}

/// Reads one leaf column through some row groups.
pub struct LeafReader {
    stored: Arc<Stored>,
    leaf: usize,
    next_row: u64,
    chunks: Chunks,
    /// The reader of the row group that has been begun and not finished.
    reader: Option<ColumnReader>,
}

impl LeafReader {
    pub fn new(stored: Arc<Stored>, leaf: usize, first_row: u64, chunks: Chunks) -> LeafReader {
        LeafReader { stored, leaf, next_row: first_row, chunks, reader: None }
    }

    /// The next rows, which the file must declare.
    pub fn read(&mut self, rows: usize) -> io::Result<Leaf> {
        let column = self.stored.schema().column(self.leaf);
        let mut leaf = Leaf {
            definitions: Vec::new(),
            repetitions: Vec::new(),
            cells: Cells::new(column.physical_type()),
            starts: Vec::new(),
        };
        let end = self.next_row + rows as u64;
        while self.next_row < end {
            let group = self.stored.group_of(self.next_row);
            let mut reader = match self.reader.take() {
                Some(reader) => reader,
                None => get_column_reader(
                    column.clone(),
                    guarded(|| self.chunks.next().transpose())?.ok_or_else(miscounted)?,
                ),
            };
            let wanted = (end.min(self.stored.end_of(group)) - self.next_row) as usize;
            if guarded(|| leaf.read(&mut reader, wanted))? != wanted {
                return Err(miscounted());
            }
            self.next_row += wanted as u64;
            self.reader = (self.next_row < self.stored.end_of(group)).then_some(reader);
        }
        leaf.find_starts(&column, rows);
        if leaf.starts.len() == rows + 1 { Ok(leaf) } else { Err(miscounted()) }
    }
}
