//! What the keywords `size`, `box` and `symbols` say of a call's boards.

use crate::input::{Given, Source};
use crate::{advice, value_error};
use ninefold::Size;
use ninefold::internal::{GridView, Notation, Source as _, Told};
use pyo3::prelude::*;
use pyo3::types::PyType;

#[pyclass(frozen, module = "ninefold._native")]
pub struct Reading {
    pub told: Told,
    /// Whether the boards are already known to be in pencil marks.
    marks: bool,
}

type Arguments = (Option<usize>, Option<Boxes>, Option<String>, bool);

/// The rows and columns of a box.
pub type Boxes = (usize, usize);

/// The three keywords, checked against each other.
pub fn told(size: Option<usize>, boxes: Option<Boxes>, symbols: Option<&str>) -> PyResult<Told> {
    let size = size.map(Size::new).transpose().map_err(value_error)?;
    let boxes =
        boxes.map(|(rows, columns)| Size::with_boxes(rows, columns)).transpose().map_err(value_error)?;
    if let Some((size, boxes)) = size.zip(boxes).filter(|(size, boxes)| size.side() != boxes.side()) {
        return Err(value_error(format!("box= makes a {boxes} board, and size= a {size} one")));
    }
    let told =
        Told { size: boxes.or(size), symbols: symbols.map(str::parse).transpose().map_err(value_error)? };
    told.check().map_err(value_error)?;
    Ok(told)
}

impl Reading {
    /// The size of boards that say nothing themselves.
    pub fn size(&self) -> Size {
        self.told.notation().size
    }

    /// The notation of a call's boards. That of an array comes from its shape alone.
    pub fn notation(&self, py: Python, boards: &Source) -> PyResult<Notation> {
        let (mut notation, marks) = match boards {
            Source::Digits(digits) => {
                let size = self.told.size.or(Some(digits.size));
                (Told { size, ..self.told }.notation(), digits.are_marks())
            }
            Source::File(boards) => {
                (Notation::new(boards.size(), boards.symbols), boards.grids().marks().is_some())
            }
            Source::Positions(..) => (self.told.notation(), false),
            _ => {
                let found = py.detach(|| boards.notation(&self.told));
                (found.map_err(|tie| value_error(tie.cause + &advice(Some(tie.remedy))))?, self.marks)
            }
        };
        notation.marks |= marks;
        Ok(notation)
    }
}

#[pymethods]
impl Reading {
    #[new]
    #[pyo3(signature = (size, r#box, symbols, marks = false))]
    fn new(
        size: Option<usize>,
        r#box: Option<Boxes>,
        symbols: Option<&str>,
        marks: bool,
    ) -> PyResult<Reading> {
        let mut told = told(size, r#box, symbols)?;
        told.size = told.size.or(told.symbols.map(|symbols| symbols.size()));
        Ok(Reading { told, marks })
    }

    /// The cells in a row, if that was given.
    #[getter]
    fn side(&self) -> Option<usize> {
        self.told.size.map(Size::side)
    }

    /// The reading that leaves nothing to recognise, and reads any column as this one reads `boards`.
    fn settled_by(&self, boards: &Bound<PyAny>) -> PyResult<Reading> {
        let Notation { size, symbols, marks, .. } =
            self.notation(boards.py(), &Given::new(boards)?.source()?)?;
        Ok(Reading { told: Told { size: Some(size), symbols: Some(symbols) }, marks })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Arguments) {
        let boxes = self.told.size.map(|size| (size.box_rows(), size.box_columns()));
        let digits: Vec<u8> = (1..=self.size().side() as u8).collect();
        let symbols = self.told.symbols.map(|symbols| GridView::new(self.size(), &digits).to_text(&symbols));
        (py.get_type::<Reading>(), (None, boxes, symbols, self.marks))
    }
}
