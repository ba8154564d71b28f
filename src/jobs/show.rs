//! `show`.

use super::{Job, Sink};
use crate::board::{AnyBoard, Backtracking};
use crate::kernel::Solver;
use crate::model::{AnyGrid, Batch, Error, GridView, Kind, Schema, Status, Symbols};
use crate::notation::draw::{self, Ink};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Describes each board: its grid, its conflicts, and whether it is solved.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Show {
    /// Whether to add the recursive solver's solution and calls.
    pub solve: bool,
    /// Whether clues, filled digits and clashes differ in colour.
    pub colour: bool,
    /// The recursive calls made so far, by this job and its clones.
    pub calls: Arc<AtomicU64>,
}

impl Show {
    /// Past this many recursive calls on one board, the kernel's answer is given instead.
    pub const MAX_CALLS: u64 = 100_000;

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
        let searches: Vec<Backtracking<AnyGrid>> =
            grids.iter().map(|grid| AnyBoard::from(grid.to_owned()).search(1, Show::MAX_CALLS)).collect();
        let hard: Vec<usize> = (0..grids.len()).filter(|&row| searches[row].gave_up).collect();
        let kernel = sink.search(solver, &grids.pick(hard.iter().copied()), 1)?;
        sink.send_texts(batch, |row, sink| {
            let Ok(puzzle) = sink.board(batch, row) else { return (Status::Invalid, String::new()) };
            let Backtracking { solution, calls, .. } = &searches[row];
            let mut text = self.describe(puzzle, symbols);
            let solution = if let Ok(at) = hard.binary_search(&row) {
                text += &format!("gave up after {calls} recursive calls; the kernel's answer:\n");
                sink.proper(batch, row, &kernel.outcomes[at]).map(|_| kernel.solutions.get(at))
            } else {
                solution.as_ref().map(AnyGrid::view).ok_or_else(|| sink.improper(batch, row, 0))
            };
            text += &match solution {
                Ok(solution) => self.draw(solution, symbols, |cell| Ink::against(puzzle, cell)),
                Err(failure) => format!("{failure}\n"),
            };
            self.calls.fetch_add(*calls, Relaxed);
            (solution.err().unwrap_or(Status::Solved), format!("{text}recursive calls: {calls}"))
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
        sink.send_texts(batch, |row, sink| match sink.board(batch, row) {
            Ok(puzzle) => (Status::Ok, self.describe(puzzle, &batch.boards.symbols)),
            Err(invalid) => (invalid, String::new()),
        })
    }
}
