//! The boards that a job is given.

use super::{Grid, ParseError};

/// The boards of consecutive records, some of which may have been unreadable.
#[derive(Clone, Debug, Default)]
pub struct Boards {
    grids: Vec<Grid>,
    faults: Vec<(usize, ParseError)>,
}

impl Boards {
    /// Stands in for an unreadable record, so that indices hold. The kernel refutes it in one sweep.
    const PLACEHOLDER: Grid = Grid([1; 81]);

    /// No boards yet, with room for some.
    pub fn with_capacity(capacity: usize) -> Boards {
        Boards { grids: Vec::with_capacity(capacity), faults: Vec::new() }
    }

    /// Adds a record.
    #[inline(always)]
    pub fn push(&mut self, board: Result<Grid, ParseError>) {
        match board {
            Ok(grid) => self.grids.push(grid),
            Err(fault) => {
                self.faults.push((self.grids.len(), fault));
                self.grids.push(Boards::PLACEHOLDER);
            }
        }
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.grids.truncate(length);
        self.faults.retain(|fault| fault.0 < length);
    }

    pub(crate) fn faults(&self) -> &[(usize, ParseError)] {
        &self.faults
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
    pub fn get(&self, row: usize) -> Result<&Grid, &ParseError> {
        match self.faults.binary_search_by_key(&row, |fault| fault.0) {
            Ok(found) => Err(&self.faults[found].1),
            Err(_) => Ok(&self.grids[row]),
        }
    }

    /// A grid for every record; that of an unreadable record has no solution.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }
}

impl From<Vec<Grid>> for Boards {
    fn from(grids: Vec<Grid>) -> Boards {
        Boards { grids, faults: Vec::new() }
    }
}

impl FromIterator<Result<Grid, ParseError>> for Boards {
    fn from_iter<I: IntoIterator<Item = Result<Grid, ParseError>>>(records: I) -> Boards {
        let records = records.into_iter();
        let mut boards = Boards::with_capacity(records.size_hint().0);
        records.for_each(|record| boards.push(record));
        boards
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
}
