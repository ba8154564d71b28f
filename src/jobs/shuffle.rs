//! `shuffle`.

use super::{Answers, Batch, Job, Kind, Records, Shape, Sink, Status, Values};
use crate::error::{Error, ParseError};
use crate::grid::Grid;
use crate::isomorph::Transformation;
use crate::kernel::{Outcome, Solver};
use crate::random::{Purpose, Random};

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
        let solutions: Vec<_> = (0..batch.boards.len()).map(|row| read_solution(batch, row, sink)).collect();
        self.send_copies(batch, &solutions, batch.answers.is_some(), sink)
    }
}

/// Gives the isomorphs that [`Shuffle`] gives, each with its solution. A board that comes without one
/// is solved, and fails unless it has exactly one.
#[derive(Clone, Copy, Debug)]
pub struct ShuffleSolved {
    /// With a board's position in the input, it decides the isomorphs.
    pub seed: u64,
    /// How many of each.
    pub copies: u32,
}

impl ShuffleSolved {
    fn shuffle(&self) -> Shuffle {
        Shuffle { seed: self.seed, copies: self.copies, with_solution: true }
    }
}

impl Job for ShuffleSolved {
    fn shape(&self) -> Shape {
        Shape { answers: Answers::Welcome, ..self.shuffle().shape() }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let rows = 0..batch.boards.len();
        let bare: Vec<usize> = rows.clone().filter(|&row| given(batch, row).is_none()).collect();
        let puzzles: Vec<Grid> = bare.iter().map(|&row| batch.boards.grids()[row]).collect();
        // On this thread, because a job that may wait for the writer must not wait for other workers.
        let mut searched = bare.into_iter().zip(sink.admit(solver.search(&puzzles, 2))?).peekable();
        let solutions = rows.map(|row| match searched.next_if(|(bare, _)| *bare == row) {
            Some((_, outcome)) => found_solution(batch, row, &outcome, sink),
            None => read_solution(batch, row, sink),
        });
        self.shuffle().send_copies(batch, &solutions.collect::<Vec<_>>(), true, sink)
    }
}

/// A row's solution, if it has one, or the status with which the row fails.
type Solution = Result<Option<Grid>, Status>;

/// What a row has in its solution's place, if that is anything like a board.
fn given(batch: &Batch, row: usize) -> Option<Result<&Grid, &ParseError>> {
    Some(batch.answers.as_ref()?.get(row)).filter(|found| *found != Err(&ParseError::NoBoard))
}

fn read_solution(batch: &Batch, row: usize, sink: &mut Sink) -> Solution {
    sink.board(batch, row)?;
    // A row may have no solution, but a damaged one must not vanish unremarked.
    let solution = given(batch, row).transpose().unwrap_or_else(|fault| {
        sink.problem(row, || format!("in the solution, {fault}"));
        None
    });
    Ok(solution.copied())
}

fn found_solution(batch: &Batch, row: usize, outcome: &Outcome, sink: &mut Sink) -> Solution {
    sink.proper(batch, row, outcome.count)?;
    Ok(outcome.solution().copied())
}

impl Shuffle {
    /// Sends every row's copies, a few thousand at a time.
    fn send_copies(
        &self,
        batch: &Batch,
        solutions: &[Solution],
        solution_column: bool,
        sink: &mut Sink,
    ) -> Result<(), Error> {
        let copies_of = |row: usize| {
            let mut random = Random::new(Purpose::Shuffle, self.seed, batch.first + row as u64);
            (0..self.copies).map(move |_| (row, Transformation::draw(&mut random)))
        };
        let mut copies = (0..batch.boards.len()).flat_map(copies_of).peekable();
        while copies.peek().is_some() {
            let mut records = Records::default();
            let (mut new_puzzles, mut new_solutions) = (Vec::new(), Vec::new());
            for (row, transformation) in copies.by_ref().take(4096) {
                records.rows.push(row as u32);
                records.statuses.push(solutions[row].err().unwrap_or(Status::Ok));
                new_puzzles.push(transformation.apply(&batch.boards.grids()[row]));
                if solution_column {
                    new_solutions.push(solutions[row].ok().flatten().map(|grid| transformation.apply(&grid)));
                }
            }
            records.columns.push(Values::Boards(new_puzzles));
            records.columns.extend(solution_column.then_some(Values::SomeBoards(new_solutions)));
            sink.send(records)?;
        }
        Ok(())
    }
}
