//! `ninefold._native`: runs the crate's jobs on Python's containers. It has no Sudoku logic of its own.

mod arrow;
mod board;
mod files;
mod gather;
mod input;
mod job;
mod output;
mod reading;
mod select;
mod threads;

use input::Given;
use job::{Job, Marks};
use ninefold::internal::{self, Batch, Failure, Notation, Run, Source, Stop};
use ninefold::{Error, Remedy, Size, Solver};
use output::{Container, Sheet};
use pyo3::exceptions::{PyRuntimeWarning, PyValueError};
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
        Some(Remedy::Column) => "; choose with column=".into(),
        Some(Remedy::InputFormat) => "; choose with format=".into(),
        Some(Remedy::FreeText) => "; format=\"text\" finds boards in free text".into(),
        Some(Remedy::Offset(offset)) => format!("; offset={offset} would fit"),
        // The other remedies are for what only the command does.
        _ => String::new(),
    }
}

fn run_error(error: Error) -> PyErr {
    value_error(format!("{error}{}", advice(error.remedy())))
}

fn board_error(failure: Failure) -> PyErr {
    BoardError::new_err((failure.row, failure.status.word(), failure.cause + &advice(failure.remedy)))
}

fn stop_error(stop: Stop) -> PyErr {
    match stop {
        Stop::Error(error) => run_error(error),
        Stop::Ambiguous(failure) => board_error(failure),
    }
}

fn warn(py: Python, message: String) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message, py.get_type::<PyRuntimeWarning>())).map(drop)
}

/// Without `max_guesses`, the size's default holds.
fn solver(max_guesses: Option<u64>) -> Solver {
    max_guesses.map_or_else(Solver::new, |most| Solver::new().max_guesses(Some(most)))
}

/// Runs a job, and gives its columns in the named container. Statuses follow if asked for; if not, a
/// failure raises.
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
    let Job(job, marks) = job;
    let job = &**job;
    let boards = Given::new(boards)?;
    let answers = answers.map(Given::new).transpose()?;
    let boards = boards.source()?;
    let answers = answers.as_ref().map(Given::source).transpose()?;
    let notation = &reading.notation(py, &boards)?;
    let run = Run::new(job, &boards, answers.as_ref(), notation, threads).map_err(run_error)?;

    let mut written = *notation;
    written.marks &= *marks == Marks::Kept;
    let notation = &written;
    let container = &Container::new(container, &boards);
    let mut sheet = Sheet::new(py, job, boards.rows(), container, notation)?;
    let parts = sheet.parts(run.records_per_block());
    let stores =
        parts.into_iter().map(|mut part| move |records| part.store(&records, container, notation)).collect();
    let shared = threads::run(py, solver(max_guesses), threads, |solver, cancelled| {
        run.share(solver, cancelled, stores)
    })?;
    if let Some(failure) = shared.map_err(stop_error)?.filter(|_| !with_status) {
        return Err(board_error(failure));
    }
    if let count @ 1.. = run.unproven() {
        let cause = "a search gave up, so its clue was kept";
        warn(
            py,
            format!("{count} of the puzzles may not be minimal: {cause}{}", advice(Some(Remedy::MaxGuesses))),
        )?;
    }
    sheet.blank_out(|record| boards.is_null(record / job.copies()));
    sheet.into_columns(py, container, notation, with_status)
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
    let boards = |notation: &Notation, text: &str| {
        let mut boards = notation.boards(1);
        boards.add(notation.board(text.as_bytes()));
        boards
    };
    let answers = answer.map(|answer| boards(&Notation::PLAIN.of_answers(), answer));
    let batch = Batch { first: 0, boards: boards(&Notation::PLAIN, board), answers, labels: None };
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

#[pymodule(gil_used = false)]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("SIDES", Size::ALL.iter().map(|size| size.side()).collect::<Vec<_>>())?;
    module.add("SAMPLE_ROWS", internal::SAMPLE_ROWS)?;
    module.add_class::<board::Board>()?;
    module.add_class::<Job>()?;
    module.add_class::<Reading>()?;
    module.add_class::<files::Collected>()?;
    module.add_class::<select::Classes>()?;
    module.add_function(wrap_pyfunction!(files::read, module)?)?;
    module.add_function(wrap_pyfunction!(gather::gather, module)?)?;
    module.add_function(wrap_pyfunction!(select::select, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(run_one, module)?)?;
    module.add_function(wrap_pyfunction!(fresh_name, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
