//! Moves boards from one kind of container to another.

use crate::jobs::{Job, Sink};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Kind, Records, Schema, Status, Values};

/// Gives each board as it is, pencil marks and all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity;

impl Job for Identity {
    fn schema(&self) -> Schema {
        Schema::of(&[("puzzle", Kind::Board)])
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let status = |row| sink.board(batch, row).err().unwrap_or(Status::Ok);
        let statuses = (0..batch.boards.len()).map(status).collect();
        sink.send(Records::one_each(statuses, vec![Values::Boards(batch.boards.grids().clone())]))
    }
}
