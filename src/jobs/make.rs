//! The jobs that give boards: `generate`, `minimize` and `canon`.

use super::{Job, Sink};
use crate::dataset::{Recipe, canon, dig_out};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Grid, Kind, Records, Schema, Status, Values};
use rayon::prelude::*;

/// Makes a puzzle for each record of an input of positions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generate {
    /// What puzzles to make.
    pub recipe: Recipe,
    /// Whether each has its solution beside it.
    pub with_solution: bool,
}

impl Job for Generate {
    fn block(&self) -> usize {
        512
    }

    fn schema(&self) -> Schema {
        let columns = [("puzzle", Kind::Board), ("solution", Kind::Board)];
        Schema { status: None, ..Schema::of(&columns[..1 + usize::from(self.with_solution)]) }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let positions = batch.first..batch.first + batch.boards.len() as u64;
        let made = self.recipe.generate_counting(solver, positions, &mut sink.remarks.work)?;
        let mut columns = vec![Values::Boards(made.iter().map(|made| made.puzzle).collect())];
        columns.extend(
            self.with_solution.then(|| Values::Boards(made.iter().map(|made| made.solution).collect())),
        );
        sink.send(Records::one_each(vec![Status::Ok; made.len()], columns))
    }
}

/// Removes each puzzle's redundant clues.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Minimize {
    /// Decides the order in which clues are tried.
    pub seed: u64,
}

impl Job for Minimize {
    fn block(&self) -> usize {
        512
    }

    fn schema(&self) -> Schema {
        Schema::of(&[("minimal", Kind::Board)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let boards = &super::nines(batch)?[..];
        let minimize = |boards| dig_out(solver, boards, self.seed);
        // A few boards stay on this thread, which need not belong to a pool.
        let results = if boards.len() <= 512 {
            minimize(boards)
        } else {
            boards.par_chunks(512).flat_map_iter(minimize).collect()
        };
        let statuses = results.iter().enumerate().map(|(row, dug)| {
            sink.remarks.work += dug.work;
            sink.board(batch, row).err().unwrap_or_else(|| {
                if dug.solutions == 1 { Status::Ok } else { sink.improper(batch, row, dug.solutions) }
            })
        });
        let statuses = statuses.collect();
        let puzzles = results.iter().map(|dug| dug.puzzle).collect();
        sink.send(Records::one_each(statuses, vec![Values::Boards(puzzles)]))
    }
}

/// Gives each board's canonical form.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Canon;

impl Canon {
    /// Each row's status and form.
    pub(super) fn forms(batch: &Batch, sink: &mut Sink) -> (Vec<Status>, Vec<Grid>) {
        let form = |row| {
            sink.board(batch, row).map_or_else(
                |invalid| (invalid, Grid::EMPTY),
                |board| (Status::Ok, canon(&board.to_grid().unwrap())),
            )
        };
        (0..batch.boards.len()).map(form).unzip()
    }
}

impl Job for Canon {
    fn block(&self) -> usize {
        256
    }

    fn schema(&self) -> Schema {
        Schema::of(&[("canonical", Kind::Board)])
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (statuses, forms) = Canon::forms(batch, sink);
        sink.send(Records::one_each(statuses, vec![Values::Boards(forms.into_iter().collect())]))
    }
}
