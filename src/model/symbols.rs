//! The characters that stand for digits.

use super::{Error, Size};
use std::str::FromStr;

/// The character for each digit. By default they are `1` to `9` and then `A` to `P`.
///
/// ```
/// let hexadecimal: ninefold::Symbols = "0123456789ABCDEF".parse()?;
/// assert_eq!(hexadecimal.size().side(), 16);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols {
    /// By digit, from `.` for a blank. It has 32, so that a masked digit needs no check of bounds.
    characters: [u8; 32],
    size: Size,
}

impl Symbols {
    /// The default symbols.
    pub const fn standard(size: Size) -> Symbols {
        Symbols::from_series(b"123456789ABCDEFGHIJKLMNOP", size)
    }

    /// The first of some characters, of which there must be enough.
    pub(crate) const fn from_series(series: &[u8], size: Size) -> Symbols {
        let (mut characters, mut digit) = ([b'.'; 32], 0);
        while digit < size.side() {
            characters[digit + 1] = series[digit];
            digit += 1;
        }
        Symbols { characters, size }
    }

    /// The size that has as many digits.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The symbols, that of 1 first.
    pub(crate) const fn series(&self) -> &[u8] {
        self.characters.split_at(1).1.split_at(self.size.side()).0
    }

    /// The character for a digit, or `.` for 0.
    #[inline]
    pub(crate) fn of(&self, digit: u8) -> u8 {
        self.characters[usize::from(digit) % 32]
    }

    /// Adds a character for each of some digits.
    #[inline(always)]
    pub(crate) fn write(&self, digits: &[u8], out: &mut Vec<u8>) {
        match digits.len() {
            81 if self.characters[1..10] == *b"123456789" => write_figures::<81>(digits, out),
            36 if self.characters[1..7] == *b"123456" => write_figures::<36>(digits, out),
            16 if self.characters[1..5] == *b"1234" => write_figures::<16>(digits, out),
            _ => out.extend(digits.iter().map(|&digit| self.of(digit))),
        }
    }
}

/// With a constant length and no table, this becomes vector code.
#[inline(always)]
fn write_figures<const CELLS: usize>(digits: &[u8], out: &mut Vec<u8>) {
    let figure = |cell: usize| if digits[cell] == 0 { b'.' } else { b'0' + digits[cell] };
    out.extend_from_slice(&std::array::from_fn::<u8, CELLS, _>(figure));
}

impl Default for Symbols {
    fn default() -> Symbols {
        Symbols::standard(Size::NINE)
    }
}

impl FromStr for Symbols {
    type Err = Error;

    /// Reads a letter or a figure for each digit, in order.
    fn from_str(text: &str) -> Result<Symbols, Error> {
        let series = text.as_bytes();
        let repeats =
            |at: usize| series[..at].iter().any(|earlier| earlier.eq_ignore_ascii_case(&series[at]));
        if !series.iter().all(u8::is_ascii_alphanumeric)
            || (0..series.len()).any(repeats)
            || text.contains('Z')
        {
            return Err(Error::Impossible(format!(
                "symbols are different figures or letters, but not Z; {text:?} is not"
            )));
        }
        Ok(Symbols::from_series(series, Size::new(series.len())?))
    }
}
