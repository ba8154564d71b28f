//! The editable board. Rows, columns, squares and digits count from 1.

use crate::reading::{Boxes, told};
use crate::value_error;
use ninefold::jobs::Show;
use ninefold::{AnyBoard, AnyGrid, Backtracking, Size, UnitKind};
use pyo3::prelude::*;
use pyo3::types::PyType;

/// An editable board that keeps track of its conflicts. Rows, columns, squares and digits count from 1.
#[pyclass(eq, module = "ninefold")]
#[derive(PartialEq)]
pub struct Board(AnyBoard);

type Place = (u8, u8);

/// What is pickled: the digits, and any pencil marks.
type State = (Vec<u8>, Option<[u16; 81]>);

/// Python would take the digits as they are for `bytes`.
fn listed(digits: Vec<u8>) -> Vec<u32> {
    digits.into_iter().map(u32::from).collect()
}

fn finished(found: Backtracking<AnyGrid>) -> PyResult<Backtracking<AnyGrid>> {
    let advice = "raise max_calls, or use ninefold.solve or ninefold.count";
    if found.gave_up {
        Err(value_error(format!("gave up after {} recursive calls; {advice}", found.calls)))
    } else {
        Ok(found)
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (text = None, size = None, r#box = None, symbols = None))]
    fn new(
        text: Option<&str>,
        size: Option<usize>,
        r#box: Option<Boxes>,
        symbols: Option<&str>,
    ) -> PyResult<Board> {
        let told = told(size, r#box, symbols)?;
        let Some(text) = text.map(str::as_bytes) else {
            return Ok(Board(AnyBoard::new(told.notation().size)));
        };
        let notation = told
            .of_texts(&[text])
            .map_err(|tie| value_error(format!("{}; give size= or symbols=", tie.cause)))?;
        notation.board(text).map(|grid| Board(grid.into())).map_err(value_error)
    }

    /// The number of cells in a row.
    #[getter]
    fn size(&self) -> usize {
        self.0.size().side()
    }

    /// The rows and columns of a box.
    #[getter]
    #[pyo3(name = "box")]
    fn boxes(&self) -> Boxes {
        (self.0.size().box_rows(), self.0.size().box_columns())
    }

    /// Make every cell blank.
    fn clear(&mut self) {
        self.0.clear();
    }

    /// Put a digit in a cell, in place of any that was there.
    fn set(&mut self, row: i64, column: i64, digit: i64) -> PyResult<()> {
        self.0.set(row, column, digit).map_err(value_error)
    }

    /// Make a cell blank.
    fn clear_cell(&mut self, row: i64, column: i64) -> PyResult<()> {
        self.0.clear_cell(row, column).map_err(value_error)
    }

    /// The digit in a cell, or None.
    fn get(&self, row: i64, column: i64) -> PyResult<Option<u8>> {
        self.0.get(row, column).map_err(value_error)
    }

    /// Whether a cell has no digit.
    fn is_blank(&self, row: i64, column: i64) -> PyResult<bool> {
        Ok(self.get(row, column)?.is_none())
    }

    /// A cell's square: left to right, then top to bottom.
    fn square(&self, row: i64, column: i64) -> PyResult<u8> {
        self.0.square(row, column).map_err(value_error)
    }

    /// The digits that a blank cell could take without a clash.
    fn candidates(&self, row: i64, column: i64) -> PyResult<Vec<u32>> {
        self.0.candidates(row, column).map(listed).map_err(value_error)
    }

    /// The digits in a "row", "column" or "square".
    fn placed(&self, unit: &str, number: i64) -> PyResult<Vec<u32>> {
        let Some(kind) = UnitKind::ALL.into_iter().find(|kind| kind.name() == unit) else {
            return Err(value_error(format!("a unit is a row, column or square, not {unit:?}")));
        };
        self.0.placed(kind, number).map(listed).map_err(value_error)
    }

    /// Every pair of cells, each a row and a column, that see each other and hold the same digit.
    fn clashes(&self) -> Vec<(Place, Place)> {
        self.0.clashes().iter().map(|clash| clash.cells.map(|cell| (cell.row, cell.column)).into()).collect()
    }

    /// A table of the digits in each unit, and a line for each clash.
    fn conflicts(&self) -> String {
        self.0.conflicts()
    }

    /// Whether every unit holds every digit.
    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    /// Solve by plain recursion. Gives the solved board, or None, and the recursive calls.
    ///
    /// With `naive`, each call takes the first blank, as a textbook's does.
    #[pyo3(signature = (max_calls = None, *, naive = false))]
    fn solve(&self, py: Python, max_calls: Option<u64>, naive: bool) -> PyResult<(Option<Board>, u64)> {
        let found = py.detach(|| {
            if naive {
                self.0.search_naively(1, max_calls.unwrap_or(Show::MAX_NAIVE_CALLS))
            } else {
                self.0.search(1, max_calls.unwrap_or(Show::MAX_CALLS))
            }
        });
        finished(found).map(|found| (found.solution.map(|grid| Board(grid.into())), found.calls))
    }

    /// Count solutions by plain recursion, up to a limit.
    #[pyo3(signature = (limit = 2, max_calls = Show::MAX_CALLS))]
    fn count_solutions(&self, py: Python, limit: u64, max_calls: u64) -> PyResult<u64> {
        finished(py.detach(|| self.0.search(limit, max_calls))).map(|found| found.count)
    }

    /// The cells, or the pencil marks, on one line, with a dot for a blank.
    fn line(&self) -> String {
        self.0.grid().to_string()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        match self.0.size() {
            Size::NINE => format!("Board('{}')", self.line()),
            _ => format!("Board('{}', box={:?})", self.line(), self.boxes()),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Py<PyAny>, usize, Boxes), State) {
        let grid = self.0.grid();
        (
            py.get_type::<Board>(),
            (py.None(), self.size(), self.boxes()),
            (grid.digits().to_vec(), grid.marks().copied()),
        )
    }

    fn __setstate__(&mut self, state: State) -> PyResult<()> {
        let grid = match state {
            (_, Some(marks)) => AnyGrid::from_marks(marks),
            (digits, None) => AnyGrid::from_digits(self.0.size(), &digits).map_err(value_error)?,
        };
        self.0 = grid.into();
        Ok(())
    }

    /// How a notebook draws it, with clashes in red.
    fn _repr_svg_(&self) -> String {
        self.0.to_svg()
    }
}
