//! One board on each line, perhaps with other text.

use super::{MAX_RECORD, Parsed, line_at};
use crate::error::ParseError;
use crate::grid::Grid;
use crate::text::line::{self, Held};
use std::ops::Range;

#[derive(Default)]
pub struct Lines {
    /// Whether a second board on each line is read as the answer.
    pub answers: bool,
}

impl Lines {
    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed = Parsed::new(text.len() / 82 + 1, self.answers);
        let mut at = 0;
        while at < text.len() {
            if let Some((grid, length)) = clean_line(&text[at..]) {
                parsed.push(at..at + 81, Ok(grid), || Err(ParseError::NoBoard));
                at += length;
            } else {
                let line;
                (line, at) = line_at(text, at);
                if let Some(z) = self.parse_line(text, line, &mut parsed) {
                    parsed.end_before(&text[z + 1..]);
                    break;
                }
            }
            parsed.lines += 1;
        }
        parsed
    }

    /// Adds a line's records. Gives the place of the `Z` that ends the file, if the line has it.
    pub fn parse_line(&self, text: &[u8], place: Range<usize>, parsed: &mut Parsed) -> Option<usize> {
        let (start, line) = (place.start, &text[place.clone()]);
        if line.len() > MAX_RECORD {
            parsed.push_fault(start..start, ParseError::TooLong);
            return None;
        }
        if line::is_empty(line) || line::is_comment(line) {
            return None;
        }
        if line::is_end(line) {
            return Some(place.end - line::trim_start(line).len());
        }
        let Some(found) = line::find(line) else {
            parsed.push_fault(place, line::why_not(line));
            return None;
        };
        let z = found.ends_file.then_some(start + found.span.end);
        match found.held {
            Held::Run(boards @ [_, _, ..]) => {
                for (board, at) in boards.iter().zip((start + found.span.start..).step_by(81)) {
                    parsed.push(at..at + 81, Grid::from_bytes(board), || Err(ParseError::NoBoard));
                }
            }
            _ => {
                let rest = &line[found.span.end..];
                let answer = || line::find(rest).ok_or(ParseError::NoBoard)?.board();
                parsed.push(start..z.unwrap_or(place.end), found.board(), answer);
            }
        }
        z
    }
}

/// The fast path: 81 cells and a line end, whose length it gives too.
#[inline]
fn clean_line(text: &[u8]) -> Option<(Grid, usize)> {
    let (cells, rest) = text.split_first_chunk()?;
    let length = match rest {
        [b'\n', ..] => 82,
        [b'\r', b'\n', ..] => 83,
        _ => return None,
    };
    Some((Grid::from_ascii(cells)?, length))
}
