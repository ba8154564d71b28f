//! `show`.

use super::{Job, Sink};
use crate::board::Board;
use crate::kernel::{Solver, Work};
use crate::model::{Batch, Cell, Error, Grid, Kind, Schema, Status};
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

    fn draw(&self, grid: &Grid, ink: impl Fn(Cell) -> Ink) -> String {
        draw::grid_text(grid.into(), &Default::default(), |cell| {
            if self.colour { ink(Cell(cell as u8)) } else { Ink::Plain }
        })
    }

    fn describe(&self, board: &Board) -> String {
        let clashes = board.clashes();
        let clashing = |cell| clashes.iter().any(|clash| clash.cells.contains(&cell));
        let grid = self.draw(board.grid(), |cell| if clashing(cell) { Ink::Clash } else { Ink::Clue });
        format!("{grid}{}\nsolved: {}\n", board.conflicts(), if board.is_solved() { "yes" } else { "no" })
    }

    /// Adds the solution to `text`, and gives whether there is one.
    fn solve(&self, solver: &Solver, board: &Board, text: &mut String, work: &mut Work) -> bool {
        let mut found = board.search(1, Show::MAX_CALLS);
        if found.gave_up {
            *text += &format!("gave up after {} recursive calls; the kernel's answer:\n", found.calls);
            let outcome = solver.search_one(board.grid(), 1);
            *work += outcome.work;
            found.solution = outcome.solution().copied();
        }
        *text += &match found.solution {
            Some(solution) => self.draw(&solution, |cell| Ink::against(board.grid().into(), cell.index())),
            None => format!("{}\n", Status::Unsolvable),
        };
        *text += &format!("recursive calls: {}", found.calls);
        self.calls.fetch_add(found.calls, Relaxed);
        found.solution.is_some()
    }
}

impl Job for Show {
    fn schema(&self) -> Schema {
        Schema::of(&[("description", Kind::Paragraph)])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let grids = super::nines(batch)?;
        sink.send_texts(batch, |row, sink| {
            let Ok(_) = sink.board(batch, row) else { return (Status::Invalid, String::new()) };
            let board = Board::from(grids[row]);
            let mut text = self.describe(&board);
            if !self.solve {
                return (Status::Ok, text);
            }
            let solved = self.solve(solver, &board, &mut text, &mut sink.remarks.work);
            (if solved { Status::Solved } else { sink.improper(batch, row, 0) }, text)
        })
    }
}
