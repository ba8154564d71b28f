//! `rate`.

use super::{Job, Sink};
use crate::kernel::Solver;
use crate::logic::{Grade, Technique, check_size, rate_any};
use crate::model::{Batch, Error, Kind, Records, Schema, Status, Values};

/// Gives each puzzle's grade, its hardest technique, its clues and the kernel's guesses.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Rate;

impl Job for Rate {
    fn block(&self) -> usize {
        1024
    }

    fn schema(&self) -> Schema {
        Schema::of(&[
            ("grade", Kind::Text),
            ("technique", Kind::Text),
            ("clues", Kind::Number),
            ("guesses", Kind::Number),
        ])
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        check_size(batch.boards.size())?;
        let grids = batch.boards.grids();
        let (mut statuses, mut grades, mut techniques) = (Vec::new(), Vec::new(), Vec::new());
        let outcomes = sink.search(solver, grids, 2)?.outcomes;
        for (row, outcome) in outcomes.iter().enumerate() {
            let hardest = sink.proper(batch, row, outcome).map(rate_any);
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
