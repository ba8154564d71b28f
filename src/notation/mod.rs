//! Notation: one board to and from a field, a line or a drawn grid. It knows nothing of files.

pub mod cells;
pub mod damage;
pub mod draw;
pub mod gather;
pub mod line;
pub mod row;
mod tokens;
pub mod value;

use crate::model::{Grid, ParseError};
use cells::Cells;
use damage::DAMAGED_BOARD;
use std::str::FromStr;
use tokens::tokens;

impl Grid {
    /// Reads text that holds one board and nothing else. See [`Grid::from_str`].
    #[inline]
    pub fn from_bytes(text: &[u8]) -> Result<Grid, ParseError> {
        board(text)
    }
}

impl FromStr for Grid {
    type Err = ParseError;

    /// Reads 81 cells on one line or in nine rows, bare, spaced or framed. A blank is `.`, `0`, `_`,
    /// `-` or `*`; or, in a board with no other kind, `x`, `X`, `?` or `·`.
    fn from_str(text: &str) -> Result<Grid, ParseError> {
        Grid::from_bytes(text.as_bytes())
    }
}

/// Reads text that holds one board and nothing else.
#[inline]
pub fn board(text: &[u8]) -> Result<Grid, ParseError> {
    text.try_into().ok().and_then(cells::unbroken).map_or_else(|| spread_out(text), Ok)
}

fn spread_out(text: &[u8]) -> Result<Grid, ParseError> {
    let text = text.trim_ascii();
    // How a spreadsheet is told to keep digits as text.
    let text = text.strip_prefix(b"=").unwrap_or(text);
    gather::only_grid(text).unwrap_or_else(|| groups(text)).map_err(|fault| {
        damage::spreadsheet_number(text).or_else(|| damage::other_kind(text)).unwrap_or(fault)
    })
}

/// Cells in groups of one size. A closing bracket ends a row.
fn groups(text: &[u8]) -> Result<Grid, ParseError> {
    let (mut cells, mut end, mut size, mut uneven) = (Cells::default(), None, None, false);
    let mut in_rows = false;
    for word in tokens(text) {
        if end.is_some_and(|end| text[end..word.start].iter().any(|byte| b"])".contains(byte))) {
            cells.end_row();
            in_rows = true;
        }
        let before = cells.len();
        cells.push_word(word.text);
        uneven |= *size.get_or_insert(cells.len() - before) != cells.len() - before;
        end = Some(word.end());
    }
    if in_rows {
        cells.end_row();
    }
    match cells.finish() {
        Ok(_) if uneven => Err(ParseError::Malformed("the cells are in groups of different sizes".into())),
        Ok(grid) => Ok(grid),
        Err(fault) => Err(match tokens(text).find_map(|word| word.foreign(text)) {
            Some(_) if is_prose(text) => ParseError::NoBoard,
            foreign => foreign.unwrap_or(fault),
        }),
    }
}

fn is_prose(text: &[u8]) -> bool {
    let cells = cells::count(text);
    cells * 2 < text.len() && cells < DAMAGED_BOARD && !damage::has_strange_blanks(text)
}
