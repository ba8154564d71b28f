//! The boards of a file, read as the command reads them.

use crate::reading::Reading;
use crate::{BoardError, advice, run_error, threads, value_error, warn};
use ninefold::internal::{Boards, Collect};
use ninefold::jobs::Status;
use ninefold::{Error, Format, Input, Pipeline, Solver};
use pyo3::prelude::*;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::{io, num::NonZeroUsize, path::PathBuf, thread};

/// A file's records, on their way to one of Python's containers.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Collected(pub Boards);

/// Reads a whole file. If `strict`, its first bad record raises.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "Python passes each of a call's options")]
pub fn read(
    py: Python,
    path: PathBuf,
    column: Option<String>,
    format: Option<&str>,
    offset: i8,
    reading: &Reading,
    strict: bool,
    threads: Option<NonZeroUsize>,
) -> PyResult<Collected> {
    let mut pipeline = Pipeline::default();
    pipeline.threads = threads;
    // So that no other column is decoded.
    pipeline.to = Some(Format::Line);
    pipeline.read.column = column;
    pipeline.read.from = format.map(ninefold::cli::format).transpose().map_err(value_error)?;
    pipeline.read.size = reading.told.size;
    pipeline.read.symbols = reading.told.symbols;
    pipeline.read.offset = offset;

    let collect = Collect::up_to(u64::MAX);
    let (job, (sender, done)) = (collect.clone(), channel());
    // Not joined: Ctrl-C must not wait for a pipe that has gone quiet.
    thread::Builder::new().spawn(move || {
        drop(sender.send(pipeline.run(job, vec![Input::path(path)], io::sink(), |_| {})));
    })?;
    let summary = threads::run(py, Solver::new(), Some(NonZeroUsize::MIN), move |_, cancelled| {
        loop {
            match done.recv_timeout(threads::WATCH) {
                Err(RecvTimeoutError::Timeout) if !cancelled() => {}
                result => return result,
            }
        }
    });
    let boards = collect.close().unwrap_or_else(|| reading.told.notation().boards(0));
    let summary = summary?.map_err(value_error)?.map_err(file_error)?;

    if let Some(problem) = summary.described.first() {
        let cause = format!("{problem}{}", advice(problem.remedy));
        match (0..boards.len()).find(|&row| boards.get(row).is_err()) {
            Some(row) if strict => return Err(BoardError::new_err((row, Status::Invalid.word(), cause))),
            Some(_) => {}
            None => warn(py, cause)?,
        }
    }
    Ok(Collected(boards))
}

/// What the system refuses is an `OSError`.
fn file_error(error: Error) -> PyErr {
    match &error {
        Error::Input { source, .. } if source.raw_os_error().is_some() => {
            io::Error::new(source.kind(), error.to_string()).into()
        }
        _ => run_error(error),
    }
}
