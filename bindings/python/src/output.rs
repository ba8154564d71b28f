//! Results, written by the workers straight into the buffers that Python will own.

use crate::arrow::to_arrow;
use crate::input::{PLACES, Source};
use arrow_schema::DataType;
use memmap2::MmapMut;
use ninefold::internal::{Kind, Notation, Records, Value};
use ninefold::jobs::{Job, Status};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadwriteArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::types::{PyList, PyString};
use pyo3::{IntoPyObjectExt, prelude::*};
use std::borrow::Cow;

/// What the caller gets back.
pub enum Container {
    List,
    /// Of integers with this many bytes. An array has no nulls, so it is paired with which rows are present.
    Numpy(usize),
    /// With boards of this type.
    Arrow(DataType),
}

impl Container {
    /// `numpy` and `arrow` follow the type of the boards, and `bytes` and `strings` are their fixed forms.
    pub fn new(name: &str, boards: &Source) -> Container {
        match (name, boards) {
            ("numpy", Source::Digits(digits)) => Container::Numpy(digits.width),
            ("numpy" | "bytes", _) => Container::Numpy(1),
            ("arrow", Source::Arrow(chunks)) => Container::Arrow(match &chunks.kind {
                DataType::Dictionary(_, values) => DataType::clone(values),
                DataType::Null => DataType::Utf8,
                kind => kind.clone(),
            }),
            ("arrow" | "strings", _) => Container::Arrow(DataType::Utf8),
            _ => Container::List,
        }
    }

    /// The bytes in a cell, if boards are numbers and not text.
    fn width(&self) -> Option<usize> {
        match self {
            Container::Numpy(width) => Some(*width),
            Container::Arrow(kind) if kind.is_nested() => Some(1),
            _ => None,
        }
    }
}

/// The characters or integers in a board.
pub fn places(notation: &Notation) -> usize {
    if notation.marks { PLACES } else { notation.size.cells() }
}

/// A column's values, or some rows of them.
pub enum Column<B, N, T> {
    Boards(B),
    Numbers(N),
    Texts(T),
}

/// Zeroed bytes on huge pages where there are any: faulting in small ones takes a fifth as long as solving.
enum Bytes<'py> {
    Numpy(PyReadwriteArray1<'py, u8>),
    Mapped(MmapMut),
}

impl<'py> Bytes<'py> {
    fn new(py: Python<'py>, length: usize, container: &Container) -> PyResult<Self> {
        if let Container::Numpy(_) = container {
            return Ok(Bytes::Numpy(PyArray1::zeros(py, length, false).readwrite()));
        }
        let map = MmapMut::map_anon(length)?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Bytes::Mapped(map))
    }

    fn as_mut_slice(&mut self) -> &mut [u8] {
        match self {
            Bytes::Numpy(array) => array.as_slice_mut().expect("a new array is contiguous"),
            Bytes::Mapped(map) => map,
        }
    }
}

type Owned<'py> = Column<Bytes<'py>, Vec<i64>, Vec<Cow<'static, str>>>;
type Borrowed<'a> = Column<&'a mut [u8], &'a mut [i64], &'a mut [Cow<'static, str>]>;

/// All the results of a call.
pub struct Sheet<'py> {
    columns: Vec<(Owned<'py>, Vec<bool>)>,
    /// `None` for a null.
    statuses: Vec<Option<Status>>,
    /// The bytes in a board.
    stride: usize,
}

/// One block's rows of the sheet.
pub struct Part<'a> {
    columns: Vec<(Borrowed<'a>, &'a mut [bool])>,
    statuses: &'a mut [Option<Status>],
    stored: usize,
}

impl<'py> Sheet<'py> {
    pub fn new(
        py: Python<'py>,
        job: &dyn Job,
        boards: usize,
        container: &Container,
        notation: &Notation,
    ) -> PyResult<Self> {
        let rows = boards.saturating_mul(job.copies());
        let stride = places(notation) * container.width().unwrap_or(1);
        // `vec!` would abort the interpreter.
        let mut trial = Vec::<u8>::new();
        trial
            .try_reserve(rows.saturating_mul(2 * stride))
            .map_err(|_| PyMemoryError::new_err(format!("no room for {rows} results")))?;
        drop(std::hint::black_box(trial));
        let column = |kind| match kind {
            Kind::Board | Kind::Solution | Kind::Cells => {
                Bytes::new(py, rows * stride, container).map(Column::Boards)
            }
            Kind::Number | Kind::Position => Ok(Column::Numbers(vec![0; rows])),
            _ => Ok(Column::Texts(vec![Cow::Borrowed(""); rows])),
        };
        let columns =
            job.schema().columns.into_iter().map(|result| Ok((column(result.kind)?, vec![false; rows])));
        let columns = columns.collect::<PyResult<_>>()?;
        Ok(Sheet { columns, statuses: vec![None; rows], stride })
    }

    pub fn parts(&mut self, rows: usize) -> Vec<Part<'_>> {
        let mut parts: Vec<_> = self
            .statuses
            .chunks_mut(rows)
            .map(|statuses| Part { columns: Vec::new(), statuses, stored: 0 })
            .collect();
        for (column, present) in &mut self.columns {
            let pieces: Vec<Borrowed> = match column {
                Column::Boards(bytes) => {
                    bytes.as_mut_slice().chunks_mut(rows * self.stride).map(Column::Boards).collect()
                }
                Column::Numbers(numbers) => numbers.chunks_mut(rows).map(Column::Numbers).collect(),
                Column::Texts(texts) => texts.chunks_mut(rows).map(Column::Texts).collect(),
            };
            parts
                .iter_mut()
                .zip(pieces.into_iter().zip(present.chunks_mut(rows)))
                .for_each(|(part, piece)| part.columns.push(piece));
        }
        parts
    }

    /// A null reads as an invalid record, which this turns back into a null.
    pub fn blank_out(&mut self, is_null: impl Fn(usize) -> bool) {
        for (record, status) in self.statuses.iter_mut().enumerate() {
            status.take_if(|status| *status == Status::Invalid && is_null(record));
        }
    }

    pub fn into_columns(
        self,
        py: Python<'py>,
        container: &Container,
        notation: &Notation,
        with_status: bool,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let words = || {
            Column::Texts(self.statuses.iter().map(|status| status.map_or("", Status::word).into()).collect())
        };
        let statuses = with_status.then(|| (words(), self.statuses.iter().map(Option::is_some).collect()));
        let convert = |(column, present): (Owned<'py>, Vec<bool>)| {
            let column = match column {
                Column::Boards(Bytes::Numpy(array)) => {
                    let rows = array.reshape([present.len(), self.stride])?;
                    return (rows, present.into_pyarray(py)).into_bound_py_any(py);
                }
                Column::Boards(Bytes::Mapped(map)) => Column::Boards(bytes::Bytes::from_owner(map).into()),
                Column::Numbers(numbers) => Column::Numbers(numbers),
                Column::Texts(texts) => Column::Texts(texts),
            };
            match (container, column) {
                (Container::Arrow(kind), column) => {
                    let array = py.detach(|| to_arrow(column, present, kind, notation));
                    pyo3_arrow::PyArray::from_array_ref(array).into_bound_py_any(py)
                }
                (Container::Numpy(_), Column::Numbers(numbers)) => {
                    (numbers.into_pyarray(py), present.into_pyarray(py)).into_bound_py_any(py)
                }
                (_, Column::Boards(bytes)) => {
                    list(py, bytes.chunks(self.stride).map(|board| str::from_utf8(board).ok()), &present)
                }
                (_, Column::Numbers(numbers)) => list(py, numbers.into_iter(), &present),
                (_, Column::Texts(texts)) => list(py, texts.into_iter(), &present),
            }
        };
        self.columns.into_iter().chain(statuses).map(convert).collect()
    }
}

impl Part<'_> {
    pub fn store(&mut self, records: &Records, container: &Container, notation: &Notation) {
        let (first, width) = (self.stored, container.width());
        let cells = places(notation);
        let mut text = Vec::with_capacity(cells);
        self.stored += records.statuses.len();
        self.statuses[first..]
            .iter_mut()
            .zip(&records.statuses)
            .for_each(|(slot, &status)| *slot = Some(status));
        for (index, (column, present)) in self.columns.iter_mut().enumerate() {
            for (record, row) in (first..self.stored).enumerate() {
                match (&mut *column, records.value(record, index, Kind::Board), width) {
                    (Column::Boards(bytes), Value::Board(grid), None) => {
                        text.clear();
                        grid.write(&notation.symbols, &mut text);
                        bytes[row * cells..][..cells].copy_from_slice(&text);
                    }
                    (Column::Boards(bytes), Value::Board(grid), Some(width)) if notation.marks => {
                        text.clear();
                        grid.write(&Notation::PLAIN.symbols, &mut text);
                        let lows = bytes[row * cells * width..].iter_mut().step_by(width);
                        lows.zip(&text).for_each(|(low, place)| *low = place.saturating_sub(b'0'));
                    }
                    (Column::Boards(bytes), Value::Board(grid), Some(1)) => {
                        bytes[row * cells..][..cells].copy_from_slice(grid.digits)
                    }
                    (Column::Boards(bytes), Value::Board(grid), Some(width)) => {
                        bytes[row * cells * width..]
                            .iter_mut()
                            .step_by(width)
                            .zip(grid.digits)
                            .for_each(|(low, &digit)| *low = digit);
                    }
                    (Column::Boards(bytes), Value::Cells(numbers), Some(1)) => {
                        bytes[row * cells..][..cells].copy_from_slice(numbers)
                    }
                    (Column::Numbers(numbers), Value::Number(number), _) => numbers[row] = number as i64,
                    (Column::Texts(texts), Value::Text(text), _) => texts[row] = text.to_owned().into(),
                    _ => continue,
                }
                present[row] = true;
            }
        }
    }
}

/// A single record's values or, if it has none, its status.
pub fn one_record<'py>(py: Python<'py>, records: &Records) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let value = |column| match records.value(0, column, Kind::Board) {
        Value::Board(grid) => grid.to_text(&Notation::PLAIN.symbols).into_bound_py_any(py),
        Value::Cells(numbers) => numbers.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Tenths(number) => f64::from(number).into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Null => Ok(py.None().into_bound(py)),
    };
    let status =
        records.columns.is_empty().then(|| Ok(PyString::new(py, records.statuses[0].word()).into_any()));
    (0..records.columns.len()).map(value).chain(status).collect()
}

fn list<'py>(
    py: Python<'py>,
    values: impl ExactSizeIterator<Item: IntoPyObject<'py>>,
    present: &[bool],
) -> PyResult<Bound<'py, PyAny>> {
    Ok(PyList::new(py, values.zip(present).map(|(value, present)| present.then_some(value)))?.into_any())
}
