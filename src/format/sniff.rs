//! Recognises an input's layout from its first lines, and finds where its records start.

use super::{Layout, Lines, MAX_RECORD, Needs, lines};
use crate::jobs::Answers;
use crate::text::{self, line};
use std::io;

/// The layout, and the length of the titles and header above the first record.
pub struct Sniffed {
    pub layout: Layout,
    pub preamble: usize,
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

    /// Looks at whole lines from the head of the input. `None` means that they hold no record.
    pub fn sniff(&self, head: &[u8]) -> io::Result<Option<Sniffed>> {
        let first = lines(head).find(|line| is_record(&head[line.clone()]));
        let answers = self.needs.answers != Answers::Unused;
        Ok(first.map(|line| Sniffed { layout: Layout::Lines(Lines { answers }), preamble: line.start }))
    }

    /// Notes lines that held no record.
    pub fn pass_over(&mut self, text: &[u8]) {
        for line in lines(text).map(|line| &text[line]) {
            if self.passed.len() < 4096
                && !(line::is_empty(line) || line::is_comment(line) || line::is_end(line))
            {
                self.passed.extend(line.iter().chain(b"\n"));
            }
        }
    }

    /// The layout of an input that has ended without a record, or why it should have had one.
    pub fn nothing_found(&self) -> io::Result<Layout> {
        if self.passed.is_empty() {
            return Ok(Layout::Lines(Lines::default()));
        }
        let mut whole_or_line = std::iter::once(0..self.passed.len()).chain(lines(&self.passed));
        Err(io::Error::other(match whole_or_line.find_map(|part| text::other_kind(&self.passed[part])) {
            Some(kind) => kind.to_string(),
            None => "no board found: expected 81 cells on a line".to_owned(),
        }))
    }
}

/// Whether a line is a board, whole or damaged, and not a title or the rule under one.
fn is_record(line: &[u8]) -> bool {
    let is_rule = |line: &[u8]| line.len() != 81 && line.iter().all(|byte| b"-_*=+| ".contains(byte));
    line.len() > MAX_RECORD
        || (!line::is_comment(line) && !is_rule(line.trim_ascii()) && line::find(line).is_some())
}
