//! One board on each line, perhaps with other text.

use super::columns::SAMPLE_ROWS;
use super::{MAX_RECORD, Needs, Parsed, line_at, lines};
use crate::error::ParseError;
use crate::grid::Grid;
use crate::jobs::Answers;
use crate::text::line::{self, Held};
use fearless_simd::{Level, dispatch};
use std::{io, iter, ops::Range};

#[derive(Default)]
pub struct Lines {
    /// Whether a second board on each line is read as the answer.
    pub answers: bool,
    /// Whether the first lines have other text beside their boards.
    pub has_notes: bool,
    /// Whether every line is an answer: its last board, or else an invalid record.
    pub answers_only: bool,
}

impl Lines {
    /// Reads the layout from `text`, which starts with the first record.
    pub fn sniff(text: &[u8], needs: &Needs) -> io::Result<Lines> {
        let sample =
            lines(text).take(SAMPLE_ROWS).map(|line| &text[line]).filter(|line| !line::is_comment(line));
        let (mut has_notes, mut second_board) = (false, false);
        for (line, found) in sample.filter_map(|line| Some((line, line::find(line)?))) {
            let (before, after) =
                (&line[..found.span.start], &line[found.span.end + usize::from(found.ends_file)..]);
            has_notes |= [before, after].iter().any(|text| !line::trim_separators(text).is_empty());
            let Some(second) = line::find(after) else { continue };
            second_board = true;
            if needs.answers == Answers::Required && line::find(&after[second.span.end..]).is_some() {
                return Err(io::Error::other(
                    "several boards on a line could be the answer; part them with commas, and use --answer-column",
                ));
            }
        }
        if needs.answers == Answers::Required && !has_notes {
            return Err(io::Error::other("there are no answers beside the puzzles; give a second file"));
        }
        let answers =
            needs.answers == Answers::Required || (needs.answers != Answers::Unused && second_board);
        Ok(Lines { answers, has_notes, answers_only: false })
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
        if self.answers_only {
            let finds = iter::successors(line::find(line).map(|found| (0, found)), |(at, found)| {
                line::find(&line[at + found.span.end..]).map(|next| (at + found.span.end, next))
            });
            let answer =
                finds.last().map_or_else(|| Err(line::why_not(line)), |(_, found)| found.only_board());
            parsed.push(place, answer, || Err(ParseError::NoBoard));
            return None;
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
                let answer = || line::find(rest).ok_or(ParseError::NoBoard)?.only_board();
                parsed.push(start..z.unwrap_or(place.end), found.only_board(), answer);
            }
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
        let Some(grid) = Grid::from_ascii(cells) else { break };
        parsed.push(at..at + 81, Ok(grid), || Err(ParseError::NoBoard));
        parsed.lines += 1;
        at += length;
    }
    at
}
