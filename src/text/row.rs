//! Tells what one line of a nine-row grid is.

use super::tokens::{chars, is_separator, is_space};
use crate::grid::{cell_value, is_cell};

/// What a file uses as blanks, which decides whether a line without digits is a row or a frame.
#[derive(Clone, Copy, Default)]
pub struct Blanks {
    /// For `-`, `_` and `*`.
    marks: [bool; 3],
    empty_fields: bool,
}

impl Blanks {
    const MARKS: [char; 3] = ['-', '_', '*'];

    /// Looks at the rows that have a digit, since no frame does.
    pub fn used_in<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Blanks {
        let mut blanks = Blanks::default();
        for line in lines.filter(|line| line.iter().any(u8::is_ascii_digit)) {
            if matches!(Row::new(line, blanks), Row::Cells(_)) {
                blanks.empty_fields |= by_field(line).is_some() && super::count_cells(line) < 9;
                for (used, mark) in blanks.marks.iter_mut().zip(Blanks::MARKS) {
                    *used |= line.contains(&(mark as u8));
                }
            }
        }
        blanks
    }

    fn is_frame(self, c: char) -> bool {
        self.marks.iter().zip(Blanks::MARKS).any(|(&used, mark)| c == mark && !used) || is_rule(c)
    }
}

/// Marks that only ever draw the line between two rows.
fn is_rule(c: char) -> bool {
    matches!(c, '+' | '=' | '~' | '—') || (is_box_drawing(c) && !is_wall(c))
}

/// Marks that stand between the cells of a row.
fn is_wall(c: char) -> bool {
    is_separator(c) || matches!(c, '!' | '│' | '┃' | '║' | '┆' | '┊' | '¦')
}

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Cells([u8; 9]),
    /// Mostly cells, but not a row.
    Damaged(Damage),
    Frame,
    Text,
    Empty,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Damage {
    pub cells: usize,
    /// The first character that has no place in a row.
    pub foreign: Option<char>,
}

impl Row {
    pub fn new(line: &[u8], blanks: Blanks) -> Row {
        // A row may have a remark after it, or a letter before it.
        let line = match &line[..memchr::memmem::find(line, b" #").unwrap_or(line.len())] {
            [b'A'..=b'I', b' ' | b'|' | b':', rest @ ..] if super::count_cells(rest) == 9 => rest,
            line => line,
        };
        let fields = || by_field(line).filter(|_| blanks.empty_fields || super::count_cells(line) > 0);
        if let Some(cells) = by_position(line.trim_ascii()).or_else(fields) {
            return Row::Cells(cells);
        }
        let (mut row, mut damage) = ([0; 9], Damage { cells: 0, foreign: None });
        let (mut digits, mut frame, mut letters, mut walls) = (0, 0, 0, 0);
        let mut mixed = false;
        for c in chars(line).filter(|&c| !is_space(c)) {
            frame += usize::from(blanks.is_frame(c));
            if c.is_ascii() && is_cell(c as u8) {
                row[damage.cells % 9] = cell_value(c as u8);
                damage.cells += 1;
                digits += usize::from(c.is_ascii_digit());
            } else if is_wall(c) {
                walls += usize::from(c != ',' && c != ';');
            } else {
                damage.foreign = damage.foreign.or(Some(c));
                letters += usize::from(!is_rule(c));
                mixed |= damage.foreign != Some(c);
            }
        }
        match damage {
            Damage { cells: 0, foreign: None } if walls == 0 => Row::Empty,
            _ if digits + letters == 0 && (frame > 0 || !(5..=12).contains(&damage.cells)) => Row::Frame,
            Damage { cells: 9, foreign: None } => Row::Cells(row),
            Damage { cells, .. } if cells >= 3 * letters => Row::Damaged(damage),
            // Some other mark for a blank.
            Damage { cells, .. } if cells + letters == 9 && !mixed => Row::Damaged(damage),
            _ => Row::Text,
        }
    }
}

/// A framed row whose blanks are spaces, as ninefold draws it, or two columns to a cell.
fn by_position(line: &[u8]) -> Option<[u8; 9]> {
    let (square, step) = match line.len() {
        31 => (10, 3),
        25 => (8, 2),
        _ => return None,
    };
    let places: [usize; 9] = std::array::from_fn(|i| i / 3 * square + 2 + i % 3 * step);
    let fits = line.iter().enumerate().all(|(at, &byte)| match byte {
        _ if at % square == 0 => byte == b'|',
        b' ' => true,
        _ => byte.is_ascii_digit() && places.contains(&at),
    });
    fits.then(|| places.map(|at| cell_value(line[at])))
}

/// A spreadsheet's row of nine fields, in which a blank may be an empty field.
fn by_field(line: &[u8]) -> Option<[u8; 9]> {
    let delimiter = *line.iter().find(|byte| b",;\t".contains(byte))?;
    let cell = |field: &[u8]| match field.trim_ascii() {
        [] => Some(0),
        [byte] if is_cell(*byte) => Some(cell_value(*byte)),
        _ => None,
    };
    line.split(|&byte| byte == delimiter).map(cell).collect::<Option<Vec<u8>>>()?.try_into().ok()
}
