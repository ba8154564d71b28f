//! The editable board. Rows, columns, squares and digits count from 1.

use crate::value_error;
use ninefold::jobs::Show;
use ninefold::{Backtracking, Cell, Digit, Digits, Unit};
use pyo3::prelude::*;
use pyo3::types::PyType;

/// An editable board that keeps track of its conflicts. Rows, columns, squares and digits count from 1.
#[pyclass(eq, module = "ninefold")]
#[derive(PartialEq)]
pub struct Board(ninefold::Board);

type Place = (u8, u8);

fn cell(row: i64, column: i64) -> PyResult<Cell> {
    Cell::new(row, column).map_err(value_error)
}

fn listed(digits: Digits) -> Vec<u32> {
    digits.iter().map(|digit| digit.get().into()).collect()
}

impl Board {
    fn search(&self, py: Python, limit: u64, max_calls: u64) -> PyResult<Backtracking> {
        let found = py.detach(|| self.0.search(limit, max_calls));
        let advice = "raise max_calls, or use ninefold.solve or ninefold.count";
        if found.gave_up {
            Err(value_error(format!("gave up after {max_calls} recursive calls; {advice}")))
        } else {
            Ok(found)
        }
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (text = None))]
    fn new(text: Option<&str>) -> PyResult<Board> {
        text.map_or(Ok(ninefold::Board::new()), str::parse).map(Board).map_err(value_error)
    }

    /// Make every cell blank.
    fn clear(&mut self) {
        self.0.clear();
    }

    /// Put a digit in a cell, in place of any that was there.
    fn set(&mut self, row: i64, column: i64, digit: i64) -> PyResult<()> {
        self.0.set(cell(row, column)?, Digit::new(digit).map_err(value_error)?);
        Ok(())
    }

    /// Make a cell blank.
    fn clear_cell(&mut self, row: i64, column: i64) -> PyResult<()> {
        cell(row, column).map(|cell| self.0.clear_cell(cell))
    }

    /// The digit in a cell, or None.
    fn get(&self, row: i64, column: i64) -> PyResult<Option<u8>> {
        Ok(self.0.get(cell(row, column)?).map(Digit::get))
    }

    /// Whether a cell has no digit.
    fn is_blank(&self, row: i64, column: i64) -> PyResult<bool> {
        Ok(self.0.is_blank(cell(row, column)?))
    }

    /// A cell's square: left to right, then top to bottom.
    #[staticmethod]
    fn square(row: i64, column: i64) -> PyResult<u8> {
        Ok(cell(row, column)?.square())
    }

    /// The digits that a blank cell could take without a clash.
    fn candidates(&self, row: i64, column: i64) -> PyResult<Vec<u32>> {
        Ok(listed(self.0.candidates(cell(row, column)?)))
    }

    /// The digits in a "row", "column" or "square".
    fn placed(&self, unit: &str, number: i64) -> PyResult<Vec<u32>> {
        let unit = match unit {
            "row" => Unit::row(number),
            "column" => Unit::column(number),
            "square" => Unit::square(number),
            other => return Err(value_error(format!("a unit is a row, column or square, not {other:?}"))),
        };
        Ok(listed(self.0.placed(unit.map_err(value_error)?)))
    }

    /// Every pair of cells, each a row and a column, that see each other and hold the same digit.
    fn clashes(&self) -> Vec<(Place, Place)> {
        self.0
            .clashes()
            .iter()
            .map(|clash| clash.cells.map(|cell| (cell.row(), cell.column())).into())
            .collect()
    }

    /// A table of the digits in each unit, and a line for each clash.
    fn conflicts(&self) -> String {
        self.0.conflicts()
    }

    /// Whether every unit holds all nine digits.
    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    /// Solve by plain recursion. Gives the solved board, or None, and the recursive calls.
    #[pyo3(signature = (max_calls = Show::MAX_CALLS))]
    fn solve(&self, py: Python, max_calls: u64) -> PyResult<(Option<Board>, u64)> {
        self.search(py, 1, max_calls)
            .map(|found| (found.solution.map(|grid| Board(grid.into())), found.calls))
    }

    /// Count solutions by plain recursion, up to a limit.
    #[pyo3(signature = (limit = 2, max_calls = Show::MAX_CALLS))]
    fn count_solutions(&self, py: Python, limit: u64, max_calls: u64) -> PyResult<u64> {
        self.search(py, limit, max_calls).map(|found| found.count)
    }

    /// The 81 cells on one line, with a dot for a blank.
    fn line(&self) -> String {
        self.0.grid().to_string()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Board('{}')", self.line())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Board>(), (self.line(),))
    }

    /// How a notebook draws it, with clashes in red.
    fn _repr_svg_(&self) -> String {
        self.0.to_svg()
    }
}
