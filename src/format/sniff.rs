//! Recognises an input's layout from its first lines, and finds where its records start.

use super::{Format, Grids, Jsonl, Layout, Lines, MAX_RECORD, Needs, csv, jsonl, lines};
use crate::jobs::Answers;
use crate::text::{self, line};
use std::io;

pub enum Sniffed {
    /// The layout, and the length of the titles and header above the first record.
    Found { layout: Layout, preamble: usize },
    /// There are records, but too few to tell how to read them.
    TooEarly,
}

pub struct Sniffer<'a> {
    needs: &'a Needs,
    /// The start of the text that has been passed over, comments aside.
    passed: Vec<u8>,
}

impl<'a> Sniffer<'a> {
    pub fn new(needs: &'a Needs) -> Self {
        Sniffer { needs, passed: Vec::new() }
    }

    /// Looks at whole lines from the head of the input; `None` means that they hold no record. The head
    /// is `settled` if no more of the input will be shown.
    pub fn sniff(&self, head: &[u8], settled: bool) -> io::Result<Option<Sniffed>> {
        let (needs, options) = (self.needs, &self.needs.options);
        let allows = |formats: &[Format]| options.from.is_none_or(|from| formats.contains(&from));
        let content = || lines(head).filter(|line| is_content(&head[line.clone()]));
        let starts_record =
            |line: &[u8]| line.len() > MAX_RECORD || line::is_record(line) || jsonl::is_row(line);
        let first = content().find(|line| starts_record(&head[line.clone()]));

        if allows(&[Format::Jsonl]) {
            if let Some(line) = content().next() {
                refuse_json_document(&head[line.start..])?;
            }
            let forced = content().next().filter(|_| options.from.is_some());
            if let Some(row) = forced.or(first.clone().filter(|line| jsonl::is_row(&head[line.clone()]))) {
                // The first rows may be damaged ones.
                let opens = content().find(|line| {
                    line.start >= row.start || line::trim_start(&head[line.clone()]).starts_with(b"{")
                });
                return Jsonl::sniff(head, opens.unwrap_or(row).start, needs, settled);
            }
        }
        if allows(&[Format::Csv, Format::Tsv])
            && let Some(table) = csv::sniff(head, needs, settled)?
        {
            return Ok(Some(table));
        }
        // One of ninefold's own words says that there are records, but not how they are laid out.
        let board = content()
            .find(|line| line::find(&head[line.clone()]).is_some() && line::is_record(&head[line.clone()]));
        let above_board = &head[..board.as_ref().map_or(head.len(), |line| line.start)];
        let grids = allows(&[Format::Grid]).then(|| Grids::sniff(above_board)).flatten();
        let is_grid = options.from == Some(Format::Grid) && first.is_some();
        let found = match (grids.or_else(|| is_grid.then(Grids::default)), first) {
            (Some(_), _) if needs.answers == Answers::Required => {
                return Err(io::Error::other(
                    "a file of grids has no answers beside them; give a second file",
                ));
            }
            (Some(grids), _) => Sniffed::Found { layout: Layout::Grids(grids), preamble: 0 },
            // A header of numbered columns looks like a damaged board until its rows come.
            (None, _) if !settled && board.clone().is_none_or(|line| head[line].ends_with(b",79,80")) => {
                return Ok(Some(Sniffed::TooEarly));
            }
            (None, _) if needs.answers_only => Sniffed::Found {
                layout: Layout::Lines(Lines { answers_only: true, ..Lines::default() }),
                preamble: 0,
            },
            (None, Some(first)) if allows(&[Format::Line]) => {
                let layout = Layout::Lines(Lines::sniff(&head[first.start..], needs)?);
                Sniffed::Found { layout, preamble: first.start }
            }
            (None, _) => return Ok(None),
        };
        match options
            .column
            .as_ref()
            .or(options.answer_column.as_ref().filter(|_| needs.answers != Answers::Unused))
        {
            Some(name) => Err(io::Error::other(format!("no column {name:?}: this is not a table"))),
            None => Ok(Some(found)),
        }
    }

    /// Notes lines that held no record.
    pub fn pass_over(&mut self, text: &[u8]) {
        for line in lines(text).map(|line| &text[line]).filter(|line| is_content(line)) {
            if self.passed.len() < 4096 {
                self.passed.extend(line.iter().chain(b"\n"));
            }
        }
    }

    /// The layout of an input that has ended without a record, or why it should have had one.
    pub fn nothing_found(&self) -> io::Result<Layout> {
        if self.passed.is_empty() {
            return Ok(Layout::Lines(Lines::default()));
        }
        if let Some(table) = csv::only_a_header(&self.passed) {
            return Ok(Layout::Csv(table));
        }
        let rows: Vec<_> = lines(&self.passed).collect();
        let blocks = [rows.len(), 1, 4, 16].into_iter().flat_map(|height| rows.windows(height));
        let mut texts = blocks.map(|block| &self.passed[block[0].start..block[block.len() - 1].end]);
        Err(io::Error::other(match (texts.find_map(text::other_kind), self.needs.options.from) {
            (Some(kind), _) => kind.to_string(),
            (None, Some(format)) => format!("no board found when read as {format}"),
            (None, None) => {
                "no board found: expected lines of 81 cells, grids, CSV, JSON Lines or Parquet".to_owned()
            }
        }))
    }
}

fn is_content(line: &[u8]) -> bool {
    line.len() > MAX_RECORD || !(line::is_empty(line) || line::is_comment(line) || line::is_end(line))
}

/// One array of objects, or an object spread over lines, would be misread as lines with remarks.
fn refuse_json_document(text: &[u8]) -> io::Result<()> {
    let is_document = match line::trim_start(text) {
        [b'[', rest @ ..] => {
            let items = line::trim_start(rest);
            items.starts_with(b"{")
                || (items.starts_with(b"\"") && !jsonl::is_row(&text[super::line_at(text, 0).0]))
        }
        [b'{', b'\n' | b'\r', ..] => true,
        _ => false,
    };
    let advice = "this is one JSON document, not JSON Lines; jq -c '.[]' turns an array into lines";
    if is_document { Err(io::Error::other(advice)) } else { Ok(()) }
}
