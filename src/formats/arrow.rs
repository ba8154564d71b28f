//! Boards in Arrow arrays: strings, lists of cells or of rows, or a column for each cell.

mod nested;
mod plain;

use super::fields::{self, Evidence, Role, Roles};
use super::{Needs, Parsed, Place, refusal};
use crate::model::{AnyGrid, Boards, ParseError};
use crate::notation::Notation;
use crate::notation::cells::{self, Code};
use crate::notation::list::List;
use crate::notation::value::Value;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, RecordBatch, downcast_integer_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use nested::{add_children, field_values};
use std::{cell::LazyCell, io, ops::Range};

/// Adds each value as a board. A null is [`ParseError::NoBoard`]. Gives `None` for a type that cannot
/// hold boards.
pub fn boards_from_arrow(notation: &Notation, array: &dyn Array, boards: &mut Boards) -> Option<()> {
    // An empty slice tells whether the type fits, with no list's cells decoded.
    values(notation, &array.slice(0, 0)).filter(|_| !array.data_type().is_numeric()).map(drop)?;
    let value = LazyCell::new(|| any_values(notation, array));
    add_rows(notation.is_nine().then_some(array), array.len(), |row| value(row).board(notation), boards);
    Some(())
}

/// Adds the rows that are `plain` boards at once, and the others `with_care`.
fn add_rows(
    plain: Option<&dyn Array>,
    rows: usize,
    with_care: impl Fn(usize) -> Result<AnyGrid, ParseError>,
    boards: &mut Boards,
) {
    let nines = plain.and_then(plain::nines);
    for row in 0..rows {
        match nines.as_ref().and_then(|nines| nines(row)) {
            Some(grid) => boards.push(Ok((&grid).into())),
            None => boards.add(with_care(row)),
        }
    }
}

/// The value in each row of an array.
type Values<'a> = Box<dyn Fn(usize) -> Value<'a> + 'a>;

/// Gives `None` for a type that can be neither a board nor a cell.
fn values<'a>(notation: &'a Notation, array: &'a dyn Array) -> Option<Values<'a>> {
    fn of<'a>(array: &'a dyn Array, value: impl Fn(usize) -> Value<'a> + 'a) -> Option<Values<'a>> {
        let nulls = array.logical_nulls();
        Some(Box::new(move |row| {
            if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) { Value::Missing } else { value(row) }
        }))
    }
    macro_rules! each {
        ($typed:expr, |$value:ident| $result:expr) => {{
            let typed = $typed;
            of(array, move |row| {
                let $value = typed.value(row);
                $result
            })
        }};
    }
    downcast_integer_array!(
        array => each!(array, |number| Value::Number(number.to_i64().map_or(1e19, |number| number as f64))),
        DataType::Null => of(array, |_| Value::Missing),
        DataType::Float16 => each!(array.as_primitive::<Float16Type>(), |number| Value::Number(number.into())),
        DataType::Float32 => each!(array.as_primitive::<Float32Type>(), |number| Value::Number(number.into())),
        DataType::Float64 => each!(array.as_primitive::<Float64Type>(), |number| Value::Number(number)),
        DataType::Utf8 => each!(array.as_string::<i32>(), |text| Value::text(text.as_bytes())),
        DataType::LargeUtf8 => each!(array.as_string::<i64>(), |text| Value::text(text.as_bytes())),
        DataType::Utf8View => each!(array.as_string_view(), |text| Value::text(text.as_bytes())),
        DataType::Binary => each!(array.as_binary::<i32>(), |text| Value::text(text)),
        DataType::LargeBinary => each!(array.as_binary::<i64>(), |text| Value::text(text)),
        DataType::BinaryView => each!(array.as_binary_view(), |text| Value::text(text)),
        DataType::FixedSizeBinary(_) => each!(array.as_fixed_size_binary(), |text| Value::text(text)),
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let (word, words) = (values(notation, dictionary.values())?, dictionary.values().len());
            let keys = if words == 0 { Vec::new() } else { dictionary.normalized_keys() };
            of(array, move |row| word(keys[row]))
        }
        _ => {
            let (lists, has_text) = (Lists::new(notation, array), nested::has_text(array.data_type()));
            if lists.is_none() && !has_text {
                return None;
            }
            of(array, move |row| match lists.as_ref().map(|lists| lists.value(row)) {
                Some(Value::Nested(Err(fault), length)) if has_text => nested::parts(array, row, fault, length),
                Some(value) => value,
                None => nested::parts(array, row, ParseError::NoBoard, 0),
            })
        }
    )
}

/// Where each list of an array lies among its items. A null has none, whatever lies under it.
type Spans<'a> = Box<dyn Fn(usize) -> Range<usize> + 'a>;

fn spans(array: &dyn Array) -> Option<(Spans<'_>, &ArrayRef)> {
    fn between<T: ArrowNativeType>(offsets: &[T]) -> Spans<'_> {
        Box::new(|row| offsets[row].as_usize()..offsets[row + 1].as_usize())
    }
    let (stored, items): (Spans, _) = match array.data_type() {
        DataType::List(_) => (between(array.as_list::<i32>().offsets()), array.as_list::<i32>().values()),
        DataType::LargeList(_) => {
            (between(array.as_list::<i64>().offsets()), array.as_list::<i64>().values())
        }
        &DataType::FixedSizeList(_, size) => (
            Box::new(move |row| row * size as usize..(row + 1) * size as usize),
            array.as_fixed_size_list().values(),
        ),
        _ => return None,
    };
    let Some(nulls) = array.nulls() else { return Some((stored, items)) };
    let visible = move |row| {
        let span = stored(row);
        if nulls.is_null(row) { span.start..span.start } else { span }
    };
    Some((Box::new(visible), items))
}

/// Lists of cells, or of rows of cells.
struct Lists<'a> {
    notation: &'a Notation,
    outer: Spans<'a>,
    rows: Option<Spans<'a>>,
    items: Items<'a>,
}

enum Items<'a> {
    /// Whole numbers are decoded in bulk: those in use, and the index of the first.
    Codes(Vec<Code>, usize),
    Other(Values<'a>),
}

impl<'a> Lists<'a> {
    fn new(notation: &'a Notation, array: &'a dyn Array) -> Option<Lists<'a>> {
        let within = |spans: &Spans, all: Range<usize>| match all.is_empty() {
            true => 0..0,
            false => spans(all.start).start..spans(all.end - 1).end,
        };
        let (outer, items) = spans(array)?;
        let used = within(&outer, 0..array.len());
        let (rows, items, used) = match spans(items) {
            Some((rows, items)) => {
                let used = within(&rows, used);
                (Some(rows), items, used)
            }
            None => (None, items, used),
        };
        let items: &dyn Array = items;
        let items = downcast_integer_array!(
            items => {
                let code = |number: &_| notation.of_integer(ArrowNativeType::to_i64(*number).unwrap_or(i64::MAX));
                let mut codes: Vec<Code> = items.values()[used.clone()].iter().map(code).collect();
                if items.null_count() > 0 {
                    used.clone().filter(|&at| items.is_null(at)).for_each(|at| codes[at - used.start] = cells::BLANK);
                }
                Items::Codes(codes, used.start)
            }
            kind if kind.is_nested() => return None,
            _ => Items::Other(values(notation, items)?),
        );
        Some(Lists { notation, outer, rows, items })
    }

    fn value(&self, list: usize) -> Value<'a> {
        let (mut cells, mut length) = (List::new(self.notation), 0);
        let mut add = |cells: &mut List, span: Range<usize>| {
            match &self.items {
                Items::Codes(codes, first) => cells.extend(&codes[span.start - first..span.end - first]),
                Items::Other(item) => span.for_each(|at| item(at).add_to(cells)),
            }
            length = cells.len();
        };
        match &self.rows {
            None => add(&mut cells, (self.outer)(list)),
            Some(rows) => (self.outer)(list).for_each(|row| {
                add(&mut cells, rows(row));
                cells.end_row();
            }),
        }
        Value::Nested(cells.finish(), length)
    }
}

/// The values of any column, of which some can only tell their length.
fn any_values<'a>(notation: &'a Notation, array: &'a dyn Array) -> Values<'a> {
    values(notation, array).unwrap_or_else(|| {
        let length = array.to_data().get_slice_memory_size().unwrap_or(usize::MAX) / array.len().max(1);
        match array.data_type() {
            kind if kind.is_numeric() => Box::new(|_| Value::Number(0.5)),
            _ => Box::new(move |_| Value::Nested(Err(ParseError::NoBoard), length)),
        }
    })
}

/// The columns of a table that hold its boards.
pub struct Chosen {
    pub notation: Notation,
    pub roles: Roles,
    /// The names of the fields whose strings are JSON.
    json: Vec<String>,
}

impl Chosen {
    /// Chooses by the table's first rows.
    pub fn new(sample: &RecordBatch, json: Vec<String>, needs: &Needs) -> io::Result<Chosen> {
        let (mut unseen, mut nested) = (Vec::new(), Vec::new());
        for (column, field) in sample.schema_ref().fields().iter().enumerate() {
            unseen.push(Evidence::new(field.name().clone(), column));
            add_children(&mut unseen[column], field.data_type(), &mut nested);
        }
        unseen.append(&mut nested);
        let columns = |notation: &Notation| -> Vec<Evidence> {
            let evidence = |mut field: Evidence| {
                let array = sample.column(field.columns.start);
                let values = field_values(notation, array, &field.path, json.contains(&field.name));
                (0..array.len()).map(values).for_each(|value| field.see(notation, &value));
                field
            };
            unseen.iter().cloned().map(evidence).collect()
        };
        let mut needs = needs.clone();
        if needs.answers_only {
            needs.notation = needs.notation.bare();
        } else {
            let found = needs
                .options
                .told()
                .recognise(|_| true, |notation| fields::sighting(notation, &columns(notation)));
            needs.notation = found.map_err(|tie| refusal(tie.cause, tie.remedy))?.unwrap_or(needs.notation);
        }
        let roles = if sample.num_rows() == 0 {
            Roles::default()
        } else {
            Roles::choose(&columns(&needs.notation), &needs)?
        };
        Ok(Chosen { notation: needs.notation, roles, json })
    }

    /// The columns that must be read, in order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns: Vec<usize> = self.roles.iter().flat_map(|role| role.columns.clone()).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// The same choice, for batches that have only the `kept` columns.
    pub fn among(mut self, kept: &[usize]) -> Chosen {
        for role in [&mut self.roles.puzzle].into_iter().chain(&mut self.roles.answer) {
            let start = kept.partition_point(|&other| other < role.columns.start);
            role.columns = start..start + role.columns.len();
        }
        self
    }

    /// A row's number stands in for a line's.
    pub fn parse(&self, batch: &RecordBatch) -> Parsed {
        let boards = |notation: &Notation, role: &Role| {
            let columns = batch.columns()[role.columns.clone()].iter();
            let is_json = self.json.contains(&role.name);
            let of_column = |array| field_values(notation, array, &role.path, is_json);
            let values = LazyCell::new(|| columns.map(|array| of_column(array.as_ref())).collect::<Vec<_>>());
            let is_whole =
                role.columns.len() == 1 && role.path.is_empty() && !is_json && !role.is_inside_text();
            let plain = (notation.is_nine() && is_whole).then(|| batch.column(role.columns.start).as_ref());
            let with_care = |row| role.board(notation, |column| values[column - role.columns.start](row));
            let mut boards = notation.boards(batch.num_rows());
            add_rows(plain, batch.num_rows(), with_care, &mut boards);
            boards
        };
        let rows = batch.num_rows() as u32;
        let answers = self.roles.answer.as_ref().map(|role| boards(&self.notation.bare(), role));
        let places = (0..rows).map(Place::row).collect();
        Parsed { boards: boards(&self.notation, &self.roles.puzzle), answers, places, lines: rows, end: None }
    }
}
