//! Tells what one line of a grid is.

use super::cells::{BLANK, Code};
use super::tokens::{is_separator, is_space, tokens, unsigned};
use super::{Notation, marks};
use crate::model::Size;

/// Longer lines are text.
const LONGEST_ROW: usize = 1024;

/// The codes of a row's cells or, in pencil marks, their candidates; and then zeros.
pub type Codes = [u16; Size::LONGEST_SIDE];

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
    pub fn used_in<'a>(notation: &Notation, lines: impl Iterator<Item = &'a [u8]>) -> Blanks {
        let mut blanks = Blanks::default();
        for line in lines.filter(|line| line.len() < LONGEST_ROW && notation.count_digits(line) > 0) {
            if matches!(Row::new(notation, line, blanks), Row::Cells(_)) {
                blanks.empty_fields |=
                    by_field(notation, line).is_some() && notation.count(line) < notation.size.side();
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
pub(super) fn is_wall(c: char) -> bool {
    is_separator(c) || matches!(c, '!' | '│' | '┃' | '║' | '┆' | '┊' | '¦')
}

pub(super) fn is_box_drawing(c: char) -> bool {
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
    pub codes: Codes,
    /// Whether it is groups of candidates.
    pub has_marks: bool,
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
    pub fn new(notation: &Notation, line: &[u8], blanks: Blanks) -> Row {
        let remark = memchr::memchr(b'#', line).filter(|&at| line[..at].ends_with(b" "));
        let line = &line[..remark.unwrap_or(line.len())];
        if line.len() >= LONGEST_ROW {
            return Row::Text;
        }
        let row = Row::bare(notation, line, blanks);
        let is_whole = matches!(row, Row::Cells(_)) && !line.trim_ascii_start().starts_with(b"|");
        let labelled = (!is_whole).then(|| label(notation, line)).flatten();
        match labelled.map(|(number, rest)| (number, Row::bare(notation, rest, blanks))) {
            Some((number, Row::Cells(whole))) => Row::Cells(Whole { number, ..whole }),
            _ => row,
        }
    }

    fn bare(notation: &Notation, line: &[u8], blanks: Blanks) -> Row {
        if notation.marks
            && marks::has_wide_group(line)
            && let Some(masks) = marks::of_groups::<9>(words(line))
        {
            let mut codes = Codes::default();
            codes[..9].copy_from_slice(&masks);
            return Row::Cells(Whole { codes, has_marks: true, number: None });
        }
        let fields = || by_field(notation, line).filter(|_| blanks.empty_fields || notation.count(line) > 0);
        // Markdown's rule may have one dash in each field.
        let is_rule = || blanks.is_frame('-') && line.contains(&b'-') && notation.count_digits(line) == 0;
        match by_position(notation, line.trim_ascii()).or_else(fields) {
            Some(codes) if !is_rule() => Row::of(codes),
            _ => by_word(notation, line).unwrap_or_else(|| by_character(notation, line, blanks)),
        }
    }

    fn of(codes: Codes) -> Row {
        Row::Cells(Whole { codes, has_marks: false, number: None })
    }
}

/// A line's words, less the walls between them.
fn words(line: &[u8]) -> impl Iterator<Item = super::tokens::Token<'_>> {
    tokens(line).filter(|word| word.text.len() > 3 || !unsigned(word.text).all(is_wall))
}

/// Parts a label such as `A`, `| 3`, `R3` or `Row 3:` from the rest of a line. Gives its number too, if it
/// could be a cell.
fn label<'a>(notation: &Notation, line: &'a [u8]) -> Option<(Option<u8>, &'a [u8])> {
    let mut words = tokens(line).map(|word| (trim_stars(word.text), word.end()));
    let (first, end) = words.find(|(word, _)| !matches!(*word, b"" | b"-"))?;
    let side = notation.size.side();
    let number = |word: &[u8]| {
        str::from_utf8(word).ok()?.parse().ok().filter(|&number: &u8| usize::from(number) <= side)
    };
    let (number, end) = match first {
        [b'0'..=b'9'] | [b'1' | b'2', _] => (Some(number(first)?), end),
        [letter] if letter.is_ascii_alphabetic() && usize::from(letter % 32) <= side => {
            ((side > 9 || !notation.symbols.of(1).is_ascii_digit()).then_some(letter % 32), end)
        }
        [b'R' | b'r', .., b'0'..=b'9'] if first.len() <= 5 => (None, end),
        b"Row" | b"row" => (None, words.next().filter(|(word, _)| word.len() <= 2)?.1),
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

fn by_character(notation: &Notation, line: &[u8], blanks: Blanks) -> Row {
    let (side, mut codes, mut damage) = (notation.size.side(), Codes::default(), Damage::default());
    let (mut digits, mut frame, mut walls, mut mixed) = (0, 0, 0, false);
    for c in unsigned(line).filter(|&c| !is_space(c)) {
        frame += usize::from(blanks.is_frame(c));
        if let Some(code) = notation.of_char(c) {
            codes[damage.cells.min(side - 1)] = code.into();
            damage.cells += 1;
            digits += usize::from(code < BLANK);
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
        _ if digits + letters == 0 && (frame > 0 || !(side / 2 + 1..=side + 3).contains(&cells)) => {
            Row::Frame
        }
        (_, None) if cells == side => Row::of(codes),
        // The second is a row with some other mark for a blank.
        _ if cells >= 3 * letters || (cells + letters == side && !mixed) => Row::Damaged(damage),
        _ => Row::Text,
    }
}

/// Words of a cell each, some of which are longer than a character, as `-1` and `12` are.
fn by_word(notation: &Notation, line: &[u8]) -> Option<Row> {
    let side = notation.size.side();
    line.windows(2)
        .find(|pair| matches!(*pair, b"-1" | b".0" | b"**") || (side > 9 && marks::has_wide_group(pair)))?;
    let (mut codes, mut cells) = (Codes::default(), 0);
    for word in words(line) {
        codes[cells.min(side - 1)] = notation.of_word(word.text)?.into();
        cells += 1;
    }
    let damaged = || Row::Damaged(Damage { cells, ..Damage::default() });
    if cells == side { Some(Row::of(codes)) } else { (cells > side / 2).then(damaged) }
}

fn exactly(side: usize, mut cells: impl Iterator<Item = Option<Code>>) -> Option<Codes> {
    let mut codes = Codes::default();
    for code in &mut codes[..side] {
        *code = cells.next()??.into();
    }
    cells.next().is_none().then_some(codes)
}

/// A framed row whose blanks are spaces, as ninefold draws it, or two columns to a cell.
fn by_position(notation: &Notation, line: &[u8]) -> Option<Codes> {
    let code = |at: usize| if line[at] == b' ' { Some(BLANK) } else { notation.of_char(line[at].into()) };
    exactly(notation.size.side(), positions(notation, line)?.map(code))
}

fn positions(notation: &Notation, line: &[u8]) -> Option<impl Iterator<Item = usize>> {
    let (side, across) = (notation.size.side(), notation.size.box_columns());
    let spacings = [(3 * across + 1, 3), (2 * across + 2, 2)];
    let (square, step) =
        spacings.into_iter().find(|(square, _)| square * (side / across) + 1 == line.len())?;
    let is_place = |at: usize| at % square >= 2 && (at % square - 2).is_multiple_of(step);
    let fits = line.iter().enumerate().all(|(at, &byte)| match byte {
        _ if at % square == 0 => byte == b'|',
        b' ' => true,
        _ => notation.count_digits(&[byte]) == 1 && is_place(at),
    });
    fits.then_some((0..side).map(move |cell| cell / across * square + 2 + cell % across * step))
}

/// Where a row has its cells, if its blanks are spaces.
#[cfg(feature = "files")]
pub fn drawn_places(notation: &Notation, line: &[u8]) -> Option<Vec<usize>> {
    let indent = line.len() - line.trim_ascii_start().len();
    Some(positions(notation, line.trim_ascii())?.map(|at| indent + at).collect())
}

/// Where a row has its cells, if they are in equal groups with only walls between.
#[cfg(feature = "files")]
pub fn written_places(notation: &Notation, line: &[u8]) -> Option<Vec<usize>> {
    let places: Vec<usize> = super::template::Spelling::Symbols.places(notation, line).collect();
    let (size, text) = (notation.size, str::from_utf8(line).ok()?);
    let are_in_groups_of =
        |length| places.chunk_by(|left, right| left + 1 == *right).all(|group| group.len() == length);
    let is_plain = places.len() == size.side()
        && text.char_indices().all(|(at, c)| places.contains(&at) || (is_wall(c) && c != '#'))
        && [1, size.box_columns(), size.side()].into_iter().any(are_in_groups_of);
    is_plain.then_some(places)
}

/// A row of a spreadsheet or a Markdown table, in which a blank may be an empty field.
fn by_field(notation: &Notation, line: &[u8]) -> Option<Codes> {
    let delimiter = *line.iter().find(|byte| b",;\t|".contains(byte))?;
    let between_walls = || line.trim_ascii().strip_prefix(b"|")?.strip_suffix(b"|");
    let fields = if delimiter == b'|' { between_walls()? } else { line };
    let codes = fields.split(|&byte| byte == delimiter).map(|field| notation.of_word(field.trim_ascii()));
    exactly(notation.size.side(), codes)
}
