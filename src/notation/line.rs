//! Finds the board on a line that may hold other text too.

use super::list::List;
use super::row::{Blanks, Row};
use super::scan::Seek;
use super::tokens::{Token, is_separator, is_space, span, tokens};
use super::value::MAX_RECORD;
use super::{Notation, damage, marks};
use crate::model::{AnyGrid, ParseError, Size};
use std::{iter, ops::Range};

/// A board, whole or damaged, and where it is on its line.
#[derive(Clone)]
pub struct Found {
    pub board: Result<AnyGrid, ParseError>,
    pub span: Range<usize>,
    /// Whether the `Z` that ends a file comes straight after it.
    pub ends_file: bool,
}

impl Found {
    fn new(board: Result<AnyGrid, ParseError>, span: Range<usize>) -> Found {
        Found { board, span, ends_file: false }
    }

    fn is_full(&self) -> bool {
        self.board.as_ref().is_ok_and(|board| board.view().is_full())
    }

    /// Whether it is several boards with nothing between them.
    pub fn is_several(&self) -> bool {
        self.board == Err(ParseError::Length { found: self.span.len(), expected: 81 })
            && self.span.len().is_multiple_of(81)
    }
}

/// The text after any leading white space.
pub fn trim_start(line: &[u8]) -> &[u8] {
    &line[span(line, is_space)..]
}

/// The text without separators at either end.
pub fn trim_separators(text: &[u8]) -> &[u8] {
    let start = span(text, is_separator);
    &text[start..tokens(text).last().map_or(start, |token| token.end())]
}

/// Whether a line is empty, or a spreadsheet's empty row.
pub fn is_empty(line: &[u8]) -> bool {
    span(line, |c| is_space(c) || c == ',' || c == ';') == line.len()
}

/// Whether a line is a comment, or the fence around text that was pasted from Markdown.
pub fn is_comment(line: &[u8]) -> bool {
    match trim_start(line) {
        [b'`', b'`', b'`', language @ ..] => language.trim_ascii().iter().all(u8::is_ascii_alphabetic),
        line => line.starts_with(b"#"),
    }
}

/// Whether a line has anything to be read.
pub fn is_content(line: &[u8]) -> bool {
    line.len() > MAX_RECORD || !(is_empty(line) || is_comment(line) || is_end(line))
}

/// Whether a line is the `Z` that ends a file.
pub fn is_end(line: &[u8]) -> bool {
    trim_start(line).strip_prefix(b"Z").is_some_and(is_empty)
}

impl Notation {
    /// Whether a line is a board, whole or damaged, or the word that ninefold prints in place of one; and
    /// not a comment, a title or the rule under one.
    pub(crate) fn is_record(&self, line: &[u8]) -> bool {
        if matches!(line.trim_ascii(), b"unsolvable" | b"multiple" | b"gave-up" | b"invalid") {
            return true;
        }
        // So short a line, as a grid's row is, could only be what a spreadsheet has made of a board.
        if line.len() < self.damaged_length().min(81) && memchr::memchr2(b'e', b'E', line).is_none() {
            return false;
        }
        // A row of candidates may have as many digits as half a board.
        if self.marks && matches!(Row::new(self, line, Blanks::default()), Row::Cells(row) if row.has_marks) {
            return false;
        }
        let cells = self.size.cells();
        let marks = self.count_digits(line) + memchr::memchr_iter(b'.', line).count();
        let blanks_are_spaces = (cells * 3 / 4..=cells).contains(&line.len())
            && marks > cells / 5
            && self.size.side() >= 9
            && self.count(line) + memchr::memchr_iter(b' ', line).count() == line.len();
        let line = line.trim_ascii();
        let is_decoration = marks < 8 && !tokens(line).any(|token| token.text.len() == cells);
        blanks_are_spaces || (!is_decoration && !is_comment(line) && self.find(line).is_some())
    }

    /// The line's puzzle: its first board, unless that is a full grid and so may only be the solution of
    /// something else on the line.
    pub(crate) fn puzzle(&self, line: &[u8]) -> Option<Found> {
        let mut boards = self.boards_on(line);
        let first = boards.next()?;
        if !first.is_full() {
            return Some(first);
        }
        let before = trim_separators(&line[..first.span.start]);
        if before.len() >= self.size.cells() || tokens(before).any(|word| self.is_damaged_board(word.text)) {
            return Some(Found { board: Err(self.why_not(before)), span: 0..first.span.start, ..first });
        }
        Some(boards.find(|other| !other.is_full()).unwrap_or(first))
    }

    /// The one other board on the line of a `puzzle`.
    pub(crate) fn answer(&self, line: &[u8], puzzle: &Found) -> Result<AnyGrid, ParseError> {
        let mut others = self.boards_on(line).filter(|other| other.span.start != puzzle.span.start);
        match (others.next(), others.next()) {
            (Some(_), Some(_)) => Err(ParseError::Malformed("several boards on the line could be it".into())),
            (only, _) => only.map_or(Err(ParseError::NoBoard), |only| only.board).or_else(|fault| {
                self.seek(Seek::Answer, &line[puzzle.span.end..]).filter(Result::is_ok).unwrap_or(Err(fault))
            }),
        }
    }

    /// Every board on a line, whole or damaged.
    pub(crate) fn boards_on(&self, line: &[u8]) -> impl Iterator<Item = Found> {
        let mut at = 0;
        iter::from_fn(move || {
            let mut found = (at < line.len()).then(|| self.find(&line[at..]))??;
            found.span = at + found.span.start..at + found.span.end;
            at = if found.ends_file { line.len() } else { found.span.end };
            Some(found)
        })
    }

    /// The line's first unbroken run of about half a board or more, or else cells spaced out, or else
    /// whatever is mostly cells. Other text gives `None`.
    pub(crate) fn find(&self, line: &[u8]) -> Option<Found> {
        let least = self.damaged_length();
        if line.len() < least {
            return self.remains(line, &tokens(line).collect::<Vec<_>>());
        }
        let has_run = |word: &Token| {
            let mut runs = word.text.split(|&byte| self.of_char(byte.into()).is_none());
            word.text.len() >= least
                && (word.leading_cells(self).0 >= least || runs.any(|run| run.len() >= least))
        };
        if let Some(marks) = self.marks.then(|| groups_of_marks(line)).flatten() {
            return Some(marks);
        }
        if let Some(word) = tokens(line).find(has_run) {
            return Some(self.run(line, word));
        }
        let words: Vec<Token> = tokens(line).collect();
        self.spaced(line, &words).or_else(|| self.remains(line, &words))
    }

    /// Why text in which no board was found is not one.
    pub(crate) fn why_not(&self, text: &[u8]) -> ParseError {
        self.board(text).err().unwrap_or(ParseError::NoBoard)
    }

    fn run(&self, line: &[u8], word: Token) -> Found {
        let (cells, (count, length)) = (self.size.cells(), word.leading_cells(self));
        let (run, after) = word.text.split_at(length);
        let ends_file = after.starts_with(b"Z");
        let whole = |board| Found { board, span: word.start..word.start + length, ends_file };
        let wrong_length = ParseError::Length { found: count, expected: cells };
        let other_kind = (count != cells && count != 2 * 81).then(|| self.other_kind(word.text)).flatten();
        if after.is_empty() || ends_file {
            match self.marks.then(|| marks::of_places(run)).flatten() {
                Some(marks) => return whole(Ok(marks)),
                None if count == cells => return whole(self.board(run)),
                // Several boards may be run together.
                None if cells == 81
                    && count > 0
                    && count.is_multiple_of(81)
                    && other_kind.is_none()
                    && !self.marks =>
                {
                    return whole(Err(wrong_length));
                }
                None => {}
            }
        }
        let fault = other_kind.or_else(|| word.foreign(self, line).filter(|_| after != b"Z"));
        let no_marks = || ParseError::Malformed("a candidate is out of its place".into());
        let fault = fault
            .unwrap_or_else(|| if self.marks && count == marks::PLACES { no_marks() } else { wrong_length });
        Found::new(Err(fault), word.start..word.end())
    }

    /// The first series of equal groups, of one cell or a box's or a row's, that holds about half a board.
    fn spaced(&self, line: &[u8], words: &[Token]) -> Option<Found> {
        let mut words = words.to_vec();
        let last = words.last_mut()?;
        let z = last.text.len() > 1 && last.text.ends_with(b"Z");
        last.text = &last.text[..last.text.len() - usize::from(z)];
        let end = last.end();

        let sizes = [1, self.size.box_columns(), self.size.side()];
        let size = |word: &Token| word.size(self).filter(|size| sizes.contains(size));
        let mut series = words.chunk_by(|a, b| size(a).is_some() && size(a) == size(b));
        let groups = series
            .find(|groups| size(&groups[0]).is_some_and(|n| n * groups.len() >= self.damaged_length()))?;
        let groups = without_labels(line, groups);
        let span = groups[0].start..groups[groups.len() - 1].end();
        let mut list = List::new(self);
        groups.iter().for_each(|group| list.push_word(group.text));
        let (found, expected) = (list.len(), self.size.cells());
        if found == expected
            && !self.is_part_of_larger(words.iter().filter(|word| is_any_cell(word.text)).count())
        {
            return Some(Found { board: list.finish(), ends_file: z && span.end == end, span });
        }
        if found == expected {
            return Some(Found::new(
                Err(self.other_kind(line).unwrap_or(ParseError::NoBoard)),
                0..line.len(),
            ));
        }
        let stray = words.iter().find(|word| word.start >= span.end).filter(|word| word.text.len() == 1);
        let stray = stray.and_then(|word| word.foreign(self, line)).filter(|_| found < expected);
        Some(Found::new(
            Err(self.other_kind(line).or(stray).unwrap_or(ParseError::Length { found, expected })),
            span,
        ))
    }

    /// Whether a line with so many spaced cells, of any size, holds a board of a larger size or its remains.
    fn is_part_of_larger(&self, cells: usize) -> bool {
        let is_larger = |cells| Size::of_cells(cells).is_some_and(|size| size.side() > self.size.side());
        is_larger(cells) || (self.size.side() < 9 && cells > 2 * self.size.cells() + self.size.side())
    }

    /// What is left of a board on a line that has neither a run nor a series of cells.
    fn remains(&self, line: &[u8], words: &[Token]) -> Option<Found> {
        let whole_line = |fault| Some(Found::new(Err(fault), 0..line.len()));
        let lost = words.iter().find_map(|word| damage::spreadsheet_number(word.text));
        if let Some(fault) = lost.or_else(|| (line.len() >= 81).then(|| self.other_kind(line))?) {
            return whole_line(fault);
        }
        let mostly_cells = |text: &[u8], length: usize| {
            length >= self.damaged_length()
                && self.count(text) >= self.damaged_length().max((length * 3).div_ceil(4))
        };
        let is_damaged =
            |word: &&Token| mostly_cells(word.text, word.text.len()) || self.has_strange_blanks(word.text);
        if let Some(word) = words.iter().find(is_damaged) {
            return Some(Found::new(Err(word.foreign(self, line)?), word.start..word.end()));
        }
        mostly_cells(line, words.iter().map(|word| word.text.len()).sum())
            .then(|| whole_line(self.why_not(line)))?
    }
}

fn is_any_cell(word: &[u8]) -> bool {
    matches!(word, [_] | [b'-' | b'1' | b'2', b'0'..=b'9'])
}

/// A series of 81 groups of candidates.
fn groups_of_marks(line: &[u8]) -> Option<Found> {
    let words: Vec<Token> = tokens(line).collect();
    let is_group = |word: &Token| marks::of_group(word.text).is_some();
    let groups = words.chunk_by(|a, b| is_group(a) && is_group(b)).find(|groups| groups.len() == 81)?;
    let span = groups[0].start..groups[80].end();
    marks::of_line(&line[span.clone()]).map(|marks| Found::new(Ok(marks), span))
}

/// A number at either end, set off by a gap that parts no other groups, is a label or a rating.
fn without_labels<'a>(line: &[u8], groups: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let gap = |pair: &[Token]| {
        let between = &line[pair[0].end()..pair[1].start];
        (between.trim_ascii_start().first(), between.len(), between[0] == b'\t')
    };
    let inner = &groups[1..groups.len() - 1];
    let is_usual = |pair: &[Token]| inner.len() < 3 || inner.windows(2).any(|inner| gap(inner) == gap(pair));
    let (first, last) = (is_usual(&groups[..2]), is_usual(&groups[groups.len() - 2..]));
    &groups[usize::from(!first)..groups.len() - usize::from(!last)]
}
