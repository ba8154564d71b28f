//! `shuffle`.

use super::{Job, Sink};
use crate::dataset::refuse_marks;
use crate::kernel::Solver;
use crate::model::random::{Purpose, Random};
use crate::model::{
    Answers, Batch, Error, GridView, Grids, Kind, ParseError, Records, Schema, Status, Transformation, Values,
};
use crate::sharing;
use std::ops::Range;

const RECORDS_AT_ONCE: usize = 4096;

/// Gives random isomorphs of each board.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shuffle {
    /// With a board's position in the input, it decides the isomorphs.
    pub seed: u64,
    /// How many of each; by default one.
    pub copies: u32,
    /// Which solutions are transformed alike.
    pub solutions: Solutions,
    /// Whether, in a table, the isomorphs take the place of the puzzles and solutions. Solutions that come
    /// with the boards are then always transformed.
    pub replace: bool,
}

/// The solutions that a [`Shuffle`] gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solutions {
    /// None.
    #[default]
    None,
    /// Those that come with the boards.
    Given,
    /// All. A board that comes without one is solved, and fails unless it has exactly one.
    All,
}

impl Default for Shuffle {
    fn default() -> Shuffle {
        Shuffle { seed: 0, copies: 1, solutions: Solutions::None, replace: false }
    }
}

impl Job for Shuffle {
    fn block(&self) -> usize {
        RECORDS_AT_ONCE.div_ceil(self.copies().max(1))
    }

    fn copies(&self) -> usize {
        self.copies as usize
    }

    fn schema(&self) -> Schema {
        let names =
            if self.replace { ["puzzle", "solution"] } else { ["shuffled_puzzle", "shuffled_solution"] };
        let columns = names.map(|name| (name, Kind::Board));
        let (answers, columns) = match self.solutions {
            Solutions::None if !self.replace => (Answers::Unused, &columns[..1]),
            Solutions::None | Solutions::Given => (Answers::Optional, &columns[..]),
            Solutions::All => (Answers::Welcome, &columns[..]),
        };
        Schema { answers, one_each: self.copies == 1, replaces: self.replace, ..Schema::of(columns) }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (rows, solves) = (0..batch.boards.len(), self.solutions == Solutions::All);
        let bare: Vec<usize> = rows.clone().filter(|&row| solves && given(batch, row).is_none()).collect();
        refuse_marks(batch.boards.grids().marks().is_some(), "shuffled")?;
        let found = sink.search(solver, &batch.boards.grids().pick(bare.iter().copied()), 2)?;
        let mut searched = bare.into_iter().zip(found.outcomes.iter().zip(found.solutions.iter())).peekable();
        let solutions = rows.map(|row| match searched.next_if(|(bare, _)| *bare == row) {
            Some((_, (outcome, solution))) => sink.proper(batch, row, outcome).map(|_| Some(solution)),
            None => read_solution(batch, row, sink),
        });
        let solutions: Vec<_> = solutions.collect();
        let copy = |numbers| self.records(batch, &solutions, solves || batch.answers.is_some(), numbers);
        sharing::in_pieces(solutions.len() * self.copies(), RECORDS_AT_ONCE, copy, |records| {
            sink.send(records)
        })
    }
}

/// A row's solution, if it has one, or the status with which the row fails.
type Solution<'a> = Result<Option<GridView<'a>>, Status>;

/// What a row has in its solution's place, if that is anything like a board.
fn given(batch: &Batch, row: usize) -> Option<Result<GridView<'_>, &ParseError>> {
    Some(batch.answers.as_ref()?.get(row)).filter(|found| *found != Err(&ParseError::NoBoard))
}

fn read_solution<'a>(batch: &'a Batch, row: usize, sink: &mut Sink) -> Solution<'a> {
    let expected = sink.board(batch, row)?.size;
    // A row may have no solution, but a damaged one must not vanish unremarked.
    let sized = |found: Result<GridView<'a>, &ParseError>| match found.map_err(Clone::clone)? {
        grid if grid.size.side() == expected.side() => Ok(grid),
        grid => Err(ParseError::OtherSize { found: grid.size, expected }),
    };
    let solution = given(batch, row).map(sized).transpose().unwrap_or_else(|fault| {
        sink.problem(row, || format!("in the solution, {fault}"));
        None
    });
    Ok(solution)
}

impl Shuffle {
    /// The records with some of the `numbers` that count every row's copies.
    fn records(
        &self,
        batch: &Batch,
        solutions: &[Solution],
        solution_column: bool,
        numbers: Range<usize>,
    ) -> Records {
        let size = batch.boards.size();
        let stream = |row: usize| Random::new(Purpose::Shuffle, self.seed, batch.first + row as u64);
        let mut random = stream(numbers.start / self.copies());
        random.skip((numbers.start % self.copies()) as u64 * Transformation::draws(size));
        let mut records = Records::default();
        let mut new_puzzles = vec![0; numbers.len() * size.cells()];
        let mut new_solutions = vec![0; if solution_column { new_puzzles.len() } else { 0 }];
        for (record, number) in numbers.enumerate() {
            let row = number / self.copies();
            if number.is_multiple_of(self.copies()) {
                random = stream(row);
            }
            // It is too large to pass through iterators, each of which would copy it.
            let transformation = Transformation::draw_for(size, &mut random);
            let cells = record * size.cells()..(record + 1) * size.cells();
            transformation.write(batch.boards.grids().digits(row..row + 1), &mut new_puzzles[cells.clone()]);
            if let Ok(Some(solution)) = solutions[row] {
                transformation.write(solution.digits, &mut new_solutions[cells]);
            }
            records.rows.push(row as u32);
            records.statuses.push(solutions[row].err().unwrap_or(Status::Ok));
        }
        records.columns.push(Values::Boards(Grids::from_digits(size, new_puzzles)));
        if solution_column {
            let present = records.rows.iter().map(|&row| matches!(solutions[row as usize], Ok(Some(_))));
            records
                .columns
                .push(Values::SomeBoards(Grids::from_digits(size, new_solutions), present.collect()));
        }
        records
    }
}
