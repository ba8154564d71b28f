//! The jobs that keep some rows and drop the rest.

use crate::{Given, Job, Reading, board_error, run_error, solver, stop_error, threads, value_error};
use ninefold::internal::Run;
use ninefold::jobs::{Dedupe, DedupeBy};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use std::num::NonZeroUsize;

/// The classes that `dedupe` is to drop.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Classes(Dedupe);

#[pymethods]
impl Classes {
    #[new]
    fn new(by: &str) -> PyResult<Classes> {
        let by = match by {
            "puzzle" => DedupeBy::Puzzle,
            "solution" => DedupeBy::Solution,
            _ => return Err(value_error(format!("by must be puzzle or solution, not {by:?}"))),
        };
        Ok(Classes(Dedupe::only_noting().by(by)))
    }

    /// The job that adds its boards' classes to these. It serves for one run.
    fn noting(&self) -> Job {
        Job::of(self.0.clone())
    }

    /// The job that keeps the first board of every other class.
    fn excluding(&self) -> Job {
        Job::of(self.0.then_exclude())
    }
}

/// The rows that a job keeps. If `strict`, the first that it cannot judge raises.
#[pyfunction]
pub fn select<'py>(
    job: &Job,
    boards: &Bound<'py, PyAny>,
    reading: &Reading,
    strict: bool,
    max_guesses: Option<u64>,
    threads: Option<NonZeroUsize>,
) -> PyResult<Bound<'py, PyArray1<isize>>> {
    let py = boards.py();
    let boards = Given::new(boards)?;
    let boards = boards.source()?;
    let notation = reading.notation(py, &boards)?;
    let run = Run::new(&*job.0, &boards, None, &notation, threads).map_err(run_error)?;
    let selection =
        threads::run(py, solver(max_guesses), threads, |solver, cancelled| run.select(solver, cancelled))?;
    let selection = selection.map_err(stop_error)?;
    if let Some(failure) = selection.failure.filter(|_| strict) {
        return Err(board_error(failure));
    }
    Ok(selection.kept.into_iter().map(|row| row as isize).collect::<Vec<_>>().into_pyarray(py))
}
