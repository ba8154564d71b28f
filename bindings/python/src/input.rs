//! Boards as Python gives them, read a block at a time without the GIL.

use crate::value_error;
use arrow_array::{Array, ArrayRef, NullArray, cast::AsArray, new_empty_array, types::Float64Type};
use arrow_schema::DataType;
use ninefold::internal::{self, Boards, board_from_integers, boards_from_arrow};
use ninefold::{Grid, ParseError};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyRange, PyTuple};
use pyo3_arrow::input::AnyArray;
use std::{fmt::Display, ops::Range, sync::Arc};

/// Keeps Python's data alive.
pub enum Given<'py> {
    Texts(Vec<Option<PyBackedStr>>),
    Digits {
        /// Each row is 81 little-endian integers.
        bytes: PyReadonlyArray2<'py, u8>,
        signed: bool,
        /// Which rows of a masked array are nulls.
        nulls: Option<PyReadonlyArray1<'py, bool>>,
    },
    Arrow(Chunks),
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
    Digits { bytes: &'a [u8], width: usize, signed: bool, nulls: Option<&'a [bool]> },
    Arrow(&'a Chunks),
    Positions(u64, usize),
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
        if boards.is_instance_of::<PyRange>() {
            return Ok(Given::Positions(boards.getattr("start")?.extract()?, boards.len()?));
        }
        if boards.is_instance_of::<PyTuple>() {
            return boards.extract().map(|(bytes, signed, nulls)| Given::Digits { bytes, signed, nulls });
        }
        Chunks::new(boards).map(Given::Arrow)
    }

    pub fn source(&self) -> PyResult<Source<'_>> {
        Ok(match self {
            Given::Texts(texts) => Source::Texts(texts),
            Given::Digits { bytes, signed, nulls } => Source::Digits {
                bytes: bytes.as_slice().map_err(value_error)?,
                width: bytes.shape()[1] / 81,
                signed: *signed,
                nulls: nulls.as_ref().map(|nulls| nulls.as_slice()).transpose().map_err(value_error)?,
            },
            Given::Arrow(chunks) => Source::Arrow(chunks),
            &Given::Positions(first, count) => Source::Positions(first, count),
        })
    }
}

impl internal::Source for Source<'_> {
    fn rows(&self) -> usize {
        match self {
            Source::Texts(texts) => texts.len(),
            Source::Digits { bytes, width, .. } => bytes.len() / (81 * width),
            Source::Arrow(chunks) => chunks.starts[chunks.arrays.len()],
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
            Source::Digits { nulls, .. } => nulls.is_some_and(|nulls| nulls[row]),
            Source::Positions(..) => false,
        }
    }

    fn read(&self, rows: Range<usize>) -> Boards {
        match *self {
            Source::Texts(texts) => {
                texts[rows].iter().map(|text| text.as_ref().ok_or(ParseError::NoBoard)?.parse()).collect()
            }
            Source::Digits { bytes, width, signed, .. } => bytes
                [rows.start * 81 * width..rows.end * 81 * width]
                .chunks_exact(81 * width)
                .zip(rows)
                .map(|(cells, row)| {
                    if self.is_null(row) {
                        Err(ParseError::NoBoard)
                    } else {
                        board_from_integers(cells, signed)
                    }
                })
                .collect(),
            Source::Arrow(chunks) => {
                let mut parts = chunks.slices(rows).filter_map(|array| boards_from_arrow(&array));
                let mut boards = parts.next().unwrap_or_default();
                parts.for_each(|part| {
                    (0..part.len()).for_each(|row| boards.push(part.get(row).copied().map_err(Clone::clone)))
                });
                boards
            }
            Source::Positions(..) => vec![Grid::EMPTY; rows.len()].into(),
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
        if boards_from_arrow(&new_empty_array(&kind)).is_none() {
            // A library has to guess the type of a column with no values. A struct is a whole table.
            if matches!(kind, DataType::Struct(_)) || arrays.iter().any(has_values) {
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
