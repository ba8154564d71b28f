//! Boards as Python gives them, read a block at a time without the GIL.

use crate::{files::Collected, value_error};
use arrow_array::{Array, ArrayRef, NullArray, cast::AsArray, new_empty_array, types::Float64Type};
use arrow_schema::DataType;
use ninefold::internal::{self, Boards, Notation, boards_from_arrow};
use ninefold::{ParseError, Size};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyRange, PyTuple};
use pyo3_arrow::input::AnyArray;
use std::{fmt::Display, ops::Range, sync::Arc};

/// The places in pencil marks: nine for each cell.
pub const PLACES: usize = 729;

/// Keeps Python's data alive.
pub enum Given<'py> {
    Texts(Vec<Option<PyBackedStr>>),
    Digits {
        /// Each row is a board's little-endian integers.
        bytes: PyReadonlyArray2<'py, u8>,
        /// The bytes in each.
        width: usize,
        side: usize,
        signed: bool,
        /// Which rows of a masked array are nulls.
        nulls: Option<PyReadonlyArray1<'py, bool>>,
    },
    Arrow(Chunks),
    File(Bound<'py, Collected>),
    /// The first, and how many.
    Positions(u64, usize),
}

pub struct Chunks {
    pub kind: DataType,
    arrays: Vec<ArrayRef>,
    /// Where each array starts, and where the last ends.
    starts: Vec<usize>,
}

/// What threads may share.
pub enum Source<'a> {
    Texts(&'a [Option<PyBackedStr>]),
    Digits(Digits<'a>),
    Arrow(&'a Chunks),
    File(&'a Boards),
    Positions(u64, usize),
}

/// An array with a row of integers for each board.
pub struct Digits<'a> {
    pub size: Size,
    /// The bytes in an integer.
    pub width: usize,
    /// The bytes in a row.
    stride: usize,
    bytes: &'a [u8],
    signed: bool,
    nulls: Option<&'a [bool]>,
}

impl<'py> Given<'py> {
    pub fn new(boards: &Bound<'py, PyAny>) -> PyResult<Given<'py>> {
        if let Ok(list) = boards.cast::<PyList>() {
            let text = |(index, item): (usize, Bound<PyAny>)| {
                item.extract().or_else(|_| {
                    Err(PyTypeError::new_err(format!(
                        "board {index} is {}, not a string",
                        item.get_type().name()?
                    )))
                })
            };
            return list.iter().enumerate().map(text).collect::<PyResult<_>>().map(Given::Texts);
        }
        if let Ok(file) = boards.cast::<Collected>() {
            return Ok(Given::File(file.clone()));
        }
        if boards.is_instance_of::<PyRange>() {
            return Ok(Given::Positions(boards.getattr("start")?.extract()?, boards.len()?));
        }
        if boards.is_instance_of::<PyTuple>() {
            let (bytes, width, side, signed, nulls) = boards.extract()?;
            return Ok(Given::Digits { bytes, width, side, signed, nulls });
        }
        Chunks::new(boards).map(Given::Arrow)
    }

    pub fn source(&self) -> PyResult<Source<'_>> {
        Ok(match self {
            Given::Texts(texts) => Source::Texts(texts),
            Given::Digits { bytes, width, side, signed, nulls } => Source::Digits(Digits {
                size: Size::new(*side).map_err(value_error)?,
                width: *width,
                stride: bytes.shape()[1],
                bytes: bytes.as_slice().map_err(value_error)?,
                signed: *signed,
                nulls: nulls.as_ref().map(|nulls| nulls.as_slice()).transpose().map_err(value_error)?,
            }),
            Given::Arrow(chunks) => Source::Arrow(chunks),
            Given::File(file) => Source::File(&file.get().0),
            &Given::Positions(first, count) => Source::Positions(first, count),
        })
    }
}

impl internal::Source for Source<'_> {
    fn rows(&self) -> usize {
        match self {
            Source::Texts(texts) => texts.len(),
            Source::Digits(digits) => digits.bytes.len() / digits.stride,
            Source::Arrow(chunks) => chunks.starts[chunks.arrays.len()],
            Source::File(boards) => boards.len(),
            Source::Positions(_, count) => *count,
        }
    }

    fn position(&self, row: usize) -> u64 {
        row as u64 + if let Source::Positions(first, _) = self { *first } else { 0 }
    }

    fn is_null(&self, row: usize) -> bool {
        match self {
            Source::Texts(texts) => texts[row].is_none(),
            Source::Arrow(chunks) => chunks.slices(row..row + 1).any(|array| array.logical_null_count() > 0),
            Source::Digits(digits) => digits.is_null(row),
            Source::File(_) | Source::Positions(..) => false,
        }
    }

    fn text(&self, row: usize) -> Option<Vec<u8>> {
        match self {
            Source::Texts(texts) => texts[row].as_ref().map(|text| text.as_bytes().into()),
            Source::Arrow(chunks) => {
                let value = chunks.slices(row..row + 1).find(|array| !array.is_empty())?;
                let text = arrow_cast::cast(&value, &DataType::LargeBinary).ok()?;
                Some(text.as_binary::<i64>().value(0).into())
            }
            Source::Digits(_) | Source::File(_) | Source::Positions(..) => None,
        }
    }

    fn read(&self, notation: &Notation, rows: Range<usize>) -> Boards {
        let mut boards = notation.boards(rows.len());
        match self {
            Source::Texts(texts) => texts[rows].iter().for_each(|text| {
                boards.add(
                    text.as_ref().map_or(Err(ParseError::NoBoard), |text| notation.board(text.as_bytes())),
                )
            }),
            Source::Digits(digits) => rows.for_each(|row| digits.add(notation, row, &mut boards)),
            Source::Arrow(chunks) => chunks.slices(rows).for_each(|array| {
                boards_from_arrow(notation, &array, &mut boards).expect("the type was checked")
            }),
            Source::File(all) => rows.for_each(|row| boards.push(all.get(row))),
            Source::Positions(..) => return notation.blank_boards(rows.len()),
        }
        boards
    }
}

impl Digits<'_> {
    pub fn are_marks(&self) -> bool {
        self.stride == PLACES * self.width
    }

    fn is_null(&self, row: usize) -> bool {
        self.nulls.is_some_and(|nulls| nulls[row])
    }

    fn add(&self, notation: &Notation, row: usize, boards: &mut Boards) {
        let integers = &self.bytes[row * self.stride..][..self.stride];
        if self.is_null(row) {
            boards.add(Err(ParseError::NoBoard));
        } else if self.size.side() != notation.size.side() {
            boards.add(Err(ParseError::OtherSize { found: self.size, expected: notation.size }));
        } else if self.are_marks() {
            let text: Vec<u8> = integers.chunks(self.width).map(|integer| self.character(integer)).collect();
            boards.add(notation.board(&text));
        } else {
            notation.add_integers(integers, self.signed, boards);
        }
    }

    /// What a place in pencil marks would be as text.
    fn character(&self, integer: &[u8]) -> u8 {
        match integer {
            [low @ 0..=9, high @ ..] if high.iter().all(|&byte| byte == 0) => b'0' + low,
            minus_one if self.signed && minus_one.iter().all(|&byte| byte == u8::MAX) => b'.',
            _ => b'#',
        }
    }
}

impl Chunks {
    fn new(column: &Bound<PyAny>) -> PyResult<Chunks> {
        let wrong_type = |found: &dyn Display| {
            PyTypeError::new_err(format!("expected one column of strings or of lists of cells: {found}"))
        };
        let chunked = column.extract::<AnyArray>()?.into_chunked_array();
        let (mut arrays, field) = chunked.map_err(|error| wrong_type(&PyErr::from(error)))?.into_inner();
        let mut kind = field.data_type().clone();
        // A struct is a whole table.
        if matches!(kind, DataType::Struct(_)) {
            return Err(wrong_type(&format!("this is {kind}")));
        }
        if boards_from_arrow(&Notation::PLAIN, &new_empty_array(&kind), &mut Boards::default()).is_none() {
            // A library has to guess the type of a column with no values.
            if arrays.iter().any(has_values) {
                return Err(wrong_type(&format!("this is {kind}")));
            }
            kind = DataType::Null;
            arrays.iter_mut().for_each(|array| *array = Arc::new(NullArray::new(array.len())));
        }
        let mut starts = vec![0];
        arrays.iter().for_each(|array| starts.push(starts[starts.len() - 1] + array.len()));
        Ok(Chunks { kind, arrays, starts })
    }

    fn slices(&self, rows: Range<usize>) -> impl Iterator<Item = ArrayRef> {
        let first = self.starts.partition_point(|&start| start <= rows.start) - 1;
        let touched = (first..self.arrays.len()).take_while(move |&i| self.starts[i] < rows.end);
        touched.map(move |i| {
            let (from, to) = (rows.start.max(self.starts[i]), rows.end.min(self.starts[i + 1]));
            self.arrays[i].slice(from - self.starts[i], to - from)
        })
    }
}

/// Whether anything in an array is neither null nor NaN.
fn has_values(array: &ArrayRef) -> bool {
    match arrow_cast::cast(array, &DataType::Float64) {
        Ok(numbers) if array.data_type().is_floating() => {
            numbers.as_primitive::<Float64Type>().iter().flatten().any(|number| !number.is_nan())
        }
        _ => array.logical_null_count() < array.len(),
    }
}
