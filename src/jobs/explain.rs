//! `explain`.

use super::{Job, Sink};
use crate::kernel::Solver;
use crate::logic::explain;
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
        let puzzles = super::nines(batch)?;
        let found = sink.search(solver, batch.boards.grids(), 2)?;
        let solutions = found.solutions.to_nines();
        sink.send_texts(batch, |row, sink| {
            if let Err(failure) = sink.proper(batch, row, &found.outcomes[row]) {
                return (failure, String::new());
            }
            let (puzzle, solution) = (&puzzles[row], &solutions[row]);
            let steps = explain(puzzle, solution);
            if self.json {
                return (Status::Solved, serde_json::to_string(&steps).unwrap_or_default());
            }
            let mut text = format!("puzzle: {puzzle}\n");
            (1..).zip(&steps).for_each(|(number, step)| _ = writeln!(text, "{number}. {step}"));
            (Status::Solved, format!("{text}solution: {solution}"))
        })
    }
}
