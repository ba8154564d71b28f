//! `solve` and `solve --all`.

use super::outbox::Outbox;
use super::{Job, Sink};
use crate::kernel::{Findings, Solver};
use crate::model::{Batch, Error, Kind, Records, Remedy, Schema, Status, Values};
use std::ops::ControlFlow;

/// Gives each board's first solution.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Solve {
    /// Whether a board with several solutions is a failure.
    pub unique: bool,
}

impl Job for Solve {
    fn schema(&self) -> Schema {
        Schema::of(&[("solution", Kind::Solution)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let limit = if self.unique { 2 } else { 1 };
        let Findings { outcomes, solutions } = sink.search(solver, batch.boards.grids(), limit)?;
        let statuses = sink.statuses(batch, &outcomes, Status::Solved);
        sink.send(Records::one_each(statuses, vec![Values::Boards(solutions)]))
    }
}

/// Gives every solution of each board, beside the board's number.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SolveAll {
    /// The most solutions to give for a board. Reaching it is a problem.
    pub limit: u64,
}

/// Sends the solutions that wait, each after its board's number.
fn send_numbered(outbox: &mut Outbox, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
    let mut records = outbox.take();
    let numbers = records.rows.iter().map(|&row| batch.first + u64::from(row) + 1).collect();
    records.columns.insert(0, Values::Numbers(numbers));
    sink.send(records)
}

impl Default for SolveAll {
    fn default() -> SolveAll {
        SolveAll { limit: super::DEFAULT_LIMIT }
    }
}

impl Job for SolveAll {
    fn schema(&self) -> Schema {
        Schema { one_each: false, ..Schema::of(&[("board", Kind::Position), ("solution", Kind::Solution)]) }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        // A quick search settles most boards; only those with several solutions need listing.
        let grids = batch.boards.grids();
        let Findings { outcomes, solutions } = sink.search(solver, grids, self.limit.min(2))?;
        let mut outbox = Outbox::new(grids.size());
        let mut row = 0;
        for run in outcomes.chunk_by(|a, b| a.count > 1 && b.count > 1) {
            if run[0].count > 1 {
                self.list(solver, batch, row..row + run.len(), &mut outbox, sink)?;
            } else {
                let status = sink.proper(batch, row, &run[0]).err().unwrap_or(Status::Solved);
                outbox.push(row, status, solutions.get(row));
                self.check_limit(row, run[0].count, sink);
            }
            row += run.len();
        }
        send_numbered(&mut outbox, batch, sink)
    }
}

impl SolveAll {
    /// Lists the solutions of some consecutive rows, sending them on as they mount up.
    fn list(
        &self,
        solver: &Solver,
        batch: &Batch,
        rows: std::ops::Range<usize>,
        outbox: &mut Outbox,
        sink: &mut Sink,
    ) -> Result<(), Error> {
        let mut counts = vec![0; rows.len()];
        let flow = solver.list_grids(&batch.boards.grids().pick(rows.clone()), self.limit, |i, solution| {
            counts[i] += 1;
            self.check_limit(rows.start + i, counts[i], sink);
            outbox.push(rows.start + i, Status::Solved, solution);
            let sent = if outbox.cells() >= 4096 * 81 { send_numbered(outbox, batch, sink) } else { Ok(()) };
            sent.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        // A listing that was cut short must not pass for a whole one.
        let cancelled = || solver.is_cancelled().then_some(Error::Cancelled);
        flow.break_value().or_else(cancelled).map_or(Ok(()), Err)
    }

    fn check_limit(&self, row: usize, count: u64, sink: &mut Sink) {
        if count == self.limit {
            sink.problem_with(Some(Remedy::Limit), row, || {
                format!("stopped at the limit of {count} solutions")
            });
        }
    }
}
