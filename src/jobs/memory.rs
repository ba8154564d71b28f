//! The one runner for boards in memory, which every binding uses. A binding only converts types.

mod collect;
mod gather;
mod identity;
mod select;
mod source;

pub use collect::Collect;
pub use identity::Identity;
pub use select::Selection;
pub use source::{SAMPLE_ROWS, Source};

use super::{Job, Remarks, Sink};
use crate::kernel::Solver;
use crate::model::{Answers, Batch, Boards, Error, ParseError, Records, Remedy, Size, Status};
use crate::notation::Notation;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::{num::NonZeroUsize, ops::Range, thread};

/// Fewer boards than this are not worth another thread, if they are plain and no larger than 9x9.
const SMALLEST_BLOCK: usize = 64;
/// How many threads to plan for when the caller names no number. Asking takes longer than a small call.
static CORES: AtomicUsize = AtomicUsize::new(0);

/// A pool of `threads` threads, or of one for each core.
pub fn thread_pool(threads: Option<NonZeroUsize>) -> Result<ThreadPool, Error> {
    let threads = threads.map_or_else(count_cores, NonZeroUsize::get);
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| Error::Thread(error.to_string()))
}

fn count_cores() -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    CORES.store(cores, Relaxed);
    cores
}

/// A row that has no result.
#[derive(Debug)]
pub struct Failure {
    /// The row, counted from 0.
    pub row: usize,
    /// How it failed.
    pub status: Status,
    /// Why.
    pub cause: String,
    /// What would settle it.
    pub remedy: Option<Remedy>,
}

/// Why a run ended early.
#[derive(Debug)]
pub enum Stop {
    /// A row can be read in two ways, and so the others may have been misread.
    Ambiguous(Failure),
    /// The job could not be done.
    Error(Error),
}

/// A job and its boards, cut into blocks.
pub struct Run<'a, S> {
    job: &'a dyn Job,
    boards: &'a S,
    answers: Option<&'a S>,
    notation: &'a Notation,
    block: usize,
    unproven: AtomicU64,
}

impl<'a, S: Source> Run<'a, S> {
    /// Plans blocks that are small enough for even a few boards to keep the `threads` busy.
    pub fn new(
        job: &'a dyn Job,
        boards: &'a S,
        answers: Option<&'a S>,
        notation: &'a Notation,
        threads: Option<NonZeroUsize>,
    ) -> Result<Self, Error> {
        let rows = boards.rows();
        if let Some(answers) = answers.map(S::rows).filter(|&answers| answers != rows) {
            return Err(Error::Impossible(format!("there are {rows} puzzles but {answers} answers")));
        }
        let threads = threads.or(NonZeroUsize::new(CORES.load(Relaxed)));
        let share = rows.div_ceil(threads.map_or_else(count_cores, NonZeroUsize::get));
        Ok(Run {
            job,
            boards,
            answers,
            notation,
            block: block(job, notation, share),
            unproven: AtomicU64::new(0),
        })
    }

    /// How many records each block but the last gives.
    pub fn records_per_block(&self) -> usize {
        self.block * self.job.copies()
    }

    /// How many of the puzzles so far may not be minimal, since they kept a clue when a search gave up.
    pub fn unproven(&self) -> u64 {
        self.unproven.load(Relaxed)
    }

    /// Shares the blocks over the current rayon pool, and gives the first failure. Each block's records
    /// go, in order, to the store of its number. The job must not need its batches in order.
    pub fn share(
        &self,
        solver: &Solver,
        cancelled: &(dyn Fn() -> bool + Sync),
        stores: Vec<impl FnMut(Records) + Send>,
    ) -> Result<Option<Failure>, Stop> {
        assert_eq!(stores.len(), self.boards.rows().div_ceil(self.block), "each block needs a store");
        let failures = Mutex::new(Vec::new());
        let stop = stores.into_par_iter().enumerate().find_map_first(|(number, store)| {
            if cancelled() {
                return Some(Stop::Error(Error::Cancelled));
            }
            let rows = number * self.block..self.boards.rows().min((number + 1) * self.block);
            let note = |failure| failures.lock().unwrap_or_else(PoisonError::into_inner).extend(failure);
            self.run_block(solver, rows, store).map(note).err()
        });
        let failures = failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        stop.map_or_else(|| Ok(earliest(failures)), Err)
    }

    fn batch(&self, rows: Range<usize>) -> Batch {
        Batch {
            first: self.boards.position(rows.start),
            boards: self.boards.read(self.notation, rows.clone()),
            answers: self.answers.map(|answers| answers.read(&self.notation.of_answers(), rows)),
            labels: None,
        }
    }

    fn run_block(
        &self,
        solver: &Solver,
        rows: Range<usize>,
        mut store: impl FnMut(Records),
    ) -> Result<Option<Failure>, Stop> {
        let first = rows.start;
        let batch = self.batch(rows);
        if let Some(failure) = ambiguous(&batch, first) {
            return Err(Stop::Ambiguous(failure));
        }
        let mut failed = None;
        let watch = |records: Records| {
            failed = failed.or_else(|| self.first_failed(&records, first));
            store(records);
        };
        let remarks = apply(self.job, solver, &batch, watch).map_err(Stop::Error)?;
        self.unproven.fetch_add(remarks.unproven, Relaxed);
        let failure = failed.map(|(row, status)| {
            let described = remarks.described.into_iter().find(|(at, ..)| first + at == row);
            let (_, cause, remedy) = described.or_else(|| self.describe(solver, row)).unwrap_or_default();
            Failure { row, status, cause, remedy }
        });
        Ok(earliest(failure.into_iter().chain(self.lost_answer(&batch, first))))
    }

    fn first_failed(&self, records: &Records, first: usize) -> Option<(usize, Status)> {
        let rows = records.rows.iter().map(|&row| first + row as usize);
        rows.zip(records.statuses.iter().copied())
            .find(|&(row, status)| fails(records, status) && !self.boards.is_null(row))
    }

    /// The first unreadable answer, if the job only passes answers on: it would come back as a null.
    fn lost_answer(&self, batch: &Batch, first: usize) -> Option<Failure> {
        let source = self.answers.filter(|_| self.job.schema().answers == Answers::Optional)?;
        unreadable(batch.answers.as_ref()?, first, |row, _| !source.is_null(row))
    }

    /// Runs a row again for its cause, when nulls have used up its block's descriptions.
    fn describe(&self, solver: &Solver, row: usize) -> Option<(usize, String, Option<Remedy>)> {
        let brief = self.job.brief();
        let remarks = apply(brief.as_deref().unwrap_or(self.job), solver, &self.batch(row..row + 1), drop);
        remarks.ok()?.described.into_iter().next()
    }
}

/// The boards in a block, given a thread's share of them. Work grows faster than a board's cells, and one
/// large board, or one in pencil marks, may be worth a thread.
fn block(job: &dyn Job, notation: &Notation, share: usize) -> usize {
    let weight = notation.size.cells().pow(2).div_ceil(Size::NINE.cells().pow(2));
    let smallest = if weight > 1 || notation.marks { 1 } else { SMALLEST_BLOCK };
    // Enough to fill the lanes, if there are that many.
    let largest = (job.block() / weight).max(SMALLEST_BLOCK).min(job.block());
    largest.min(share.max(smallest))
}

/// The short way for a batch of one plain 9x9 board, on this thread and soon over. Gives `None` if the board
/// fails or needs longer, and so needs a [`Run`].
pub fn run_briefly(job: &dyn Job, batch: &Batch) -> Result<Option<Records>, Error> {
    if ambiguous(batch, 0).is_some() {
        return Ok(None);
    }
    let brief = job.brief();
    let mut found = None;
    apply(brief.as_deref().unwrap_or(job), &Solver::new(), batch, |records| found = Some(records))?;
    Ok(found.filter(|records| match records.statuses[..] {
        [Status::AtLimit] => brief.is_none(),
        [status] => !fails(records, status),
        _ => false,
    }))
}

fn apply(
    job: &dyn Job,
    solver: &Solver,
    batch: &Batch,
    mut store: impl FnMut(Records),
) -> Result<Remarks, Error> {
    let mut deliver = |records| {
        store(records);
        Ok(())
    };
    let mut sink = Sink::new(&mut deliver);
    job.run(solver, batch, &mut sink).map(|()| sink.remarks)
}

/// A job with only statuses to give has no failures.
fn fails(records: &Records, status: Status) -> bool {
    !status.has_result() && !records.columns.is_empty()
}

fn earliest(failures: impl IntoIterator<Item = Failure>) -> Option<Failure> {
    failures.into_iter().min_by_key(|failure| failure.row)
}

fn ambiguous(batch: &Batch, first: usize) -> Option<Failure> {
    let columns = [&batch.boards].into_iter().chain(&batch.answers);
    earliest(
        columns
            .filter_map(|boards| unreadable(boards, first, |_, fault| *fault == ParseError::MinusOneAndZero)),
    )
}

/// The first unreadable board that `matters`, among some that start at row `first`.
fn unreadable(
    boards: &Boards,
    first: usize,
    matters: impl Fn(usize, &ParseError) -> bool,
) -> Option<Failure> {
    let (row, fault) = boards.faults().iter().find(|(row, fault)| matters(first + row, fault))?;
    Some(Failure { row: first + row, status: Status::Invalid, cause: fault.to_string(), remedy: None })
}
