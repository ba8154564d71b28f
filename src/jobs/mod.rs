//! What each command does to a batch of boards. A job never touches files or formats.

mod count;
mod dedupe;
mod grade;
mod make;
mod records;
mod show;
mod shuffle;
mod solve;
mod verify;

pub use count::Count;
pub use dedupe::{Dedupe, Dropped};
pub use grade::{Explain, Rate};
pub use make::{Canon, Generate, Minimize};
pub use records::{Answers, Column, Kind, Records, Shape, Status, Value, Values};
pub use show::Show;
pub use shuffle::{Shuffle, ShuffleSolved};
pub use solve::{Solve, SolveAll};
pub use verify::{CellScore, Verify, verdict};

use crate::error::{Error, ParseError};
use crate::grid::Grid;
use crate::kernel::{Outcome, Solver, Unfinished, Work};

/// How many problems of a run are described. The rest are only counted.
pub const DESCRIBED_PROBLEMS: usize = 10;

/// A function from a batch of boards to records, which the pipeline calls from many threads.
pub trait Job: Send + Sync + 'static {
    /// The columns of its records.
    fn shape(&self) -> Shape;

    /// Sends the batch's records to `sink`, in order. A search that was cancelled is an error.
    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error>;
}

/// The boards of consecutive records, some of which may have been unreadable.
#[derive(Clone, Debug, Default)]
pub struct Boards {
    grids: Vec<Grid>,
    faults: Vec<(usize, ParseError)>,
}

impl Boards {
    /// Stands in for an unreadable record, so that indices hold. The kernel refutes it in one sweep.
    const PLACEHOLDER: Grid = Grid([1; 81]);

    /// No boards yet, with room for some.
    pub fn with_capacity(capacity: usize) -> Boards {
        Boards { grids: Vec::with_capacity(capacity), faults: Vec::new() }
    }

    /// Adds a record.
    #[inline(always)]
    pub fn push(&mut self, board: Result<Grid, ParseError>) {
        match board {
            Ok(grid) => self.grids.push(grid),
            Err(fault) => {
                self.faults.push((self.grids.len(), fault));
                self.grids.push(Boards::PLACEHOLDER);
            }
        }
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.grids.truncate(length);
        self.faults.retain(|fault| fault.0 < length);
    }

    pub(crate) fn faults(&self) -> &[(usize, ParseError)] {
        &self.faults
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.grids.len()
    }

    /// Whether there are no records.
    pub fn is_empty(&self) -> bool {
        self.grids.is_empty()
    }

    /// A record's board, or why it has none.
    #[inline]
    pub fn get(&self, row: usize) -> Result<&Grid, &ParseError> {
        match self.faults.binary_search_by_key(&row, |fault| fault.0) {
            Ok(found) => Err(&self.faults[found].1),
            Err(_) => Ok(&self.grids[row]),
        }
    }

    /// A grid for every record; that of an unreadable record has no solution.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }
}

impl From<Vec<Grid>> for Boards {
    fn from(grids: Vec<Grid>) -> Boards {
        Boards { grids, faults: Vec::new() }
    }
}

impl FromIterator<Result<Grid, ParseError>> for Boards {
    fn from_iter<I: IntoIterator<Item = Result<Grid, ParseError>>>(records: I) -> Boards {
        let records = records.into_iter();
        let mut boards = Boards::with_capacity(records.size_hint().0);
        records.for_each(|record| boards.push(record));
        boards
    }
}

/// What a job is given at one time.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// How many records of the run come before these.
    pub first: u64,
    /// The puzzles.
    pub boards: Boards,
    /// The answer or solution that came with each puzzle, if the job's [`Shape`] asks for them.
    pub answers: Option<Boards>,
}

/// What a job has to say about a batch, beside its records.
#[derive(Debug, Default)]
pub struct Remarks {
    /// The first few problems, each with its row in the batch.
    pub described: Vec<(usize, String)>,
    /// How many problems there were in all.
    pub problems: u64,
    /// The kernel's work.
    pub work: Work,
}

/// Where a job's records go.
pub struct Sink<'a> {
    deliver: &'a mut dyn FnMut(Records) -> Result<(), Error>,
    /// What the job has reported so far.
    pub remarks: Remarks,
}

impl<'a> Sink<'a> {
    /// A sink that passes records to `deliver`.
    pub fn new(deliver: &'a mut dyn FnMut(Records) -> Result<(), Error>) -> Sink<'a> {
        Sink { deliver, remarks: Remarks::default() }
    }

    /// Passes records on. A job with many to give calls this often, so that memory stays bounded.
    pub fn send(&mut self, records: Records) -> Result<(), Error> {
        (self.deliver)(records)
    }

    /// Adds up the work of a search. Every job's outcomes pass through here, so that no record is
    /// made from one that was cancelled.
    fn admit(&mut self, outcomes: Vec<Outcome>) -> Result<Vec<Outcome>, Error> {
        for outcome in &outcomes {
            match outcome.unfinished() {
                Some(cancelled @ Unfinished::Cancelled) => return Err(cancelled.error()),
                None => self.remarks.work += outcome.work,
            }
        }
        Ok(outcomes)
    }

    /// Sends a long text for each row, a few rows at a time.
    fn send_texts(
        &mut self,
        batch: &Batch,
        mut text: impl FnMut(usize, &mut Self) -> (Status, String),
    ) -> Result<(), Error> {
        let rows: Vec<u32> = (0..batch.boards.len() as u32).collect();
        rows.chunks(256).try_for_each(|rows| {
            let (statuses, texts) = rows
                .iter()
                .map(|&row| text(row as usize, self))
                .map(|(status, text)| (status, text.into()))
                .unzip();
            self.send(Records { rows: rows.to_vec(), statuses, columns: vec![Values::Texts(texts)] })
        })
    }

    /// Notes a problem with a row. Rows must come in order.
    pub fn problem(&mut self, row: usize, cause: impl FnOnce() -> String) {
        self.remarks.problems += 1;
        if self.remarks.described.len() < DESCRIBED_PROBLEMS {
            self.remarks.described.push((row, cause()));
        }
    }

    /// A row's board. An unreadable one is noted as a problem.
    #[inline]
    pub fn board<'b>(&mut self, batch: &'b Batch, row: usize) -> Result<&'b Grid, Status> {
        batch.boards.get(row).map_err(|fault| {
            self.problem(row, || fault.to_string());
            Status::Invalid
        })
    }

    /// A row's board, if the `count` of its solutions is exactly one. Any other is noted as a problem.
    #[inline(always)]
    fn proper<'b>(&mut self, batch: &'b Batch, row: usize, count: u64) -> Result<&'b Grid, Status> {
        let grid = self.board(batch, row)?;
        match count {
            1 => Ok(grid),
            0 => {
                let clash = || grid.clashes().next().map(|clash| format!("no solution: {clash}"));
                self.problem(row, || clash().unwrap_or_else(|| "no solution".into()));
                Err(Status::Unsolvable)
            }
            _ => {
                self.problem(row, || "more than one solution".into());
                Err(Status::Multiple)
            }
        }
    }
}
