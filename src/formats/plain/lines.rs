//! One board on each line, perhaps with other text.

use crate::formats::fields::SAMPLE_ROWS;
use crate::formats::{Needs, Parsed, line_at, lines, refusal};
use crate::model::{Answers, Grid, GridView, ParseError, Remedy, Size};
use crate::notation::value::MAX_RECORD;
use crate::notation::{Notation, cells, line};
use fearless_simd::{Level, dispatch};
use std::{io, ops::Range};

#[derive(Default)]
pub struct Lines {
    pub notation: Notation,
    /// Whether the other board on each line is read as the answer.
    pub answers: bool,
    /// Whether a table of these lines has a column for their other text.
    pub has_notes: bool,
    /// Whether every line is an answer: its last board, or else an invalid record.
    pub answers_only: bool,
}

impl Lines {
    pub fn of_boards(notation: &Notation) -> Lines {
        Lines { notation: *notation, ..Lines::default() }
    }

    pub fn of_answers(notation: &Notation) -> Lines {
        Lines { answers_only: true, ..Lines::of_boards(notation) }
    }

    /// Reads the layout from `text`, which starts with the first record.
    pub fn new(text: &[u8], needs: &Needs) -> io::Result<Lines> {
        let (plain, notation) = (Lines::of_boards(&needs.notation), &needs.notation);
        let records = || lines(text).map(|line| &text[line]).filter(|line| !line::is_comment(line));
        let counts = || records().take(SAMPLE_ROWS).map(|line| notation.boards_on(line).count());
        let has_notes = || records().any(|line| !plain.note(line).is_empty());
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
        Ok(Lines { answers, has_notes, ..plain })
    }

    /// A line's text other than its puzzle.
    pub fn note(&self, line: &[u8]) -> Vec<u8> {
        let Some(found) =
            (line.len() != self.notation.size.cells()).then(|| self.notation.puzzle(line)).flatten()
        else {
            return Vec::new();
        };
        let after = if found.ends_file { &[] } else { &line[found.span.end..] };
        [&line[..found.span.start], after].map(line::trim_separators).join(&b' ').trim_ascii().to_vec()
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed =
            Parsed::new(&self.notation, text.len() / (self.notation.size.cells() + 1) + 1, self.answers);
        let mut at = 0;
        loop {
            at = self.clean_lines(text, at, &mut parsed);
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
        let found =
            if self.answers_only { self.notation.boards_on(line).last() } else { self.notation.puzzle(line) };
        let Some(found) = found else {
            parsed.push_fault(place, self.notation.why_not(line));
            return None;
        };
        let z = (found.ends_file && !self.answers_only).then_some(start + found.span.end);
        if found.is_several() && !self.answers_only {
            for at in (start + found.span.start..start + found.span.end).step_by(81) {
                parsed
                    .push(at..at + 81, self.notation.board(&text[at..at + 81]), || Err(ParseError::NoBoard));
            }
        } else {
            parsed.push(start..z.unwrap_or(place.end), found.board.clone(), || {
                self.notation.answer(line, &found)
            });
        }
        z
    }

    /// The fast path: adds lines of just one board from `at` on, and gives where they stop.
    fn clean_lines(&self, text: &[u8], at: usize, parsed: &mut Parsed) -> usize {
        let Notation { size, marks, .. } = self.notation;
        if self.notation.is_nine() && !marks {
            let read = |text: &[u8], digits: &mut [u8]| {
                let grid = text.try_into().ok().and_then(cells::unbroken_nine);
                grid.map(|Grid(read)| digits.copy_from_slice(&read)).is_some()
            };
            return dispatch!(Level::new(), _ => add_lines(Size::NINE, &mut [0; 81], read, text, at, parsed));
        }
        let read = |text: &[u8], digits: &mut [u8]| self.notation.unbroken_into(text, digits);
        add_lines(size, &mut [0; 625][..size.cells()], read, text, at, parsed)
    }
}

#[inline(always)]
fn add_lines(
    size: Size,
    digits: &mut [u8],
    read: impl Fn(&[u8], &mut [u8]) -> bool,
    text: &[u8],
    mut at: usize,
    parsed: &mut Parsed,
) -> usize {
    while let Some((cells, rest)) = text[at..].split_at_checked(digits.len()) {
        let end = match rest {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => break,
        };
        if !read(cells, digits) {
            break;
        }
        parsed.push_view(at..at + cells.len(), Ok(GridView::new(size, digits)), || Err(ParseError::NoBoard));
        parsed.lines += 1;
        at += cells.len() + end;
    }
    at
}
