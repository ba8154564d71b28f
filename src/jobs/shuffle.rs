//! `shuffle`.

use super::{Job, Sink};
use crate::dataset::refuse_marks;
use crate::kernel::Solver;
use crate::model::random::{Purpose, Random};
use crate::model::{
    Answers, Batch, Error, GridView, Grids, Kind, ParseError, Records, Schema, Status, Transformation, Values,
};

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
        Shuffle { seed: 0, copies: 1, solutions: Solutions::None }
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
        let columns = [("shuffled_puzzle", Kind::Board), ("shuffled_solution", Kind::Board)];
        let (answers, columns) = match self.solutions {
            Solutions::None => (Answers::Unused, &columns[..1]),
            Solutions::Given => (Answers::Optional, &columns[..]),
            Solutions::All => (Answers::Welcome, &columns[..]),
        };
        Schema { answers, one_each: self.copies == 1, ..Schema::of(columns) }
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
        self.send_copies(batch, &solutions.collect::<Vec<_>>(), solves || batch.answers.is_some(), sink)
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
    /// Sends every row's copies, a few thousand at a time.
    fn send_copies(
        &self,
        batch: &Batch,
        solutions: &[Solution],
        solution_column: bool,
        sink: &mut Sink,
    ) -> Result<(), Error> {
        let size = batch.boards.size();
        let copies_of = |row: usize| {
            let mut random = Random::new(Purpose::Shuffle, self.seed, batch.first + row as u64);
            (0..self.copies).map(move |_| (row, Transformation::draw_for(size, &mut random)))
        };
        let mut copies = (0..batch.boards.len()).flat_map(copies_of).peekable();
        while copies.peek().is_some() {
            let mut records = Records::default();
            let (mut new_puzzles, mut new_solutions, mut present) = (Vec::new(), Vec::new(), Vec::new());
            for (row, transformation) in copies.by_ref().take(RECORDS_AT_ONCE) {
                let add = |board: Option<GridView>, digits: &mut Vec<u8>| {
                    let end = digits.len();
                    digits.resize(end + size.cells(), 0);
                    board.inspect(|board| transformation.write(board.digits, &mut digits[end..])).is_some()
                };
                records.rows.push(row as u32);
                records.statuses.push(solutions[row].err().unwrap_or(Status::Ok));
                add(Some(batch.boards.grids().get(row)), &mut new_puzzles);
                if solution_column {
                    present.push(add(solutions[row].ok().flatten(), &mut new_solutions));
                }
            }
            records.columns.push(Values::Boards(Grids::from_digits(size, new_puzzles)));
            if solution_column {
                records.columns.push(Values::SomeBoards(Grids::from_digits(size, new_solutions), present));
            }
            sink.send(records)?;
        }
        Ok(())
    }
}
