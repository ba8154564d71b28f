//! Finds the board on a line that may hold other text too.

use super::cells::{self, Cells};
use super::damage::{self, DAMAGED_BOARD};
use super::tokens::{Token, is_separator, is_space, span, tokens};
use super::value::MAX_RECORD;
use crate::model::{Grid, ParseError};
use std::{iter, ops::Range};

/// A board, whole or damaged, and where it is on its line.
#[derive(Clone)]
pub struct Found {
    pub board: Result<Grid, ParseError>,
    pub span: Range<usize>,
    /// Whether the `Z` that ends a file comes straight after it.
    pub ends_file: bool,
}

impl Found {
    fn new(board: Result<Grid, ParseError>, span: Range<usize>) -> Found {
        Found { board, span, ends_file: false }
    }

    fn is_full(&self) -> bool {
        self.board.as_ref().is_ok_and(|board| board.clues() == 81)
    }

    /// Whether it is several boards with nothing between them.
    pub fn is_several(&self) -> bool {
        self.board == Err(ParseError::Length(self.span.len())) && self.span.len().is_multiple_of(81)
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

/// Whether a line is a board, whole or damaged, or the word that ninefold prints in place of one; and
/// not a comment, a title or the rule under one.
pub fn is_record(line: &[u8]) -> bool {
    let marks = line.iter().filter(|&&byte| byte == b'.' || byte.is_ascii_digit()).count();
    let blanks_are_spaces = (60..=81).contains(&line.len())
        && marks >= 17
        && cells::count(line) + memchr::memchr_iter(b' ', line).count() == line.len();
    let line = line.trim_ascii();
    let is_decoration = marks < 8 && !tokens(line).any(|token| token.text.len() == 81);
    let is_word = matches!(line, b"unsolvable" | b"multiple" | b"invalid");
    is_word || blanks_are_spaces || (!is_decoration && !is_comment(line) && find(line).is_some())
}

/// The line's puzzle: its first board, unless that is a full grid and so may only be the solution of
/// something else on the line.
pub fn puzzle(line: &[u8]) -> Option<Found> {
    let mut boards = boards(line);
    let first = boards.next()?;
    if !first.is_full() {
        return Some(first);
    }
    let before = trim_separators(&line[..first.span.start]);
    if before.len() >= 81 || tokens(before).any(|word| damage::is_damaged_board(word.text)) {
        return Some(Found { board: Err(why_not(before)), span: 0..first.span.start, ..first });
    }
    Some(boards.find(|other| !other.is_full()).unwrap_or(first))
}

/// The one other board on the line of a `puzzle`.
pub fn answer(line: &[u8], puzzle: &Found) -> Result<Grid, ParseError> {
    let mut others = boards(line).filter(|other| other.span.start != puzzle.span.start);
    match (others.next(), others.next()) {
        (Some(_), Some(_)) => Err(ParseError::Malformed("several boards on the line could be it".into())),
        (only, _) => only.ok_or(ParseError::NoBoard)?.board,
    }
}

/// Every board on a line, whole or damaged.
pub fn boards(line: &[u8]) -> impl Iterator<Item = Found> {
    let mut at = 0;
    iter::from_fn(move || {
        let mut found = (at < line.len()).then(|| find(&line[at..]))??;
        found.span = at + found.span.start..at + found.span.end;
        at = if found.ends_file { line.len() } else { found.span.end };
        Some(found)
    })
}

/// The line's first unbroken run of 40 or more cells, or else cells spaced out, or else whatever is
/// mostly cells. Other text gives `None`.
pub fn find(line: &[u8]) -> Option<Found> {
    let has_run = |word: &Token| {
        let mut runs = word.text.split(|&byte| cells::of_char(byte.into()).is_none());
        word.text.len() >= DAMAGED_BOARD
            && (word.leading_cells().0 >= DAMAGED_BOARD || runs.any(|run| run.len() >= DAMAGED_BOARD))
    };
    if let Some(word) = tokens(line).find(has_run) {
        return Some(unbroken(line, word));
    }
    let words: Vec<Token> = tokens(line).collect();
    spaced(line, &words).or_else(|| remains(line, &words))
}

/// Why text in which no board was found is not one.
pub fn why_not(text: &[u8]) -> ParseError {
    super::board(text).err().unwrap_or(ParseError::NoBoard)
}

fn unbroken(line: &[u8], word: Token) -> Found {
    let (count, length) = word.leading_cells();
    let (run, after) = word.text.split_at(length);
    let ends_file = after.starts_with(b"Z");
    let is_whole = count > 0 && count.is_multiple_of(81) && (after.is_empty() || ends_file);
    let other_kind = (word.text.len() > 2 * 81).then(|| damage::other_kind(word.text)).flatten();
    if is_whole && other_kind.is_none() {
        let board = if count == 81 { super::board(run) } else { Err(ParseError::Length(count)) };
        return Found { board, span: word.start..word.start + length, ends_file };
    }
    let fault = other_kind.or_else(|| word.foreign(line).filter(|_| after != b"Z"));
    Found::new(Err(fault.unwrap_or(ParseError::Length(count))), word.start..word.end())
}

/// The first series of equal groups of 1, 3 or 9 cells that holds 40 or more.
fn spaced(line: &[u8], words: &[Token]) -> Option<Found> {
    let mut words = words.to_vec();
    let last = words.last_mut()?;
    let z = last.text.len() > 1 && last.text.ends_with(b"Z");
    last.text = &last.text[..last.text.len() - usize::from(z)];
    let end = last.end();

    let size = |word: &Token| word.size().filter(|size| matches!(size, 1 | 3 | 9));
    let mut series = words.chunk_by(|a, b| size(a).is_some() && size(a) == size(b));
    let groups = series.find(|groups| size(&groups[0]).is_some_and(|n| n * groups.len() >= DAMAGED_BOARD))?;
    let groups = without_labels(line, groups);
    let span = groups[0].start..groups[groups.len() - 1].end();
    let mut cells = Cells::default();
    groups.iter().for_each(|group| cells.push_word(group.text));
    if cells.len() == 81 {
        return Some(Found { board: cells.finish(), ends_file: z && span.end == end, span });
    }
    let stray = words.iter().find(|word| word.start >= span.end).filter(|word| word.text.len() == 1);
    let stray = stray.and_then(|word| word.foreign(line)).filter(|_| cells.len() < 81);
    Some(Found::new(Err(damage::other_kind(line).or(stray).unwrap_or(ParseError::Length(cells.len()))), span))
}

/// A number at either end, set off by a gap that parts no other groups, is a label or a rating.
fn without_labels<'a>(line: &[u8], groups: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let gap = |pair: &[Token]| {
        let between = &line[pair[0].end()..pair[1].start];
        (between.trim_ascii_start().first(), between.len(), between[0] == b'\t')
    };
    let is_usual =
        |pair: &[Token]| groups[1..groups.len() - 1].windows(2).any(|inner| gap(inner) == gap(pair));
    let (first, last) = (is_usual(&groups[..2]), is_usual(&groups[groups.len() - 2..]));
    &groups[usize::from(!first)..groups.len() - usize::from(!last)]
}

/// What is left of a board on a line that has neither a run nor a series of cells.
fn remains(line: &[u8], words: &[Token]) -> Option<Found> {
    let whole_line = |fault| Some(Found::new(Err(fault), 0..line.len()));
    let lost = words.iter().find_map(|word| damage::spreadsheet_number(word.text));
    if let Some(fault) = lost.or_else(|| (line.len() >= 81).then(|| damage::other_kind(line))?) {
        return whole_line(fault);
    }
    let mostly_cells = |text: &[u8], length: usize| {
        let cells = cells::count(text);
        cells >= DAMAGED_BOARD && cells * 4 >= length * 3
    };
    let is_damaged =
        |word: &&Token| mostly_cells(word.text, word.text.len()) || damage::has_strange_blanks(word.text);
    if let Some(word) = words.iter().find(is_damaged) {
        return Some(Found::new(Err(word.foreign(line)?), word.start..word.end()));
    }
    mostly_cells(line, words.iter().map(|word| word.text.len()).sum()).then(|| whole_line(why_not(line)))?
}
