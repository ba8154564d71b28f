//! Runs the jobs that give any number of boards for each row.

use super::{Failure, Run, Source, Stop};
use crate::kernel::Solver;
use crate::model::{Boards, Kind, Records, Value};

/// The boards in a job's first column.
#[derive(Debug)]
pub struct Gathered {
    /// All of them, in order.
    pub boards: Boards,
    /// The row that each came from.
    pub rows: Vec<usize>,
    /// The first row that failed, nulls apart.
    pub failure: Option<Failure>,
}

impl<S: Source> Run<'_, S> {
    /// Collects the job's boards, on the current rayon pool.
    pub fn gather(&self, solver: &Solver, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Gathered, Stop> {
        let mut blocks: Vec<Vec<Records>> = vec![Vec::new(); self.boards.rows().div_ceil(self.block)];
        let stores = blocks.iter_mut().map(|block| |records| block.push(records)).collect();
        let failure = self.share(solver, cancelled, stores)?;
        let mut all = Gathered { boards: self.notation.boards(0), rows: Vec::new(), failure };
        for (number, block) in blocks.into_iter().enumerate() {
            for records in block {
                for (record, &row) in records.rows.iter().enumerate() {
                    if let Value::Board(board) = records.value(record, 0, Kind::Board) {
                        all.boards.push(Ok(board));
                        all.rows.push(number * self.block + row as usize);
                    }
                }
            }
        }
        Ok(all)
    }
}
