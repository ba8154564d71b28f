//! Says what became of text that is not a board.

use super::cells;
use super::tokens::tokens;
use crate::model::ParseError;

/// Text with this many cells is a board, whole or damaged.
pub const DAMAGED_BOARD: usize = 40;

/// Whether text that is not a board was meant to be one: mostly cells, a board's length with some other
/// mark for a blank, or a number that a spreadsheet has made of one.
pub fn is_damaged_board(text: &[u8]) -> bool {
    if text.len() < DAMAGED_BOARD {
        return spreadsheet_number(text).is_some();
    }
    let cells = cells::count(text);
    let (words, length) =
        tokens(text).fold((0, 0), |(words, length), word| (words + 1, length + word.text.len()));
    let one_board = words == 1 || (words >= 9 && cells < 2 * 81);
    (one_board && cells >= DAMAGED_BOARD && cells * 10 >= length * 9) || has_strange_blanks(text)
}

/// Whether a word is 81 of the digits and one other character.
pub fn has_strange_blanks(word: &[u8]) -> bool {
    let mut blanks = word.iter().filter(|byte| !byte.is_ascii_digit());
    let first = blanks.next();
    word.len() == 81 && cells::count(word) >= 17 && blanks.all(|blank| Some(blank) == first)
}

/// Whether a line is what is left of a board that was cut short, rather than a count, a date or a rule.
pub fn is_fragment(line: &[u8]) -> bool {
    let (cells, digits) = (cells::count(line), line.iter().filter(|byte| byte.is_ascii_digit()).count());
    let only_cells = tokens(line).map(|word| word.text.len()).sum::<usize>() == cells;
    let has_blanks = line.windows(2).any(|pair| pair == b"..");
    only_cells && ((digits >= 1 && has_blanks) || (digits >= 5 && cells >= 20))
}

/// Recognises what is left of 81 digits after a trip through floating point, such as `4.30021E+78`.
pub fn spreadsheet_number(text: &[u8]) -> Option<ParseError> {
    let text = str::from_utf8(text).ok().filter(|text| text.len() < 30 && text.contains(['e', 'E']))?;
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (text.contains(['+', '.']) && (1e30..1e82).contains(&number))
        .then(|| ParseError::Spreadsheet(text.into()))
}

/// Recognises a 4x4 or 16x16 board or pencil marks, on one line or many.
pub fn other_kind(text: &[u8]) -> Option<ParseError> {
    let words: Vec<&[u8]> = tokens(text).map(|token| token.text).take(730).collect();
    let symbols = words.concat();
    let is_blank = |byte: &u8| b".0_-*".contains(byte);
    let below_17 = |word: &&[u8]| matches!(word, [b'1', b'0'..=b'6']) || cells::of_word(word).is_some();
    let is_mark = |(byte, mark): (&u8, u8)| *byte == mark || is_blank(byte);
    let kind = match symbols.len() {
        16 if symbols.iter().all(|byte| is_blank(byte) || b"1234".contains(byte)) => "a 4x4 Sudoku",
        256 if symbols
            .iter()
            .all(|byte| is_blank(byte) || matches!(byte | 32, b'1'..=b'9' | b'a'..=b'p')) =>
        {
            "a 16x16 Sudoku"
        }
        _ if words.len() == 256 && words.iter().all(below_17) => "a 16x16 Sudoku",
        729 if symbols.iter().zip((b'1'..=b'9').cycle()).all(is_mark) && !symbols.iter().all(is_blank) => {
            "pencil marks (729 cells)"
        }
        _ => return None,
    };
    Some(ParseError::OtherKind(kind))
}

/// The fault of a list that has some number of cells other than 81.
pub fn wrong_size(cells: usize) -> ParseError {
    match cells {
        0 => ParseError::NoBoard,
        16 => ParseError::OtherKind("a 4x4 Sudoku"),
        256 => ParseError::OtherKind("a 16x16 Sudoku"),
        _ => ParseError::Length(cells),
    }
}
