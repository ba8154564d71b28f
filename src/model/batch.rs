//! The boards that a job is given.

use super::{AnyGrid, GridView, Grids, ParseError, Size, Symbols};

/// The boards of consecutive records, some of which may have been unreadable.
#[derive(Clone, Debug, Default)]
pub struct Boards {
    grids: Grids,
    /// Those of the input, in which results are written too.
    pub symbols: Symbols,
    faults: Vec<(usize, ParseError)>,
}

impl Boards {
    /// Boards that could all be read.
    pub fn new(grids: Grids, symbols: Symbols) -> Boards {
        Boards { grids, symbols, faults: Vec::new() }
    }

    /// Adds a record.
    #[inline(always)]
    pub fn push(&mut self, board: Result<GridView, &ParseError>) {
        match board {
            Ok(grid) => self.grids.push(grid),
            Err(fault) => {
                self.faults.push((self.len(), fault.clone()));
                // It stands in, so that indices hold, and the kernel refutes it in one sweep.
                self.grids.push(GridView::new(self.size(), &[1; 625][..self.size().cells()]));
            }
        }
    }

    /// Adds a record as a reader gives it.
    #[inline(always)]
    pub fn add(&mut self, board: Result<AnyGrid, ParseError>) {
        self.push(board.as_ref().map(AnyGrid::view));
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.grids.truncate(length);
        self.faults.retain(|fault| fault.0 < length);
    }

    pub(crate) fn faults(&self) -> &[(usize, ParseError)] {
        &self.faults
    }

    /// The size of every board.
    #[inline]
    pub fn size(&self) -> Size {
        self.grids.size()
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.grids.len()
    }

    /// Whether there are no records.
    pub fn is_empty(&self) -> bool {
        self.grids.is_empty()
    }

    /// A record's board, or why it has none.
    #[inline]
    pub fn get(&self, row: usize) -> Result<GridView<'_>, &ParseError> {
        match self.faults.binary_search_by_key(&row, |fault| fault.0) {
            Ok(found) => Err(&self.faults[found].1),
            Err(_) => Ok(self.grids.get(row)),
        }
    }

    /// A grid for every record; that of an unreadable record has no solution.
    pub fn grids(&self) -> &Grids {
        &self.grids
    }
}

impl From<Grids> for Boards {
    fn from(grids: Grids) -> Boards {
        Boards { symbols: Symbols::standard(grids.size()), grids, faults: Vec::new() }
    }
}

/// What a job is given at one time.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// How many records of the run come before these.
    pub first: u64,
    /// The puzzles.
    pub boards: Boards,
    /// The answer or solution that came with each puzzle, if the job's schema asks for them.
    pub answers: Option<Boards>,
    /// The label of each puzzle, likewise. A missing one is empty.
    pub labels: Option<Vec<String>>,
}
