//! A line for each of a board's rows, with any frames and titles between.

use super::Lines;
use super::regular::Regular;
use crate::formats::{Parsed, line_at, lines, whole_lines};
use crate::model::ParseError;
use crate::notation::Notation;
use crate::notation::gather::{self, Entry, Gather};
use crate::notation::junctions::Junctions;
use crate::notation::line;
use crate::notation::row::{Blanks, Row};
use std::ops::Range;

/// How many of the first grids are tried as the model for the rest.
const MODELS: usize = 3;

pub struct Grids {
    pub notation: Notation,
    blanks: Blanks,
    /// Whether a spreadsheet's empty row follows each grid, where empty fields are blanks too.
    spacer: bool,
    junctions: Junctions,
    pub(in crate::formats) regular: Option<Regular>,
}

impl Grids {
    pub fn new(notation: &Notation) -> Grids {
        Grids {
            notation: *notation,
            blanks: Blanks::default(),
            spacer: false,
            junctions: Junctions::Possible,
            regular: None,
        }
    }

    /// Gives `None` unless `head` has most of a grid.
    pub fn fit(notation: &Notation, head: &[u8]) -> Option<Grids> {
        let sample = &head[..head.len().min(1 << 16)];
        let blanks = Blanks::used_in(notation, lines(sample).map(|line| &sample[line]));
        let (mut grids, mut rows) = (Grids { blanks, ..Grids::new(notation) }, Vec::new());
        let side = notation.size.side();
        let whole = |rows: &[Entry]| rows.iter().filter(|entry| entry.row.is_ok()).count();
        for line in lines(head) {
            grids.note(head, line, 0, &mut rows);
            if rows.len() > 200 && whole(&rows[rows.len() - 100..]) > 80 {
                break;
            }
        }
        let mut spacers = rows.iter().skip(side).step_by(side + 1).peekable();
        grids.spacer =
            spacers.peek().is_some() && spacers.all(|row| line::is_empty(&head[row.bytes.clone()]));
        grids.junctions = Gather(notation).junctions(&rows);
        if !grids.spacer && grids.junctions != Junctions::Everywhere {
            let learn = |rows| Regular::learn(notation, head, rows, |text| grids.parse(text));
            grids.regular = rows.windows(side + 1).take(MODELS * side).find_map(learn);
        }
        rows.windows(rows.len().clamp(1, side)).any(|rows| whole(rows) > side / 2).then_some(grids)
    }

    /// Adds a line to the rows, or to the gap below them. Gives whether it is a record of its own.
    fn note(&self, text: &[u8], bytes: Range<usize>, line: u32, rows: &mut Vec<Entry>) -> bool {
        let content = &text[bytes.clone()];
        // A comment may title a grid or stand inside one, so it is the weakest of gaps.
        let row = match line::is_comment(content) {
            true => Row::Frame,
            false => Row::new(
                &self.notation,
                content.trim_ascii_end().strip_suffix(b"Z").unwrap_or(content),
                self.blanks,
            ),
        };
        let alone =
            !matches!(row, Row::Cells(_)) && (self.notation.is_record(content) || line::is_end(content));
        let gather = Gather(&self.notation);
        // A rule may yet grow into a stronger gap, until a row follows it.
        if !alone && matches!(row, Row::Cells(_) | Row::Damaged(_)) {
            gather.part_junction(rows, self.junctions);
        }
        gather::add(rows, if alone { Row::Text } else { row }, line, bytes);
        if self.junctions == Junctions::Everywhere {
            gather.part_junction(rows, self.junctions);
        }
        alone
    }

    /// The rows of the first record, and where the next starts.
    fn first_record(&self, rows: &[Entry]) -> (Range<usize>, usize) {
        let side = self.notation.size.side();
        if self.spacer && rows.get(side).is_some_and(|entry| entry.is_blank(side)) {
            return (0..side, side + 1);
        }
        let record = Gather(&self.notation).first_record(rows);
        (record.clone(), record.end)
    }

    /// The length of the whole grids at the start of `text`. If input is `live`, a grid's rows in regular
    /// order are a grid even before the gap after them has come.
    pub fn cut(&self, text: &[u8], live: bool) -> Option<usize> {
        let text = &text[..whole_lines(text)?];
        if let Some(end) = self.regular.as_ref().and_then(|regular| regular.last_clear(text)) {
            return Some(end);
        }
        let (gather, side) = (Gather(&self.notation), self.notation.size.side());
        let after = |row: &Entry| line_at(text, row.bytes.start).1;
        let rows_from = |start: usize| {
            let mut rows = Vec::new();
            for line in lines(&text[start..]) {
                self.note(text, start + line.start..start + line.end, 0, &mut rows);
            }
            rows
        };
        // A grid that stands clear of its neighbours can be recognised without reading from the start.
        let tail = rows_from(whole_lines(&text[..text.len().saturating_sub(450 * side)]).unwrap_or(0));
        if let Some(rows) =
            tail.windows(side + 1).rfind(|rows| gather.stands_clear(rows) && !rows[side].is_in_doubt())
        {
            return Some(after(&rows[side]));
        }
        if let Some(end) = self.regular_start(text) {
            return Some(end);
        }
        let (rows, mut done, mut end) = (rows_from(0), 0, None);
        while let rest @ [_, ..] = &rows[done..] {
            let is_prompt = live && !self.spacer && gather.is_complete(rest);
            if !(is_prompt || gather.is_closed(rest) || rest.len() >= gather.lookahead()) {
                break;
            }
            done += self.first_record(rest).1;
            end = rows[..done].last().filter(|row| !row.is_in_doubt()).map(after).or(end);
        }
        if done == rows.len() { Some(text.len()) } else { end }
    }

    /// Where the regular grids end, if the first row of `text` starts one.
    fn regular_start(&self, text: &[u8]) -> Option<usize> {
        let (regular, mut rows) = (self.regular.as_ref()?, Vec::new());
        let first =
            lines(text).find(|line| self.note(text, line.clone(), 0, &mut rows) || !rows.is_empty())?;
        Some(first.start + regular.length_of_all(&text[first.start..])).filter(|&end| end > first.start)
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed = Parsed::new(&self.notation, text.len() / 90, false);
        let (mut rows, mut count, mut at) = (Vec::new(), 0, 0);
        while at < text.len() {
            if let Some(regular) = self.regular.as_ref().filter(|regular| regular.starts(&text[at..])) {
                self.take_records(&mut rows, &mut parsed, |rows| self.is_settled(rows));
                if rows.is_empty() {
                    parsed.lines = count;
                    at = regular.add_all(text, at, &mut parsed);
                    count = parsed.lines;
                    continue;
                }
            }
            let line;
            (line, at) = line_at(text, at);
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
                z = z.or_else(|| Lines::of_boards(&self.notation).parse_line(text, line, &mut parsed));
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
        self.take_records(rows, parsed, |_| true);
    }

    /// Whether no further rows could change the first record.
    fn is_settled(&self, rows: &[Entry]) -> bool {
        let gather = Gather(&self.notation);
        gather.is_closed(rows) || rows.len() > gather.lookahead()
    }

    /// Turns the first rows into records, while what is left passes a test.
    fn take_records(&self, rows: &mut Vec<Entry>, parsed: &mut Parsed, test: impl Fn(&[Entry]) -> bool) {
        let mut rest = rows.as_slice();
        while !rest.is_empty() && test(rest) {
            let (record, next) = self.first_record(rest);
            if let record @ [first, ..] = &rest[record] {
                parsed.lines = first.line;
                let bytes = first.bytes.start..record[record.len() - 1].bytes.end;
                parsed.push(bytes, Gather(&self.notation).grid(record), || Err(ParseError::NoBoard));
            }
            rest = &rest[next..];
        }
        let taken = rows.len() - rest.len();
        rows.drain(..taken);
    }
}
