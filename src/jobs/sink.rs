//! Where a job sends its records, and notes its problems.

use crate::kernel::{Findings, Outcome, Solver, Unfinished, Work};
use crate::model::{Batch, Error, GridView, Grids, Records, Remedy, Status, Values};
use crate::sharing;
use std::ops::Range;

/// How many problems of a run are described. The rest are only counted.
pub const DESCRIBED_PROBLEMS: usize = 10;

/// What a job has to say about a batch, beside its records.
#[derive(Debug, Default)]
pub struct Remarks {
    /// The first few problems: the row in the batch, the cause, and what would settle it.
    pub described: Vec<(usize, String, Option<Remedy>)>,
    /// How many problems there were in all.
    pub problems: u64,
    /// The kernel's work.
    pub work: Work,
    /// How many puzzles may not be minimal, since they kept a clue when a search gave up.
    pub unproven: u64,
    /// If the job wants no more input, how many of the batch's rows it took. The run ends there.
    pub ends_after: Option<usize>,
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

    /// Searches some boards, and adds up the work. Every job's searches pass through here, so that no
    /// record is made from one that was cancelled.
    pub(super) fn search(&mut self, solver: &Solver, grids: &Grids, limit: u64) -> Result<Findings, Error> {
        let findings = solver.search_grids(grids, limit);
        if findings.outcomes.iter().any(|outcome| outcome.unfinished() == Some(Unfinished::Cancelled)) {
            return Err(Error::Cancelled);
        }
        self.remarks.work += findings.outcomes.iter().map(|outcome| outcome.work).sum();
        Ok(findings)
    }

    /// Sends a long text for each row, `together` rows at a time. They are written on every thread.
    pub(super) fn send_texts(
        &mut self,
        statuses: &[Status],
        together: usize,
        text: impl Fn(usize) -> Result<String, Error> + Sync,
    ) -> Result<(), Error> {
        let records = |rows: Range<usize>| {
            let texts = sharing::map(rows.len(), |at| text(rows.start + at).map(Into::into));
            Ok(Records {
                columns: vec![Values::Texts(texts.into_iter().collect::<Result<_, _>>()?)],
                statuses: statuses[rows.clone()].to_vec(),
                rows: rows.map(|row| row as u32).collect(),
            })
        };
        sharing::in_pieces(statuses.len(), together, records, |records| self.send(records?))
    }

    /// Each row's status: `ok` if its search found exactly one solution. Any other is noted as a problem.
    pub(super) fn statuses(&mut self, batch: &Batch, outcomes: &[Outcome<()>], ok: Status) -> Vec<Status> {
        let status = |(row, outcome)| self.proper(batch, row, outcome).err().unwrap_or(ok);
        outcomes.iter().enumerate().map(status).collect()
    }

    /// Notes a problem with a row. Rows must come in order.
    pub fn problem(&mut self, row: usize, cause: impl FnOnce() -> String) {
        self.problem_with(None, row, cause);
    }

    pub(super) fn problem_with(
        &mut self,
        remedy: Option<Remedy>,
        row: usize,
        cause: impl FnOnce() -> String,
    ) {
        self.remarks.problems += 1;
        if self.remarks.described.len() < DESCRIBED_PROBLEMS {
            self.remarks.described.push((row, cause(), remedy));
        }
    }

    /// A row's board. An unreadable one is noted as a problem.
    #[inline]
    pub fn board<'b>(&mut self, batch: &'b Batch, row: usize) -> Result<GridView<'b>, Status> {
        batch.boards.get(row).map_err(|fault| {
            self.problem(row, || fault.to_string());
            Status::Invalid
        })
    }

    /// A row's board, unless its search gave up, which is noted as a problem.
    #[inline(always)]
    pub(super) fn settled<'b>(
        &mut self,
        batch: &'b Batch,
        row: usize,
        outcome: &Outcome<()>,
    ) -> Result<GridView<'b>, Status> {
        let grid = self.board(batch, row)?;
        if outcome.unfinished().is_some() {
            self.gave_up(row, outcome.work);
            return Err(Status::GaveUp);
        }
        Ok(grid)
    }

    /// Notes that a row's search gave up.
    pub(super) fn gave_up(&mut self, row: usize, work: Work) {
        self.problem_with(Some(Remedy::MaxGuesses), row, || {
            format!("gave up after {} guesses", work.guesses)
        });
    }

    /// A row's board, if its search found exactly one solution. Any other is noted as a problem.
    #[inline(always)]
    pub(super) fn proper<'b>(
        &mut self,
        batch: &'b Batch,
        row: usize,
        outcome: &Outcome<()>,
    ) -> Result<GridView<'b>, Status> {
        let grid = self.settled(batch, row, outcome)?;
        if outcome.count == 1 { Ok(grid) } else { Err(self.improper(batch, row, outcome.count)) }
    }

    /// Notes that a row's board has no solution, or several.
    #[cold]
    pub(super) fn improper(&mut self, batch: &Batch, row: usize, count: u64) -> Status {
        if count > 0 {
            self.problem(row, || "more than one solution".into());
            return Status::Multiple;
        }
        let grid = batch.boards.grids().get(row);
        let is_described = self.remarks.described.len() < DESCRIBED_PROBLEMS;
        let remedy = (is_described && grid.fits_turned_boxes()).then(|| Remedy::Boxes(grid.size.turned()));
        let symbols = &batch.boards.symbols;
        let clash = || grid.clashes().next().map(|clash| format!("no solution: {}", clash.describe(symbols)));
        self.problem_with(remedy, row, || clash().unwrap_or_else(|| "no solution".into()));
        Status::Unsolvable
    }
}
