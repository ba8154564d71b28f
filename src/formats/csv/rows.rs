//! Finds where a table's rows and fields end.

use crate::formats::{line_at, lines};
use crate::notation::value::MAX_RECORD;
use memchr::{memchr, memchr2, memchr3};
use std::{iter, ops::Range};

/// A row, which has several lines if a quoted field does.
pub struct Row {
    /// Without the line end.
    pub bytes: Range<usize>,
    pub next: usize,
    pub lines: u32,
    /// A quote is never closed. The row then ends with its line, so that it cannot swallow others.
    pub unclosed: bool,
}

/// The rows of some whole lines. Unless the text is `all` there is, an open quote ends the series.
/// `swallows` tells whether a row of several lines is really several rows.
pub fn rows(
    text: &[u8],
    delimiter: u8,
    all: bool,
    swallows: impl Fn(&[u8]) -> bool,
) -> impl Iterator<Item = Row> {
    let mut start = 0;
    iter::from_fn(move || {
        let mut row = (start < text.len()).then(|| row_at(text, start, delimiter, all))??;
        if row.lines > 1 && swallows(&text[row.bytes.clone()]) {
            let (bytes, next) = line_at(text, start);
            row = Row { bytes, next, lines: 1, unclosed: true };
        }
        start = row.next;
        Some(row)
    })
}

#[inline]
fn row_at(text: &[u8], start: usize, delimiter: u8, all: bool) -> Option<Row> {
    let (mut at, mut count) = (start, 1);
    loop {
        at = memchr3(b'\n', b'\r', b'"', &text[at..]).map_or(text.len(), |length| at + length);
        let ending = |unclosed| {
            let (rest, next) = line_at(text, at);
            Some(Row { bytes: start..rest.end, next, lines: count, unclosed })
        };
        if text.get(at) != Some(&b'"') {
            return ending(false);
        }
        if at == start || text[at - 1] == delimiter {
            let Some(close) = closing_quote(text, at + 1) else {
                return if all || text.len() - start > MAX_RECORD { ending(true) } else { None };
            };
            if memchr2(b'\n', b'\r', &text[at..close]).is_some() {
                let ends_field =
                    text.get(close + 1).is_none_or(|next| [delimiter, b'\n', b'\r'].contains(next));
                if !ends_field || close - start > MAX_RECORD {
                    return ending(true);
                }
                count += lines(&text[at..=close]).count() as u32 - 1;
            }
            at = close;
        }
        at += 1;
    }
}

fn closing_quote(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr(b'"', &text[at..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Splits rows into fields, reusing its buffers.
pub struct Splitter {
    delimiter: u8,
    /// Made when it is first needed, since that takes as long as splitting hundreds of rows.
    unquoter: Option<csv_core::Reader>,
    unquoted: Vec<u8>,
    fields: Vec<Range<usize>>,
}

/// One row's fields.
pub struct Fields<'a> {
    text: &'a [u8],
    ranges: &'a [Range<usize>],
}

impl<'a> Fields<'a> {
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// A field; past the row's end, an empty one.
    #[inline]
    pub fn get(&self, index: usize) -> &'a [u8] {
        self.ranges.get(index).map_or(&[], |range| &self.text[range.clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The number of fields, less any empty ones at the end.
    pub fn filled_len(&self) -> usize {
        self.ranges
            .iter()
            .rposition(|range| !self.text[range.clone()].trim_ascii().is_empty())
            .map_or(0, |last| last + 1)
    }
}

impl Splitter {
    pub fn new(delimiter: u8) -> Splitter {
        Splitter { delimiter, unquoter: None, unquoted: Vec::new(), fields: Vec::new() }
    }

    #[inline]
    pub fn split<'a>(&'a mut self, row: &'a [u8]) -> Fields<'a> {
        self.fields.clear();
        if self.split_in_place(row).is_some() {
            return Fields { text: row, ranges: &self.fields };
        }
        self.fields.clear();
        self.unquote(row);
        Fields { text: &self.unquoted, ranges: &self.fields }
    }

    /// Where a row's fields are, inside their quotes, unless one has a quote within quotes.
    pub fn places(&mut self, row: &[u8]) -> Option<&[Range<usize>]> {
        self.fields.clear();
        self.split_in_place(row).map(|()| self.fields.as_slice())
    }

    /// The fast path: unless a field has a quote within quotes, all can be used where they lie.
    #[inline]
    fn split_in_place(&mut self, row: &[u8]) -> Option<()> {
        let mut start = 0;
        while start <= row.len() {
            let quotes = usize::from(row.get(start) == Some(&b'"'));
            start += quotes;
            let end = match quotes {
                0 => memchr(self.delimiter, &row[start..]).map_or(row.len(), |length| start + length),
                _ => start + memchr(b'"', &row[start..])?,
            };
            self.fields.push(start..end);
            row.get(end + quotes).is_none_or(|&next| next == self.delimiter).then_some(())?;
            start = end + quotes + 1;
        }
        Some(())
    }

    fn unquote(&mut self, mut row: &[u8]) {
        let build = || csv_core::ReaderBuilder::new().delimiter(self.delimiter).build();
        let unquoter = self.unquoter.get_or_insert_with(build);
        unquoter.reset();
        self.unquoted.resize(row.len() + 1, 0);
        let (mut start, mut end) = (0, 0);
        loop {
            let (result, read, written) = unquoter.read_field(row, &mut self.unquoted[end..]);
            (row, end) = (&row[read..], end + written);
            match result {
                csv_core::ReadFieldResult::Field { .. } => {
                    self.fields.push(std::mem::replace(&mut start, end)..end)
                }
                csv_core::ReadFieldResult::InputEmpty => {}
                _ => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use csv::{QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};

    #[test]
    fn rows_and_fields_are_those_of_the_csv_crate_wherever_the_text_is_cut() {
        let mut rng = fastrand::Rng::with_seed(21);
        for _ in 0..300 {
            let delimiter = b",;\t"[rng.usize(..3)];
            let mut writer = WriterBuilder::new()
                .delimiter(delimiter)
                .flexible(true)
                .quote_style([QuoteStyle::Always, QuoteStyle::Necessary][rng.usize(..2)])
                .terminator([Terminator::CRLF, Terminator::Any(b'\n')][rng.usize(..2)])
                .from_writer(Vec::new());
            for _ in 0..8 {
                let pieces = ["a", "\"", ",", ";", "\t", "\n", "\r\n", " ", "é", "#"];
                let field =
                    |rng: &mut fastrand::Rng| (0..rng.usize(..5)).map(|_| pieces[rng.usize(..10)]).collect();
                let fields: Vec<String> = (0..rng.usize(1..5)).map(|_| field(&mut rng)).collect();
                writer.write_record(fields).unwrap();
            }
            let text = writer.into_inner().unwrap();
            let reader = ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(&text[..]);
            let expected: Vec<Vec<Vec<u8>>> =
                reader.into_byte_records().map(|row| row.unwrap().iter().map(Vec::from).collect()).collect();

            let head = &text[..crate::formats::whole_lines(&text[..rng.usize(..text.len())]).unwrap_or(0)];
            let cut = rows(head, delimiter, false, |_| false).last().map_or(0, |row| row.next);
            let (mut splitter, mut found) = (Splitter::new(delimiter), Vec::new());
            for piece in [&text[..cut], &text[cut..]] {
                for row in rows(piece, delimiter, true, |_| false) {
                    assert!(!row.unclosed);
                    found.push(splitter.split(&piece[row.bytes]).iter().map(Vec::from).collect::<Vec<_>>());
                }
            }
            assert_eq!(found, expected, "{}", String::from_utf8_lossy(&text));
        }
    }
}
