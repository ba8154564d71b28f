//! Values out of JSON text.

use crate::formats::fields::passages;
use crate::model::{AnyGrid, Grid, ParseError};
use crate::notation::line;
use crate::notation::list::List;
use crate::notation::value::Value;
use crate::notation::{Notation, cells};
use jiter::{Jiter, JiterError, JiterResult, JsonValue, Peek};

/// Python writes `NaN` and `Infinity` unasked, so they are read.
pub fn reader(json: &[u8]) -> Jiter<'_> {
    Jiter::new(json).with_allow_inf_nan()
}

fn malformed(error: JiterError) -> ParseError {
    ParseError::Malformed(
        format!("not a row of JSON: {} at column {}", error.error_type, error.index + 1).into(),
    )
}

/// A row that is one value.
pub fn bare<'a>(notation: &Notation, row: &'a [u8]) -> Result<Value<'a>, ParseError> {
    let row = line::trim_start(row).trim_ascii_end();
    let mut json = reader(row);
    json.next_skip().and_then(|()| json.finish()).map_err(malformed)?;
    Ok(value(notation, row))
}

/// Visits each key of an object, with its value still as JSON.
pub fn entries<'a>(row: &'a [u8], mut visit: impl FnMut(&str, &'a str)) -> Result<(), ParseError> {
    walk(row, str::to_owned, |key, json| visit(&key, str::from_utf8(json).unwrap_or_default()))
}

/// Visits each value of an object, still as JSON, with what was made of its key.
#[inline]
pub fn walk<'a, K>(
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
pub fn value<'a>(notation: &Notation, json: &'a [u8]) -> Value<'a> {
    let other = Value::Nested(Err(ParseError::NoBoard), json.len());
    match json {
        [b'"', text @ .., b'"'] if memchr::memchr(b'\\', text).is_none() => Value::text(text),
        [b'"', ..] => {
            reader(json).next_str().map_or(other, |text| Value::Text(text.as_bytes().to_vec().into()))
        }
        [b'[', ..] => match list(notation, json) {
            Err(fault) if json.contains(&b'"') => parts(fault, json),
            board => Value::Nested(board, json.len()),
        },
        [b'{', ..] => parts(ParseError::NoBoard, json),
        b"null" => Value::Missing,
        [b't' | b'f', ..] => other,
        // A board may have been written as one long integer.
        number if number.len() > 30 || number.len() == notation.size.cells() => Value::text(number),
        number => reader(number).next_float().map_or(other, Value::Number),
    }
}

fn parts<'a>(fault: ParseError, json: &[u8]) -> Value<'a> {
    let inside = JsonValue::parse(json, true).map(|value| passages(&value));
    Value::Parts(fault, json.len(), inside.unwrap_or_default())
}

/// The value that some keys lead to, through objects inside objects.
#[inline]
pub fn at_path<'a>(json: &'a [u8], path: &[String]) -> Option<&'a [u8]> {
    path.iter().try_fold(json, |object, wanted| {
        let mut found = None;
        walk(
            object,
            |key| key == wanted,
            |is_wanted, json| found = if is_wanted { Some(json) } else { found },
        )
        .ok()?;
        found
    })
}

fn list(notation: &Notation, json: &[u8]) -> Result<AnyGrid, ParseError> {
    fn add_items(json: &mut Jiter, cells: &mut List, depth: usize) -> JiterResult<bool> {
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
                _ => cells.push(cells.notation.of_number(json.known_float(peek)?)),
            }
            next = json.array_step()?;
        }
        Ok(true)
    }
    if let Some(board) = notation.is_nine().then(|| single_digits(json)).flatten() {
        return Ok(board.into());
    }
    let mut cells = List::new(notation);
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
