//! One board as text: in a field, on a line, or drawn as a grid.

pub mod draw;
pub mod line;
pub mod row;
mod tokens;

use crate::error::ParseError;
use crate::grid::{Grid, cell_value, is_cell};
use row::{Blanks, Row};
use tokens::{Token, tokens};

/// Text with this many cells is a board, whole or damaged.
const DAMAGED_BOARD: usize = 40;

/// Reads text that holds one board and nothing else.
pub fn board(text: &[u8]) -> Result<Grid, ParseError> {
    let text = text.trim_ascii();
    // How a spreadsheet is told to keep digits as text.
    let text = text.strip_prefix(b"=").unwrap_or(text);
    if let Some(grid) = framed(text) {
        return Ok(grid);
    }
    if let Some(fault) = spreadsheet_number(text).or_else(|| other_kind(text)) {
        return Err(fault);
    }
    let groups: Vec<Token> = tokens(text).collect();
    let cells = count_cells(text);
    match groups.iter().find_map(|group| group.foreign(text)) {
        _ if cells == 0 => Err(ParseError::NoBoard),
        Some(_) if cells * 2 < text.len() && cells < DAMAGED_BOARD => Err(ParseError::NoBoard),
        Some(fault) => Err(fault),
        None if cells != 81 => Err(ParseError::Length(cells)),
        None if groups.iter().any(|group| group.text.len() != groups[0].text.len()) => {
            Err(ParseError::Malformed("the cells are in groups of different sizes".into()))
        }
        None => Ok(gather(&groups)),
    }
}

/// Whether text that is not a board was meant to be one: a single word of mostly cells, or a number
/// that a spreadsheet has made of one.
pub fn is_damaged_board(text: &[u8]) -> bool {
    let (cells, words) = (count_cells(text), tokens(text));
    let (count, length) = words.fold((0, 0), |(count, length), word| (count + 1, length + word.text.len()));
    let one_board = count == 1 || (count >= 9 && cells < 2 * 81);
    (one_board && cells >= DAMAGED_BOARD && cells * 10 >= length * 9) || spreadsheet_number(text).is_some()
}

/// Whether text that is not a board is a damaged one, or has one inside it.
pub fn mentions_board(text: &[u8]) -> bool {
    is_damaged_board(text)
        || (text.len() > 81 && line::find(text).is_some_and(|found| found.only_board().is_ok()))
}

/// Nine rows on separate lines, with or without frames.
fn framed(text: &[u8]) -> Option<Grid> {
    memchr::memchr2(b'\n', b'\r', text)?;
    let lines = || text.split(|&byte| byte == b'\n' || byte == b'\r');
    let blanks = Blanks::used_in(lines());
    let mut cells = Vec::with_capacity(81);
    for line in lines() {
        match Row::new(line, blanks) {
            Row::Cells(row) => cells.extend(row),
            Row::Frame | Row::Empty => {}
            Row::Damaged(_) | Row::Text => return None,
        }
    }
    cells.try_into().ok().map(Grid)
}

/// The grid made of groups that hold 81 cells in all.
fn gather(groups: &[Token]) -> Grid {
    let mut grid = Grid::EMPTY;
    let cells = groups.iter().flat_map(|group| group.text);
    grid.0.iter_mut().zip(cells).for_each(|(digit, &cell)| *digit = cell_value(cell));
    grid
}

fn count_cells(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| is_cell(byte)).count()
}

/// Recognises what is left of 81 digits after a trip through floating point, such as `4.30021E+78`.
fn spreadsheet_number(text: &[u8]) -> Option<ParseError> {
    let text = str::from_utf8(text).ok().filter(|text| text.len() < 30 && text.contains('+'))?;
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (1e30..1e82).contains(&number).then(|| ParseError::Spreadsheet(text.into()))
}

/// Recognises a 4x4 or 16x16 board or pencil marks, on one line or many.
pub fn other_kind(text: &[u8]) -> Option<ParseError> {
    let words: Vec<&[u8]> = tokens(text).map(|token| token.text).take(730).collect();
    let symbols = words.concat();
    let is_blank = |byte: u8| is_cell(byte) && cell_value(byte) == 0;
    let below_17 =
        |word: &&[u8]| matches!(word, [b'1', b'0'..=b'6']) || matches!(word, [cell] if is_cell(*cell));
    let kind = match symbols.len() {
        16 if symbols.iter().all(|&byte| is_cell(byte) && cell_value(byte) <= 4) => "a 4x4 Sudoku",
        256 if symbols.iter().all(|&byte| is_cell(byte) || matches!(byte | 32, b'a'..=b'p')) => {
            "a 16x16 Sudoku"
        }
        _ if words.len() == 256 && words.iter().all(below_17) => "a 16x16 Sudoku",
        729 if symbols
            .iter()
            .zip((b'1'..=b'9').cycle())
            .all(|(&byte, mark)| byte == mark || is_blank(byte))
            && !symbols.iter().all(|&byte| is_blank(byte)) =>
        {
            "pencil marks (729 cells)"
        }
        _ => return None,
    };
    Some(ParseError::OtherKind(kind))
}

/// The fault of a list that has some number of cells other than 81.
pub fn wrong_size(cells: usize) -> ParseError {
    match cells {
        16 => ParseError::OtherKind("a 4x4 Sudoku"),
        256 => ParseError::OtherKind("a 16x16 Sudoku"),
        _ => ParseError::Length(cells),
    }
}
