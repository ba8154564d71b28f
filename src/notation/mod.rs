//! Notation: one board to and from a field, a line or a drawn grid. It knows nothing of files.

pub mod cells;
pub mod damage;
pub mod draw;
pub mod gather;
pub mod junctions;
pub mod line;
pub mod list;
pub mod marks;
mod recognise;
pub mod row;
pub mod scan;
#[cfg(feature = "files")]
pub mod template;
mod tokens;
pub mod value;

pub use cells::Notation;
pub use recognise::{Sighting, Tie, Told};

use crate::model::{AnyGrid, Grid, ParseError};
use list::List;
use std::str::FromStr;
use tokens::tokens;

impl Grid {
    /// Reads text that holds one board and nothing else. See [`Grid::from_str`].
    #[inline]
    pub fn from_bytes(text: &[u8]) -> Result<Grid, ParseError> {
        let slowly = || Notation::PLAIN.board(text)?.to_grid().ok_or(ParseError::Marks);
        text.try_into().ok().and_then(cells::unbroken_nine).map_or_else(slowly, Ok)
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

impl FromStr for AnyGrid {
    type Err = ParseError;

    /// Reads what [`Grid`] reads, at any size, or pencil marks. The size and symbols come from the text.
    fn from_str(text: &str) -> Result<AnyGrid, ParseError> {
        let notation = Told::default()
            .of_texts(&[text.as_bytes()])
            .map_err(|tie| ParseError::Unclear(tie.cause.into()))?;
        notation.board(text.as_bytes())
    }
}

impl Told {
    /// The notation of some texts that each hold a board.
    pub fn of_texts(&self, texts: &[&[u8]]) -> Result<Notation, Tie> {
        let has = |byte| texts.iter().any(|text| memchr::memchr(byte, text).is_some());
        let look = |notation: &Notation| Sighting {
            boards: texts.iter().filter_map(|text| notation.board(text).ok()).collect(),
            are_grids: false,
        };
        Ok(self.recognise(has, look)?.unwrap_or_else(|| self.notation()))
    }
}

impl Notation {
    /// Reads text that holds one board and nothing else, unless it is an answer, which may have any text
    /// around it.
    #[inline(always)]
    pub fn board(&self, text: &[u8]) -> Result<AnyGrid, ParseError> {
        self.unbroken(text).map_or_else(|| self.loosely(text), Ok)
    }

    fn loosely(&self, text: &[u8]) -> Result<AnyGrid, ParseError> {
        self.spread_out(text).or_else(|fault| self.seek(self.seeks, text).unwrap_or(Err(fault)))
    }

    fn spread_out(&self, text: &[u8]) -> Result<AnyGrid, ParseError> {
        let text = text.trim_ascii();
        // How a spreadsheet is told to keep digits as text.
        let text = text.strip_prefix(b"=").unwrap_or(text);
        if let Some(marks) = self.marks.then(|| marks::of_line(text)).flatten() {
            return Ok(marks);
        }
        gather::only_grid(self, text).unwrap_or_else(|| self.groups(text)).map_err(|fault| {
            damage::spreadsheet_number(text).or_else(|| self.other_kind(text)).unwrap_or(fault)
        })
    }

    /// Cells in groups of one size. A closing bracket ends a row.
    fn groups(&self, text: &[u8]) -> Result<AnyGrid, ParseError> {
        let (mut list, mut end, mut size) = (List::new(self), None, None);
        let (mut in_rows, mut uneven) = (false, false);
        for word in tokens(text) {
            if end.is_some_and(|end| text[end..word.start].iter().any(|byte| b"])".contains(byte))) {
                list.end_row();
                in_rows = true;
            }
            let before = list.len();
            list.push_word(word.text);
            uneven |= *size.get_or_insert(list.len() - before) != list.len() - before;
            end = Some(word.end());
        }
        if in_rows {
            list.end_row();
        }
        match list.finish() {
            Ok(_) if uneven => {
                Err(ParseError::Malformed("the cells are in groups of different sizes".into()))
            }
            Ok(grid) => Ok(grid),
            Err(fault) => Err(match tokens(text).find_map(|word| word.foreign(self, text)) {
                Some(_) if self.is_prose(text) => ParseError::NoBoard,
                foreign => foreign.unwrap_or(fault),
            }),
        }
    }

    fn is_prose(&self, text: &[u8]) -> bool {
        let cells = self.count(text);
        (cells * 2 < text.len() || self.size.side() > 9)
            && cells < self.damaged_length()
            && !self.has_strange_blanks(text)
    }
}
