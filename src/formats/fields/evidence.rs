//! What each field of a table holds in its first rows.

use crate::model::{AnyGrid, ParseError};
use crate::notation::cells::{BLANK, Code, NO_CELL};
use crate::notation::scan::Seek;
use crate::notation::value::Value;
use crate::notation::{Notation, Sighting};
use std::ops::Range;

/// A series of columns that hold a digit each is other data, if it is as long as this many boards.
const MOST_BOARDS_OF_CELLS: usize = 4;

/// What a field holds, if an array can hold it too.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Boards,
    Integers,
    Fractions,
}

#[derive(Clone, Default)]
pub struct Evidence {
    pub name: String,
    /// One column, or one for each cell.
    pub columns: Range<usize>,
    /// The keys that lead to it inside that column, if it is nested.
    pub path: Vec<String>,
    /// Whether the fields inside it have evidence of their own.
    pub is_parent: bool,
    /// How many values are boards with blanks, full grids, and damaged boards.
    pub puzzles: usize,
    pub full: usize,
    pub damaged: usize,
    /// How many are there at all, are plain numbers, and have room for a board.
    pub present: usize,
    pub numbers: usize,
    pub long: usize,
    /// How many are whole numbers.
    integers: usize,
    /// Why the first value that is not a board is not one.
    pub fault: Option<ParseError>,
    /// Its whole boards, each with its row.
    pub whole: Vec<(usize, AnyGrid)>,
    /// The whole puzzles in its other values' text, likewise.
    pub mentioned: Vec<(usize, AnyGrid)>,
    /// Each value as a single cell.
    cells: Vec<Code>,
}

impl Evidence {
    pub fn new(name: String, column: usize) -> Evidence {
        Evidence { name, columns: column..column + 1, ..Evidence::default() }
    }

    /// That of the field under a key of this one.
    pub fn child(&mut self, key: &str) -> Evidence {
        self.is_parent = true;
        let path = [&self.path[..], &[key.to_owned()]].concat();
        Evidence { path, ..Evidence::new(format!("{}.{key}", self.name), self.columns.start) }
    }

    pub fn see(&mut self, notation: &Notation, value: &Value) {
        self.cells.push(value.cell(notation));
        if value.is_missing() {
            return;
        }
        self.present += 1;
        self.numbers += usize::from(value.is_plain_number());
        self.integers += usize::from(value.is_integer());
        self.long += usize::from(value.is_long(notation));
        match value.board(notation) {
            Ok(board) => {
                *(if board.view().is_full() { &mut self.full } else { &mut self.puzzles }) += 1;
                self.whole.push((self.cells.len(), board));
            }
            Err(fault) => {
                self.damaged += usize::from(value.is_damaged_board(notation, &fault));
                self.fault.get_or_insert(fault);
                if value.is_long(notation)
                    && let Some(Ok(puzzle)) = value.seek(notation, Seek::Puzzle)
                {
                    self.mentioned.push((self.cells.len(), puzzle));
                }
            }
        }
    }

    pub fn boards(&self) -> usize {
        self.puzzles + self.full + self.damaged
    }

    pub fn holds_puzzles(&self) -> bool {
        self.puzzles > 0 && self.puzzles + self.damaged > self.full
    }

    pub fn holds(&self) -> Option<Holds> {
        match self.present {
            0 => None,
            present if self.boards() * 2 > present => Some(Holds::Boards),
            present if self.numbers < present => None,
            _ if self.integers == self.cells.len() => Some(Holds::Integers),
            _ => Some(Holds::Fractions),
        }
    }

    /// Whether its puzzles mostly have text around them.
    pub fn mentions_puzzles(&self) -> bool {
        self.mentioned.len() > self.puzzles + self.full
    }

    pub fn has_same_boards(&self, other: &Evidence) -> bool {
        !self.found().is_empty() && self.found() == other.found()
    }

    fn found(&self) -> &[(usize, AnyGrid)] {
        if self.mentions_puzzles() { &self.mentioned } else { &self.whole }
    }

    fn holds_cells(&self) -> bool {
        let cells = self.cells.iter().filter(|&&code| code != NO_CELL).count();
        self.path.is_empty() && cells > 0 && cells * 4 >= self.cells.len() * 3
    }

    /// A short table's row numbers are single digits too.
    fn is_label(&self) -> bool {
        let counts = |from| self.cells.iter().zip(from..).all(|(&code, number)| usize::from(code) == number);
        self.name.is_empty() || self.name.eq_ignore_ascii_case("id") || counts(0) || counts(1)
    }
}

/// The boards in the first of some columns of a cell each.
fn boards(notation: &Notation, columns: &[Evidence]) -> impl Iterator<Item = Result<AnyGrid, ParseError>> {
    let cells = move |row| {
        columns[..notation.size.cells()].iter().map(move |column| *column.cells.get(row).unwrap_or(&BLANK))
    };
    (0..columns[0].cells.len()).map(move |row: usize| notation.resolve(cells(row).collect()))
}

/// Whether a board starts at the first of a `series` of columns of cells. A label of one digit before the
/// board gives itself away by shifting it into clashes.
fn starts_board(notation: &Notation, series: &[Evidence]) -> bool {
    let clashing =
        |start: usize| boards(notation, &series[start..]).flatten().filter(AnyGrid::has_clash).count();
    let Some(shifted) = (1..=series.len() % notation.size.cells()).map(clashing).min() else { return true };
    let unshifted = clashing(0);
    unshifted < shifted || (unshifted == shifted && !series[0].is_label())
}

/// The table's fields: its columns, with each series that holds a board, a cell apiece, counted as one.
pub fn fields(notation: &Notation, columns: &[Evidence]) -> Vec<Evidence> {
    let (cells, mut fields) = (notation.size.cells(), Vec::new());
    for mut series in columns.chunk_by(|a, b| a.holds_cells() && b.holds_cells()) {
        let may_be_boards =
            series.len() < MOST_BOARDS_OF_CELLS * cells && series.iter().any(|column| column.present > 0);
        while let [first, rest @ ..] = series {
            if !(may_be_boards && series.len() >= cells && starts_board(notation, series)) {
                fields.push(first.clone());
                series = rest;
                continue;
            }
            let mut field = Evidence::new(first.name.clone(), first.columns.start);
            field.columns.end = field.columns.start + cells;
            boards(notation, series).for_each(|board| field.see(notation, &Value::Nested(board, cells)));
            fields.push(field);
            series = &series[cells..];
        }
    }
    fields
}

/// The whole boards in a table's fields.
pub fn sighting(notation: &Notation, columns: &[Evidence]) -> Sighting {
    let fields = fields(notation, columns);
    let boards = fields.iter().flat_map(Evidence::found).map(|(_, board)| board.clone());
    Sighting { boards: boards.collect(), are_grids: false }
}
