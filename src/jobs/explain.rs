//! `explain`.

use super::{Job, Sink};
use crate::dataset::se_steps;
use crate::kernel::{Findings, Solver};
use crate::logic::{Action, Sentence, check_se_size, check_size, explain_any};
use crate::model::{Batch, Error, GridView, Grids, Kind, Records, Schema, Status, Symbols, Values};
use rayon::prelude::*;
use std::fmt::{Display, Write};

/// How many puzzles are explained with chains at a time, since the hardest have long proofs.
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
        if self.se { SE_ROWS } else { 256 }
    }

    fn schema(&self) -> Schema {
        if self.order {
            return Schema::of(&[("order", Kind::Cells)]);
        }
        Schema::of(&[("steps", if self.json { Kind::Json } else { Kind::Paragraph })])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        if self.se {
            return self.run_se(solver, batch, sink);
        }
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
            let sentences = steps.iter().map(|step| Sentence { step, symbols });
            (Status::Solved, paragraph(puzzle, sentences, solution, symbols))
        })
    }
}

impl Explain {
    fn run_se(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        check_se_size(batch.boards.size())?;
        if self.order {
            return Err(Error::Impossible(
                "there is no order of placements on Sudoku Explainer's scale".into(),
            ));
        }
        let found = sink.search(solver, batch.boards.grids(), 2)?;
        let symbols = &batch.boards.symbols;
        let text = |&(row, puzzle): &(usize, Result<GridView, Status>)| {
            let Ok(puzzle) = puzzle else { return Some("".into()) };
            let steps = se_steps(puzzle, &|| solver.is_cancelled())?;
            if self.json {
                return Some(serde_json::to_string(&steps).unwrap_or_default().into());
            }
            let sentences = steps.iter().map(|step| step.sentence(symbols));
            Some(paragraph(puzzle, sentences, found.solutions.get(row), symbols).into())
        };
        let outcomes = found.outcomes.iter().enumerate();
        let puzzles: Vec<_> =
            outcomes.map(|(row, outcome)| (row, sink.proper(batch, row, outcome))).collect();
        puzzles.chunks(SE_ROWS.max(2 * rayon::current_num_threads())).try_for_each(|puzzles| {
            let texts = puzzles.par_iter().with_max_len(1).map(text).collect::<Option<_>>();
            sink.send(Records {
                rows: puzzles.iter().map(|(row, _)| *row as u32).collect(),
                statuses: puzzles.iter().map(|(_, puzzle)| puzzle.err().unwrap_or(Status::Solved)).collect(),
                columns: vec![Values::Texts(texts.ok_or(Error::Cancelled)?)],
            })
        })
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
