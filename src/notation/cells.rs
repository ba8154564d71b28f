//! The one decoder of cells, for text, JSON and arrays alike.
//!
//! A cell is first given a code, which still tells one kind of blank from another. Whether a kind is a
//! blank at all depends on the rest of the board, so that is settled last.

use super::scan::Seek;
use crate::model::{AnyGrid, Boards, CellBuffer, Grid, Grids, ParseError, Size, Symbols};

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

/// How one input writes its boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    /// The size of every board.
    pub size: Size,
    /// What stands for each digit.
    pub symbols: Symbols,
    /// Whether a board may be in pencil marks.
    pub marks: bool,
    /// What is looked for in text that is not simply a board.
    pub(crate) seeks: Seek,
    /// Whether digits are their own figures, so that `5.0` and `12` are cells too.
    figures: bool,
    /// The code of each character of Latin-1.
    codes: [Code; 256],
}

impl Default for Notation {
    fn default() -> Notation {
        Notation::PLAIN
    }
}

impl Notation {
    /// 9x9, in figures.
    pub const PLAIN: Notation = Notation::new(Size::NINE, Symbols::standard(Size::NINE));

    /// It reads the symbols in just their own case.
    pub const fn new(size: Size, symbols: Symbols) -> Notation {
        let (mut codes, series, mut i) = ([NO_CELL; 256], symbols.series(), 0);
        codes[b'0' as usize] = ZERO;
        while i < 4 {
            codes[b"._-*"[i] as usize] = BLANK;
            codes[RARE_BLANKS[i] as usize] = FIRST_RARE + i as Code;
            i += 1;
        }
        let mut figures = true;
        i = 0;
        while i < series.len() {
            codes[series[i] as usize] = i as Code + 1;
            figures &= i >= 9 || series[i] == b'1' + i as u8;
            i += 1;
        }
        Notation { size, symbols, marks: false, seeks: Seek::Nothing, figures, codes }
    }

    pub(super) fn in_either_case(mut self) -> Notation {
        for (&symbol, digit) in self.symbols.series().iter().zip(1..) {
            self.codes[usize::from(symbol.to_ascii_lowercase())] = digit;
            self.codes[usize::from(symbol.to_ascii_uppercase())] = digit;
        }
        self
    }

    /// No boards yet, with room for some.
    pub fn boards(&self, capacity: usize) -> Boards {
        Boards::new(
            if self.marks { Grids::of_marks() } else { Grids::with_capacity(self.size, capacity) },
            self.symbols,
        )
    }

    /// So many boards with no clues, for a job that makes its own.
    pub fn blank_boards(&self, count: usize) -> Boards {
        Boards::new(Grids::from_digits(self.size, vec![0; count * self.size.cells()]), self.symbols)
    }

    /// That of the answers to puzzles in this one. It finds an answer in free text too.
    pub fn of_answers(&self) -> Notation {
        Notation { seeks: Seek::Answer, ..self.bare() }
    }

    /// The same for boards of clues, with nothing around them.
    pub(crate) fn bare(&self) -> Notation {
        Notation { marks: false, seeks: Seek::Nothing, ..*self }
    }

    #[inline]
    pub(crate) fn has_figures(&self) -> bool {
        self.figures
    }

    /// Whether `unbroken_nine` reads its boards.
    #[inline]
    pub(crate) fn is_nine(&self) -> bool {
        self.size == Size::NINE && self.figures
    }

    #[inline]
    pub(crate) fn of_char(&self, c: char) -> Option<Code> {
        self.codes.get(c as usize).copied().filter(|&code| code != NO_CELL)
    }

    /// The code of a number. NaN is a missing value.
    #[inline]
    pub(crate) fn of_number(&self, number: f64) -> Code {
        match number as i64 {
            whole if whole as f64 == number => self.of_integer(whole),
            _ if number.is_nan() => BLANK,
            _ => NO_CELL,
        }
    }

    /// The code of a whole number, in a form that becomes vector code.
    #[inline]
    pub fn of_integer(&self, number: i64) -> Code {
        match number {
            _ if number as u64 <= self.size.side() as u64 => number as Code,
            -1 => MINUS_ONE,
            _ => NO_CELL,
        }
    }

    /// The code of text that is just one cell: `5`, `+5`, `5.0`, `**5**`, `12`, `-1`, `null`, or nothing.
    #[inline]
    pub(crate) fn of_word(&self, word: &[u8]) -> Option<Code> {
        let number = |number: u8, rest: &[u8]| {
            let is_digit = self.figures && usize::from(number) <= self.size.side();
            (is_digit && self.is_no_fraction(rest)).then_some(number)
        };
        match word {
            [byte] | [b'+', byte @ b'1'..=b'9'] | [0xc2, byte @ 0xb7] => self.of_char(char::from(*byte)),
            b"" | b"null" | b"None" | b"nan" | b"NaN" | b"NA" => Some(BLANK),
            [b'*', b'*', bold @ .., b'*', b'*']
                if bold.iter().all(u8::is_ascii_alphanumeric) && !bold.is_empty() =>
            {
                self.of_word(bold)
            }
            [b'-', b'1', rest @ ..] if self.is_no_fraction(rest) => Some(MINUS_ONE),
            [tens @ (b'1' | b'2'), units @ b'0'..=b'9', rest @ ..] => {
                number((tens - b'0') * 10 + units - b'0', rest)
            }
            [units @ b'0'..=b'9', rest @ ..] => number(units - b'0', rest),
            _ => None,
        }
    }

    /// Whether the text after a number's units leaves it whole, as `.0` does. In boxes two cells wide, a
    /// point alone is a blank.
    fn is_no_fraction(&self, text: &[u8]) -> bool {
        match text.strip_suffix(b"e+00").or(text.strip_suffix(b"E+00")).unwrap_or(text) {
            [b'.'] => self.size.side() == 9,
            [b'.', zeros @ ..] => zeros.iter().all(|&byte| byte == b'0'),
            other => other.is_empty(),
        }
    }

    /// How many of a text's characters are cells.
    pub(crate) fn count(&self, text: &[u8]) -> usize {
        text.iter().filter(|&&byte| self.codes[usize::from(byte)] != NO_CELL).count()
    }

    /// How many of them are digits or zeros.
    pub(crate) fn count_digits(&self, text: &[u8]) -> usize {
        text.iter().filter(|&&byte| byte.is_ascii_digit() || self.codes[usize::from(byte)] < BLANK).count()
    }

    /// Reads a character for each cell into `digits`, if all are digits or the usual blanks.
    #[inline]
    pub(crate) fn unbroken_into(&self, text: &[u8], digits: &mut [u8]) -> bool {
        let mut any = 0;
        for (digit, &byte) in digits.iter_mut().zip(text) {
            let code = self.codes[usize::from(byte)];
            any |= code.saturating_sub(BLANK);
            *digit = code % BLANK;
        }
        any == 0
    }

    /// Reads text that is a character of one byte for each cell, if it is a board.
    #[inline(always)]
    pub(crate) fn unbroken(&self, text: &[u8]) -> Option<AnyGrid> {
        if text.len() != self.size.cells() {
            return None;
        }
        let nine = text.try_into().ok().filter(|_| self.figures).and_then(unbroken_nine);
        nine.map(AnyGrid::from).or_else(|| self.by_table(text))
    }

    fn by_table(&self, text: &[u8]) -> Option<AnyGrid> {
        self.of_char(text[0].into())?;
        self.resolve(text.iter().map(|&byte| self.codes[usize::from(byte)]).collect()).ok()
    }

    /// Adds the board that is a little-endian integer of 1, 2, 4 or 8 bytes for each cell.
    #[inline]
    pub fn add_integers(&self, bytes: &[u8], signed: bool, boards: &mut Boards) {
        let cells = self.size.cells();
        let codes = match bytes.len() / cells {
            1 => self.of_integers::<1>(bytes, signed),
            2 => self.of_integers::<2>(bytes, signed),
            4 => self.of_integers::<4>(bytes, signed),
            _ => self.of_integers::<8>(bytes, signed),
        };
        boards.add(match codes.len() {
            found if found == cells => self.resolve(codes),
            found => Err(ParseError::Length { found, expected: cells }),
        });
    }

    #[inline]
    fn of_integers<const WIDTH: usize>(&self, bytes: &[u8], signed: bool) -> CellBuffer {
        let spare_bits = 64 - 8 * WIDTH;
        let mut codes = CellBuffer::from_elem(NO_CELL, bytes.len() / WIDTH);
        for (code, integer) in codes.iter_mut().zip(bytes.as_chunks::<WIDTH>().0) {
            let mut wide = [0; 8];
            wide[..WIDTH].copy_from_slice(integer);
            let number = (i64::from_le_bytes(wide) << spare_bits) >> spare_bits;
            // An unsigned number with its top bit set is too large, not negative.
            *code = if signed || number >= 0 { self.of_integer(number) } else { NO_CELL };
        }
        codes
    }

    /// The board that has these codes, of which there must be one for each cell.
    #[inline]
    pub fn resolve(&self, mut codes: CellBuffer) -> Result<AnyGrid, ParseError> {
        self.resolve_in_place(&mut codes)?;
        Ok(AnyGrid { size: self.size, digits: codes, marks: None })
    }

    /// Turns a board's codes into its digits.
    #[inline]
    pub fn resolve_in_place(&self, codes: &mut [Code]) -> Result<(), ParseError> {
        let most = codes.iter().fold(0, |most, &code| most.max(code));
        if most > BLANK {
            self.check_blanks(codes, most)?;
        }
        if most >= BLANK {
            codes.iter_mut().for_each(|code| *code = if *code < BLANK { *code } else { 0 });
        }
        Ok(())
    }

    fn check_blanks(&self, codes: &[Code], most: Code) -> Result<(), ParseError> {
        let cell = || codes.iter().take_while(|&&code| code != most).count() + 1;
        let has_other = || codes.iter().any(|&code| code == ZERO || (BLANK..most).contains(&code));
        match most {
            NO_CELL => Err(ParseError::NotADigit { cell: cell(), most: self.size.side() }),
            MINUS_ONE if codes.contains(&ZERO) => Err(ParseError::MinusOneAndZero),
            FIRST_RARE.. if has_other() => Err(ParseError::MixedBlanks {
                found: RARE_BLANKS[usize::from(most - FIRST_RARE)],
                cell: cell(),
            }),
            _ => Ok(()),
        }
    }
}

/// Reads a figure or a point for each cell. There is no early exit and no table, so that the loop becomes
/// vector code.
#[inline(always)]
pub fn unbroken_figures<const CELLS: usize>(text: &[u8; CELLS]) -> Option<[u8; CELLS]> {
    let (mut digits, mut unusual) = (*text, 0);
    for byte in &mut digits {
        *byte = if *byte == b'.' { 0 } else { byte.wrapping_sub(b'0') };
        unusual |= byte.saturating_sub(const { CELLS.isqrt() as u8 });
    }
    (unusual == 0).then_some(digits)
}

#[inline(always)]
pub fn unbroken_nine(text: &[u8; 81]) -> Option<Grid> {
    unbroken_figures(text).map(Grid)
}
