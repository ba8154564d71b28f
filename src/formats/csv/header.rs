//! Tells a table's header from its titles, and from a first record that is damaged.

use crate::formats::fields::is_board_name;
use crate::formats::lines;
use crate::notation::Notation;
use crate::notation::value::Value;
use std::ops::Range;

/// A row of the sample.
pub struct Sampled {
    pub fields: Vec<Vec<u8>>,
    pub bytes: Range<usize>,
    pub next: usize,
    pub is_comment: bool,
    /// The columns that hold boards, whole or damaged; for a board of a field for each cell, the last.
    pub boards: Vec<usize>,
    /// Whether it has a board, but not as a field.
    pub is_stray: bool,
}

/// What programs write in place of a value.
const NO_VALUES: [&str; 12] = [
    "n/a",
    "#n/a",
    "na",
    "nan",
    "null",
    "none",
    "nil",
    "missing",
    "error",
    "invalid",
    "unsolvable",
    "multiple",
];

/// The header among the rows `above` the first board. `model` is a usual row with a board.
pub fn find(above: &[Sampled], model: &Sampled, widest: usize) -> Option<usize> {
    // Trailing delimiters make rows wider than their header.
    let filled = model.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
    let widths = filled.max(model.fields.len().min(2))..=widest;
    let names_boards = |row: &Sampled| row.fields.iter().any(|name| is_board_name(name));
    let fits = |row: &Sampled| match row.is_comment {
        true => widths.contains(&row.fields.len()) && names_boards(row) && row.fields[0].len() < 16,
        false => widths.contains(&row.fields.len()) || (row.fields.len() > 1 && names_boards(row)),
    };
    let is_header = |row: &Sampled| {
        let is_named = row.fields.get(model.boards[0]).is_some_and(|name| is_name(name));
        fits(row) && (counts_columns(&row.fields) || (is_named && !is_title(row) && !resembles(row, model)))
    };
    let is_likely = |&at: &usize| {
        let name = above[at].fields.get(model.boards[0]).map_or(&[][..], |name| name.trim_ascii());
        is_board_name(name) && !name.contains(&b' ') && !above[at].is_comment
    };
    let headers: Vec<usize> = (0..above.len()).filter(|&at| is_header(&above[at])).collect();
    let first_plain = headers.iter().copied().find(|&at| !above[at].is_comment);
    headers.iter().copied().rfind(is_likely).or(first_plain).or(headers.last().copied())
}

/// Whether a row above the first board of a table with no header is a record rather than a title.
pub fn is_data(notation: &Notation, row: &Sampled, model: &Sampled) -> bool {
    let is_as_wide = row.fields.len() == model.fields.len() && row.fields.len() > 1;
    // A spreadsheet pads a title with empty fields. Its text is no board, even where the first column's is.
    let text = &row.fields[0];
    if is_title(row) && (text == b"sep=" || (model.boards[0] == 0 && !notation.is_fragment(text))) {
        return false;
    }
    is_as_wide || (row.fields.len() > 1 && resembles(row, model))
}

fn is_title(row: &Sampled) -> bool {
    row.fields.len() > 1 && row.fields[1..].iter().all(|field| field.is_empty())
}

/// Whether a field is a number where the model has one, or has the model's own text.
fn resembles(row: &Sampled, model: &Sampled) -> bool {
    let is_number = |field: &[u8]| Value::text(field).is_plain_number();
    let is_alike = |(field, below): (&Vec<u8>, &Vec<u8>)| {
        (is_number(field) && is_number(below)) || (field == below && !field.is_empty())
    };
    let alike = row.fields.iter().zip(&model.fields).filter(|&pair| is_alike(pair)).count();
    // A wide table may have some columns that are named by numbers.
    let names_its_boards = row.fields.get(model.boards[0]).is_some_and(|name| is_board_name(name));
    alike > 0 && !names_its_boards
}

/// Whether a field could name a column: it is short, mostly not digits, and starts with a letter.
pub fn is_name(field: &[u8]) -> bool {
    let name = String::from_utf8_lossy(field).trim().to_lowercase();
    let marks = name.chars().filter(|c| c.is_ascii_digit() || ".?".contains(*c)).count();
    let starts_well = name
        .trim_start_matches(['#', '_', ' ', '('])
        .starts_with(|c: char| !c.is_ascii() || c.is_alphabetic());
    starts_well && name.len() < 64 && marks < 9 && !NO_VALUES.contains(&name.as_str())
}

/// Whether a row numbers the columns, as pandas does where they have no names.
pub fn counts_columns(fields: &[Vec<u8>]) -> bool {
    let counts_from = |first: usize| {
        let numbers =
            fields.iter().skip_while(|field| field.is_empty() || (fields.len() > 16 && is_name(field)));
        let counted = numbers
            .zip(first..)
            .take_while(|(field, number)| **field == number.to_string().as_bytes())
            .count();
        counted >= 16 || (first == 0 && counted > 1 && counted + 1 >= fields.len())
    };
    // Sorted as text, they are in another order. No row of a grid has so many different numbers.
    let has = |number: usize| fields.contains(&number.to_string().into_bytes());
    counts_from(0) || counts_from(1) || (fields.len() > 26 && (1..=26).rev().all(has))
}

/// Whether the first line is the header of a table of one column. A title would hardly be just this.
pub fn starts_with_lone_name(head: &[u8]) -> bool {
    let names =
        ["puzzle", "quizzes", "quiz", "question", "board", "solution", "solutions", "answer", "prediction"];
    lines(head).next().is_some_and(|first| names.iter().any(|name| *name.as_bytes() == head[first.clone()]))
}
