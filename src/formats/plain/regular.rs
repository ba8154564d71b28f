//! The fast path for grids: those that are drawn just as the file's first is, down to the gap below them.

use crate::formats::{Parsed, lines, whole_lines};
use crate::model::{GridView, ParseError, Size};
use crate::notation::Notation;
use crate::notation::gather::{Entry, Gather};
use crate::notation::row;
use crate::notation::template::{Spelling, Template};

pub struct Regular {
    /// From a grid's first row up to that of the next.
    template: Template,
    size: Size,
    /// The length of the grid without its gap, and the number of lines with it.
    grid_length: usize,
    lines: u32,
    /// Whether the gap between grids is stronger than any inside them.
    stands_clear: bool,
}

impl Regular {
    /// Learns from a grid's `rows` in `text`, and the row after them. `parse` is the careful reader.
    pub fn learn(
        notation: &Notation,
        text: &[u8],
        rows: &[Entry],
        parse: impl Fn(&[u8]) -> Parsed,
    ) -> Option<Regular> {
        let (size, gather) = (notation.size, Gather(notation));
        let (next, rows) = rows.split_last()?;
        if notation.marks || !gather.is_closed(rows) || rows.iter().any(Entry::is_at_junction) {
            return None;
        }
        let start = rows[0].bytes.start;
        let places = |in_row: &dyn Fn(&[u8]) -> Option<Vec<usize>>| {
            let mut places = Vec::new();
            for Entry { bytes, .. } in rows {
                places.extend(in_row(&text[bytes.clone()])?.iter().map(|at| bytes.start - start + at));
            }
            Some(places)
        };
        let (spelling, places) = match places(&|line| row::drawn_places(notation, line)) {
            Some(places) => (Spelling::Drawn, places),
            None => (Spelling::Symbols, places(&|line| row::written_places(notation, line))?),
        };
        let text = &text[start..next.bytes.start];
        // A final CR may be half of a CRLF in the next grid.
        whole_lines(text).filter(|&length| length == text.len())?;
        let template = Template::new(notation, spelling, text, places);
        // The careful reader takes some cells for a label or a number, if the frame lets it.
        let (trial, mut digits) = (template.with_numbers(&notation.symbols), vec![0; size.cells()]);
        let Parsed { boards, end, .. } = parse(&trial);
        let is_read_alike = template.read(&trial, &mut digits)
            && end.is_none()
            && boards.len() == 1
            && boards.get(0) == Ok(GridView::new(size, &digits));
        is_read_alike.then(|| Regular {
            template,
            size,
            grid_length: rows[rows.len() - 1].bytes.end - start,
            lines: lines(text).count() as u32,
            stands_clear: gather.ends_clear(rows),
        })
    }

    /// Whether `text` starts with such a grid.
    pub fn starts(&self, text: &[u8]) -> bool {
        self.template.read(text, &mut [0; 625][..self.size.cells()])
    }

    /// Adds the grids from `at` on, and gives where they stop.
    pub fn add_all(&self, text: &[u8], mut at: usize, parsed: &mut Parsed) -> usize {
        let digits = &mut [0; 625][..self.size.cells()];
        while self.template.read(&text[at..], digits) {
            parsed.push_clean(
                at..at + self.grid_length,
                GridView::new(self.size, digits),
                Err(&ParseError::NoBoard),
            );
            parsed.lines += self.lines;
            at += self.template.length();
        }
        at
    }

    /// The length of the grids at the start of `text`.
    pub fn length_of_all(&self, text: &[u8]) -> usize {
        let length = self.template.length();
        text.chunks(length).take_while(|grid| self.starts(grid)).count() * length
    }

    /// The end of a grid near the end of `text` that stands clear of its neighbours, as the second of two does.
    pub fn last_clear(&self, text: &[u8]) -> Option<usize> {
        let length = self.template.length();
        let line_ends = memchr::memrchr_iter(b'\n', &text[..text.len().checked_sub(2 * length)?]);
        let mut starts = line_ends.take(self.lines as usize).map(|end| end + 1);
        let first = starts
            .find(|&at| self.stands_clear && self.starts(&text[at..]) && self.starts(&text[at + length..]));
        Some(first? + 2 * length)
    }
}
