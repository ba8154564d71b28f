//! `filter`.

use super::{Job, Sink};
use crate::dataset::{Ruling, Tests, Trial};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Records, Schema, Status};
use crate::turnstile::Turnstile;

/// Keeps the records whose boards pass some tests. A record that is not a board, or whose search gives up,
/// is always dropped, and is a problem.
///
/// ```
/// use ninefold::{Input, Pipeline, jobs::Filter};
///
/// let text = format!("{0}\n1{1}\n2{1}\n", ".".repeat(81), ".".repeat(80));
/// let input = Input::stream("example", std::io::Cursor::new(text));
/// let (mut filter, mut output) = (Filter::default(), Vec::new());
/// filter.tests.clues = Some(1..=81);
/// filter.first = Some(1);
/// Pipeline::default().run(filter, vec![input], &mut output, |_| {})?;
/// assert_eq!(output, format!("1{}\n", ".".repeat(80)).as_bytes());
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// What a board must be like.
    pub tests: Tests,
    /// Whether to keep the boards that fail instead.
    pub invert: bool,
    /// The run ends once so many records are kept. What comes after them is not reported on.
    pub first: Option<u64>,
    /// How many have been kept, if there is a limit.
    kept: Turnstile<u64>,
}

impl Filter {
    /// The rows that are to be kept, limit aside.
    fn chosen(&self, batch: &Batch, trials: &[Trial]) -> Vec<u32> {
        let wanted = if self.invert { Ruling::Failed } else { Ruling::Passed };
        let is_chosen = |&row: &usize| trials[row].ruling == wanted && batch.boards.get(row).is_ok();
        (0..trials.len()).filter(is_chosen).map(|row| row as u32).collect()
    }

    /// Counts a batch's chosen rows towards the limit. If they reach it, gives how many there is room for.
    fn last_room(&self, batch: &Batch, chosen: usize) -> Option<usize> {
        let first = self.first?;
        self.kept.turn(batch.first, batch.boards.len() as u64, |kept| {
            let room = first.saturating_sub(*kept);
            *kept += chosen as u64;
            (room <= chosen as u64).then_some(room as usize)
        })
    }
}

impl Job for Filter {
    fn schema(&self) -> Schema {
        Schema::default()
    }

    fn run(&self, solver: &Solver, batch: &Batch, sink: &mut Sink) -> Result<(), Error> {
        let readable = (0..batch.boards.len()).filter(|&row| batch.boards.get(row).is_ok());
        let trials = self.tests.try_on(solver, batch.boards.grids(), readable);
        let mut rows = self.chosen(batch, trials.as_deref().unwrap_or_default());
        // A refused batch takes its turn too, so that no later one waits for ever.
        let last_room = self.last_room(batch, rows.len());
        let mut trials = trials?;
        if let Some(room) = last_room {
            rows.truncate(room);
            trials.truncate(rows.last().map_or(0, |&last| last as usize + 1));
            sink.remarks.ends_after = Some(trials.len());
        }
        for (row, trial) in trials.iter().enumerate() {
            sink.remarks.work += trial.work;
            if sink.board(batch, row).is_ok() && trial.ruling == Ruling::GaveUp {
                sink.gave_up(row, trial.work);
            }
        }
        sink.send(Records { statuses: vec![Status::Ok; rows.len()], rows, columns: Vec::new() })
    }
}
