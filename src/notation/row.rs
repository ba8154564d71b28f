//! Tells what one line of a nine-row grid is.

use super::cells::{self, BLANK, Code};
use super::tokens::{is_separator, is_space, tokens};

/// What a file uses as blanks, which decides whether a line without digits is a row or a frame.
#[derive(Clone, Copy, Default)]
pub struct Blanks {
    /// For `-`, `_` and `*`.
    marks: [bool; 3],
    empty_fields: bool,
}

impl Blanks {
    const MARKS: [char; 3] = ['-', '_', '*'];

    /// Looks at the rows that have a digit, since no frame does.
    pub fn used_in<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Blanks {
        let mut blanks = Blanks::default();
        for line in lines.filter(|line| line.iter().any(u8::is_ascii_digit)) {
            if matches!(Row::new(line, blanks), Row::Cells(_)) {
                blanks.empty_fields |= by_field(line).is_some() && cells::count(line) < 9;
                for (used, mark) in blanks.marks.iter_mut().zip(Blanks::MARKS) {
                    *used |= line.contains(&(mark as u8));
                }
            }
        }
        blanks
    }

    fn is_frame(self, c: char) -> bool {
        self.marks.iter().zip(Blanks::MARKS).any(|(&used, mark)| c == mark && !used) || is_rule(c)
    }
}

/// Marks that only ever draw the line between two rows.
fn is_rule(c: char) -> bool {
    matches!(c, '+' | '=' | '~' | '—') || (is_box_drawing(c) && !is_wall(c))
}

/// Marks that stand between the cells of a row.
fn is_wall(c: char) -> bool {
    is_separator(c) || matches!(c, '!' | '│' | '┃' | '║' | '┆' | '┊' | '¦')
}

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Cells(Whole),
    /// Mostly cells, but not a row.
    Damaged(Damage),
    Frame,
    Text,
    Empty,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Whole {
    pub codes: [Code; 9],
    /// A bare number before the cells. It is a label only if the grid's rows are numbered in order.
    pub number: Option<u8>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Damage {
    pub cells: usize,
    pub letters: usize,
    /// The first character that has no place in a row.
    pub foreign: Option<char>,
}

impl Row {
    /// A row may have a remark after it, and a label before it.
    pub fn new(line: &[u8], blanks: Blanks) -> Row {
        let remark = memchr::memchr(b'#', line).filter(|&at| line[..at].ends_with(b" "));
        let line = &line[..remark.unwrap_or(line.len())];
        let row = Row::bare(line, blanks);
        let is_whole = matches!(row, Row::Cells(_)) && !line.trim_ascii_start().starts_with(b"|");
        match (!is_whole)
            .then(|| label(line))
            .flatten()
            .map(|(number, rest)| (number, Row::bare(rest, blanks)))
        {
            Some((number, Row::Cells(whole))) => Row::Cells(Whole { number, ..whole }),
            _ => row,
        }
    }

    fn bare(line: &[u8], blanks: Blanks) -> Row {
        let fields = || by_field(line).filter(|_| blanks.empty_fields || cells::count(line) > 0);
        match by_position(line.trim_ascii()).or_else(fields).or_else(|| by_word(line)) {
            Some(codes) if !is_rule_of_fields(line, blanks) => Row::Cells(Whole { codes, number: None }),
            _ => by_character(line, blanks),
        }
    }
}

/// Whether a line is Markdown's `|-|-|`, with one dash in each field.
fn is_rule_of_fields(line: &[u8], blanks: Blanks) -> bool {
    blanks.is_frame('-') && line.contains(&b'-') && !line.iter().any(u8::is_ascii_digit)
}

/// Parts a label such as `A`, `| 3`, `R3` or `Row 3:` from the rest of a line. Gives it too, if it could
/// be a cell.
fn label(line: &[u8]) -> Option<(Option<u8>, &[u8])> {
    let mut words = tokens(line).map(|word| (trim_stars(word.text), word.end()));
    let (first, end) = words.find(|(word, _)| !matches!(*word, b"" | b"-"))?;
    let (number, end) = match first {
        [digit @ b'0'..=b'9'] => (Some(digit - b'0'), end),
        [b'A'..=b'I' | b'a'..=b'i'] | [b'R' | b'r', .., b'0'..=b'9'] if first.len() <= 4 => (None, end),
        b"Row" | b"row" => (None, words.next().filter(|(word, _)| word.len() == 1)?.1),
        _ => return None,
    };
    let rest = &line[end..];
    let rest = rest.strip_prefix(b":**").or_else(|| rest.strip_prefix(b",")).unwrap_or(rest);
    Some((number, rest))
}

fn trim_stars(word: &[u8]) -> &[u8] {
    let word = word.strip_prefix(b"**").unwrap_or(word);
    word.strip_suffix(b"**").unwrap_or(word)
}

fn by_character(line: &[u8], blanks: Blanks) -> Row {
    let (mut codes, mut damage) = ([0; 9], Damage::default());
    let (mut digits, mut frame, mut walls, mut mixed) = (0, 0, 0, false);
    for c in cells::marks(line).filter(|&c| !is_space(c)) {
        frame += usize::from(blanks.is_frame(c));
        if let Some(code) = cells::of_char(c) {
            codes[damage.cells % 9] = code;
            damage.cells += 1;
            digits += usize::from(c.is_ascii_digit());
        } else if is_wall(c) {
            walls += usize::from(c != ',' && c != ';');
        } else {
            damage.foreign = damage.foreign.or(Some(c));
            damage.letters += usize::from(!is_rule(c));
            mixed |= damage.foreign != Some(c);
        }
    }
    let Damage { cells, letters, foreign } = damage;
    match (cells, foreign) {
        (0, None) if walls == 0 => Row::Empty,
        _ if digits + letters == 0 && (frame > 0 || !(5..=12).contains(&cells)) => Row::Frame,
        (9, None) => Row::Cells(Whole { codes, number: None }),
        // The second is a row with some other mark for a blank.
        _ if cells >= 3 * letters || (cells + letters == 9 && !mixed) => Row::Damaged(damage),
        _ => Row::Text,
    }
}

/// Nine words of a cell each, some of which are longer than a character, as `-1` is.
fn by_word(line: &[u8]) -> Option<[Code; 9]> {
    line.windows(2).find(|pair| matches!(*pair, b"-1" | b".0" | b"**"))?;
    nine(tokens(line).map(|word| cells::of_word(word.text)))
}

fn nine(mut cells: impl Iterator<Item = Option<Code>>) -> Option<[Code; 9]> {
    let mut codes = [0; 9];
    for code in &mut codes {
        *code = cells.next()??;
    }
    cells.next().is_none().then_some(codes)
}

/// A framed row whose blanks are spaces, as ninefold draws it, or two columns to a cell.
fn by_position(line: &[u8]) -> Option<[Code; 9]> {
    let (square, step) = match line.len() {
        31 => (10, 3),
        25 => (8, 2),
        _ => return None,
    };
    let places: [usize; 9] = std::array::from_fn(|i| i / 3 * square + 2 + i % 3 * step);
    let fits = line.iter().enumerate().all(|(at, &byte)| match byte {
        _ if at % square == 0 => byte == b'|',
        b' ' => true,
        _ => byte.is_ascii_digit() && places.contains(&at),
    });
    fits.then(|| places.map(|at| cells::of_char(line[at].into()).unwrap_or(BLANK)))
}

/// A row of a spreadsheet or a Markdown table: nine fields, in which a blank may be an empty one.
fn by_field(line: &[u8]) -> Option<[Code; 9]> {
    let delimiter = *line.iter().find(|byte| b",;\t|".contains(byte))?;
    let between_walls = || line.trim_ascii().strip_prefix(b"|")?.strip_suffix(b"|");
    let fields = if delimiter == b'|' { between_walls()? } else { line };
    nine(fields.split(|&byte| byte == delimiter).map(|field| cells::of_word(field.trim_ascii())))
}
