//! Runs one of the crate's jobs, and puts its records in the caller's buffers.

use crate::boards::{Digits, notation};
use crate::buffers::{Output, parts};
use crate::settings::{Grade, Options};
use crate::status::{self, Error, Result, Status};
use ninefold::internal::{Kind, Records, Run, Source, Stop, Value};
use ninefold::jobs::Job;

/// An element of an output. Its default is zero, which a board that failed gets.
pub trait Element: Copy + Default + Send {
    /// Writes one record's value to its place.
    fn write(value: Value, place: Output<Self>);
}

pub fn fill<T: Copy>(place: Output<T>, value: T) {
    place.iter_mut().for_each(|element| _ = element.write(value));
}

impl Element for u8 {
    fn write(value: Value, place: Output<u8>) {
        match value {
            Value::Board(board) => _ = place.write_copy_of_slice(board.digits),
            Value::Tenths(tenths) => fill(place, tenths.0.try_into().expect("the scale ends below 25.5")),
            other => unreachable!("{other:?} is not bytes"),
        }
    }
}

impl Element for u64 {
    fn write(value: Value, place: Output<u64>) {
        let Value::Number(number) = value else { unreachable!("{value:?} is not a number") };
        fill(place, number);
    }
}

impl Element for Grade {
    fn write(value: Value, place: Output<Grade>) {
        let Value::Text(name) = value else { unreachable!("{value:?} is not a grade") };
        fill(place, Grade::named(name));
    }
}

/// The first board that failed, of those seen.
#[derive(Clone, Copy)]
pub struct Failed {
    pub row: usize,
    pub status: Status,
}

impl Failed {
    /// Its error, with the status's own words if no better `cause` is known.
    pub fn error(self, cause: Option<String>) -> Error {
        let cause = cause.map_or_else(|| status::message(self.status as i32).to_string_lossy(), Into::into);
        self.status.because(format_args!("board {}: {cause}", self.row))
    }
}

/// Runs a job. Each of `columns` is the name of one of its results, and the output for that.
pub fn run<S: Source, T: Element, const COLUMNS: usize>(
    options: &Options,
    job: &dyn Job,
    boards: &S,
    answers: Option<&S>,
    columns: [(&str, Output<T>); COLUMNS],
    statuses: Output<Status>,
) -> Result<Option<(Failed, Option<String>)>> {
    let size = options.size()?;
    let notation = notation(size);
    let threads = options.threads(boards.rows());
    let run = Run::new(job, boards, answers, &notation, threads.most())?;
    let block = run.records_per_block();

    let schema = job.schema();
    let mut columns = columns.map(|(name, output)| {
        let index = schema.columns.iter().position(|column| column.name == name).expect("the job gives it");
        let kind = schema.columns[index].kind;
        let width = if matches!(kind, Kind::Board | Kind::Solution) { size.cells() } else { 1 };
        (Column { index, kind, width }, parts(output, block * width))
    });
    let mut failures = vec![None; boards.rows().div_ceil(block)];
    let stores = failures.iter_mut().zip(parts(statuses, block)).enumerate();
    let stores = stores.map(|(number, (failed, statuses))| {
        let mut outputs =
            columns.each_mut().map(|(column, parts)| (*column, parts.next().unwrap_or_default()));
        move |records: Records| {
            outputs.iter_mut().for_each(|(column, output)| column.store(&records, output));
            for (&row, &status) in records.rows.iter().zip(&records.statuses) {
                let (row, status) = (row as usize, Status::from(status));
                if let Some(place) = statuses.get_mut(row) {
                    place.write(status);
                }
                if status != Status::Ok {
                    failed.get_or_insert(Failed { row: number * block + row, status });
                }
            }
        }
    });
    let stores = stores.collect();

    let described = threads.run(|| {
        run.share(&options.solver(), &|| false, stores).map_err(|stop| match stop {
            Stop::Error(error) => error.into(),
            Stop::Ambiguous(failure) => unreachable!("bytes can be read in just one way: {failure:?}"),
        })
    })?;
    if let count @ 1.. = run.unproven() {
        let cause = format_args!("{count} of the puzzles may not be minimal, since a search gave up");
        return Err(Status::Unproven.because(cause));
    }
    let failed = failures.into_iter().flatten().next();
    Ok(failed.map(|failed| (failed, described.map(|failure| failure.cause))))
}

/// Runs a job that has one result for each board.
pub fn run_on_boards<T: Element>(
    options: &Options,
    job: &dyn Job,
    boards: Digits,
    column: (&str, Output<T>),
    statuses: Output<Status>,
) -> Result {
    let failure = run(options, job, &boards, None, [column], statuses)?;
    failure.map_or(Ok(()), |(failed, cause)| Err(failed.error(cause)))
}

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    kind: Kind,
    /// The elements of an output that each record takes.
    width: usize,
}

impl Column {
    fn store<T: Element>(self, records: &Records, output: Output<T>) {
        if output.is_empty() {
            return;
        }
        for (record, &row) in records.rows.iter().enumerate() {
            let place = &mut output[row as usize * self.width..][..self.width];
            match records.value(record, self.index, self.kind) {
                Value::Null => fill(place, T::default()),
                value => T::write(value, place),
            }
        }
    }
}
