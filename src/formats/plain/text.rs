//! Free text, of which only the puzzles are read.

use super::Grids;
use crate::formats::{Parsed, lines, whole_lines};
use crate::model::ParseError;
use crate::notation::{Notation, line};

/// After this much with no prose, a cut is looked for between grids instead.
const LONGEST_SEARCH: usize = 64 << 10;

pub struct Text {
    pub notation: Notation,
}

impl Text {
    /// Whether an input starts as XML or HTML does.
    pub fn is_markup(head: &[u8]) -> bool {
        let head = line::trim_start(head);
        ["<?xml", "<!doctype", "<!--", "<html"].iter().any(|start| {
            head.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        })
    }

    /// The length of the lines up to the last that no board runs on from.
    pub fn cut(&self, text: &[u8]) -> Option<usize> {
        let whole = whole_lines(text)?;
        let mut end = whole;
        while end > 0 {
            if whole - end > LONGEST_SEARCH {
                return Grids::fit(&self.notation, text)?.cut(text, false);
            }
            let line = text[..end].trim_ascii_end();
            let start = memchr::memrchr2(b'\n', b'\r', line).map_or(0, |at| at + 1);
            if self.notation.ends_boards(&line[start..]) {
                return Some(end);
            }
            end = start;
        }
        None
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed = Parsed::new(&self.notation, text.len() / 200, false);
        let mut lines = lines(text).peekable();
        for found in self.notation.scan(text).into_iter().filter(|found| !found.is_full()) {
            while lines.next_if(|line| line.end < found.span.start).is_some() {
                parsed.lines += 1;
            }
            parsed.push(found.span, found.board, || Err(ParseError::NoBoard));
        }
        parsed.lines += lines.count() as u32;
        parsed
    }
}
