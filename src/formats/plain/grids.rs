//! Nine rows for each board, with any frames and titles between.

use super::Lines;
use crate::formats::{Parsed, line_at, lines, whole_lines};
use crate::model::ParseError;
use crate::notation::cells::BLANK;
use crate::notation::gather::{self, Entry};
use crate::notation::line;
use crate::notation::row::{Blanks, Row};
use std::ops::Range;

#[derive(Default)]
pub struct Grids {
    blanks: Blanks,
    /// Whether a spreadsheet's empty row follows each grid, where empty fields are blanks too.
    spacer: bool,
}

impl Grids {
    /// Gives `None` unless `head` has most of a grid.
    pub fn fit(head: &[u8]) -> Option<Grids> {
        let sample = &head[..head.len().min(1 << 16)];
        let blanks = Blanks::used_in(lines(sample).map(|line| &sample[line]));
        let (mut grids, mut rows) = (Grids { blanks, spacer: false }, Vec::new());
        let whole = |rows: &[Entry]| rows.iter().filter(|entry| entry.row.is_ok()).count();
        for line in lines(head) {
            grids.note(head, line, 0, &mut rows);
            if rows.len() > 200 && whole(&rows[rows.len() - 100..]) > 80 {
                break;
            }
        }
        let mut tenths = rows.iter().skip(9).step_by(10).peekable();
        grids.spacer = tenths.peek().is_some() && tenths.all(|row| line::is_empty(&head[row.bytes.clone()]));
        rows.windows(rows.len().clamp(1, 9)).any(|rows| whole(rows) >= 5).then_some(grids)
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
        gather::add(rows, if alone { Row::Text } else { row }, line, bytes);
        alone
    }

    /// The rows of the first record, and where the next starts.
    fn first_record(&self, rows: &[Entry]) -> (Range<usize>, usize) {
        if self.spacer && rows.get(9).is_some_and(|entry| entry.row.is_ok_and(|row| row.codes == [BLANK; 9]))
        {
            return (0..9, 10);
        }
        let record = gather::first_record(rows);
        (record.clone(), record.end)
    }

    /// The length of the whole grids at the start of `text`. If input is `live`, nine rows in regular
    /// order are a grid even before the gap after them has come.
    pub fn cut(&self, text: &[u8], live: bool) -> Option<usize> {
        let text = &text[..whole_lines(text)?];
        let after = |row: &Entry| line_at(text, row.bytes.start).1;
        let rows_from = |start: usize| {
            let mut rows = Vec::new();
            for line in lines(&text[start..]) {
                self.note(text, start + line.start..start + line.end, 0, &mut rows);
            }
            rows
        };
        // A grid that stands clear of its neighbours can be recognised without reading from the start.
        let tail = rows_from(whole_lines(&text[..text.len().saturating_sub(4096)]).unwrap_or(0));
        if let Some(rows) = tail.windows(10).rfind(|rows| gather::stands_clear(rows)) {
            return Some(after(&rows[9]));
        }
        let (rows, mut done) = (rows_from(0), 0);
        while let rest @ [_, ..] = &rows[done..] {
            let is_prompt = live && !self.spacer && gather::is_complete(rest);
            if !(is_prompt || gather::is_closed(rest) || rest.len() >= gather::LOOKAHEAD) {
                break;
            }
            done += self.first_record(rest).1;
        }
        if done == rows.len() { Some(text.len()) } else { rows[..done].last().map(after) }
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let (mut parsed, mut rows, mut count) = (Parsed::new(text.len() / 90, false), Vec::new(), 0);
        for line in lines(text) {
            let alone = self.note(text, line.clone(), count, &mut rows);
            let content = text[line.clone()].trim_ascii_end();
            let last_row = rows.last_mut().filter(|entry| entry.line == count && entry.row.is_ok());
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
        gather::add(rows, Row::Text, 0, 0..0);
        let mut rest = rows.as_slice();
        while !rest.is_empty() {
            let (record, next) = self.first_record(rest);
            if let record @ [first, ..] = &rest[record] {
                parsed.lines = first.line;
                let bytes = first.bytes.start..record[record.len() - 1].bytes.end;
                parsed.push(bytes, gather::grid(record), || Err(ParseError::NoBoard));
            }
            rest = &rest[next..];
        }
        rows.clear();
    }
}
