//! What makes JSON a document and not lines, and which of its arrays holds the records.

use super::jsonl::json::{entries, reader};
use crate::formats::{Format, Needs, ReadOptions, choice, holds_no_board, lines};
use crate::model::Answers;
use crate::notation::line;
use jiter::{JiterErrorType, JsonErrorType};

/// How many of an array's items are looked at.
const SAMPLE: usize = 32;

pub enum Shape {
    /// An array of records.
    Array,
    /// An object with such an array under a key.
    Wrapper,
    /// One record or a series of them, each spread over lines.
    Records,
    /// JSON Lines, or no JSON at all.
    Other,
}

/// The length of the comments, Markdown fences and white space at the start of `text`.
pub fn remarks(text: &[u8]) -> usize {
    let is_remark = |line: &[u8]| line.trim_ascii().is_empty() || line::is_comment(line);
    lines(text).find(|line| !is_remark(&text[line.clone()])).map_or(text.len(), |line| line.start)
}

/// What an input is that starts with `head`. `None` asks for more, unless that is `all` there will be.
pub fn shape(head: &[u8], all: bool, needs: &Needs) -> Option<Shape> {
    let text = head[remarks(head)..].trim_ascii_start();
    if !matches!(text.first(), None | Some(b'[' | b'{')) {
        return Some(Shape::Other);
    }
    let length = match first_value(text) {
        Ok(None) if !all => return None,
        Ok(length) => length,
        Err(_) => None,
    };
    let (first, rest) = text.split_at(length.unwrap_or(text.len()));
    let rest = &rest[remarks(rest)..];
    let is_spread = lines(first).next().is_some_and(|line| line.end < first.len());
    let shape = match first {
        [b'[', ..] if are_records(&items(first)) => Shape::Array,
        [b'[', inside @ .., b']'] if inside.trim_ascii().is_empty() && all => Shape::Array,
        b"[]" | b"[\n]" if rest.trim_ascii().is_empty() => return None,
        [b'{', ..] if wraps_records(first, needs) => Shape::Wrapper,
        [b'{', ..] if is_spread && (length.is_some() || b"\r\n".contains(&first[1])) => Shape::Records,
        _ => return Some(Shape::Other),
    };
    match rest.trim_ascii().is_empty() {
        true if length.is_some() && !all => None,
        true => Some(shape),
        false => Some(if is_spread && first[0] == b'{' {
            Shape::Records
        } else if is_spread {
            shape
        } else {
            Shape::Other
        }),
    }
}

/// The length of the value at the start of `text`, or `None` if the text ends first.
#[inline]
pub fn first_value(text: &[u8]) -> Result<Option<usize>, JiterErrorType> {
    use JsonErrorType::*;
    let mut json = reader(text);
    match json.next_skip().map_err(|error| error.error_type) {
        Ok(()) => Ok(Some(json.current_index())),
        Err(JiterErrorType::JsonError(
            EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue,
        )) => Ok(None),
        Err(other) => Err(other),
    }
}

/// Adds a value as one line. JSON has no line end inside a string.
#[inline]
pub fn add_line(value: &[u8], out: &mut Vec<u8>) {
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', value).chain([value.len()]) {
        out.extend_from_slice(value[start..end].trim_ascii_start());
        start = end + 1;
    }
    out.push(b'\n');
}

/// Whether `text` starts with an array that is not empty.
pub fn has_items(text: &[u8]) -> bool {
    matches!(reader(text).next_array(), Ok(Some(_)))
}

/// The first items of the array that `text` starts with, as far as they are whole.
fn items(text: &[u8]) -> Vec<&[u8]> {
    let (mut json, mut items) = (reader(text), Vec::new());
    let mut next = json.next_array();
    while let (Ok(Some(peek)), ..SAMPLE) = (next, items.len()) {
        let start = json.current_index();
        if json.known_skip(peek).is_err() {
            break;
        }
        items.push(&text[start..json.current_index()]);
        next = json.array_step();
    }
    items
}

/// Whether most items are objects or whole boards, and not the rows or cells of one board.
fn are_records(items: &[&[u8]]) -> bool {
    // A row of 16 is told from a 4x4 board by its digits.
    let is_small = |byte: &u8| !matches!(byte, b'5'..=b'9' | b'A'..=b'P');
    let are_small = || items.iter().all(|item| item.iter().all(is_small));
    let is_record = |item: &&&[u8]| {
        let cells = match item[0] {
            b'{' => return true,
            b'[' if item.contains(&b'"') => item.iter().filter(|byte| !b"[]\", \r\n".contains(byte)).count(),
            b'[' => item.split(|&byte| byte == b',').count(),
            b'"' => item[1..item.len() - 1].iter().filter(|byte| !b" ,|".contains(byte)).count(),
            _ => 1,
        };
        cells > 2 * 25 || cells == 36 || (cells == 16 && are_small())
    };
    items.iter().filter(is_record).count() * 2 > items.len()
}

/// Whether some values, read as JSON Lines, have a puzzle.
fn hold_puzzles(values: &[&[u8]], needs: &Needs) -> bool {
    let mut text = Vec::new();
    values.iter().for_each(|value| add_line(value, &mut text));
    let options = ReadOptions { from: Some(Format::Jsonl), column: None, ..needs.options.clone() };
    match choice::choose(&text, &Needs { options, answers: Answers::Unused, ..needs.clone() }, true) {
        Ok(reading) => reading.is_some_and(|reading| {
            let boards = reading.layout.parse(&text[reading.start..]).boards;
            (0..boards.len())
                .any(|row| boards.get(row).is_ok_and(|board| needs.answers_only || !board.is_full()))
        }),
        // The same refusal will come when they are read.
        Err(error) => !holds_no_board(&error),
    }
}

/// If the column that is needed starts with an array's key, what is left of it.
pub fn column_within(key: &str, needs: &Needs) -> Option<Option<String>> {
    match needs.options.column.as_ref()?.strip_prefix(key)? {
        "" => Some(None),
        rest => rest.strip_prefix('.').map(|rest| Some(rest.to_owned())),
    }
}

/// Whether the value that `text` starts with, under `key`, is an array of records to read.
pub fn is_wanted(key: &str, text: &[u8], needs: &Needs) -> bool {
    let items = items(text);
    let has_key = |item: &[u8], wanted: &str| {
        let mut found = false;
        entries(item, |key, _| found |= key.eq_ignore_ascii_case(wanted)).is_ok() && found
    };
    let is_chat = || ["role", "from"].iter().any(|key| has_key(items[0], key));
    let may_have_column = || {
        let first_part = needs.options.column.as_ref().and_then(|column| column.split('.').next());
        first_part.is_none_or(|part| has_key(items[0], part) || part.parse::<usize>().is_ok())
    };
    are_records(&items)
        && !is_chat()
        && (column_within(key, needs).is_some() || (may_have_column() && hold_puzzles(&items, needs)))
}

/// Whether the object that `text` starts with has an array of records, and no puzzle of its own.
fn wraps_records(text: &[u8], needs: &Needs) -> bool {
    let (mut json, mut wraps) = (reader(text), false);
    let mut next = json.next_object().map(|key| key.map(str::to_owned));
    while let (Ok(Some(key)), Ok(peek)) = (next, json.peek()) {
        let start = json.current_index();
        let is_whole = json.known_skip(peek).is_ok();
        let value = &text[start..if is_whole { json.current_index() } else { text.len() }];
        if are_records(&items(value)) {
            // An array that outlasts the head is too long for a record, and the wanted one may follow it.
            wraps |= !is_whole || is_wanted(&key, value, needs);
        } else if is_whole && value.len() >= 16 && value[0] != b'{' && hold_puzzles(&[value], needs) {
            return false;
        }
        next = if is_whole { json.next_key().map(|key| key.map(str::to_owned)) } else { Ok(None) };
    }
    wraps
}
