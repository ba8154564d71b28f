//! `explain`.

use super::{Job, Sink};
use crate::dataset::se_steps;
use crate::kernel::Solver;
use crate::logic::{Action, Sentence, check_se_size, check_size, explain_any};
use crate::model::{Batch, Error, GridView, Grids, Kind, Records, Schema, Status, Symbols, Values};
use crate::sharing;
use std::fmt::{Display, Write};

/// How many puzzles are explained at a time. With chains they are fewer, since the hardest have long proofs.
const ROWS: usize = 256;
const SE_ROWS: usize = 16;

/// Gives the steps to each puzzle's solution.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Explain {
    /// Whether they are an array of JSON objects, and not numbered sentences.
    pub json: bool,
    /// Whether it gives, in their place, which placement fills each cell, from 1; 0 for a clue.
    pub order: bool,
    /// Whether they are Sudoku Explainer's, each with its rating. It is only for 9x9, and not for `order`.
    pub se: bool,
}

impl Job for Explain {
    fn block(&self) -> usize {
        if self.se { SE_ROWS } else { ROWS }
    }

    fn schema(&self) -> Schema {
        if self.order {
            return Schema::of(&[("order", Kind::Cells)]);
        }
        Schema::of(&[("steps", if self.json { Kind::Json } else { Kind::Paragraph })])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        if self.se {
            check_se_size(batch.boards.size())?;
        }
        if self.se && self.order {
            return Err(Error::Impossible(
                "there is no order of placements on Sudoku Explainer's scale".into(),
            ));
        }
        check_size(batch.boards.size())?;
        let puzzles = batch.boards.grids();
        let found = sink.search(solver, puzzles, 2)?;
        let statuses = sink.statuses(batch, &found.outcomes, Status::Solved);
        let solved = |row: usize| statuses[row].has_result();
        if self.order {
            let orders = sharing::map(puzzles.len(), |row| {
                let mut order = vec![0; puzzles.size().cells()];
                if solved(row) {
                    number_placements(puzzles.get(row), found.solutions.get(row), &mut order);
                }
                order
            });
            let orders = Grids::from_digits(puzzles.size(), orders.concat());
            return sink.send(Records::one_each(statuses, vec![Values::Cells(orders)]));
        }
        sink.send_texts(&statuses, self.block(), |row| {
            if !solved(row) {
                return Ok(String::new());
            }
            self.text(solver, puzzles.get(row), found.solutions.get(row), &batch.boards.symbols)
        })
    }
}

impl Explain {
    fn text(
        &self,
        solver: &Solver,
        puzzle: GridView,
        solution: GridView,
        symbols: &Symbols,
    ) -> Result<String, Error> {
        if self.se {
            let steps = se_steps(puzzle, &|| solver.is_cancelled()).ok_or(Error::Cancelled)?;
            if self.json {
                return Ok(serde_json::to_string(&steps).unwrap_or_default());
            }
            return Ok(paragraph(puzzle, steps.iter().map(|step| step.sentence(symbols)), solution, symbols));
        }
        let steps = explain_any(puzzle, solution);
        if self.json {
            return Ok(serde_json::to_string(&steps).unwrap_or_default());
        }
        Ok(paragraph(puzzle, steps.iter().map(|step| Sentence { step, symbols }), solution, symbols))
    }
}

fn paragraph(
    puzzle: GridView,
    steps: impl Iterator<Item: Display>,
    solution: GridView,
    symbols: &Symbols,
) -> String {
    let mut text = format!("puzzle: {}\n", puzzle.to_text(symbols));
    (1..).zip(steps).for_each(|(number, step)| _ = writeln!(text, "{number}. {step}"));
    format!("{text}solution: {}", solution.to_text(symbols))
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
