//! The columns of a Parquet output, and what its footer says of them.

use super::is_number;
use crate::formats::parquet::read::Stored;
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
    pub fn new(mut columns: Vec<TypePtr>, results: &[(String, Kind)]) -> io::Result<Schema> {
        for (name, kind) in results {
            columns.push(if is_number(*kind) { optional(name, Physical::INT64, None)? } else { text(name)? });
        }
        let root = Type::group_type_builder("schema").with_fields(columns).build()?;
        Ok(Schema { leaves: Arc::new(SchemaDescriptor::new(root.into())), notes: Vec::new(), arrow: None })
    }

    /// A Parquet input's columns, and then the results.
    pub fn extending(stored: &Stored, results: &[(String, Kind)]) -> io::Result<Schema> {
        let mut schema = Schema::new(stored.schema().root_schema().get_fields().to_vec(), results)?;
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
            schema.arrow = Some(arrow.fields.iter().map(|field| field.data_type().clone()).collect());
            let results = results.iter().map(|(name, kind)| {
                Field::new(name, if is_number(*kind) { DataType::Int64 } else { DataType::Utf8 }, true).into()
            });
            arrow.fields = arrow.fields.iter().cloned().chain(results).collect();
            *note = encode_arrow_schema(&arrow);
        }
        Ok(schema)
    }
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
