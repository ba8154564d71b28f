//! `rate`.

use super::{Job, Sink};
use crate::dataset::se_rating;
use crate::kernel::Solver;
use crate::logic::{Grade, Technique, check_se_size, check_size, rate_any};
use crate::model::{Batch, Error, Grids, Kind, Records, Schema, Status, Tenths, Values};
use rayon::prelude::*;

/// Gives each puzzle's grade, its hardest technique, its clues and the kernel's guesses.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Rate {
    /// Whether it adds the rating on Sudoku Explainer's scale, which is only for 9x9.
    pub se: bool,
}

impl Job for Rate {
    fn block(&self) -> usize {
        if self.se { 64 } else { 1024 }
    }

    fn schema(&self) -> Schema {
        let mut columns = vec![
            ("grade", Kind::Text),
            ("technique", Kind::Text),
            ("clues", Kind::Number),
            ("guesses", Kind::Number),
        ];
        if self.se {
            columns.push(("se", Kind::Tenths));
        }
        Schema::of(&columns)
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        if self.se {
            check_se_size(batch.boards.size())?;
        }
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
        let mut columns = vec![Values::Texts(grades), Values::Texts(techniques), clues, guesses];
        if self.se {
            columns.push(Values::Tenths(se_ratings(solver, grids, &statuses)?));
        }
        sink.send(Records::one_each(statuses, columns))
    }
}

/// One puzzle can take a million times as long as another, so any of them may go to another thread.
fn se_ratings(solver: &Solver, grids: &Grids, statuses: &[Status]) -> Result<Vec<Tenths>, Error> {
    let rating = |(row, status): (usize, &Status)| match status {
        Status::Ok => se_rating(grids.get(row), u8::MAX, &|| solver.is_cancelled()).map(Tenths),
        _ => Some(Tenths::default()),
    };
    statuses.par_iter().enumerate().with_max_len(1).map(rating).collect::<Option<_>>().ok_or(Error::Cancelled)
}
