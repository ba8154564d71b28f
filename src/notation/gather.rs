//! Gathers rows into grids.
//!
//! What lies between two rows is a gap: a frame is a weak one, an empty line stronger and text the
//! strongest. A whole grid ends at a gap as strong as any inside it. A damaged one runs to where the
//! next whole grid starts, so it is one record and shifts no other.

use super::Notation;
use super::cells::BLANK;
use super::row::{Blanks, Damage, Row, Whole};
use crate::model::{AnyGrid, ParseError};
use std::{cmp::Reverse, ops::Range};

/// The most titles above a whole grid that look like rows.
const MOST_TITLES: usize = 3;

/// Later fields count for less.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gap {
    pub text: bool,
    pub empty_lines: u8,
    pub frames: u8,
}

pub(super) const NO_GAP: Gap = Gap { text: false, empty_lines: 0, frames: 0 };
const WALL: Gap = Gap { text: true, ..NO_GAP };

/// A row, with its place and the gap below it.
pub struct Entry {
    pub row: Result<Whole, Damage>,
    pub line: u32,
    pub bytes: Range<usize>,
    pub(super) below: Gap,
}

impl Entry {
    /// Whether it has too few cells to have been a row: a grid's number, say, or a logged move.
    fn is_stub(&self, side: usize) -> bool {
        self.row.is_err_and(|row| {
            row.cells + row.letters < if row.foreign.is_some() { side - 1 } else { side / 2 + 1 }
        })
    }

    pub fn is_blank(&self, side: usize) -> bool {
        self.row.is_ok_and(|row| row.codes[..side].iter().all(|&code| code == u16::from(BLANK)))
    }

    /// Whether it could be a date, or the labels of the columns below it.
    fn may_be_title(&self, side: usize) -> bool {
        let counts = |row: Whole| row.codes[..side].windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == 1);
        self.row.map_or(true, counts) || self.is_blank(side)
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

/// The rules for one notation's grids.
#[derive(Clone, Copy)]
pub struct Gather<'a>(pub &'a Notation);

impl Gather<'_> {
    pub(super) fn side(self) -> usize {
        self.0.size.side()
    }

    /// The most rows in a damaged grid.
    fn most_rows(self) -> usize {
        self.side() + self.side() / 2
    }

    /// How many rows must be in sight before the first record among them can always be told.
    pub fn lookahead(self) -> usize {
        2 * self.most_rows() + MOST_TITLES
    }

    /// The rows of the first record, after any titles. They may be none, if there are only titles so far.
    pub fn first_record(self, rows: &[Entry]) -> Range<usize> {
        let side = self.side();
        if let Some(start) = self.grid_below_titles(rows) {
            return start..start + side;
        }
        if rows[0].is_stub(side) {
            return 1..1;
        }
        let merit = |&end: &usize| {
            let next_is_whole = end == rows.len() || self.grid_below_titles(&rows[end..]).is_some();
            (next_is_whole, end > side / 2, rows[end - 1].below, Reverse(end.abs_diff(side)))
        };
        // However short a damaged grid is, it does not take in a whole one that stands clear.
        let clear = rows.windows(side + 1).take(self.most_rows()).position(|rows| self.stands_clear(rows));
        let most = clear.map_or(rows.len().min(self.most_rows()), |above| above + 1);
        let end = (1..=most).max_by_key(merit).unwrap_or(1);
        // Numbers and logs between grids are mostly cells too, but not several rows of about the right width.
        let is_grid = rows[..end].iter().any(|entry| entry.row.is_ok())
            || rows[..end].iter().filter(|entry| !entry.is_stub(side)).count() > side / 2;
        if is_grid { 0..end } else { end..end }
    }

    fn grid_below_titles(self, rows: &[Entry]) -> Option<usize> {
        if self.starts_with_grid(rows) {
            return Some(0);
        }
        let titles =
            rows.iter().take(MOST_TITLES).take_while(|entry| entry.may_be_title(self.side())).count();
        // Where nothing parts the grids, a row of about the right width is the first grid's own.
        let is_own_row = |start: usize| {
            let end = start + self.side();
            let runs_on = rows[end - 1].below == NO_GAP && rows.get(end).is_some_and(|next| next.row.is_ok());
            let mut above = rows[..start].iter().rev().take_while(|entry| entry.below == NO_GAP);
            runs_on && above.any(|entry| entry.row.is_err() && !entry.is_stub(self.side()))
        };
        (1..=titles).find(|&start| self.starts_with_grid(&rows[start..]) && !is_own_row(start))
    }

    /// Whether a grid's whole rows come first, and no further row belongs with them.
    fn starts_with_grid(self, rows: &[Entry]) -> bool {
        let side = self.side();
        if !self.starts_whole(rows) || self.inner(rows).text || rows[side - 1].below < self.inner(rows) {
            return false;
        }
        let further = || rows[side..].iter().take(side / 2).take_while(|entry| entry.row.is_ok());
        let is_closed = rows[side - 1].below > NO_GAP || further().next().is_none();
        // With no gaps to go by, only a clash betrays a lost or extra row.
        let is_sound = || self.grid(&rows[..side]).is_ok_and(|grid| !grid.has_clash());
        is_closed || (further().all(|entry| entry.below == NO_GAP) && is_sound())
    }

    fn starts_whole(self, rows: &[Entry]) -> bool {
        rows.get(..self.side()).is_some_and(|rows| rows.iter().all(|entry| entry.row.is_ok()))
    }

    /// The strongest gap among the rows of the first grid.
    fn inner(self, rows: &[Entry]) -> Gap {
        rows[..self.side() - 1].iter().map(|entry| entry.below).max().unwrap_or_default()
    }

    /// Whether some rows are a row and then a grid, with stronger gaps around the grid than inside it.
    pub fn stands_clear(self, rows: &[Entry]) -> bool {
        self.starts_whole(&rows[1..]) && rows[0].below.min(rows[self.side()].below) > self.inner(&rows[1..])
    }

    /// Whether the gap below the first grid is stronger than any inside it.
    pub fn ends_clear(self, rows: &[Entry]) -> bool {
        rows[self.side() - 1].below > self.inner(rows)
    }

    /// Whether there are just a grid's rows, in regular order, which need not wait for the gap after them.
    pub fn is_complete(self, rows: &[Entry]) -> bool {
        let band = self.0.size.box_rows();
        let like = |row: usize| if (row + 1).is_multiple_of(band) { band - 1 } else { 0 };
        let is_regular = || (0..self.side() - 1).all(|row| rows[row].below == rows[like(row)].below);
        rows.len() == self.side() && rows[0].row.is_ok() && is_regular()
    }

    /// Whether the first record is a grid that a gap has closed.
    pub fn is_closed(self, rows: &[Entry]) -> bool {
        self.grid_below_titles(rows).is_some_and(|start| rows[start + self.side() - 1].below > NO_GAP)
    }

    pub fn grid(self, rows: &[Entry]) -> Result<AnyGrid, ParseError> {
        let (size, side) = (self.0.size, self.side());
        if rows.len() != side {
            return Err(ParseError::Rows { found: rows.len(), expected: side });
        }
        if rows[side - 1].is_in_doubt() {
            let cause = "nothing parts it from the next grid, and one of them has a row too few or too many";
            return Err(ParseError::Row { row: side, cause: cause.into() });
        }
        let number = |index: usize| rows[index].row.ok().and_then(|row| row.number).map(usize::from);
        let are_numbered =
            [0, 1].iter().any(|first| (0..side).all(|index| number(index) == Some(first + index)));
        for (entry, number) in rows.iter().zip(1..) {
            return Err(match entry.row {
                Ok(row) if are_numbered || row.number.is_none() => continue,
                Ok(_) => ParseError::row_length(number, side + 1, size),
                Err(Damage { foreign: None, cells, .. }) => ParseError::row_length(number, cells, size),
                Err(Damage { foreign: Some(found), .. }) => {
                    ParseError::Row { row: number, cause: format!("{found:?} is not a cell").into() }
                }
            });
        }
        let whole = || rows.iter().filter_map(|entry| entry.row.as_ref().ok());
        if whole().any(|row| row.has_marks) {
            let mut masks = [0; 81];
            let of_code = |code: u16| if (1..=9).contains(&code) { 1 << (code - 1) } else { 0x1ff };
            for (row, masks) in whole().zip(masks.as_chunks_mut::<9>().0) {
                *masks =
                    std::array::from_fn(|i| if row.has_marks { row.codes[i] } else { of_code(row.codes[i]) });
            }
            return Ok(AnyGrid::from_marks(masks));
        }
        let mut codes = AnyGrid::empty(size).digits;
        for (row, codes) in whole().zip(codes.chunks_exact_mut(side)) {
            codes.iter_mut().zip(row.codes).for_each(|(code, wide)| *code = wide as u8);
        }
        self.0.resolve(codes)
    }
}

/// The board in text that is a grid's rows, their frames and perhaps a row of labels; or else `None`.
pub fn only_grid(notation: &Notation, text: &[u8]) -> Option<Result<AnyGrid, ParseError>> {
    memchr::memchr2(b'\n', b'\r', text)?;
    let lines = || text.split(|&byte| byte == b'\n' || byte == b'\r');
    let (side, blanks) = (notation.size.side(), Blanks::used_in(notation, lines()));
    let mut rows = Vec::with_capacity(side + 1);
    for line in lines() {
        match Row::new(notation, line, blanks) {
            Row::Text if !line.trim_ascii_start().starts_with(b"|") || !rows.is_empty() => return None,
            row => add(&mut rows, row, 0, 0..0),
        }
    }
    let labels = usize::from(rows.len() == side + 1 && rows[0].may_be_title(side));
    (rows.len() == side + labels).then(|| Gather(notation).grid(&rows[labels..]))
}
