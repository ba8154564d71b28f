//! Boards in Arrow arrays: strings, lists of 81 cells, or lists of nine rows.

use super::columns::{self, Evidence};
use super::{MAX_RECORD, Needs, Parsed, Place};
use crate::error::ParseError;
use crate::grid::Grid;
use crate::jobs::Boards;
use crate::text;
use arrow_array::RecordBatch;
use arrow_array::{Array, ArrayRef, StringArray, cast::AsArray, types::Float32Type, types::UInt8Type};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_cast::cast;
use arrow_schema::DataType;
use std::ops::Range;

/// Reads each value as a board. A null is [`ParseError::NoBoard`]. Gives `None` for a type that cannot
/// hold boards.
pub fn boards_from_arrow(array: &dyn Array) -> Option<Boards> {
    let read = |text: Option<&[u8]>| match text {
        Some(text) if text.len() > MAX_RECORD => Err(ParseError::TooLong),
        Some(text) => Grid::from_bytes(text),
        None => Err(ParseError::NoBoard),
    };
    match array.data_type() {
        DataType::Utf8View | DataType::BinaryView => {
            Some(cast(array, &DataType::BinaryView).ok()?.as_binary_view().iter().map(read).collect())
        }
        DataType::Null => Some((0..array.len()).map(|_| read(None)).collect()),
        DataType::Dictionary(_, values) => boards_from_arrow(&cast(array, values).ok()?),
        kind if is_text(kind) => {
            Some(cast(array, &DataType::LargeBinary).ok()?.as_binary::<i64>().iter().map(read).collect())
        }
        _ => lists(array),
    }
}

/// A string for each board, and a null for each that is absent.
pub fn boards_to_arrow(grids: &[Grid], present: impl Fn(usize) -> bool) -> StringArray {
    let text: Vec<[u8; 81]> = grids.iter().map(Grid::to_ascii).collect();
    let nulls =
        Some(NullBuffer::from_iter((0..grids.len()).map(present))).filter(|nulls| nulls.null_count() > 0);
    StringArray::new(OffsetBuffer::from_repeated_length(81, grids.len()), text.into_flattened().into(), nulls)
}

fn is_text(kind: &DataType) -> bool {
    kind.is_string()
        || matches!(kind, DataType::Binary | DataType::LargeBinary | DataType::FixedSizeBinary(_))
}

/// Where each list lies among the values, and those values, trimmed to what the lists use.
fn unpack(array: &dyn Array) -> Option<(Vec<Option<Range<usize>>>, ArrayRef)> {
    let (DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _)) =
        array.data_type()
    else {
        return None;
    };
    let lists = cast(array, &DataType::LargeList(item.clone())).ok()?;
    let lists = lists.as_list::<i64>();
    let offsets: Vec<usize> =
        lists.offsets().iter().map(|&offset| (offset - lists.offsets()[0]) as usize).collect();
    let ranges = (0..lists.len()).map(|i| lists.is_valid(i).then(|| offsets[i]..offsets[i + 1]));
    Some((ranges.collect(), lists.values().slice(lists.offsets()[0] as usize, offsets[lists.len()])))
}

fn lists(array: &dyn Array) -> Option<Boards> {
    let (boards, values) = unpack(array)?;
    let (rows, values) = unpack(&values).map_or((None, values), |(rows, cells)| (Some(rows), cells));
    let cells = Cells::new(&values)?;
    let board = |items: Option<Range<usize>>| {
        let items = items.ok_or(ParseError::NoBoard)?;
        let Some(rows) = rows.as_ref().map(|rows| &rows[items.clone()]) else { return cells.board(items) };
        let length = |row: &Option<Range<usize>>| row.as_ref().map_or(0, Range::len);
        match (rows.iter().position(|row| length(row) != 9), rows.first()) {
            (None, Some(Some(first))) => cells.board(first.start..first.start + 9 * rows.len()),
            (Some(row), _) if rows.len() == 9 => Err(ParseError::Row {
                row: row + 1,
                cause: format!("{} cells, expected 9", length(&rows[row])).into(),
            }),
            _ => Err(text::wrong_size(rows.iter().map(length).sum())),
        }
    };
    Some(boards.into_iter().map(board).collect())
}

/// The innermost values of lists. A null is a blank.
enum Cells {
    /// With 255 for a number that is not a digit.
    Digits(Vec<u8>),
    Texts(ArrayRef),
}

impl Cells {
    fn new(values: &ArrayRef) -> Option<Cells> {
        let mut digits = match values.data_type() {
            kind if is_text(kind) => return cast(values, &DataType::LargeBinary).ok().map(Cells::Texts),
            DataType::UInt8 => values.as_primitive::<UInt8Type>().values().to_vec(),
            DataType::Int8 => values
                .as_primitive::<arrow_array::types::Int8Type>()
                .values()
                .iter()
                .map(|&n| n as u8)
                .collect(),
            kind if kind.is_numeric() => {
                let digit =
                    |&number: &f32| if f32::from(number as u8) == number { number as u8 } else { 255 };
                cast(values, &DataType::Float32)
                    .ok()?
                    .as_primitive::<Float32Type>()
                    .values()
                    .iter()
                    .map(digit)
                    .collect()
            }
            _ => return None,
        };
        values
            .nulls()
            .iter()
            .flat_map(|nulls| nulls.iter().zip(0..))
            .filter(|(valid, _)| !valid)
            .for_each(|(_, at)| digits[at] = 0);
        Some(Cells::Digits(digits))
    }

    fn board(&self, items: Range<usize>) -> Result<Grid, ParseError> {
        match self {
            Cells::Digits(digits) => {
                let digits: [u8; 81] =
                    digits[items.clone()].try_into().map_err(|_| text::wrong_size(items.len()))?;
                let before = || digits.iter().take_while(|&&digit| digit <= 9).count();
                Grid::from_digits(digits).map_err(|_| ParseError::NotADigit(before() + 1))
            }
            Cells::Texts(texts) => {
                let texts = texts.as_binary::<i64>();
                let word = |at| {
                    Some(texts.value(at))
                        .filter(|word| texts.is_valid(at) && !word.is_empty())
                        .unwrap_or(b".")
                };
                Grid::from_bytes(&items.map(word).collect::<Vec<_>>().join(&b' '))
            }
        }
    }
}

/// The columns of a table that hold its boards.
pub struct Chosen {
    puzzle: usize,
    answer: Option<usize>,
}

impl Chosen {
    /// Chooses by the table's first rows.
    pub fn new(sample: &RecordBatch, needs: &Needs) -> std::io::Result<Chosen> {
        if sample.num_rows() == 0 {
            return Ok(Chosen { puzzle: 0, answer: None });
        }
        let fields = sample.schema_ref().fields();
        let mut evidence: Vec<_> =
            fields.iter().zip(1..).map(|(field, n)| Evidence::new(field.name().clone(), n)).collect();
        for (column, array) in evidence.iter_mut().zip(sample.columns()) {
            let Some(boards) = boards_from_arrow(array) else { continue };
            (0..boards.len()).for_each(|row| column.see(boards.get(row), b""));
        }
        let choice = columns::choose(&evidence, needs)?
            .ok_or_else(|| std::io::Error::other("no board found in any column of the first rows"))?;
        Ok(Chosen { puzzle: choice.puzzle, answer: choice.answer })
    }

    /// The columns that must be read, in order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns: Vec<usize> = [self.puzzle].into_iter().chain(self.answer).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// The same choice, for batches that have only the `kept` columns.
    pub fn among(self, kept: &[usize]) -> Chosen {
        let place = |column: usize| kept.partition_point(|&other| other < column);
        Chosen { puzzle: place(self.puzzle), answer: self.answer.map(place) }
    }

    pub fn has_answers(&self) -> bool {
        self.answer.is_some()
    }

    /// A row's number stands in for a line's.
    pub fn parse(&self, batch: &RecordBatch) -> Parsed {
        let rows = batch.num_rows() as u32;
        let boards = |column: usize| {
            boards_from_arrow(batch.column(column))
                .unwrap_or_else(|| (0..rows).map(|_| Err(ParseError::NoBoard)).collect())
        };
        let places = (0..rows).map(Place::row).collect();
        Parsed {
            boards: boards(self.puzzle),
            answers: self.answer.map(boards),
            places,
            lines: rows,
            end: None,
        }
    }
}
