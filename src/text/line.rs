//! Finds the board on a line that may hold other text too.

use super::tokens::{Token, is_separator, is_space, span, tokens};
use super::{DAMAGED_BOARD, count_cells, gather, other_kind, spreadsheet_number};
use crate::error::ParseError;
use crate::grid::{Grid, is_cell};
use std::ops::Range;

/// What a line holds.
pub enum Held<'a> {
    /// The cells of one board, or of several run together.
    Run(&'a [[u8; 81]]),
    /// A board whose cells are spaced out.
    Spaced(Grid),
    Damaged(ParseError),
}

/// A board, whole or damaged, and where it is on its line.
pub struct Found<'a> {
    pub held: Held<'a>,
    pub span: Range<usize>,
    /// Whether the `Z` that ends a file comes straight after it.
    pub ends_file: bool,
}

impl Found<'_> {
    /// The board, where there is room for just one.
    pub fn only_board(self) -> Result<Grid, ParseError> {
        match self.held {
            Held::Run(boards) => Grid::from_bytes(boards.as_flattened()),
            Held::Spaced(grid) => Ok(grid),
            Held::Damaged(fault) => Err(fault),
        }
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
        && count_cells(line) + memchr::memchr_iter(b' ', line).count() == line.len();
    let line = line.trim_ascii();
    let is_decoration = marks < 8 && !tokens(line).any(|token| token.text.len() == 81);
    let is_word = matches!(line, b"unsolvable" | b"multiple" | b"invalid");
    is_word || blanks_are_spaces || (!is_decoration && !is_comment(line) && find(line).is_some())
}

/// The line's board: the first unbroken run of 40 or more cells, or else cells spaced out, or else
/// whatever is mostly cells. Other text gives `None`.
pub fn find(line: &[u8]) -> Option<Found<'_>> {
    let damaged = |fault, span| Found { held: Held::Damaged(fault), span, ends_file: false };
    let has_run = |token: &Token| {
        token.leading_cells() >= DAMAGED_BOARD
            || token.text.split(|&byte| !is_cell(byte)).any(|run| run.len() >= DAMAGED_BOARD)
    };
    if let Some(token) = tokens(line).find(has_run) {
        return Some(unbroken(line, token).unwrap_or_else(|fault| damaged(fault, token.start..token.end())));
    }
    let words: Vec<Token> = tokens(line).collect();
    if let Some(found) = spaced(line, &words) {
        return Some(found);
    }
    let lost = words.iter().find_map(|word| spreadsheet_number(word.text));
    if let Some(fault) = lost.or_else(|| other_kind(line).filter(|_| line.len() >= 81)) {
        return Some(damaged(fault, 0..line.len()));
    }
    let mostly_cells = |text: &[u8], length: usize| {
        let cells = count_cells(text);
        cells >= DAMAGED_BOARD && cells * 4 >= length * 3
    };
    if let Some(word) = words.iter().find(|word| mostly_cells(word.text, word.text.len())) {
        return Some(damaged(word.foreign(line)?, word.start..word.end()));
    }
    let fault = || super::board(line).err().unwrap_or(ParseError::NoBoard);
    let length = words.iter().map(|word| word.text.len()).sum();
    // A board that has letters for blanks is mostly not cells, but it is no title either.
    let lettered = || words.iter().find(|word| word.text.len() == 81 && count_cells(word.text) >= 17);
    let fault = if mostly_cells(line, length) { fault() } else { lettered()?.foreign(line)? };
    Some(damaged(fault, 0..line.len()))
}

/// Why a line in which [`find`] found nothing is not a board.
pub fn why_not(line: &[u8]) -> ParseError {
    super::board(line).err().unwrap_or(ParseError::NoBoard)
}

fn unbroken<'a>(line: &[u8], token: Token<'a>) -> Result<Found<'a>, ParseError> {
    let (cells, after) = token.text.split_at(token.leading_cells());
    let (boards, odd) = cells.as_chunks();
    let ends_file = after.starts_with(b"Z");
    if let Some(kind) = (token.text.len() > 2 * 81).then(|| other_kind(token.text)).flatten() {
        return Err(kind);
    }
    if !boards.is_empty() && odd.is_empty() && (after.is_empty() || ends_file) {
        return Ok(Found {
            held: Held::Run(boards),
            span: token.start..token.start + cells.len(),
            ends_file,
        });
    }
    Err(token.foreign(line).filter(|_| after != b"Z").unwrap_or(ParseError::Length(cells.len())))
}

/// The first series of equal groups of 1, 3 or 9 cells that holds 40 or more.
fn spaced<'a>(line: &[u8], words: &[Token]) -> Option<Found<'a>> {
    let mut words = words.to_vec();
    let last = words.last_mut()?;
    let z = last.text.len() > 1 && last.text.ends_with(b"Z");
    last.text = &last.text[..last.text.len() - usize::from(z)];
    let end = last.end();

    let size =
        |word: &Token| Some(word.text.len()).filter(|&n| matches!(n, 1 | 3 | 9) && word.leading_cells() == n);
    let mut series = words.chunk_by(|a, b| size(a).is_some() && size(a) == size(b));
    let mut groups =
        series.find(|groups| size(&groups[0]).is_some_and(|n| n * groups.len() >= DAMAGED_BOARD))?;
    // A number set off by a gap that parts no other groups is a label or a rating, not a cell.
    let marks = |pair: &[Token]| line[pair[0].end()..pair[1].start].trim_ascii_start().first().copied();
    let gap = |pair: &[Token]| (marks(pair), pair[1].start - pair[0].end(), line[pair[0].end()] == b'\t');
    let inner: Vec<_> = groups[1..groups.len() - 1].windows(2).map(gap).collect();
    if !inner.contains(&gap(&groups[..2])) {
        groups = &groups[1..];
    }
    if !inner.contains(&gap(&groups[groups.len() - 2..])) {
        groups = &groups[..groups.len() - 1];
    }
    let span = groups[0].start..groups[groups.len() - 1].end();
    Some(match groups.len() * groups[0].text.len() {
        81 => Found { held: Held::Spaced(gather(groups)), ends_file: z && span.end == end, span },
        cells => {
            let stray = words.iter().find(|word| word.start >= span.end).filter(|word| word.text.len() == 1);
            let stray = stray.and_then(|word| word.foreign(line)).filter(|_| cells < 81);
            let fault = other_kind(line).or(stray).unwrap_or(ParseError::Length(cells));
            Found { held: Held::Damaged(fault), span, ends_file: false }
        }
    })
}
