//! What each field of a table holds in its first rows.

use crate::model::{Grid, ParseError};
use crate::notation::cells::{self, BLANK, Code, NO_CELL};
use crate::notation::value::Value;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// A longer series of columns that hold a digit each is other data, not boards.
const MOST_CELL_COLUMNS: usize = 4 * 81;

#[derive(Clone, Default)]
pub struct Evidence {
    pub name: String,
    /// One column, or 81 that hold a cell each.
    pub columns: Range<usize>,
    /// How many values are boards with blanks, full grids, and damaged boards.
    pub puzzles: usize,
    pub full: usize,
    pub damaged: usize,
    /// How many are there at all, are plain numbers, and have room for a board.
    pub present: usize,
    pub numbers: usize,
    pub long: usize,
    /// Why the first value that is not a board is not one.
    pub fault: Option<ParseError>,
    boards: DefaultHasher,
    /// Each value as a single cell.
    cells: Vec<Code>,
}

impl Evidence {
    pub fn new(name: String, column: usize) -> Evidence {
        Evidence { name, columns: column..column + 1, ..Evidence::default() }
    }

    pub fn see(&mut self, value: &Value) {
        self.cells.push(value.cell());
        if value.is_missing() {
            return;
        }
        self.present += 1;
        self.numbers += usize::from(value.is_plain_number());
        self.long += usize::from(value.is_long());
        match value.board() {
            Ok(board) => {
                (self.cells.len(), board).hash(&mut self.boards);
                *(if board.clues() == 81 { &mut self.full } else { &mut self.puzzles }) += 1;
            }
            Err(fault) => {
                self.damaged += usize::from(value.is_damaged_board(&fault));
                self.fault.get_or_insert(fault);
            }
        }
    }

    pub fn boards(&self) -> usize {
        self.puzzles + self.full + self.damaged
    }

    pub fn holds_puzzles(&self) -> bool {
        self.puzzles > 0 && self.puzzles + self.damaged > self.full
    }

    pub fn has_same_boards(&self, other: &Evidence) -> bool {
        self.puzzles + self.full > 0 && self.boards.finish() == other.boards.finish()
    }

    fn holds_cells(&self) -> bool {
        let cells = self.cells.iter().filter(|&&code| code != NO_CELL).count();
        cells > 0 && cells * 4 >= self.cells.len() * 3
    }

    /// A short table's row numbers are single digits too.
    fn is_label(&self) -> bool {
        let counts = |from| self.cells.iter().zip(from..).all(|(&code, number)| usize::from(code) == number);
        self.name.is_empty() || self.name.eq_ignore_ascii_case("id") || counts(0) || counts(1)
    }
}

/// The boards in 81 columns of a cell each.
fn boards(columns: &[Evidence]) -> impl Iterator<Item = Result<Grid, ParseError>> {
    let cell = |column: &Evidence, row: usize| column.cells.get(row).copied().unwrap_or(BLANK);
    (0..columns[0].cells.len())
        .map(move |row| cells::resolve(&std::array::from_fn(|i| cell(&columns[i], row))))
}

/// Whether a board starts at the first of a `series` of columns of cells. A label of one digit before the
/// board gives itself away by shifting it into clashes.
fn starts_board(series: &[Evidence]) -> bool {
    let clashes =
        |start: usize| boards(&series[start..]).flatten().map(|board| board.clashes().count()).sum();
    let Some(shifted): Option<usize> = (1..=series.len() % 81).map(clashes).min() else { return true };
    let unshifted = clashes(0);
    unshifted < shifted || (unshifted == shifted && !series[0].is_label())
}

/// The table's fields: its columns, with each series of 81 that hold a cell apiece counted as one.
pub fn fields(columns: &[Evidence]) -> Vec<Evidence> {
    let mut fields = Vec::new();
    for mut series in columns.chunk_by(|a, b| a.holds_cells() && b.holds_cells()) {
        let may_be_boards =
            series.len() < MOST_CELL_COLUMNS && series.iter().any(|column| column.present > 0);
        while let [first, rest @ ..] = series {
            if !(may_be_boards && series.len() >= 81 && starts_board(series)) {
                fields.push(first.clone());
                series = rest;
                continue;
            }
            let mut field = Evidence::new(first.name.clone(), first.columns.start);
            field.columns.end += 80;
            boards(series).for_each(|board| field.see(&Value::Nested(board, 81)));
            fields.push(field);
            series = &series[81..];
        }
    }
    fields
}
