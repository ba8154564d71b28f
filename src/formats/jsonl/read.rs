//! Reads rows of JSON.

use super::json::{at_path, bare, entries, value, walk};
use super::learn::value_length;
use crate::formats::fields::{DEEPEST_PATH, Evidence, MOST_NESTED, Reading, Role, Roles, SAMPLE_ROWS};
use crate::formats::pattern::Matcher;
use crate::formats::{Needs, Parsed, lines};
use crate::model::{AnyGrid, ParseError};
use crate::notation::value::{MAX_RECORD, Value};
use crate::notation::{Notation, line};
use std::{collections::HashMap, io};

#[derive(Default)]
pub struct Jsonl {
    pub notation: Notation,
    /// `None` if each line is a bare board.
    pub roles: Option<Roles>,
    /// The keys of the first rows, in order, and those rows.
    pub keys: Vec<String>,
    pub sample: Vec<u8>,
}

impl Jsonl {
    /// Gives `None` unless most of the first records are JSON.
    pub fn fit(head: &[u8], needs: &Needs) -> io::Result<Option<Reading<Jsonl>>> {
        let content = || lines(head).filter(|line| line::is_content(&head[line.clone()]));
        let Some(first) = content().next() else { return Ok(None) };
        let (notation, is_row) = (&needs.notation, |line: &[u8]| is_row(&needs.notation, line));
        let is_forced = needs.options.from.is_some();
        let records =
            content().map(|line| &head[line]).filter(|line| is_row(line) || notation.is_record(line));
        let (rows, others): (Vec<&[u8]>, Vec<&[u8]>) = records.take(8).partition(|line| is_row(line));
        if !is_forced && (rows.is_empty() || rows.len() < others.len()) {
            return Ok(None);
        }
        // The first rows may be damaged ones, but a title has none of JSON's marks.
        let is_title = |line: &[u8]| {
            !line.iter().any(|byte| b"{}[]\"".contains(byte))
                && !notation.is_record(line)
                && !notation.is_fragment(line)
        };
        let start = content().find(|line| is_forced || !is_title(&head[line.clone()])).unwrap_or(first).start;
        let has_objects = rows.iter().any(|row| line::trim_start(row).starts_with(b"{"));
        // Among answers, an empty line or one that is not JSON is a record too.
        if needs.answers_only && !has_objects && !is_forced {
            return Ok(None);
        }
        Ok(Some(match has_objects {
            true => Jsonl::of_objects(head, start, needs),
            false => Reading::plain(Jsonl { notation: *notation, ..Jsonl::default() }, start),
        }))
    }

    fn of_objects(head: &[u8], start: usize, needs: &Needs) -> Reading<Jsonl> {
        let (text, mut columns, mut places) = (&head[start..], Vec::new(), HashMap::new());
        let rows = if needs.fixes_columns { usize::MAX } else { SAMPLE_ROWS };
        let (mut keys, content) =
            (Vec::new(), lines(text).filter(|row| line::is_content(&text[row.clone()])));
        let mut nested = Nested::default();
        for (number, row) in content.take(rows).enumerate() {
            // A bad row is reported when its turn comes.
            let _ = entries(&text[row], |key, json| {
                let column = *places.entry(key.to_owned()).or_insert(keys.len());
                if column == keys.len() {
                    keys.push(key.to_owned());
                    columns.push(Evidence::new(key.to_owned(), column));
                }
                if number < SAMPLE_ROWS {
                    nested.see(&needs.notation, &mut columns[column], json.as_bytes());
                }
            });
        }
        columns.extend(nested.fields);
        let sample = if needs.fixes_columns { text.to_vec() } else { Vec::new() };
        Reading {
            layout: Jsonl { notation: needs.notation, roles: Some(Roles::default()), keys, sample },
            start,
            columns,
        }
    }

    pub fn puzzle_key(&self) -> &str {
        self.roles.as_ref().and_then(|roles| self.keys.get(roles.puzzle.columns.start)).map_or("", |key| key)
    }

    pub fn has_objects(&self) -> bool {
        self.roles.is_some()
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let has_answers = self.roles.as_ref().is_some_and(|roles| roles.answer.is_some());
        let mut parsed = Parsed::new(&self.notation, text.len() / 90, has_answers);
        let roles = self.roles.iter().flat_map(Roles::iter);
        let wanted: Vec<usize> = roles.flat_map(|role| role.columns.clone()).collect();
        let mut values = vec![None; self.keys.len()];
        let mut matcher = Matcher::new(self.notation.size);
        for place in lines(text) {
            let row = &text[place.clone()];
            if row.len() > MAX_RECORD {
                parsed.push_fault(0..0, ParseError::TooLong);
            } else if matcher.add(text, place.clone(), value_length, &mut parsed) {
                // It is written as an earlier row was.
            } else if line::is_end(row) {
                parsed.end_before(&text[place.end..]);
                break;
            } else if !line::is_empty(row) && !line::is_comment(row) {
                match self.boards(row, &wanted, &mut values) {
                    Ok((puzzle, answer)) => parsed.push(place, puzzle, || answer),
                    Err(fault) => parsed.push_fault(place, fault),
                }
                matcher.miss(|| self.pattern(row));
            }
            parsed.lines += 1;
        }
        parsed
    }

    /// A row's puzzle and answer. The `values` of the `wanted` columns are overwritten.
    #[inline]
    fn boards<'a>(
        &self,
        row: &'a [u8],
        wanted: &[usize],
        values: &mut [Option<&'a [u8]>],
    ) -> Result<(Board, Board), ParseError> {
        let Some(roles) = &self.roles else {
            return Ok((bare(&self.notation, row)?.board(&self.notation), Err(ParseError::NoBoard)));
        };
        wanted.iter().for_each(|&column| values[column] = None);
        let column_of = |key: &str| wanted.iter().copied().find(|&column| self.keys[column] == key);
        walk(row, column_of, |column, json| {
            column.into_iter().for_each(|column| values[column] = Some(json))
        })?;
        let board = |role: &Role| match role.columns.clone().find(|&column| values[column].is_none()) {
            Some(absent) => Err(ParseError::Malformed(format!("no key {:?}", self.keys[absent]).into())),
            None => role.board(&self.notation, |column| {
                let json = values[column].and_then(|json| at_path(json, &role.path));
                json.map_or(Value::Missing, |json| value(&self.notation, json))
            }),
        };
        Ok((board(&roles.puzzle), roles.answer.as_ref().map_or(Err(ParseError::NoBoard), board)))
    }
}

type Board = Result<AnyGrid, ParseError>;

/// The evidence of the fields inside objects.
#[derive(Default)]
struct Nested {
    fields: Vec<Evidence>,
    places: HashMap<(usize, Vec<String>), usize>,
}

impl Nested {
    /// Shows a value to its field, and the values inside it to theirs.
    fn see(&mut self, notation: &Notation, field: &mut Evidence, json: &[u8]) {
        field.see(notation, &value(notation, json));
        if !json.starts_with(b"{") || field.path.len() + 1 == DEEPEST_PATH {
            return;
        }
        let _ = entries(json, |key, json| {
            let child = field.child(key);
            let place =
                *self.places.entry((child.columns.start, child.path.clone())).or_insert(self.fields.len());
            if place == self.fields.len() && place < MOST_NESTED {
                self.fields.push(child);
            }
            if let Some(mut child) = self.fields.get_mut(place).map(std::mem::take) {
                self.see(notation, &mut child, json.as_bytes());
                self.fields[place] = child;
            }
        });
    }
}

/// Whether a line is a row of JSON Lines. A bare string with no escape is better read as a plain line.
fn is_row(notation: &Notation, line: &[u8]) -> bool {
    match line::trim_start(line) {
        [b'{', rest @ ..] => line::trim_start(rest).starts_with(b"\""),
        [b'"', rest @ ..] if !rest.contains(&b'\\') => false,
        [b'[' | b'"', ..] => bare(notation, line).is_ok_and(|value| value.board(notation).is_ok()),
        _ => false,
    }
}
