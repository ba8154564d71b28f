//! `explain`.

use super::{Job, Sink};
use crate::kernel::Solver;
use crate::logic::{Sentence, check_size, explain_any};
use crate::model::{Batch, Error, Kind, Schema, Status};
use std::fmt::Write;

/// Gives the steps to each puzzle's solution.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Explain {
    /// Whether they are an array of JSON objects, and not numbered sentences.
    pub json: bool,
}

impl Job for Explain {
    fn block(&self) -> usize {
        256
    }

    fn schema(&self) -> Schema {
        Schema::of(&[("steps", if self.json { Kind::Json } else { Kind::Paragraph })])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        check_size(batch.boards.size())?;
        let found = sink.search(solver, batch.boards.grids(), 2)?;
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
