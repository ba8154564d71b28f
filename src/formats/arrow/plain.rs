//! The fast path: a 9x9 board that is just 81 figures and points, or 81 integers from 0 to 9.

use super::{Spans, spans};
use crate::model::Grid;
use crate::notation::cells::unbroken_nine;
use arrow_array::cast::AsArray;
use arrow_array::{Array, downcast_integer_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

/// Gives `None` for a row that must be read with care.
pub type Nines<'a> = Box<dyn Fn(usize) -> Option<Grid> + 'a>;

/// Gives `None` for an array that can have no such board.
pub fn nines(array: &dyn Array) -> Option<Nines<'_>> {
    fn of<'a>(array: &'a dyn Array, board: impl Fn(usize) -> Option<Grid> + 'a) -> Option<Nines<'a>> {
        let nulls = array.nulls();
        Some(Box::new(
            move |row| if nulls.is_some_and(|nulls| nulls.is_null(row)) { None } else { board(row) },
        ))
    }
    macro_rules! texts {
        ($typed:expr) => {{
            let typed = $typed;
            of(array, move |row| unbroken_nine(typed.value(row).as_bytes().try_into().ok()?))
        }};
    }
    match array.data_type() {
        DataType::Utf8 => texts!(array.as_string::<i32>()),
        DataType::LargeUtf8 => texts!(array.as_string::<i64>()),
        DataType::Utf8View => texts!(array.as_string_view()),
        _ => {
            let (outer, items) = spans(array)?;
            let (rows, items) = spans(items).map_or((None, items), |(rows, items)| (Some(rows), items));
            let items: &dyn Array = Some(items).filter(|items| items.null_count() == 0)?;
            let start = move |row| start_of_cells(&outer, rows.as_ref(), row);
            downcast_integer_array!(
                items => of(array, move |row| of_integers(items.values()[start(row)?..].first_chunk()?)),
                _ => None,
            )
        }
    }
}

/// Where a list's items start, if it has 81 cells or nine rows of nine.
fn start_of_cells(outer: &Spans, rows: Option<&Spans>, list: usize) -> Option<usize> {
    let span = outer(list);
    let Some(rows) = rows else { return (span.len() == 81).then_some(span.start) };
    (span.len() == 9 && span.clone().all(|row| rows(row).len() == 9)).then(|| rows(span.start).start)
}

/// There is no early exit, so that the loop becomes vector code.
#[inline]
fn of_integers<T: ArrowNativeType>(numbers: &[T; 81]) -> Option<Grid> {
    let (mut digits, mut unusual) = ([0; 81], false);
    for (digit, &number) in digits.iter_mut().zip(numbers) {
        *digit = number.as_usize() as u8;
        unusual |= (number < T::usize_as(0)) | (number > T::usize_as(9));
    }
    (!unusual).then_some(Grid(digits))
}

#[cfg(test)]
mod tests {
    use super::super::values;
    use super::*;
    use crate::notation::Notation;
    use arrow_array::ListArray;
    use arrow_array::builder::{FixedSizeListBuilder, Int16Builder, ListBuilder};
    use arrow_array::types::Int16Type;

    /// Which rows take the fast path. Each must be what the careful reader gives.
    fn taken(array: &dyn Array) -> Vec<bool> {
        let (nines, careful) = (nines(array).unwrap(), values(&Notation::PLAIN, array).unwrap());
        let agrees =
            |row, grid| assert_eq!(careful(row).board(&Notation::PLAIN).unwrap().to_grid(), Some(grid));
        (0..array.len()).map(|row| nines(row).map(|grid| agrees(row, grid)).is_some()).collect()
    }

    #[test]
    fn only_lists_of_81_digits_are_plain() {
        let list = |last: i16, length: i16| Some((1..length).map(|cell| cell % 10).chain([last]).map(Some));
        let lists = [(0, 80), (9, 81), (10, 81), (-1, 81), (257, 81), (0, 82), (0, 81)];
        let lists = lists.into_iter().map(|(last, length)| list(last, length)).chain([None]);
        let array = ListArray::from_iter_primitive::<Int16Type, _, _>(lists);
        assert_eq!(taken(&array.slice(1, 7)), [true, false, false, false, false, true, false]);
    }

    #[test]
    fn what_lies_under_a_null_row_is_not_read() {
        let mut lists = ListBuilder::new(FixedSizeListBuilder::new(Int16Builder::new(), 9));
        for row in 0..9 {
            lists.values().values().append_slice(&[0; 9]);
            lists.values().append(row != 4);
        }
        lists.append(true);
        let array = lists.finish();
        assert_eq!(taken(&array), [false]);
        assert!(values(&Notation::PLAIN, &array).unwrap()(0).board(&Notation::PLAIN).is_err());
    }

    #[test]
    fn only_nine_rows_of_nine_are_plain() {
        let mut lists = ListBuilder::new(ListBuilder::new(Int16Builder::new()));
        for lengths in [&[9; 8][..], &[9, 8, 10, 9, 9, 9, 9, 9, 9], &[9; 9], &[81]] {
            for (row, &length) in lengths.iter().enumerate() {
                lists.values().append_value(vec![Some(row as i16); length]);
            }
            lists.append(true);
        }
        assert_eq!(taken(&lists.finish()), [false, false, true, false]);
    }
}
