//! `show`.

use super::{Job, Sink};
use crate::board::{AnyBoard, Backtracking};
use crate::kernel::Solver;
use crate::model::{AnyGrid, Batch, Error, GridView, Kind, Schema, Status, Symbols};
use crate::notation::draw::{self, Ink};
use crate::sharing;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many descriptions are sent at a time.
const ROWS: usize = 256;

/// Describes each board: its grid, its conflicts, and whether it is solved.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Show {
    /// Whether to add the recursive solver's solution and calls.
    pub solve: bool,
    /// Whether that solver [takes the first blank](AnyBoard::search_naively), as a textbook's does.
    pub naive: bool,
    /// Whether clues, filled digits and clashes differ in colour.
    pub colour: bool,
    /// The recursive calls made so far, by this job and its clones.
    pub calls: Arc<AtomicU64>,
}

impl Show {
    /// Past this many recursive calls on one board, the kernel's answer is given instead.
    pub const MAX_CALLS: u64 = 100_000;
    /// The same for the naive search, whose calls are far more and far quicker.
    pub const MAX_NAIVE_CALLS: u64 = 100_000_000;

    fn search(&self, puzzle: GridView) -> Backtracking<AnyGrid> {
        let board = AnyBoard::from(puzzle.to_owned());
        if self.naive {
            board.search_naively(1, Show::MAX_NAIVE_CALLS)
        } else {
            board.search(1, Show::MAX_CALLS)
        }
    }

    fn draw(&self, grid: GridView, symbols: &Symbols, ink: impl Fn(usize) -> Ink) -> String {
        draw::grid_text(grid, symbols, |cell| if self.colour { ink(cell) } else { Ink::Plain })
    }

    fn describe(&self, puzzle: GridView, symbols: &Symbols) -> String {
        let board = AnyBoard::from(puzzle.to_owned());
        let clashing = board.clashing_cells();
        let mut text = self.draw(puzzle, symbols, |cell| if clashing[cell] { Ink::Clash } else { Ink::Clue });
        if let Some(marks) = board.marks_in(symbols) {
            text += &format!("pencil marks:\n{marks}");
        }
        let solved = if board.is_solved() { "yes" } else { "no" };
        format!("{text}{}\nsolved: {solved}\n", board.conflicts_in(symbols))
    }

    fn describe_and_solve(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let grids = batch.boards.grids();
        let symbols = &batch.boards.symbols;
        let search = |row| {
            if solver.is_cancelled() { Err(Error::Cancelled) } else { Ok(self.search(grids.get(row))) }
        };
        let searches: Vec<Backtracking<AnyGrid>> =
            sharing::map(grids.len(), search).into_iter().collect::<Result<_, _>>()?;
        let hard: Vec<usize> = (0..grids.len()).filter(|&row| searches[row].gave_up).collect();
        let kernel = sink.search(solver, &grids.pick(hard.iter().copied()), 1)?;
        let solution = |row: usize| {
            let Backtracking { solution, calls, .. } = &searches[row];
            sink.board(batch, row)?;
            self.calls.fetch_add(*calls, Relaxed);
            match hard.binary_search(&row) {
                Ok(at) => sink.proper(batch, row, &kernel.outcomes[at]).map(|_| kernel.solutions.get(at)),
                Err(_) => solution.as_ref().map(AnyGrid::view).ok_or_else(|| sink.improper(batch, row, 0)),
            }
        };
        let solutions: Vec<_> = (0..grids.len()).map(solution).collect();
        let statuses: Vec<_> = solutions.iter().map(|found| found.err().unwrap_or(Status::Solved)).collect();
        sink.send_texts(&statuses, ROWS, |row| {
            let Ok(puzzle) = batch.boards.get(row) else { return Ok(String::new()) };
            let Backtracking { calls, gave_up, .. } = searches[row];
            let mut text = self.describe(puzzle, symbols);
            if gave_up {
                text += &format!("gave up after {calls} recursive calls; the kernel's answer:\n");
            }
            text += &match solutions[row] {
                Ok(solution) => self.draw(solution, symbols, |cell| Ink::against(puzzle, cell)),
                Err(failure) => format!("{failure}\n"),
            };
            Ok(format!("{text}recursive calls: {calls}"))
        })
    }
}

impl Job for Show {
    fn schema(&self) -> Schema {
        Schema::of(&[("description", Kind::Paragraph)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        if self.solve {
            return self.describe_and_solve(solver, batch, sink);
        }
        let status = |row| sink.board(batch, row).err().unwrap_or(Status::Ok);
        let statuses: Vec<_> = (0..batch.boards.len()).map(status).collect();
        let describe = |puzzle| self.describe(puzzle, &batch.boards.symbols);
        sink.send_texts(&statuses, ROWS, |row| Ok(batch.boards.get(row).map(describe).unwrap_or_default()))
    }
}
