//! The Arrow types to decode a file's columns as, if they are to be written as text.

use super::batches::Chunks;
use super::leaves::{Cells, LeafReader};
use super::{BATCH_ROWS, Stored, guarded};
use crate::formats::refusal;
use crate::model::Remedy;
use arrow_array::{Array, cast::AsArray};
use arrow_schema::{DataType, FieldRef, Fields, Schema, TimeUnit};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type as Physical;
use std::{io, ops::Range, sync::Arc};

/// Types that lose nothing, with one kind each of string, binary and list, and no dictionaries.
pub fn types(stored: &Arc<Stored>) -> io::Result<ArrowReaderMetadata> {
    let mut leaves = Leaves { stored, next: 0 };
    let schema = Schema::new(leaves.fields(stored.arrow.schema().fields())?);
    let options = ArrowReaderOptions::new().with_schema(schema.into());
    guarded(|| ArrowReaderMetadata::try_new(stored.arrow.metadata().clone(), options))
}

/// Walks Arrow's types and Parquet's leaves together.
struct Leaves<'a> {
    stored: &'a Arc<Stored>,
    next: usize,
}

impl Leaves<'_> {
    fn fields(&mut self, fields: &Fields) -> io::Result<Fields> {
        fields.iter().map(|field| self.field(field)).collect()
    }

    fn field(&mut self, field: &FieldRef) -> io::Result<FieldRef> {
        use DataType::*;
        let kind = match field.data_type() {
            List(item) | LargeList(item) | FixedSizeList(item, _) | ListView(item) | LargeListView(item) => {
                List(self.field(item)?)
            }
            Map(entries, sorted) => Map(self.field(entries)?, *sorted),
            Struct(fields) => Struct(self.fields(fields)?),
            Dictionary(_, values) => self.leaf(values)?,
            kind => self.leaf(kind)?,
        };
        Ok(Arc::new(field.as_ref().clone().with_data_type(kind)))
    }

    fn leaf(&mut self, kind: &DataType) -> io::Result<DataType> {
        use DataType::*;
        let leaf = self.next;
        self.next += 1;
        Ok(match kind {
            LargeUtf8 | Utf8View => Utf8,
            LargeBinary | BinaryView => Binary,
            Timestamp(unit, zone) => {
                let is_int96 = self.stored.schema().column(leaf).physical_type() == Physical::INT96;
                // The same instants in UTC. A table of named time zones would slow every start-up.
                let zone = zone.as_ref().map(|_| "+00:00".into());
                Timestamp(if is_int96 { self.int96_unit(leaf)? } else { *unit }, zone)
            }
            // Arrow decodes either an interval's months or the rest.
            Interval(_) => return Err(self.refusal(leaf, "intervals")),
            other => other.clone(),
        })
    }

    /// A unit in which 64 bits hold all of a leaf's times. Nanoseconds reach only from 1677 to 2262.
    fn int96_unit(&self, leaf: usize) -> io::Result<TimeUnit> {
        let mut units = vec![(TimeUnit::Nanosecond, 1), (TimeUnit::Microsecond, 1000)];
        let chunks = Chunks::new(self.stored.clone(), leaf, 0..self.stored.groups().len());
        let mut reader = LeafReader::new(self.stored.clone(), leaf, 0, chunks);
        for start in (0..self.stored.rows()).step_by(BATCH_ROWS) {
            let rows = (self.stored.rows() - start).min(BATCH_ROWS as u64) as usize;
            let Cells::Int96s(times) = reader.read(rows)?.cells else { unreachable!("the leaf is INT96") };
            for time in times {
                // The time of day in two halves, and the Julian day.
                let [low, high, day] = [0, 1, 2].map(|word| i128::from(time.data()[word]));
                let nanoseconds = (day - 2_440_588) * 86_400_000_000_000 + (high << 32) + low;
                units
                    .retain(|(_, size)| nanoseconds % size == 0 && i64::try_from(nanoseconds / size).is_ok());
            }
        }
        let unit = units.first().map(|&(unit, _)| unit);
        unit.ok_or_else(|| self.refusal(leaf, "both nanoseconds and times outside 1677 to 2262"))
    }

    fn refusal(&self, leaf: usize, what: &str) -> io::Error {
        let name = self.stored.schema().get_column_root(leaf).name();
        refusal(format!("the column {name:?} has {what}, which only Parquet can keep"), Remedy::WriteParquet)
    }
}

/// Roughly the size of some values of those types.
pub fn bytes(array: &dyn Array, rows: Range<usize>) -> usize {
    let within = |offsets: &[i32]| offsets[rows.start] as usize..offsets[rows.end] as usize;
    let beside = match array.data_type() {
        DataType::Utf8 => within(array.as_string::<i32>().offsets()).len(),
        DataType::Binary => within(array.as_binary::<i32>().offsets()).len(),
        DataType::FixedSizeBinary(size) => rows.len() * *size as usize,
        DataType::List(_) => bytes(array.as_list::<i32>().values(), within(array.as_list::<i32>().offsets())),
        DataType::Map(..) => bytes(array.as_map().entries(), within(array.as_map().offsets())),
        DataType::Struct(_) => {
            array.as_struct().columns().iter().map(|field| bytes(field, rows.clone())).sum()
        }
        _ => 0,
    };
    rows.len() * 8 + beside
}
