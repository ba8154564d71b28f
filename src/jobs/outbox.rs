//! Where the records mount up of a job that gives any number of boards for each row.

use crate::model::{GridView, Grids, Records, Size, Status, Values};
use std::mem;

/// Records that wait to be sent.
pub struct Outbox {
    rows: Vec<u32>,
    statuses: Vec<Status>,
    boards: Grids,
}

impl Outbox {
    pub fn new(size: Size) -> Outbox {
        Outbox { rows: Vec::new(), statuses: Vec::new(), boards: Grids::with_capacity(size, 0) }
    }

    /// How many cells its boards have in all.
    pub fn cells(&self) -> usize {
        self.rows.len() * self.boards.size().cells()
    }

    pub fn push(&mut self, row: usize, status: Status, board: GridView) {
        self.rows.push(row as u32);
        self.statuses.push(status);
        self.boards.push(board);
    }

    /// Empties it into records whose one column is the boards.
    pub fn take(&mut self) -> Records {
        // As many again are likely to follow.
        let room = Grids::with_capacity(self.boards.size(), self.rows.len());
        let (rows, statuses) = (mem::take(&mut self.rows), mem::take(&mut self.statuses));
        let boards = mem::replace(&mut self.boards, room);
        Records { rows, statuses, columns: vec![Values::Boards(boards)] }
    }
}
