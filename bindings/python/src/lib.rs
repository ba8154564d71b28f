//! `ninefold._native`: runs the crate's jobs on Python's containers. It has no Sudoku logic of its own.

mod board;
mod input;
mod job;
mod output;
mod threads;

use input::Given;
use job::Job;
use ninefold::jobs::Batch;
use ninefold::{Grid, Solver};
use output::{Container, Sheet};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;
use std::ffi::OsString;
use std::num::NonZeroUsize;

fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The first row that failed: its index, status and cause.
type Failure = (usize, &'static str, String);

/// Runs a job. Gives its columns and then, if asked, its statuses, in the named container, and its first failure.
#[pyfunction]
fn run<'py>(
    job: &Job,
    boards: &Bound<'py, PyAny>,
    answers: Option<&Bound<'py, PyAny>>,
    container: &str,
    with_status: bool,
    threads: Option<NonZeroUsize>,
) -> PyResult<(Vec<Bound<'py, PyAny>>, Option<Failure>)> {
    let py = boards.py();
    let (boards, answers) = (Given::new(boards)?, answers.map(Given::new).transpose()?);
    let (boards, answers) = (boards.source()?, answers.as_ref().map(Given::source).transpose()?);
    if let Some(answers) = answers.as_ref().filter(|answers| answers.len() != boards.len()) {
        return Err(value_error(format!("there are {} puzzles but {} answers", boards.len(), answers.len())));
    }
    let batch = |rows: std::ops::Range<usize>| Batch {
        first: boards.position(rows.start),
        boards: boards.read(rows.clone()),
        answers: answers.as_ref().map(|answers| answers.read(rows)),
    };
    let container = Container::new(container, &boards);
    let mut sheet = Sheet::new(py, job, boards.len(), &container)?;
    let block = job.block(boards.len(), threads);
    let parts = sheet.parts(block * job.copies);
    threads::run(py, threads, |solver, cancelled| {
        parts.into_par_iter().enumerate().try_for_each(|(number, mut part)| {
            let rows = number * block..boards.len().min((number + 1) * block);
            if cancelled() {
                Ok(())
            } else {
                job.apply(solver, &batch(rows), |records| part.store(&records, &container)).map(drop)
            }
        })
    })?
    .map_err(value_error)?;

    sheet.blank_out(|record| boards.is_null(record / job.copies));
    let failure = sheet.first_failure().map(|(record, status)| {
        let row = record / job.copies;
        (row, status.word(), job.cause(&batch(row..row + 1)))
    });
    Ok((sheet.into_columns(py, &container, with_status)?, failure))
}

/// The short way for one board as text: its columns, or `None` if it needs the long way.
#[pyfunction]
fn run_one<'py>(
    py: Python<'py>,
    job: &Job,
    board: &str,
    answer: Option<&str>,
) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
    let boards = |text: &str| std::iter::once(text.parse::<Grid>()).collect();
    let (batch, mut found) = (Batch { first: 0, boards: boards(board), answers: answer.map(boards) }, None);
    py.detach(|| job.apply_briefly(&Solver::new(), &batch, |records| found = Some(records)))
        .map_err(value_error)?;
    let done = found.filter(|records| job.settles(records));
    done.map(|records| output::one_record(py, &records)).transpose()
}

/// Runs the `ninefold` command, and gives its exit status.
#[pyfunction]
fn main(py: Python, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ninefold::cli::main(&launcher, arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<board::Board>()?;
    module.add_class::<Job>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(run_one, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
