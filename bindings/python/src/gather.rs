//! The jobs that give any number of boards for each row.

use crate::files::Collected;
use crate::{Given, Job, Reading, board_error, run_error, solver, stop_error, threads};
use ninefold::internal::Run;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use std::num::NonZeroUsize;

/// The boards that a job gives, and the row of each. If `strict`, the first row that fails raises.
#[pyfunction]
pub fn gather<'py>(
    job: &Job,
    boards: &Bound<'py, PyAny>,
    reading: &Reading,
    strict: bool,
    max_guesses: Option<u64>,
    threads: Option<NonZeroUsize>,
) -> PyResult<(Collected, Bound<'py, PyArray1<isize>>)> {
    let py = boards.py();
    let boards = Given::new(boards)?;
    let boards = boards.source()?;
    let notation = reading.notation(py, &boards)?;
    let run = Run::new(&*job.0, &boards, None, &notation, threads).map_err(run_error)?;
    let gathered =
        threads::run(py, solver(max_guesses), threads, |solver, cancelled| run.gather(solver, cancelled))?;
    let gathered = gathered.map_err(stop_error)?;
    if let Some(failure) = gathered.failure.filter(|_| strict) {
        return Err(board_error(failure));
    }
    let rows: Vec<isize> = gathered.rows.into_iter().map(|row| row as isize).collect();
    Ok((Collected(gathered.boards), rows.into_pyarray(py)))
}
