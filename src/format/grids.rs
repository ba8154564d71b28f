//! Nine rows for each board, with any frames and titles between.
//!
//! Rows are grouped by the gaps between them: a frame is a weak gap, an empty line a stronger one and
//! text the strongest. A grid ends at its strongest gap, so one with a row too few or too many does
//! not shift those after it.

use super::{Lines, Parsed, lines, whole_lines};
use crate::error::ParseError;
use crate::grid::Grid;
use crate::text::line;
use crate::text::row::{Blanks, Damage, Row};
use std::{cmp::Reverse, ops::Range};

/// How many rows must follow the start of a doubtful grid before its end can be told.
const LOOKAHEAD: usize = 19;

/// What lies between two rows. Later fields count for less.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    text: bool,
    empty_lines: u8,
    frames: u8,
}

impl Gap {
    const NONE: Gap = Gap { text: false, empty_lines: 0, frames: 0 };
    const FRAME: Gap = Gap { text: false, empty_lines: 0, frames: 1 };
    const WALL: Gap = Gap { text: true, empty_lines: 0, frames: 0 };
}

/// A row, with the gap below it.
struct Entry {
    cells: Result<[u8; 9], Damage>,
    line: u32,
    bytes: Range<usize>,
    below: Gap,
}

#[derive(Default)]
pub struct Grids {
    blanks: Blanks,
    /// Whether a spreadsheet's empty row follows each grid, where empty fields are blanks too.
    spacer: bool,
}

impl Grids {
    /// Gives `None` unless `head` has most of a grid.
    pub fn sniff(head: &[u8]) -> Option<Grids> {
        let sample = &head[..head.len().min(1 << 16)];
        let mut grids =
            Grids { blanks: Blanks::used_in(lines(sample).map(|line| &sample[line])), spacer: false };
        let mut rows = Vec::new();
        for (number, line) in (0..).zip(lines(head)) {
            grids.note(head, line, number, &mut rows);
            if rows.len() > 200 && rows.iter().rev().take(100).all(|row| row.cells.is_ok()) {
                break;
            }
        }
        let whole = |rows: &[Entry]| rows.iter().filter(|row| row.cells.is_ok()).count();
        if !rows.windows(rows.len().clamp(1, 9)).any(|rows| whole(rows) >= 5) {
            return None;
        }
        let mut tenths = rows.iter().skip(9).step_by(10).peekable();
        grids.spacer = tenths.peek().is_some() && tenths.all(|row| line::is_empty(&head[row.bytes.clone()]));
        Some(grids)
    }

    /// Adds a line to the rows, or to the gap below them. Gives whether it is a record of its own.
    fn note(&self, text: &[u8], bytes: Range<usize>, line: u32, rows: &mut Vec<Entry>) -> bool {
        let content = &text[bytes.clone()];
        // A comment may title a grid or stand inside one, so it is the weakest of gaps.
        let row = match line::is_comment(content) {
            true => Row::Frame,
            false => Row::new(content.trim_ascii_end().strip_suffix(b"Z").unwrap_or(content), self.blanks),
        };
        let alone = !matches!(row, Row::Cells(_)) && (line::is_record(content) || line::is_end(content));
        let mut unused = Gap::NONE;
        let gap = rows.last_mut().map_or(&mut unused, |last| &mut last.below);
        match row {
            _ if alone => *gap = Gap::WALL,
            Row::Cells(cells) => rows.push(Entry { cells: Ok(cells), line, bytes, below: Gap::NONE }),
            Row::Damaged(damage) => rows.push(Entry { cells: Err(damage), line, bytes, below: Gap::NONE }),
            Row::Text => *gap = Gap::WALL,
            _ if gap.text => {}
            Row::Empty => gap.empty_lines = 2.min(gap.empty_lines + 1),
            Row::Frame => gap.frames = 2.min(gap.frames + 1),
        }
        alone
    }

    /// The length of the whole grids at the start of `text`. If input is `live`, nine rows in regular
    /// order are a grid even before the gap after them has come.
    pub fn cut(&self, text: &[u8], live: bool) -> Option<usize> {
        let text = &text[..whole_lines(text)?];
        let after = |row: &Entry| super::line_at(text, row.bytes.start).1;
        let rows_from = |start: usize| {
            let mut rows = Vec::new();
            lines(&text[start..])
                .for_each(|line| _ = self.note(text, start + line.start..start + line.end, 0, &mut rows));
            rows
        };
        // A grid that stands clear of its neighbours can be recognised without reading from the start.
        let tail = rows_from(whole_lines(&text[..text.len().saturating_sub(4096)]).unwrap_or(0));
        if let Some(rows) = tail.windows(10).rfind(|rows| stands_clear(rows[0].below, &rows[1..])) {
            return Some(after(&rows[9]));
        }
        let rows = rows_from(0);
        let mut done = 0;
        while let rest @ [_, ..] = &rows[done..] {
            let regular =
                |rows: &[Entry]| (0..8).all(|i| rows[i].below == rows[if i % 3 == 2 { 2 } else { 0 }].below);
            let prompt = live && !self.spacer && rest.len() == 9 && rest[0].cells.is_ok() && regular(rest);
            if !(prompt || is_closed(rest) || rest.len() >= LOOKAHEAD) {
                break;
            }
            done += self.group(rest).end;
        }
        if done == rows.len() { Some(text.len()) } else { rows[..done].last().map(after) }
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let (mut parsed, mut rows, mut count) = (Parsed::new(text.len() / 90, false), Vec::new(), 0);
        for line in lines(text) {
            let alone = self.note(text, line.clone(), count, &mut rows);
            let content = text[line.clone()].trim_ascii_end();
            let last_row = rows.last_mut().filter(|row| row.line == count && row.cells.is_ok());
            let mut z = last_row.filter(|_| content.ends_with(b"Z")).map(|row| {
                row.bytes.end = line.start + content.len() - 1;
                row.bytes.end
            });
            if alone || z.is_some() {
                self.flush(&mut rows, &mut parsed);
                parsed.lines = count;
                z = z.or_else(|| Lines::default().parse_line(text, line, &mut parsed));
            }
            if let Some(z) = z {
                parsed.end_before(&text[z + 1..]);
                return parsed;
            }
            count += 1;
        }
        self.flush(&mut rows, &mut parsed);
        Parsed { lines: count, ..parsed }
    }

    /// Turns rows that nothing can follow into records.
    fn flush(&self, rows: &mut Vec<Entry>, parsed: &mut Parsed) {
        let Some(last) = rows.last_mut() else { return };
        last.below = Gap::WALL;
        let (mut rest, mut above) = (rows.as_slice(), Gap::WALL);
        while !rest.is_empty() {
            // Nine rows on their own are a grid, however unreadable; but Simple Sudoku logs its moves so.
            let is_move = |row: &Entry| matches!(row.cells, Err(Damage { foreign: Some('I' | 'E'), .. }));
            let apart =
                rest.len() >= 9 && above.min(rest[8].below) > inner(rest) && !rest[..9].iter().all(is_move);
            let Group { rows: kept, end } =
                if apart { Group { rows: 0..9, end: 9 } } else { self.group(rest) };
            let group = &rest[kept];
            // Numbers and logs between grids are mostly cells too, but not several rows of the right width.
            let near = |row: &&Entry| matches!(row.cells, Err(Damage { cells: 5..=13, foreign: None }));
            if apart || group.iter().any(|row| row.cells.is_ok()) || group.iter().filter(near).count() >= 5 {
                parsed.lines = group[0].line;
                let bytes = group[0].bytes.start..group[group.len() - 1].bytes.end;
                parsed.push(bytes, grid(group), || Err(ParseError::NoBoard));
            }
            above = rest[end - 1].below;
            rest = &rest[end..];
        }
        rows.clear();
    }

    /// The first record among some rows.
    fn group(&self, rows: &[Entry]) -> Group {
        let of = |end| Group { rows: 0..end, end };
        let is_damaged = |at: usize| rows.get(at).is_some_and(|row| row.cells.is_err());
        if self.spacer && rows.get(9).is_some_and(|row| row.cells == Ok([0; 9])) {
            return Group { rows: 0..9, end: 10 };
        }
        // A few digits where a grid could start or end are a title, such as its number.
        let is_stub =
            |at: usize| rows.get(at).is_some_and(|row| matches!(row.cells, Err(Damage { cells: ..5, .. })));
        if is_stub(0) {
            return Group { rows: 0..0, end: 1 };
        }
        if let Some(end) = [9, 8].into_iter().find(|&end| {
            is_stub(end) && rows[..end].iter().all(|row| row.below <= rows[2].below.min(Gap::FRAME))
        }) {
            return of(end);
        }
        // A damaged row next to nine whole ones is a title too, such as a date.
        let titles = (0..3).take_while(|&at| is_damaged(at)).count();
        let ends_well = |rows: &[Entry]| {
            clean(rows, 9) && inner(rows) < Gap::WALL && (rows.len() == 9 || is_closed(rows))
        };
        let body = &rows[titles..];
        let before_title =
            clean(body, 9) && is_damaged(titles + 9) && inner(body) <= body[2].below && !inner(body).text;
        if ends_well(body) || before_title {
            return Group { rows: titles..titles + 9, end: titles + 9 };
        }
        if is_closed(rows) {
            return of(9);
        }
        let ends = 1..=rows.len().min(12);
        if let Some(end) = ends.clone().find(|&end| stands_clear(rows[end - 1].below, &rows[end..])) {
            return of(end);
        }
        let end = ends.max_by_key(|&end| (rows[end - 1].below, Reverse(end.abs_diff(9)))).unwrap_or(1);
        // With no gaps to go by, a clash that a shift by one row would cure betrays a lost or extra row.
        let sound = |at: usize| {
            clean(&rows[at.min(rows.len())..], 9)
                && grid(&rows[at..at + 9]).is_ok_and(|grid| !grid.has_clash())
        };
        let lost_step = rows[end - 1].below == Gap::NONE && !sound(0) && !sound(9);
        of([8, 10].into_iter().find(|&at| lost_step && sound(at)).unwrap_or(end))
    }
}

struct Group {
    /// The rows of the record.
    rows: Range<usize>,
    /// Where the next starts.
    end: usize,
}

/// Whether there are `count` whole rows at the start.
fn clean(rows: &[Entry], count: usize) -> bool {
    rows.len() >= count && rows[..count].iter().all(|row| row.cells.is_ok())
}

/// The strongest gap among the first nine rows.
fn inner(rows: &[Entry]) -> Gap {
    rows[..8].iter().map(|row| row.below).max().unwrap_or_default()
}

/// Whether the ninth row has a gap below it, as strong as any above it.
fn is_closed(rows: &[Entry]) -> bool {
    rows.len() >= 9 && rows[8].below > Gap::NONE && rows[8].below >= inner(rows) && !inner(rows).text
}

/// Whether nine whole rows have stronger gaps above and below than between.
fn stands_clear(above: Gap, rows: &[Entry]) -> bool {
    clean(rows, 9) && above.min(rows[8].below) > inner(rows)
}

fn grid(rows: &[Entry]) -> Result<Grid, ParseError> {
    let mut grid = Grid::EMPTY;
    if rows.len() != 9 {
        return Err(ParseError::Rows(rows.len()));
    }
    for (index, (row, cells)) in rows.iter().zip(grid.0.as_chunks_mut().0).enumerate() {
        *cells = row.cells.map_err(|damage| {
            let cause = match damage.foreign {
                Some(found) => format!("{found:?} is not a cell"),
                None => format!("{} cells, expected 9", damage.cells),
            };
            ParseError::Row { row: index + 1, cause: cause.into() }
        })?;
    }
    Ok(grid)
}
