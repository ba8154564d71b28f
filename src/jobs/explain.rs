//! `explain`.

use super::{Job, Sink};
use crate::kernel::{Findings, Solver};
use crate::logic::{Action, Sentence, check_size, explain_any};
use crate::model::{Batch, Error, GridView, Grids, Kind, Records, Schema, Status, Values};
use std::fmt::Write;

/// Gives the steps to each puzzle's solution.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Explain {
    /// Whether they are an array of JSON objects, and not numbered sentences.
    pub json: bool,
    /// Whether it gives, in their place, which placement fills each cell, from 1; 0 for a clue.
    pub order: bool,
}

impl Job for Explain {
    fn block(&self) -> usize {
        256
    }

    fn schema(&self) -> Schema {
        if self.order {
            return Schema::of(&[("order", Kind::Cells)]);
        }
        Schema::of(&[("steps", if self.json { Kind::Json } else { Kind::Paragraph })])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        check_size(batch.boards.size())?;
        let found = sink.search(solver, batch.boards.grids(), 2)?;
        if self.order {
            return send_orders(batch, &found, sink);
        }
        let symbols = &batch.boards.symbols;
        sink.send_texts(batch, |row, sink| {
            let puzzle = match sink.proper(batch, row, &found.outcomes[row]) {
                Ok(puzzle) => puzzle,
                Err(failure) => return (failure, String::new()),
            };
            let solution = found.solutions.get(row);
            let steps = explain_any(puzzle, solution);
            if self.json {
                return (Status::Solved, serde_json::to_string(&steps).unwrap_or_default());
            }
            let mut text = format!("puzzle: {}\n", puzzle.to_text(symbols));
            (1..)
                .zip(&steps)
                .for_each(|(number, step)| _ = writeln!(text, "{number}. {}", Sentence { step, symbols }));
            (Status::Solved, format!("{text}solution: {}", solution.to_text(symbols)))
        })
    }
}

fn send_orders(batch: &Batch, found: &Findings, sink: &mut Sink) -> Result<(), Error> {
    let size = batch.boards.size();
    let mut orders = vec![0; batch.boards.len() * size.cells()];
    let mut statuses = Vec::with_capacity(batch.boards.len());
    for (row, order) in orders.chunks_exact_mut(size.cells()).enumerate() {
        let puzzle = sink.proper(batch, row, &found.outcomes[row]);
        if let Ok(puzzle) = puzzle {
            number_placements(puzzle, found.solutions.get(row), order);
        }
        statuses.push(puzzle.err().unwrap_or(Status::Solved));
    }
    sink.send(Records::one_each(statuses, vec![Values::Cells(Grids::from_digits(size, orders))]))
}

fn number_placements(puzzle: GridView, solution: GridView, order: &mut [u8]) {
    let placed = explain_any(puzzle, solution).into_iter().filter_map(|step| match step.action {
        Action::Place(cell, _) => Some(cell.index()),
        Action::Remove(_) => None,
    });
    for (cell, number) in placed.zip(1..) {
        // A step's cells are those of a 9x9 board, in whose corner a smaller one lies.
        order[cell / 9 * puzzle.size.side() + cell % 9] = number;
    }
}
