//! The jobs that give boards: `generate`, `minimize`, `shuffle` and `canon`.

use super::{Answers, Batch, Job, Kind, Records, Shape, Sink, Status, Values};
use crate::dataset::{Recipe, canon, minimize};
use crate::error::{Error, ParseError};
use crate::grid::Grid;
use crate::isomorph::Transformation;
use crate::kernel::Solver;
use crate::random::{Purpose, Random};
use rayon::prelude::*;

/// Makes a puzzle for each record of [`Input::positions`](crate::Input::positions).
#[derive(Clone, Debug, Default)]
pub struct Generate {
    /// What puzzles to make.
    pub recipe: Recipe,
    /// Whether each has its solution beside it.
    pub with_solution: bool,
}

impl Job for Generate {
    fn shape(&self) -> Shape {
        let columns = [("puzzle", Kind::Board), ("solution", Kind::Board)];
        Shape { status: None, ..Shape::of(&columns[..1 + usize::from(self.with_solution)]) }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let made = self.recipe.generate(solver, batch.first..batch.first + batch.boards.len() as u64)?;
        let mut columns = vec![Values::Boards(made.iter().map(|made| made.puzzle).collect())];
        columns.extend(
            self.with_solution.then(|| Values::Boards(made.iter().map(|made| made.solution).collect())),
        );
        sink.send(Records::one_each(vec![Status::Ok; made.len()], columns))
    }
}

/// Removes each puzzle's redundant clues.
#[derive(Clone, Copy, Debug, Default)]
pub struct Minimize {
    /// Decides the order in which clues are tried.
    pub seed: u64,
}

impl Job for Minimize {
    fn shape(&self) -> Shape {
        Shape::of(&[("minimal", Kind::Board)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (boards, minimize) = (batch.boards.grids(), |boards| minimize(solver, boards, self.seed));
        // A few boards stay on this thread, which need not belong to a pool.
        let results = if boards.len() <= 512 {
            minimize(boards)
        } else {
            boards.par_chunks(512).flat_map_iter(minimize).collect()
        };
        let status = |(row, result): (usize, &Result<Grid, u64>)| {
            sink.proper(batch, row, result.err().unwrap_or(1)).err()
        };
        let statuses =
            results.iter().enumerate().map(status).map(|failure| failure.unwrap_or(Status::Ok)).collect();
        let puzzles = results.iter().map(|result| result.unwrap_or(Grid::EMPTY)).collect();
        sink.send(Records::one_each(statuses, vec![Values::Boards(puzzles)]))
    }
}

/// Gives random isomorphs of each board.
#[derive(Clone, Copy, Debug)]
pub struct Shuffle {
    /// With a board's position in the input, it decides the isomorphs.
    pub seed: u64,
    /// How many of each.
    pub copies: u32,
    /// Whether a solution that comes with the board is transformed alike.
    pub with_solution: bool,
}

impl Job for Shuffle {
    fn shape(&self) -> Shape {
        let columns = [("shuffled_puzzle", Kind::Board), ("shuffled_solution", Kind::Board)];
        let answers = if self.with_solution { Answers::Optional } else { Answers::Unused };
        Shape {
            answers,
            one_each: self.copies == 1,
            ..Shape::of(&columns[..1 + usize::from(self.with_solution)])
        }
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let mut copies =
            (0..batch.boards.len()).flat_map(|row| (0..self.copies).map(move |copy| (row, copy))).peekable();
        let (mut random, mut status) = (Random::new(Purpose::Shuffle, self.seed, 0), Status::Ok);
        while copies.peek().is_some() {
            let (mut records, mut puzzles, mut solutions) = (Records::default(), Vec::new(), Vec::new());
            for (row, copy) in copies.by_ref().take(4096) {
                let solution = batch.answers.as_ref().map(|answers| answers.get(row));
                if copy == 0 {
                    random = Random::new(Purpose::Shuffle, self.seed, batch.first + row as u64);
                    status = sink.board(batch, row).err().unwrap_or(Status::Ok);
                    // A row may have no solution, but a damaged one must not vanish unremarked.
                    if let (Status::Ok, Some(Err(fault))) =
                        (status, solution.filter(|found| *found != Err(&ParseError::NoBoard)))
                    {
                        sink.problem(row, || format!("in the solution, {fault}"));
                    }
                }
                let transformation = Transformation::draw(&mut random);
                records.rows.push(row as u32);
                records.statuses.push(status);
                puzzles.push(transformation.apply(&batch.boards.grids()[row]));
                solutions.extend(solution.map(|found| {
                    found.ok().filter(|_| status == Status::Ok).map(|grid| transformation.apply(grid))
                }));
            }
            records.columns.push(Values::Boards(puzzles));
            records.columns.extend(batch.answers.is_some().then_some(Values::SomeBoards(solutions)));
            sink.send(records)?;
        }
        Ok(())
    }
}

/// Gives each board's canonical form.
#[derive(Clone, Copy, Debug, Default)]
pub struct Canon;

impl Canon {
    /// Each row's status and form.
    pub(super) fn forms(batch: &Batch, sink: &mut Sink) -> (Vec<Status>, Vec<Grid>) {
        let form = |row| {
            sink.board(batch, row)
                .map_or_else(|invalid| (invalid, Grid::EMPTY), |board| (Status::Ok, canon(board)))
        };
        (0..batch.boards.len()).map(form).unzip()
    }
}

impl Job for Canon {
    fn shape(&self) -> Shape {
        Shape::of(&[("canonical", Kind::Board)])
    }

    fn run(&self, _: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (statuses, forms) = Canon::forms(batch, sink);
        sink.send(Records::one_each(statuses, vec![Values::Boards(forms)]))
    }
}
