//! A column of results as an Arrow array.

use crate::output::{Column, places};
use arrow_array::{ArrayRef, FixedSizeListArray, Int64Array, LargeBinaryArray, LargeStringArray};
use arrow_array::{StringArray, UInt8Array};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field};
use ninefold::Symbols;
use ninefold::internal::{GridView, Notation};
use std::{borrow::Cow, sync::Arc};

/// Boards take the type that they came in, if Arrow can cast to it.
pub fn to_arrow(
    column: Column<Buffer, Vec<i64>, Vec<Cow<str>>>,
    present: Vec<bool>,
    kind: &DataType,
    notation: &Notation,
) -> ArrayRef {
    let side = notation.size.side() as i32;
    let nulls = present.contains(&false).then(|| NullBuffer::from(present.as_slice()));
    let lists = |values: ArrayRef, size, nulls| -> ArrayRef {
        Arc::new(FixedSizeListArray::new(
            Arc::new(Field::new_list_field(values.data_type().clone(), true)),
            size,
            values,
            nulls,
        ))
    };
    let boards = match (column, kind) {
        (Column::Numbers(numbers), _) => return Arc::new(Int64Array::new(numbers.into(), nulls)),
        (Column::Tenths(tenths), _) => {
            return Arc::new(arrow_array::Float64Array::new(crate::output::floats(tenths).into(), nulls));
        }
        (Column::Texts(texts), _) => {
            return Arc::new(StringArray::from_iter(
                texts.iter().zip(present).map(|(text, present)| present.then_some(text)),
            ));
        }
        (
            Column::Boards(bytes),
            DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _),
        ) => {
            let cells = cells(bytes, item.data_type(), notation);
            if item.data_type().is_nested() {
                lists(lists(cells, side, None), side, nulls)
            } else {
                lists(cells, side * side, nulls)
            }
        }
        (Column::Boards(bytes), _) => Arc::new(LargeBinaryArray::new(
            OffsetBuffer::from_repeated_length(places(notation), present.len()),
            bytes,
            nulls,
        )),
    };
    let text = arrow_cast::cast(&boards, &DataType::LargeUtf8).ok().filter(|_| !kind.is_nested());
    let plain = text.unwrap_or(boards);
    arrow_cast::cast(&plain, kind).unwrap_or(plain)
}

/// The cells of lists of this item. Those that will be text are in the call's symbols, except that the
/// figures of 9x9 keep 0 for a blank.
fn cells(digits: Buffer, item: &DataType, notation: &Notation) -> ArrayRef {
    match item {
        DataType::List(inner) | DataType::LargeList(inner) | DataType::FixedSizeList(inner, _) => {
            cells(digits, inner.data_type(), notation)
        }
        _ if item.is_string() && notation.symbols != Symbols::default() => {
            let text = GridView::new(notation.size, &digits).to_text(&notation.symbols).into_bytes();
            Arc::new(LargeStringArray::new(
                OffsetBuffer::from_repeated_length(1, text.len()),
                text.into(),
                None,
            ))
        }
        _ => Arc::new(UInt8Array::new(digits.into(), None)),
    }
}
