//! `nearby`.

use super::outbox::Outbox;
use super::{Job, Sink};
use crate::dataset::{check_nine_clues, each_nearby};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Kind, Schema, Status};

/// How much may wait to be sent. It is a lot, since a batch that sends before its turn idles its thread.
const HELD_CELLS: usize = 32_768 * 81;

/// Gives each other puzzle that is made by removing some of a 9x9 puzzle's clues and then adding some, as
/// [`nearby`](crate::dataset::nearby) does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Nearby {
    /// How many clues are removed; 1 by default.
    pub remove: usize,
    /// How many are then added; 1 by default.
    pub add: usize,
}

impl Default for Nearby {
    fn default() -> Nearby {
        Nearby { remove: 1, add: 1 }
    }
}

impl Job for Nearby {
    fn block(&self) -> usize {
        64
    }

    fn schema(&self) -> Schema {
        Schema { one_each: false, ..Schema::of(&[("nearby", Kind::Board)]) }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let grids = batch.boards.grids();
        check_nine_clues(grids, "searched for nearby puzzles")?;
        let (mut rows, mut failures) = (Vec::new(), Vec::new());
        for (row, outcome) in sink.search(solver, grids, 2)?.outcomes.iter().enumerate() {
            match sink.proper(batch, row, outcome) {
                Ok(_) => rows.push(row),
                Err(status) => failures.push((row, status)),
            }
        }
        let puzzles = grids.pick(rows.iter().copied()).to_nines();
        let mut failures = failures.into_iter().peekable();
        let mut outbox = Outbox::new(grids.size());
        each_nearby(solver, &puzzles, self.remove, self.add, &mut |index, puzzle| {
            while let Some((row, status)) = failures.next_if(|&(row, _)| row < rows[index]) {
                outbox.push(row, status, grids.get(row));
            }
            outbox.push(rows[index], Status::Ok, puzzle.into());
            if outbox.cells() < HELD_CELLS { Ok(()) } else { sink.send(outbox.take()) }
        })?;
        failures.for_each(|(row, status)| outbox.push(row, status, grids.get(row)));
        sink.send(outbox.take())
    }
}
