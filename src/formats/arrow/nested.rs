//! The fields and the text inside Arrow's structs and lists.

use super::{Values, any_values, spans, values};
use crate::formats::fields::{DEEPEST_PATH, Evidence, passages};
use crate::formats::jsonl::json;
use crate::model::ParseError;
use crate::notation::Notation;
use crate::notation::value::{MAX_RECORD, Value};
use arrow_array::{Array, cast::AsArray};
use arrow_schema::DataType;
use jiter::JsonValue;
use std::{borrow::Cow, sync::Arc};

/// The values of the field that a path leads to inside a column, which may be of the type JSON.
pub fn field_values<'a>(
    notation: &'a Notation,
    array: &'a dyn Array,
    path: &[String],
    is_json: bool,
) -> Values<'a> {
    if let [key, rest @ ..] = path {
        let Some(child) = array.as_struct_opt().and_then(|parent| parent.column_by_name(key)) else {
            return Box::new(|_| Value::Missing);
        };
        let value = field_values(notation, child, rest, is_json);
        return Box::new(move |row| if array.is_null(row) { Value::Missing } else { value(row) });
    }
    let value = any_values(notation, array);
    if !is_json {
        return value;
    }
    Box::new(move |row| match value(row) {
        Value::Text(Cow::Borrowed(text)) => {
            json::bare(notation, text).unwrap_or_else(|fault| Value::Nested(Err(fault), text.len()))
        }
        other => other,
    })
}

/// Adds the fields inside a struct, as yet unseen.
pub fn add_children(parent: &mut Evidence, kind: &DataType, fields: &mut Vec<Evidence>) {
    if let DataType::Struct(children) = kind
        && parent.path.len() + 1 < DEEPEST_PATH
    {
        for child in children {
            let mut field = parent.child(child.name());
            add_children(&mut field, child.data_type(), fields);
            fields.push(field);
        }
    }
}

/// Whether values of a type may have text or named parts inside them.
pub fn has_text(kind: &DataType) -> bool {
    use DataType::*;
    match kind {
        List(item) | LargeList(item) | FixedSizeList(item, _) => has_text(item.data_type()),
        Dictionary(_, words) => has_text(words),
        kind => matches!(kind, Struct(_) | Utf8 | LargeUtf8 | Utf8View),
    }
}

/// A row that is not a board, for this `fault`, though it has so many `cells`.
pub fn parts<'a>(array: &dyn Array, row: usize, fault: ParseError, cells: usize) -> Value<'a> {
    let passages = passages(&tree(array, row));
    match passages.iter().map(|passage| passage.text.len()).sum() {
        length if length > MAX_RECORD => Value::Nested(Err(ParseError::TooLong), length),
        length => Value::Parts(fault, cells.max(length), passages),
    }
}

fn tree(array: &dyn Array, row: usize) -> JsonValue<'static> {
    if array.is_null(row) {
        return JsonValue::Null;
    }
    if let Some(parent) = array.as_struct_opt() {
        let fields = parent.fields().iter().zip(parent.columns());
        let entries = fields.map(|(field, child)| (field.name().clone().into(), tree(child, row)));
        return JsonValue::Object(Arc::new(entries.collect()));
    }
    if let Some((span, items)) = spans(array) {
        return JsonValue::Array(Arc::new(span(row).map(|item| tree(items, item)).collect()));
    }
    // A dictionary's keys are all read at once, so it is cut down to this row's.
    let one = array.slice(row, 1);
    match values(&Notation::PLAIN, &one).map(|value| value(0)) {
        Some(Value::Text(text)) => JsonValue::Str(String::from_utf8_lossy(&text).into_owned().into()),
        Some(Value::Number(number)) => JsonValue::Float(number),
        _ => JsonValue::Null,
    }
}
