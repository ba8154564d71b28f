//! `count`.

use super::{Job, Sink};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Kind, Records, Schema, Status, Values};

/// A count that takes about a millisecond.
const BRIEF_LIMIT: u64 = 10_000;

/// Counts each board's solutions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Count {
    /// Where to stop counting.
    pub limit: u64,
}

impl Default for Count {
    fn default() -> Count {
        Count { limit: super::DEFAULT_LIMIT }
    }
}

impl Job for Count {
    fn brief(&self) -> Option<Box<dyn Job>> {
        (self.limit > BRIEF_LIMIT).then(|| Box::new(Count { limit: BRIEF_LIMIT }) as _)
    }

    fn schema(&self) -> Schema {
        Schema::of(&[("count", Kind::Number)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let outcomes = sink.search(solver, batch.boards.grids(), self.limit)?.outcomes;
        let statuses = outcomes.iter().enumerate().map(|(row, outcome)| {
            let reached = if outcome.count >= self.limit { Status::AtLimit } else { Status::Ok };
            sink.settled(batch, row, outcome).err().unwrap_or(reached)
        });
        let statuses = statuses.collect();
        let counts = outcomes.iter().map(|outcome| outcome.count).collect();
        sink.send(Records::one_each(statuses, vec![Values::Numbers(counts)]))
    }
}
