//! The text inside Arrow's lists and structs.

use super::{spans, values};
use crate::formats::fields::passages;
use crate::model::ParseError;
use crate::notation::Notation;
use crate::notation::value::{MAX_RECORD, Value};
use arrow_array::{Array, cast::AsArray};
use arrow_schema::DataType;
use jiter::JsonValue;
use std::sync::Arc;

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
