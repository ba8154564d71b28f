//! JSON Lines: a board is a string, 81 numbers or nine rows, alone on its line or in an object.

use super::choice::{self, Evidence, Reading, Roles};
use super::{Layout, MAX_RECORD, Needs, Parsed, SAMPLE_ROWS, lines};
use crate::error::ParseError;
use crate::grid::Grid;
use crate::text::cells::{self, Cells};
use crate::text::value::Value;
use crate::text::{damage, line};
use jiter::{Jiter, JiterError, JiterResult, Peek};
use std::{collections::HashMap, io};

#[derive(Default)]
pub struct Jsonl {
    /// `None` if each line is a bare board.
    pub roles: Option<Roles>,
    /// The keys of the first rows, in order, and those rows.
    pub keys: Vec<String>,
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet needs their types"))]
    pub sample: Vec<u8>,
}

impl Jsonl {
    /// Gives `None` unless most of the first records are JSON.
    pub fn fit(head: &[u8], needs: &Needs) -> io::Result<Option<Reading>> {
        let content = || lines(head).filter(|line| choice::is_content(&head[line.clone()]));
        let Some(first) = content().next() else { return Ok(None) };
        refuse_document(&head[first.start..])?;
        let is_forced = needs.options.from.is_some();
        let records = content().map(|line| &head[line]).filter(|line| is_row(line) || line::is_record(line));
        let (rows, others): (Vec<&[u8]>, Vec<&[u8]>) = records.take(8).partition(|line| is_row(line));
        if !is_forced && (rows.is_empty() || rows.len() < others.len()) {
            return Ok(None);
        }
        // The first rows may be damaged ones, but a title has none of JSON's marks.
        let is_title = |line: &[u8]| {
            !line.iter().any(|byte| b"{}[]\"".contains(byte))
                && !line::is_record(line)
                && !damage::is_fragment(line)
        };
        let start = content().find(|line| is_forced || !is_title(&head[line.clone()])).unwrap_or(first).start;
        let has_objects = rows.iter().any(|row| line::trim_start(row).starts_with(b"{"));
        Ok(Some(match has_objects {
            true => Jsonl::of_objects(head, start, needs),
            false => Reading::plain(Layout::Jsonl(Jsonl::default()), start),
        }))
    }

    fn of_objects(head: &[u8], start: usize, needs: &Needs) -> Reading {
        let (text, mut columns, mut places) = (&head[start..], Vec::new(), HashMap::new());
        let rows = if needs.fixes_columns { usize::MAX } else { SAMPLE_ROWS };
        let (mut keys, content) =
            (Vec::new(), lines(text).filter(|row| choice::is_content(&text[row.clone()])));
        for (number, row) in content.take(rows).enumerate() {
            // A bad row is reported when its turn comes.
            let _ = entries(&text[row], |key, json| {
                let column = *places.entry(key.to_owned()).or_insert(keys.len());
                if column == keys.len() {
                    keys.push(key.to_owned());
                    columns.push(Evidence::new(key.to_owned(), column));
                }
                if number < SAMPLE_ROWS {
                    columns[column].see(&value(json.as_bytes()));
                }
            });
        }
        let sample = if needs.fixes_columns { text.to_vec() } else { Vec::new() };
        Reading {
            layout: Layout::Jsonl(Jsonl { roles: Some(Roles::default()), keys, sample }),
            start,
            columns,
        }
    }

    pub fn puzzle_key(&self) -> &str {
        self.roles.as_ref().map_or("", |roles| &roles.puzzle.name)
    }

    pub fn has_objects(&self) -> bool {
        self.roles.is_some()
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let has_answers = self.roles.as_ref().is_some_and(|roles| roles.answer.is_some());
        let mut parsed = Parsed::new(text.len() / 90, has_answers);
        let roles = self.roles.iter().flat_map(Roles::iter);
        let wanted: Vec<usize> = roles.flat_map(|role| role.columns.clone()).collect();
        let mut values = vec![None; self.keys.len()];
        for place in lines(text) {
            let row = &text[place.clone()];
            if row.len() > MAX_RECORD {
                parsed.push_fault(0..0, ParseError::TooLong);
            } else if line::is_end(row) {
                parsed.end_before(&text[place.end..]);
                break;
            } else if !line::is_empty(row) && !line::is_comment(row) {
                match self.boards(row, &wanted, &mut values) {
                    Ok((puzzle, answer)) => parsed.push(place, puzzle, || answer),
                    Err(fault) => parsed.push_fault(place, fault),
                }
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
        let Some(roles) = &self.roles else { return Ok((bare(row)?.board(), Err(ParseError::NoBoard))) };
        wanted.iter().for_each(|&column| values[column] = None);
        let column_of = |key: &str| wanted.iter().copied().find(|&column| self.keys[column] == key);
        walk(row, column_of, |column, json| {
            column.into_iter().for_each(|column| values[column] = Some(json))
        })?;
        let board = |role: &choice::Role| match role.columns.clone().find(|&column| values[column].is_none())
        {
            Some(absent) => Err(ParseError::Malformed(format!("no key {:?}", self.keys[absent]).into())),
            None => role.board(|column| values[column].map_or(Value::Missing, value)),
        };
        Ok((board(&roles.puzzle), roles.answer.as_ref().map_or(Err(ParseError::NoBoard), board)))
    }
}

type Board = Result<Grid, ParseError>;

/// Whether a line is a row of JSON Lines. A bare string with no escape is better read as a plain line.
fn is_row(line: &[u8]) -> bool {
    match line::trim_start(line) {
        [b'{', rest @ ..] => line::trim_start(rest).starts_with(b"\""),
        [b'"', rest @ ..] if !rest.contains(&b'\\') => false,
        [b'[' | b'"', ..] => bare(line).is_ok_and(|value| value.board().is_ok()),
        _ => false,
    }
}

/// One array of objects, or an object spread over lines, would be misread as lines with remarks.
fn refuse_document(text: &[u8]) -> io::Result<()> {
    let is_document = match line::trim_start(text) {
        [b'[', rest @ ..] => {
            let items = line::trim_start(rest);
            items.starts_with(b"{") || (items.starts_with(b"\"") && !is_row(&text[super::line_at(text, 0).0]))
        }
        [b'{', b'\n' | b'\r', ..] => true,
        _ => false,
    };
    let advice = "this is one JSON document, not JSON Lines; jq -c '.[]' turns an array into lines";
    if is_document { Err(io::Error::other(advice)) } else { Ok(()) }
}

/// Python writes `NaN` and `Infinity` unasked, so they are read.
fn reader(json: &[u8]) -> Jiter<'_> {
    Jiter::new(json).with_allow_inf_nan()
}

fn malformed(error: JiterError) -> ParseError {
    ParseError::Malformed(
        format!("not a row of JSON: {} at column {}", error.error_type, error.index + 1).into(),
    )
}

/// A row that is one value.
fn bare(row: &[u8]) -> Result<Value<'_>, ParseError> {
    let row = line::trim_start(row).trim_ascii_end();
    let mut json = reader(row);
    json.next_skip().and_then(|()| json.finish()).map_err(malformed)?;
    Ok(value(row))
}

/// Visits each key of an object, with its value still as JSON.
pub fn entries<'a>(row: &'a [u8], mut visit: impl FnMut(&str, &'a str)) -> Result<(), ParseError> {
    walk(row, str::to_owned, |key, json| visit(&key, str::from_utf8(json).unwrap_or_default()))
}

/// Visits each value of an object, still as JSON, with what was made of its key.
#[inline]
fn walk<'a, K>(
    row: &'a [u8],
    mut read_key: impl FnMut(&str) -> K,
    mut visit: impl FnMut(K, &'a [u8]),
) -> Result<(), ParseError> {
    let row = line::trim_start(row);
    str::from_utf8(row)
        .map_err(|error| ParseError::Malformed(format!("not a row of JSON: {error}").into()))?;
    let mut json = reader(row);
    let mut all = || {
        let mut next = json.next_object()?.map(&mut read_key);
        while let Some(key) = next {
            let peek = json.peek()?;
            let start = json.current_index();
            json.known_skip(peek)?;
            visit(key, &row[start..json.current_index()]);
            next = json.next_key()?.map(&mut read_key);
        }
        json.finish()
    };
    all().map_err(malformed)
}

/// A value that is known to be well formed.
#[inline]
fn value(json: &[u8]) -> Value<'_> {
    let other = Value::Nested(Err(ParseError::NoBoard), json.len());
    match json {
        [b'"', text @ .., b'"'] if memchr::memchr(b'\\', text).is_none() => Value::text(text),
        [b'"', ..] => {
            reader(json).next_str().map_or(other, |text| Value::Text(text.as_bytes().to_vec().into()))
        }
        [b'[', ..] => Value::Nested(list(json), json.len()),
        b"null" => Value::Missing,
        [b'{' | b't' | b'f', ..] => other,
        // A board may have been written as one long integer.
        number if number.len() > 30 => Value::text(number),
        number => reader(number).next_float().map_or(other, Value::Number),
    }
}

fn list(json: &[u8]) -> Result<Grid, ParseError> {
    fn add_items(json: &mut Jiter, cells: &mut Cells, depth: usize) -> JiterResult<bool> {
        let mut next = json.next_array()?;
        while let Some(peek) = next {
            match peek {
                Peek::Array if depth == 0 => {
                    if !add_items(json, cells, 1)? {
                        return Ok(false);
                    }
                    cells.end_row();
                }
                Peek::Array | Peek::Object | Peek::True | Peek::False => return Ok(false),
                Peek::Null => json.known_null().map(|()| cells.push(cells::BLANK))?,
                Peek::String => Value::text(json.known_str()?.as_bytes()).add_to(cells),
                _ => cells.push(cells::of_number(json.known_float(peek)?)),
            }
            next = json.array_step()?;
        }
        Ok(true)
    }
    if let Some(board) = single_digits(json) {
        return Ok(board);
    }
    let mut cells = Cells::default();
    match add_items(&mut reader(json), &mut cells, 0) {
        Ok(true) => cells.finish(),
        _ => Err(ParseError::NoBoard),
    }
}

/// The fast path for a list: 81 single digits, flat or in nines.
fn single_digits(json: &[u8]) -> Option<Grid> {
    let (mut grid, mut count, mut after_digit) = (Grid::EMPTY, 0, false);
    for &byte in json {
        match byte {
            b'0'..=b'9' if !after_digit => {
                *grid.0.get_mut(count)? = byte - b'0';
                count += 1;
            }
            b',' | b' ' => {}
            b'[' | b']' if count % 9 == 0 => {}
            _ => return None,
        }
        after_digit = byte.is_ascii_digit();
    }
    (count == 81).then_some(grid)
}
