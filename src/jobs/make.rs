//! The jobs that give boards: `generate`, `minimize` and `canon`.

use super::{Job, Sink};
use crate::dataset::{
    DUG_TOGETHER, Recipe, canon_any, check_canon, check_nine_clues, dig_out, minlex, refuse_marks,
};
use crate::kernel::Solver;
use crate::model::{AnyGrid, Batch, Error, GridView, Grids, Kind, Records, Schema, Size, Status, Values};
use crate::sharing;

/// Makes a puzzle for each record of an input of positions, which must be read at the recipe's size.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generate {
    /// What puzzles to make.
    pub recipe: Recipe,
    /// Whether each has its solution beside it.
    pub with_solution: bool,
}

fn column<'a>(size: Size, boards: impl ExactSizeIterator<Item = &'a AnyGrid>) -> Values {
    let mut grids = Grids::with_capacity(size, boards.len());
    boards.for_each(|board| grids.push(board.view()));
    Values::Boards(grids)
}

impl Job for Generate {
    fn block(&self) -> usize {
        DUG_TOGETHER
    }

    fn schema(&self) -> Schema {
        let columns = [("puzzle", Kind::Board), ("solution", Kind::Board)];
        Schema { status: None, ..Schema::of(&columns[..1 + usize::from(self.with_solution)]) }
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (size, written) = (self.recipe.size, batch.boards.size());
        if size != written {
            let cause =
                format!("the recipe's size ({size}) and boxes must be those of the input ({written})");
            return Err(Error::Impossible(cause));
        }
        let positions = batch.first..batch.first + batch.boards.len() as u64;
        let made = self.recipe.generate_counting(solver, positions, &mut sink.remarks.work)?;
        sink.remarks.unproven += made.iter().filter(|made| made.unproven).count() as u64;
        let mut columns = vec![column(size, made.iter().map(|made| &made.puzzle))];
        columns.extend(self.with_solution.then(|| column(size, made.iter().map(|made| &made.solution))));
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
        DUG_TOGETHER
    }

    fn schema(&self) -> Schema {
        Schema::of(&[("minimal", Kind::Board)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let boards = batch.boards.grids();
        refuse_marks(boards.marks().is_some(), "minimized")?;
        let minimize = |rows| dig_out(solver, &boards.pick(rows), self.seed);
        let results = sharing::map_groups(boards.len(), DUG_TOGETHER, minimize)?;
        let (mut statuses, mut puzzles) = (Vec::new(), Grids::with_capacity(boards.size(), boards.len()));
        for (row, (outcome, dug)) in results.iter().enumerate() {
            sink.remarks.work += dug.as_ref().map_or(outcome.work, |dug| dug.work);
            sink.remarks.unproven += u64::from(dug.as_ref().is_some_and(|dug| dug.unproven));
            statuses.push(sink.proper(batch, row, outcome).err().unwrap_or(Status::Ok));
            puzzles.push(dug.as_ref().map_or(boards.get(row), |dug| dug.puzzle.view()));
        }
        sink.send(Records::one_each(statuses, vec![Values::Boards(puzzles)]))
    }
}

/// Gives each board's canonical form, up to 9x9.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Canon {
    /// Whether the form is instead the least string among the isomorphs, for 9x9 only.
    pub minlex: bool,
}

impl Canon {
    /// Each row's status and form.
    pub(super) fn forms(self, batch: &Batch, sink: &mut Sink) -> Result<(Vec<Status>, Grids), Error> {
        let boards = batch.boards.grids();
        if self.minlex {
            check_nine_clues(boards, "given a minlex form")?;
        }
        check_canon(boards.size(), boards.marks().is_some())?;
        let statuses: Vec<_> =
            (0..boards.len()).map(|row| sink.board(batch, row).err().unwrap_or(Status::Ok)).collect();
        let forms = self.forms_of(&statuses, boards.size(), |row| boards.get(row))?;
        Ok((statuses, forms))
    }

    /// The form of each row's board, found on every thread. A row that has failed gets an empty board.
    pub(super) fn forms_of<'a>(
        self,
        statuses: &[Status],
        size: Size,
        board: impl Fn(usize) -> GridView<'a> + Sync,
    ) -> Result<Grids, Error> {
        /// A form may take under a microsecond, which is not worth another thread.
        const TOGETHER: usize = 16;
        let digits = |group: usize| {
            let mut digits = Vec::with_capacity(TOGETHER * size.cells());
            for (row, status) in statuses.iter().enumerate().skip(group * TOGETHER).take(TOGETHER) {
                let form = match status {
                    Status::Ok => self.form(&board(row).to_owned())?,
                    _ => AnyGrid::empty(size),
                };
                digits.extend_from_slice(form.digits());
            }
            Ok(digits)
        };
        let groups = sharing::map(statuses.len().div_ceil(TOGETHER), digits);
        Ok(Grids::from_digits(size, groups.into_iter().collect::<Result<Vec<_>, Error>>()?.concat()))
    }

    fn form(self, board: &AnyGrid) -> Result<AnyGrid, Error> {
        if self.minlex
            && let Some(grid) = board.to_grid()
        {
            return Ok(minlex(&grid).into());
        }
        canon_any(board)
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
        let (statuses, forms) = self.forms(batch, sink)?;
        sink.send(Records::one_each(statuses, vec![Values::Boards(forms)]))
    }
}
