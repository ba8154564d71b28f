//! One board on each line, perhaps with other text.

use crate::formats::fields::SAMPLE_ROWS;
use crate::formats::{Needs, Parsed, line_at, lines, refusal};
use crate::model::{Answers, ParseError, Remedy};
use crate::notation::value::MAX_RECORD;
use crate::notation::{self, cells, line};
use fearless_simd::{Level, dispatch};
use std::{io, ops::Range};

#[derive(Default)]
pub struct Lines {
    /// Whether the other board on each line is read as the answer.
    pub answers: bool,
    /// Whether a table of these lines has a column for their other text.
    pub has_notes: bool,
    /// Whether every line is an answer: its last board, or else an invalid record.
    pub answers_only: bool,
}

impl Lines {
    pub fn of_answers() -> Lines {
        Lines { answers_only: true, ..Lines::default() }
    }

    /// Reads the layout from `text`, which starts with the first record.
    pub fn new(text: &[u8], needs: &Needs) -> io::Result<Lines> {
        let records = || lines(text).map(|line| &text[line]).filter(|line| !line::is_comment(line));
        let counts = || records().take(SAMPLE_ROWS).map(|line| line::boards(line).count());
        let has_notes = || records().any(|line| !Lines::note(line).is_empty());
        let answers = match needs.answers {
            Answers::Unused => false,
            Answers::Optional | Answers::Welcome => counts().any(|count| count > 1),
            Answers::Required if counts().any(|count| count > 2) => {
                let cause =
                    "several boards on a line could be the answer, and no commas part them into columns";
                return Err(refusal(cause, Remedy::AnswerColumn));
            }
            Answers::Required => has_notes(),
        };
        let has_notes = needs.passes_columns && (needs.options.notes || has_notes());
        Ok(Lines { answers, has_notes, answers_only: false })
    }

    /// A line's text other than its puzzle.
    pub fn note(line: &[u8]) -> Vec<u8> {
        let Some(found) = (line.len() != 81).then(|| line::puzzle(line)).flatten() else { return Vec::new() };
        let after = if found.ends_file { &[] } else { &line[found.span.end..] };
        [&line[..found.span.start], after].map(line::trim_separators).join(&b' ').trim_ascii().to_vec()
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed = Parsed::new(text.len() / 82 + 1, self.answers);
        let mut at = 0;
        loop {
            at = dispatch!(Level::new(), _ => clean_lines(text, at, &mut parsed));
            if at == text.len() {
                return parsed;
            }
            let line;
            (line, at) = line_at(text, at);
            if let Some(z) = self.parse_line(text, line, &mut parsed) {
                parsed.end_before(&text[z + 1..]);
                return parsed;
            }
            parsed.lines += 1;
        }
    }

    /// Adds a line's records. Gives the place of the `Z` that ends the file, if the line has it.
    pub fn parse_line(&self, text: &[u8], place: Range<usize>, parsed: &mut Parsed) -> Option<usize> {
        let (start, line) = (place.start, &text[place.clone()]);
        if line.len() > MAX_RECORD {
            parsed.push_fault(start..start, ParseError::TooLong);
            return None;
        }
        if (line::is_empty(line) && !self.answers_only) || line::is_comment(line) {
            return None;
        }
        if line::is_end(line) {
            return Some(place.end - line::trim_start(line).len());
        }
        let found = if self.answers_only { line::boards(line).last() } else { line::puzzle(line) };
        let Some(found) = found else {
            parsed.push_fault(place, line::why_not(line));
            return None;
        };
        let z = (found.ends_file && !self.answers_only).then_some(start + found.span.end);
        if found.is_several() && !self.answers_only {
            for at in (start + found.span.start..start + found.span.end).step_by(81) {
                parsed.push(at..at + 81, notation::board(&text[at..at + 81]), || Err(ParseError::NoBoard));
            }
        } else {
            parsed.push(start..z.unwrap_or(place.end), found.board.clone(), || line::answer(line, &found));
        }
        z
    }
}

/// The fast path: adds lines of just 81 cells from `at` on, and gives where they stop.
#[inline(always)]
fn clean_lines(text: &[u8], mut at: usize, parsed: &mut Parsed) -> usize {
    while let Some((cells, rest)) = text[at..].split_first_chunk() {
        let length = match rest {
            [b'\n', ..] => 82,
            [b'\r', b'\n', ..] => 83,
            _ => break,
        };
        let Some(grid) = cells::unbroken(cells) else { break };
        parsed.push(at..at + 81, Ok(grid), || Err(ParseError::NoBoard));
        parsed.lines += 1;
        at += length;
    }
    at
}
