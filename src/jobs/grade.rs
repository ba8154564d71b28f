//! `rate` and `explain`.

use super::{Batch, Job, Kind, Records, Shape, Sink, Status, Values};
use crate::dataset::{Grade, Technique, explain, rate};
use crate::error::Error;
use crate::kernel::Solver;
use std::fmt::Write;

/// Gives each puzzle's grade, its hardest technique, its clues and the kernel's guesses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate;

impl Job for Rate {
    fn shape(&self) -> Shape {
        Shape::of(&[
            ("grade", Kind::Text),
            ("technique", Kind::Text),
            ("clues", Kind::Number),
            ("guesses", Kind::Number),
        ])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let (grids, (mut statuses, mut grades, mut techniques)) =
            (batch.boards.grids(), (Vec::new(), Vec::new(), Vec::new()));
        let outcomes = sink.admit(solver.search_parallel(grids, 2))?;
        for (row, outcome) in outcomes.iter().enumerate() {
            let hardest = sink.proper(batch, row, outcome.count).map(rate);
            statuses.push(hardest.err().unwrap_or(Status::Ok));
            grades.push(hardest.map_or("", |hardest| Grade::needed_for(hardest).name()).into());
            techniques.push(hardest.map_or("", |hardest| hardest.map_or("none", Technique::name)).into());
        }
        let clues = Values::Numbers(grids.iter().map(|grid| grid.clues() as u64).collect());
        let guesses = Values::Numbers(outcomes.iter().map(|outcome| outcome.work.guesses).collect());
        sink.send(Records::one_each(
            statuses,
            vec![Values::Texts(grades), Values::Texts(techniques), clues, guesses],
        ))
    }
}

/// Gives the steps to each puzzle's solution.
#[derive(Clone, Copy, Debug, Default)]
pub struct Explain {
    /// Whether they are an array of JSON objects, and not numbered sentences.
    pub json: bool,
}

impl Job for Explain {
    fn shape(&self) -> Shape {
        Shape::of(&[("steps", if self.json { Kind::Json } else { Kind::Paragraph })])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        // On this thread, because a job that may wait for the writer must not wait for other workers.
        let outcomes = sink.admit(solver.search(batch.boards.grids(), 2))?;
        sink.send_texts(batch, |row, sink| {
            let (puzzle, solution) =
                match (sink.proper(batch, row, outcomes[row].count), outcomes[row].solution()) {
                    (Ok(puzzle), Some(solution)) => (puzzle, solution),
                    (failure, _) => return (failure.err().unwrap_or(Status::Unsolvable), String::new()),
                };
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
