//! One board on each line, perhaps with other text.

use crate::formats::fields::SAMPLE_ROWS;
use crate::formats::jsonl::json;
use crate::formats::pattern::{Matcher, Pattern};
use crate::formats::{Needs, Parsed, line_at, lines, refusal};
use crate::model::{Answers, GridView, ParseError, Remedy, Size};
use crate::notation::template::{Spelling, Template};
use crate::notation::value::{MAX_RECORD, Value};
use crate::notation::{Notation, cells, line, marks};
use fearless_simd::{Level, dispatch};
use std::{io, ops::Range};

#[derive(Default)]
pub struct Lines {
    pub notation: Notation,
    /// Whether the other board on each line is read as the answer.
    pub answers: bool,
    /// Whether a table of these lines has a column for their other text.
    pub has_notes: bool,
    /// Whether every line is an answer: a board in free text, or else an invalid record.
    pub answers_only: bool,
}

impl Lines {
    pub fn of_boards(notation: &Notation) -> Lines {
        Lines { notation: *notation, ..Lines::default() }
    }

    pub fn of_answers(notation: &Notation) -> Lines {
        Lines { answers_only: true, ..Lines::of_boards(&notation.of_answers()) }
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
        let (mut matcher, mut at) = (Matcher::new(self.notation.size), 0);
        loop {
            at = self.clean_lines(text, at, &mut parsed);
            if at == text.len() {
                return parsed;
            }
            let line;
            (line, at) = line_at(text, at);
            if !matcher.add(text, line.clone(), |_| None, &mut parsed) {
                if let Some(z) = self.parse_line(text, line.clone(), &mut parsed) {
                    parsed.end_before(&text[z + 1..]);
                    return parsed;
                }
                matcher.miss(|| self.pattern(&text[line]));
            }
            parsed.lines += 1;
        }
    }

    fn pattern(&self, line: &[u8]) -> Option<Pattern> {
        if self.answers_only || line.len() > MAX_RECORD || line::is_comment(line) {
            return None;
        }
        let board = self.notation.puzzle(line)?.board.ok()?;
        Template::learn(&self.notation, Spelling::Symbols, line, &board).map(Pattern::of_puzzle)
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
            let answer =
                json::bare(&self.notation, line).ok().filter(|_| line::trim_start(line).starts_with(b"\""));
            let answer = answer.unwrap_or(Value::text(line)).board(&self.notation);
            parsed.push(place, answer, || Err(ParseError::NoBoard));
            return None;
        }
        let Some(found) = self.notation.puzzle(line) else {
            parsed.push_fault(place, self.notation.why_not(line));
            return None;
        };
        let z = found.ends_file.then_some(start + found.span.end);
        if found.is_several() {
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
        if marks {
            return add_marks(text, at, parsed);
        }
        match size.cells() {
            16 if self.notation.has_figures() => add_figures::<16>(size, text, at, parsed),
            36 if self.notation.has_figures() => add_figures::<36>(size, text, at, parsed),
            81 if self.notation.has_figures() => add_figures::<81>(Size::NINE, text, at, parsed),
            cells => {
                let read = |text: &[u8], digits: &mut [u8]| self.notation.unbroken_into(text, digits);
                add_lines(size, &mut [0; 625][..cells], read, text, at, parsed)
            }
        }
    }
}

/// Small boards are soon solved, so they get a copy of the loop in which their length is a constant.
#[inline(always)]
fn add_figures<const CELLS: usize>(size: Size, text: &[u8], at: usize, parsed: &mut Parsed) -> usize {
    let read = |text: &[u8], digits: &mut [u8]| {
        let read = text.try_into().ok().and_then(cells::unbroken_figures::<CELLS>);
        read.map(|read| digits.copy_from_slice(&read)).is_some()
    };
    dispatch!(Level::new(), _ => add_lines(size, &mut [0; CELLS], read, text, at, parsed))
}

fn add_marks(text: &[u8], mut at: usize, parsed: &mut Parsed) -> usize {
    while let Some((places, next)) = line_of(marks::PLACES, text, at)
        && let Some(board) = marks::of_places(places)
    {
        parsed.push(at..at + places.len(), Ok(board), || Err(ParseError::NoBoard));
        parsed.lines += 1;
        at = next;
    }
    at
}

/// So many bytes from `at` on, if a line end follows them, and where the next line starts.
#[inline(always)]
fn line_of(length: usize, text: &[u8], at: usize) -> Option<(&[u8], usize)> {
    match text[at..].split_at_checked(length)? {
        (line, [b'\n', ..]) => Some((line, at + length + 1)),
        (line, [b'\r', b'\n', ..]) => Some((line, at + length + 2)),
        _ => None,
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
    while let Some((cells, next)) = line_of(digits.len(), text, at)
        && read(cells, digits)
    {
        parsed.push_clean(at..at + cells.len(), GridView::new(size, digits), Err(&ParseError::NoBoard));
        parsed.lines += 1;
        at = next;
    }
    at
}
