//! The columns of a Parquet output, and what its footer says of them.

use crate::formats::parquet::read::Stored;
use crate::formats::table::Table;
use crate::model::Kind;
use arrow_schema::{DataType, Field};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema};
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{SchemaDescPtr, SchemaDescriptor, Type, TypePtr};
use std::{io, sync::Arc};

/// Notes that list a file's columns, and would hide the new ones from the programs that go by them.
const OUTDATED_NOTES: [&str; 3] =
    ["org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema", "avro.schema"];

#[derive(Clone)]
pub struct Schema {
    pub leaves: SchemaDescPtr,
    /// The input's leaves, those that are replaced too.
    pub passed: SchemaDescPtr,
    /// What the input's writer knew of its columns beyond Parquet's types, such as zones and indexes.
    pub notes: Vec<KeyValue>,
    /// The input's Arrow types, if its notes have them.
    arrow: Option<Vec<DataType>>,
}

/// Other notes may differ from file to file.
impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        self.leaves.root_schema().get_fields() == other.leaves.root_schema().get_fields()
            && self.arrow.as_ref().zip(other.arrow.as_ref()).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

impl Schema {
    /// The input's columns, with the table's results among and after them.
    pub fn new(passed: Vec<TypePtr>, table: &Table) -> io::Result<Schema> {
        let results = table.results.iter().map(|(name, kind)| parquet_type(name, *kind));
        let leaves = describe(arrange(table, &passed, &results.collect::<Result<Vec<_>, _>>()?))?;
        Ok(Schema { leaves, passed: describe(passed)?, notes: Vec::new(), arrow: None })
    }

    /// The same, for a Parquet input.
    pub fn extending(stored: &Stored, table: &Table) -> io::Result<Schema> {
        let mut schema = Schema::new(stored.schema().root_schema().get_fields().to_vec(), table)?;
        let notes = stored.arrow.metadata().file_metadata().key_value_metadata().into_iter().flatten();
        schema.notes = notes.filter(|note| !OUTDATED_NOTES.contains(&note.key.as_str())).cloned().collect();
        let arrow_note = schema.notes.iter_mut().find(|note| note.key == ARROW_SCHEMA_META_KEY);
        // The note itself is extended, since the types that the reader made of it have lost some details.
        if let Some(note) = arrow_note.and_then(|note| note.value.as_mut()) {
            let message = BASE64_STANDARD.decode(&note).map_err(io::Error::other)?;
            // Old writers put no marker or length before the message.
            let mut arrow = arrow_ipc::convert::try_schema_from_ipc_buffer(&message)
                .or_else(|_| arrow_ipc::convert::try_schema_from_flatbuffer_bytes(&message))
                .map_err(io::Error::other)?;
            let field = |(name, kind): &(String, Kind)| Arc::new(Field::new(name, arrow_type(*kind), true));
            let results: Vec<_> = table.results.iter().map(field).collect();
            arrow.fields = arrange(table, &arrow.fields, &results).into();
            schema.arrow = Some(arrow.fields.iter().map(|field| field.data_type().clone()).collect());
            *note = encode_arrow_schema(&arrow);
        }
        Ok(schema)
    }
}

/// Something for each column of the output, given it for the input's columns and for the results.
fn arrange<T: Clone>(table: &Table, passed: &[T], results: &[T]) -> Vec<T> {
    let own = passed
        .iter()
        .enumerate()
        .map(|(column, own)| table.result_in(column).map_or(own, |result| &results[result]));
    own.chain(&results[table.added()]).cloned().collect()
}

fn describe(columns: Vec<TypePtr>) -> Result<SchemaDescPtr, ParquetError> {
    let root = Type::group_type_builder("schema").with_fields(columns).build()?;
    Ok(Arc::new(SchemaDescriptor::new(root.into())))
}

fn arrow_type(kind: Kind) -> DataType {
    match kind {
        Kind::Number | Kind::Position => DataType::Int64,
        Kind::Tenths => DataType::Float64,
        Kind::Cells => DataType::List(Field::new("element", DataType::Int64, true).into()),
        _ => DataType::Utf8,
    }
}

fn parquet_type(name: &str, kind: Kind) -> Result<TypePtr, ParquetError> {
    match kind {
        Kind::Number | Kind::Position => optional(name, Physical::INT64, None),
        Kind::Tenths => optional(name, Physical::DOUBLE, None),
        Kind::Cells => list(name, optional("element", Physical::INT64, None)?),
        _ => text(name),
    }
}

pub fn list(name: &str, element: TypePtr) -> Result<TypePtr, ParquetError> {
    let items =
        Type::group_type_builder("list").with_repetition(Repetition::REPEATED).with_fields(vec![element]);
    let list = Type::group_type_builder(name)
        .with_repetition(Repetition::OPTIONAL)
        .with_logical_type(Some(LogicalType::List));
    list.with_fields(vec![items.build()?.into()]).build().map(Arc::new)
}

pub fn optional(
    name: &str,
    physical: Physical,
    logical: Option<LogicalType>,
) -> Result<TypePtr, ParquetError> {
    let builder = Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
    builder.with_logical_type(logical).build().map(Arc::new)
}

pub fn text(name: &str) -> Result<TypePtr, ParquetError> {
    optional(name, Physical::BYTE_ARRAY, Some(LogicalType::String))
}
