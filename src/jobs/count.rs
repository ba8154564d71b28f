//! `count`.

use super::{Batch, Job, Kind, Records, Shape, Sink, Status, Values};
use crate::error::Error;
use crate::kernel::Solver;

/// Counts each board's solutions.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    /// Where to stop counting.
    pub limit: u64,
}

impl Job for Count {
    fn shape(&self) -> Shape {
        Shape::of(&[("count", Kind::Number)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let outcomes = sink.admit(solver.search_parallel(batch.boards.grids(), self.limit))?;
        let statuses = outcomes.iter().enumerate().map(|(row, outcome)| {
            let reached = if outcome.count >= self.limit { Status::AtLimit } else { Status::Ok };
            sink.board(batch, row).err().unwrap_or(reached)
        });
        let statuses = statuses.collect();
        let counts = outcomes.iter().map(|outcome| outcome.count).collect();
        sink.send(Records::one_each(statuses, vec![Values::Numbers(counts)]))
    }
}
