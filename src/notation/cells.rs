//! The one decoder of cells, for text, JSON and arrays alike.
//!
//! A cell is first given a code, which still tells one kind of blank from another. Whether a kind is a
//! blank at all depends on the rest of the board, so that is settled last.

use super::tokens::chars;
use crate::model::{Grid, ParseError};

/// A digit's own value, `ZERO`, or one of the other kinds of blank from `BLANK` up.
pub type Code = u8;

const ZERO: Code = 0;
/// `.`, `_`, `-`, `*`, or a missing value.
pub const BLANK: Code = 32;
const MINUS_ONE: Code = 33;
/// These are blanks only in a board that has no other kind; elsewhere they are typing errors.
const RARE_BLANKS: [char; 4] = ['x', 'X', '?', '·'];
const FIRST_RARE: Code = 34;
pub const NO_CELL: Code = 255;

/// The code of each character of Latin-1.
static CODES: [Code; 256] = {
    let (mut codes, mut i) = ([NO_CELL; 256], 0);
    while i < 10 {
        codes[b'0' as usize + i] = i as Code;
        codes[b"._-*"[i % 4] as usize] = BLANK;
        codes[RARE_BLANKS[i % 4] as usize] = FIRST_RARE + (i % 4) as Code;
        i += 1;
    }
    codes
};

#[inline]
pub fn of_char(c: char) -> Option<Code> {
    CODES.get(c as usize).copied().filter(|&code| code != NO_CELL)
}

/// The code of a number, or `NO_CELL`. NaN is a missing value.
#[inline]
pub fn of_number(number: f64) -> Code {
    match number as u8 {
        digit @ 0..=9 if f64::from(digit) == number => digit,
        _ if number == -1.0 => MINUS_ONE,
        _ if number.is_nan() => BLANK,
        _ => NO_CELL,
    }
}

/// The same for a whole number, in a form that becomes vector code.
#[inline]
pub fn of_integer(number: i64) -> Code {
    match number {
        0..=9 => number as Code,
        -1 => MINUS_ONE,
        _ => NO_CELL,
    }
}

/// The code of text that is just one cell: `5`, `+5`, `5.0`, `**5**`, `-1`, `null`, or nothing at all.
#[inline]
pub fn of_word(word: &[u8]) -> Option<Code> {
    match word {
        [byte] | [b'+', byte @ b'1'..=b'9'] | [0xc2, byte @ 0xb7] => of_char(char::from(*byte)),
        b"" | b"null" | b"None" | b"nan" | b"NaN" | b"NA" => Some(BLANK),
        [b'*', b'*', digit @ b'1'..=b'9', b'*', b'*'] => Some(digit - b'0'),
        [b'-', b'1', rest @ ..] if is_no_fraction(rest) => Some(MINUS_ONE),
        [digit @ b'0'..=b'9', rest @ ..] if is_no_fraction(rest) => Some(digit - b'0'),
        _ => None,
    }
}

/// Whether the text after a number's units leaves it whole, as `.0` does.
fn is_no_fraction(text: &[u8]) -> bool {
    match text.strip_suffix(b"e+00").unwrap_or(text) {
        [b'.', zeros @ ..] => zeros.iter().all(|&byte| byte == b'0'),
        other => other.is_empty(),
    }
}

/// The characters of some text, less the `+` with which HoDoKu marks a digit that was filled in.
pub fn marks(text: &[u8]) -> impl Iterator<Item = char> {
    let mut chars = chars(text).peekable();
    std::iter::from_fn(move || match chars.next()? {
        '+' => chars.next_if(|next| ('1'..='9').contains(next)).or(Some('+')),
        other => Some(other),
    })
}

/// How many of a text's characters are cells.
pub fn count(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| CODES[usize::from(byte)] != NO_CELL).count()
}

/// Reads exactly 81 characters of one byte each, if they are a board.
#[inline(always)]
pub fn unbroken(text: &[u8; 81]) -> Option<Grid> {
    // No early exit and only the two usual blanks, so that the loop becomes vector code.
    let (mut digits, mut unusual) = (*text, 0);
    for byte in &mut digits {
        *byte = if *byte == b'.' { 0 } else { byte.wrapping_sub(b'0') };
        unusual |= byte.saturating_sub(9);
    }
    if unusual == 0 { Some(Grid(digits)) } else { with_other_blanks(text) }
}

fn with_other_blanks(text: &[u8; 81]) -> Option<Grid> {
    of_char(text[0].into())?;
    resolve(&text.map(|byte| CODES[usize::from(byte)])).ok()
}

/// Reads 81 little-endian integers of 1, 2, 4 or 8 bytes each.
#[inline]
pub fn little_endian(bytes: &[u8], signed: bool) -> Result<Grid, ParseError> {
    // Bytes that are all digits are a board as they stand.
    if let Some(grid) = bytes.try_into().ok().and_then(|digits| Grid::from_digits(digits).ok()) {
        return Ok(grid);
    }
    match (bytes.len() / 81, bytes.len() % 81) {
        (1, 0) => integers::<1>(bytes, signed),
        (2, 0) => integers::<2>(bytes, signed),
        (4, 0) => integers::<4>(bytes, signed),
        (8, 0) => integers::<8>(bytes, signed),
        _ => Err(ParseError::Length(bytes.len())),
    }
}

fn integers<const WIDTH: usize>(bytes: &[u8], signed: bool) -> Result<Grid, ParseError> {
    let spare_bits = 64 - 8 * WIDTH;
    let mut codes = [NO_CELL; 81];
    for (code, integer) in codes.iter_mut().zip(bytes.as_chunks::<WIDTH>().0) {
        let mut wide = [0; 8];
        wide[..WIDTH].copy_from_slice(integer);
        let number = (i64::from_le_bytes(wide) << spare_bits) >> spare_bits;
        // An unsigned number with its top bit set is too large, not negative.
        *code = if signed || number >= 0 { of_integer(number) } else { NO_CELL };
    }
    resolve(&codes)
}

/// The board that 81 codes stand for.
#[inline]
pub fn resolve(codes: &[Code; 81]) -> Result<Grid, ParseError> {
    let most = codes.iter().fold(0, |most, &code| most.max(code));
    if most > BLANK {
        check_blanks(codes, most)?;
    }
    Ok(Grid(codes.map(|code| if code < BLANK { code } else { 0 })))
}

fn check_blanks(codes: &[Code; 81], most: Code) -> Result<(), ParseError> {
    let cell = || codes.iter().take_while(|&&code| code != most).count() + 1;
    let has_other = || codes.iter().any(|&code| code == ZERO || (BLANK..most).contains(&code));
    match most {
        NO_CELL => Err(ParseError::NotADigit(cell())),
        MINUS_ONE if codes.contains(&ZERO) => Err(ParseError::MinusOneAndZero),
        FIRST_RARE.. if has_other() => {
            Err(ParseError::MixedBlanks { found: RARE_BLANKS[usize::from(most - FIRST_RARE)], cell: cell() })
        }
        _ => Ok(()),
    }
}

/// A board's cells as they come, perhaps in rows.
pub struct Cells {
    codes: [Code; 81],
    count: usize,
    rows: usize,
    row_start: usize,
    /// The first row that has not nine cells.
    odd_row: Option<ParseError>,
}

impl Default for Cells {
    fn default() -> Cells {
        Cells { codes: [0; 81], count: 0, rows: 0, row_start: 0, odd_row: None }
    }
}

impl Cells {
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn push(&mut self, code: Code) {
        if let Some(slot) = self.codes.get_mut(self.count) {
            *slot = code;
        }
        self.count += 1;
    }

    pub fn extend(&mut self, codes: &[Code]) {
        if let Some(slots) = self.codes.get_mut(self.count..self.count + codes.len()) {
            slots.copy_from_slice(codes);
        }
        self.count += codes.len();
    }

    /// Adds a word that is one cell, or else a cell for each of its characters.
    #[inline]
    pub fn push_word(&mut self, word: &[u8]) {
        match of_word(word) {
            Some(code) => self.push(code),
            None => marks(word).for_each(|c| self.push(of_char(c).unwrap_or(NO_CELL))),
        }
    }

    pub fn end_row(&mut self) {
        let length = self.count - self.row_start;
        (self.rows, self.row_start) = (self.rows + 1, self.count);
        if length != 9 && self.odd_row.is_none() {
            self.odd_row = Some(ParseError::row_length(self.rows, length));
        }
    }

    pub fn finish(self) -> Result<Grid, ParseError> {
        match self.odd_row {
            Some(fault) if self.rows == 9 || (self.rows > 1 && self.count == 81) => Err(fault),
            _ if self.count == 81 => resolve(&self.codes),
            _ => Err(super::damage::wrong_size(self.count)),
        }
    }
}
