//! `ninefold._native`: runs the crate's jobs on Python's containers. It has no Sudoku logic of its own.

mod arrow;
mod board;
mod input;
mod job;
mod output;
mod reading;
mod threads;

use input::Given;
use job::Job;
use ninefold::internal::{self, Batch, Failure, Notation, Run, Source, Stop};
use ninefold::{Error, Remedy, Size, Solver};
use output::{Container, Sheet};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use reading::Reading;
use std::ffi::OsString;
use std::num::NonZeroUsize;

fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pyo3::import_exception!(ninefold, BoardError);

/// What to say after an error or a failure: the keyword that would settle it.
fn advice(remedy: Option<Remedy>) -> String {
    match remedy {
        Some(Remedy::Boxes(size)) => {
            format!("; with box=({}, {}) it has no clash", size.box_rows(), size.box_columns())
        }
        Some(Remedy::Size) => "; choose with size=".into(),
        Some(Remedy::Symbols) => "; choose with symbols=".into(),
        Some(Remedy::MaxGuesses) => "; max_guesses= allows more".into(),
        Some(Remedy::MaxTries) => "; ask for less, or raise max_tries".into(),
        // The other remedies are for files, or for jobs that only the command has.
        _ => String::new(),
    }
}

fn run_error(error: Error) -> PyErr {
    value_error(format!("{error}{}", advice(error.remedy())))
}

fn board_error(failure: Failure) -> PyErr {
    BoardError::new_err((failure.row, failure.status.word(), failure.cause + &advice(failure.remedy)))
}

/// Runs a job, and gives its columns in the named container. Statuses follow if asked for; if not, a
/// failure raises. Without `max_guesses`, the size's default holds.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "Python passes each of a call's options")]
fn run<'py>(
    job: &Job,
    boards: &Bound<'py, PyAny>,
    answers: Option<&Bound<'py, PyAny>>,
    reading: &Reading,
    container: &str,
    with_status: bool,
    max_guesses: Option<u64>,
    threads: Option<NonZeroUsize>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let py = boards.py();
    let job = &*job.0;
    let boards = Given::new(boards)?;
    let answers = answers.map(Given::new).transpose()?;
    let boards = boards.source()?;
    let answers = answers.as_ref().map(Given::source).transpose()?;
    let notation = &reading.notation(py, &boards)?;
    let run = Run::new(job, &boards, answers.as_ref(), notation, threads).map_err(run_error)?;

    let container = &Container::new(container, &boards);
    let mut sheet = Sheet::new(py, job, boards.rows(), container, notation)?;
    let parts = sheet.parts(run.records_per_block());
    let stores =
        parts.into_iter().map(|mut part| move |records| part.store(&records, container, notation)).collect();
    let solver = max_guesses.map_or_else(Solver::new, |most| Solver::new().max_guesses(Some(most)));
    match threads::run(py, solver, threads, |solver, cancelled| run.share(solver, cancelled, stores))? {
        Err(Stop::Error(error)) => Err(run_error(error)),
        Err(Stop::Ambiguous(failure)) => Err(board_error(failure)),
        Ok(Some(failure)) if !with_status => Err(board_error(failure)),
        Ok(_) => {
            sheet.blank_out(|record| boards.is_null(record / job.copies()));
            sheet.into_columns(py, container, notation, with_status)
        }
    }
}

/// The short way for one board as text: its columns, or `None` if it needs the long way. Any but a plain
/// 9x9 board does, since nothing here can be interrupted.
#[pyfunction]
fn run_one<'py>(
    py: Python<'py>,
    job: &Job,
    board: &str,
    answer: Option<&str>,
) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
    let boards = |text: &str| {
        let mut boards = Notation::PLAIN.boards(1);
        boards.add(Notation::PLAIN.board(text.as_bytes()));
        boards
    };
    let batch = Batch { first: 0, boards: boards(board), answers: answer.map(boards), labels: None };
    if batch.boards.get(0).is_err() {
        return Ok(None);
    }
    let done = py.detach(|| internal::run_briefly(&*job.0, &batch)).map_err(run_error)?;
    done.map(|records| output::one_record(py, &records)).transpose()
}

/// The name that the command gives a result column, beside the `taken` ones.
#[pyfunction]
fn fresh_name(name: &str, taken: Vec<String>) -> String {
    internal::fresh_name(name, &taken)
}

/// Runs the `ninefold` command, and gives its exit status.
#[pyfunction]
fn main(py: Python, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ninefold::cli::main(&launcher, arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("SIDES", Size::ALL.iter().map(|size| size.side()).collect::<Vec<_>>())?;
    module.add("SAMPLE_ROWS", internal::SAMPLE_ROWS)?;
    module.add_class::<board::Board>()?;
    module.add_class::<Job>()?;
    module.add_class::<Reading>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(run_one, module)?)?;
    module.add_function(wrap_pyfunction!(fresh_name, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
