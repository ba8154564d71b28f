//! Gathers rows into grids.
//!
//! What lies between two rows is a gap: a frame is a weak one, an empty line stronger and text the
//! strongest. A whole grid ends at a gap as strong as any inside it. A damaged one runs to where the
//! next whole grid starts, so it is one record and shifts no other.

use super::cells::{self, BLANK};
use super::row::{Blanks, Damage, Row, Whole};
use crate::model::{Grid, ParseError};
use std::{cmp::Reverse, ops::Range};

/// The most rows in a damaged grid, and the most titles above a whole one that look like rows.
const MOST_ROWS: usize = 13;
const MOST_TITLES: usize = 3;
/// How many rows must be in sight before the first record among them can always be told.
pub const LOOKAHEAD: usize = 2 * MOST_ROWS + MOST_TITLES;

/// Later fields count for less.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    text: bool,
    empty_lines: u8,
    frames: u8,
}

const NO_GAP: Gap = Gap { text: false, empty_lines: 0, frames: 0 };
const WALL: Gap = Gap { text: true, ..NO_GAP };

/// A row, with its place and the gap below it.
pub struct Entry {
    pub row: Result<Whole, Damage>,
    pub line: u32,
    pub bytes: Range<usize>,
    below: Gap,
}

impl Entry {
    /// Whether it has too few cells to have been a row: a grid's number, say, or a logged move.
    fn is_stub(&self) -> bool {
        self.row.is_err_and(|row| row.cells + row.letters < if row.foreign.is_some() { 8 } else { 5 })
    }

    /// Whether it could be a date, or the labels of the columns below it.
    fn may_be_title(&self) -> bool {
        self.row.map_or(true, |Whole { codes, .. }| {
            codes == [BLANK; 9] || codes.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == 1)
        })
    }
}

/// Adds a line to the rows, or to the gap below them.
pub fn add(rows: &mut Vec<Entry>, row: Row, line: u32, bytes: Range<usize>) {
    match (row, rows.last_mut().map(|last| &mut last.below)) {
        (Row::Cells(whole), _) => rows.push(Entry { row: Ok(whole), line, bytes, below: NO_GAP }),
        (Row::Damaged(damage), _) => rows.push(Entry { row: Err(damage), line, bytes, below: NO_GAP }),
        (Row::Text, Some(gap)) => *gap = WALL,
        (Row::Empty, Some(gap)) if !gap.text => gap.empty_lines = 2.min(gap.empty_lines + 1),
        (Row::Frame, Some(gap)) if !gap.text => gap.frames = 2.min(gap.frames + 1),
        _ => {}
    }
}

/// The rows of the first record, after any titles. They may be none, if there are only titles so far.
pub fn first_record(rows: &[Entry]) -> Range<usize> {
    if let Some(start) = grid_below_titles(rows) {
        return start..start + 9;
    }
    if rows[0].is_stub() {
        return 1..1;
    }
    let merit = |&end: &usize| {
        let next_is_whole = end == rows.len() || grid_below_titles(&rows[end..]).is_some();
        (next_is_whole, end >= 5, rows[end - 1].below, Reverse(end.abs_diff(9)))
    };
    let end = (1..=rows.len().min(MOST_ROWS)).max_by_key(merit).unwrap_or(1);
    // Numbers and logs between grids are mostly cells too, but not several rows of about the right width.
    let is_grid = rows[..end].iter().any(|entry| entry.row.is_ok())
        || rows[..end].iter().filter(|entry| !entry.is_stub()).count() >= 5;
    if is_grid { 0..end } else { end..end }
}

fn grid_below_titles(rows: &[Entry]) -> Option<usize> {
    if starts_with_grid(rows) {
        return Some(0);
    }
    let titles = rows.iter().take(MOST_TITLES).take_while(|entry| entry.may_be_title()).count();
    (1..=titles).find(|&start| starts_with_grid(&rows[start..]))
}

/// Whether nine whole rows come first, and no further row belongs with them.
fn starts_with_grid(rows: &[Entry]) -> bool {
    if !starts_whole(rows) || inner(rows).text || rows[8].below < inner(rows) {
        return false;
    }
    let further = || rows[9..].iter().take(MOST_ROWS - 9).take_while(|entry| entry.row.is_ok());
    let is_closed = rows[8].below > NO_GAP || further().next().is_none();
    // With no gaps to go by, only a clash betrays a lost or extra row.
    let is_sound = || grid(&rows[..9]).is_ok_and(|grid| !grid.has_clash());
    is_closed || (further().all(|entry| entry.below == NO_GAP) && is_sound())
}

fn starts_whole(rows: &[Entry]) -> bool {
    rows.len() >= 9 && rows[..9].iter().all(|entry| entry.row.is_ok())
}

/// The strongest gap among the first nine rows.
fn inner(rows: &[Entry]) -> Gap {
    rows[..8].iter().map(|entry| entry.below).max().unwrap_or_default()
}

/// Whether ten rows are a row and then a grid, with stronger gaps around the grid than inside it.
pub fn stands_clear(rows: &[Entry]) -> bool {
    starts_whole(&rows[1..]) && rows[0].below.min(rows[9].below) > inner(&rows[1..])
}

/// Whether there are just nine rows in regular order, which need not wait for the gap after them.
pub fn is_complete(rows: &[Entry]) -> bool {
    let is_regular = || (0..8).all(|i| rows[i].below == rows[if i % 3 == 2 { 2 } else { 0 }].below);
    rows.len() == 9 && rows[0].row.is_ok() && is_regular()
}

/// Whether the first record is a grid that a gap has closed.
pub fn is_closed(rows: &[Entry]) -> bool {
    grid_below_titles(rows).is_some_and(|start| rows[start + 8].below > NO_GAP)
}

pub fn grid(rows: &[Entry]) -> Result<Grid, ParseError> {
    if rows.len() != 9 {
        return Err(ParseError::Rows(rows.len()));
    }
    let number = |index: usize| rows[index].row.ok().and_then(|row| row.number).map(usize::from);
    let are_numbered = [0, 1].iter().any(|first| (0..9).all(|index| number(index) == Some(first + index)));
    let mut codes = [0; 81];
    for (index, (entry, codes)) in rows.iter().zip(codes.as_chunks_mut().0).enumerate() {
        *codes = match entry.row {
            Ok(row) if are_numbered || row.number.is_none() => row.codes,
            Ok(_) => return Err(ParseError::row_length(index + 1, 10)),
            Err(Damage { foreign: None, cells, .. }) => return Err(ParseError::row_length(index + 1, cells)),
            Err(Damage { foreign: Some(found), .. }) => {
                return Err(ParseError::Row {
                    row: index + 1,
                    cause: format!("{found:?} is not a cell").into(),
                });
            }
        };
    }
    cells::resolve(&codes)
}

/// The board in text that is nine rows, their frames and perhaps a row of labels; or else `None`.
pub fn only_grid(text: &[u8]) -> Option<Result<Grid, ParseError>> {
    memchr::memchr2(b'\n', b'\r', text)?;
    let lines = || text.split(|&byte| byte == b'\n' || byte == b'\r');
    let (blanks, mut rows) = (Blanks::used_in(lines()), Vec::with_capacity(10));
    for line in lines() {
        match Row::new(line, blanks) {
            Row::Text if !line.trim_ascii_start().starts_with(b"|") || !rows.is_empty() => return None,
            row => add(&mut rows, row, 0, 0..0),
        }
    }
    let labels = usize::from(rows.len() == 10 && rows[0].may_be_title());
    (rows.len() == 9 + labels).then(|| grid(&rows[labels..]))
}
