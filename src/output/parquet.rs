//! Parquet output, and Parquet rows for the other table formats.

use super::Origins;
use super::table::{Rows, Table, utf8};
use crate::format::{Layout, boards_to_arrow, lines};
use crate::jobs::{Kind, Records, Value, Values};
use crate::pipeline::Chunk;
use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray, UInt32Array};
use arrow_json::{
    ReaderBuilder, WriterBuilder, reader::infer_json_schema_from_iterator, writer::LineDelimited,
};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use parquet::{
    arrow::ArrowWriter, basic::Compression, errors::ParquetError, file::properties::WriterProperties,
};
use std::{borrow::Cow, io, sync::Arc};

/// Bounds on a row group, which is held in memory until it is full.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: usize = 32 << 20;

pub fn writer<W: io::Write + Send>(output: W, schema: &SchemaRef) -> io::Result<ArrowWriter<W>> {
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        // Boards never repeat, so a dictionary of them is soon given up; one of words is small.
        .set_dictionary_page_size_limit(64 << 10)
        .set_max_row_group_row_count(Some(GROUP_ROWS))
        .set_max_row_group_bytes(Some(GROUP_BYTES));
    ArrowWriter::try_new(output, schema.clone(), Some(properties.build())).map_err(io_error)
}

/// Keeps the kind of an error from the output itself, such as a closed pipe.
pub fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    }
}

/// The input's rows behind some records, if it is Parquet.
fn input_rows(records: &Records, origins: &Origins) -> io::Result<Option<RecordBatch>> {
    let Chunk::Rows(batch) = origins.chunk else { return Ok(None) };
    if records.rows.iter().copied().eq(0..batch.num_rows() as u32) {
        return Ok(Some(batch.clone()));
    }
    arrow_select::take::take_record_batch(batch, &UInt32Array::from(records.rows.clone()))
        .map(Some)
        .map_err(io::Error::other)
}

/// A Parquet input's rows as JSON objects.
pub fn objects(records: &Records, origins: &Origins) -> io::Result<Vec<Cow<'static, [u8]>>> {
    let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, LineDelimited>(Vec::new());
    input_rows(records, origins)?
        .map_or(Ok(()), |rows| writer.write(&in_utc(&rows)?))
        .map_err(io::Error::other)?;
    let text = writer.into_inner();
    Ok(lines(&text).map(|line| text[line].to_vec().into()).collect())
}

/// The same instants, to be written in UTC. A table of named time zones would slow every start-up.
fn in_utc(rows: &RecordBatch) -> Result<RecordBatch, ArrowError> {
    let convert = |(field, column): (&Arc<Field>, &ArrayRef)| match column.data_type() {
        DataType::Timestamp(unit, Some(_)) => Ok((
            field.name().clone(),
            arrow_cast::cast(column, &DataType::Timestamp(*unit, Some("+00:00".into())))?,
        )),
        _ => Ok((field.name().clone(), column.clone())),
    };
    RecordBatch::try_from_iter(
        rows.schema_ref()
            .fields()
            .iter()
            .zip(rows.columns())
            .map(convert)
            .collect::<Result<Vec<_>, ArrowError>>()?,
    )
}

pub struct Encoder {
    table: Table,
    pub schema: SchemaRef,
}

impl Encoder {
    pub fn new(table: Table, layout: &Layout) -> io::Result<Encoder> {
        let mut schema = match layout {
            Layout::Parquet(parquet) => Schema::clone(&parquet.schema),
            Layout::Jsonl(jsonl) if jsonl.has_objects() => {
                let found = json_schema(lines(&jsonl.sample).map(|line| &jsonl.sample[line]))?;
                let field = |key: &String| {
                    found.field_with_name(key).ok().filter(|field| !field.data_type().is_null()).cloned()
                };
                Schema::new(
                    jsonl
                        .keys
                        .iter()
                        .map(|key| field(key).unwrap_or_else(|| text_field(key)))
                        .collect::<Vec<_>>(),
                )
            }
            _ => Schema::new(table.keys().iter().map(|key| text_field(key)).collect::<Vec<_>>()),
        };
        let results = table.results.iter().map(|(name, kind)| match kind {
            Kind::Number | Kind::Position => Field::new(name, DataType::Int64, true),
            _ => text_field(name),
        });
        schema.fields = schema.fields.iter().cloned().chain(results.map(Arc::new)).collect();
        Ok(Encoder { table, schema: Arc::new(schema) })
    }

    pub fn encode(&self, records: &Records, origins: &Origins) -> io::Result<RecordBatch> {
        let mut columns = match input_rows(records, origins)? {
            Some(rows) => rows.columns().to_vec(),
            None => match Rows::new(records, origins)? {
                Rows::Objects(objects) => self.decode(&objects).map_err(|cause| {
                    let advice = "near here the keys or types differ from the first rows', which set the columns; use --to jsonl";
                    origins.fault(records.rows[0], format!("{advice} ({cause})"))
                })?,
                rows => self.strings(rows, records, origins)?,
            },
        };
        columns.extend((0..self.table.results.len()).map(|column| self.results(records, column)));
        RecordBatch::try_new(self.schema.clone(), columns).map_err(io::Error::other)
    }

    fn strings(&self, mut rows: Rows, records: &Records, origins: &Origins) -> io::Result<Vec<ArrayRef>> {
        let mut columns: Vec<_> = self.table.passed.iter().map(|_| StringBuilder::new()).collect();
        for (record, &row) in records.rows.iter().enumerate() {
            let mut columns = columns.iter_mut();
            rows.fields(&self.table, (record, row), origins, |field| {
                let text = field.map(|field| utf8(field, row, origins)).transpose()?;
                columns.next().into_iter().for_each(|column| column.append_option(text));
                Ok(())
            })?;
        }
        Ok(columns.iter_mut().map(|column| Arc::new(column.finish()) as ArrayRef).collect())
    }

    fn decode(&self, objects: &[Cow<[u8]>]) -> io::Result<Vec<ArrayRef>> {
        let passed = Schema::new(self.schema.fields()[..self.table.passed.len()].to_vec());
        // The decoder would quietly drop the fraction of a number in a column of integers.
        for found in json_schema(objects.iter().map(|object| &object[..]))?.fields() {
            if passed
                .field_with_name(found.name())
                .is_ok_and(|field| loses_fractions(found.data_type(), field.data_type()))
            {
                return Err(io::Error::other(format!("{:?} is no longer a whole number", found.name())));
            }
        }
        let passed = Arc::new(passed);
        let reader = ReaderBuilder::new(passed.clone()).with_strict_mode(true).with_coerce_primitive(true);
        let decoded = reader.with_batch_size(objects.len() + 1).build_decoder().and_then(|mut decoder| {
            objects.iter().try_for_each(|object| decoder.decode(object).map(drop))?;
            decoder.flush()
        });
        Ok(decoded
            .map_err(io::Error::other)?
            .unwrap_or_else(|| RecordBatch::new_empty(passed))
            .columns()
            .to_vec())
    }

    fn results(&self, records: &Records, column: usize) -> ArrayRef {
        let values = (0..records.rows.len()).map(|record| self.table.result(records, record, column));
        match records.columns.get(column) {
            Some(Values::Boards(grids)) => {
                Arc::new(boards_to_arrow(grids, |record| records.statuses[record].has_result()))
            }
            Some(Values::SomeBoards(grids)) => {
                let filled: Vec<_> = grids.iter().map(|grid| grid.unwrap_or(crate::Grid::EMPTY)).collect();
                Arc::new(boards_to_arrow(&filled, |record| grids[record].is_some()))
            }
            Some(Values::Numbers(_)) => Arc::new(Int64Array::from_iter(
                values.map(|value| if let Value::Number(n) = value { n.try_into().ok() } else { None }),
            )),
            _ => Arc::new(StringArray::from_iter(
                values.map(|value| if let Value::Text(text) = value { Some(text) } else { None }),
            )),
        }
    }
}

fn text_field(name: &str) -> Field {
    Field::new(name, DataType::Utf8, true)
}

/// The types in some rows of JSON. Bad rows have no say.
fn json_schema<'a>(rows: impl Iterator<Item = &'a [u8]>) -> io::Result<Schema> {
    let objects =
        rows.filter_map(|row| serde_json::from_slice(row).ok()).filter(serde_json::Value::is_object);
    infer_json_schema_from_iterator(objects.map(Ok)).map_err(io::Error::other)
}

fn loses_fractions(found: &DataType, column: &DataType) -> bool {
    match (found, column) {
        (DataType::Float64 | DataType::Utf8, DataType::Int64) => true,
        (DataType::List(found), DataType::List(column)) => {
            loses_fractions(found.data_type(), column.data_type())
        }
        (DataType::Struct(found), DataType::Struct(columns)) => found.iter().any(|found| {
            columns
                .find(found.name())
                .is_some_and(|(_, column)| loses_fractions(found.data_type(), column.data_type()))
        }),
        _ => false,
    }
}
