//! An input's objects, on their way to another table. The errors here are cured by writing JSON Lines.

use super::{Jsonl, json};
use crate::formats::table::{Origins, Rows, Table, Visit, quoted};
use crate::model::Remedy;
use crate::notation::line;
use memchr::memmem::Finder;
use std::{borrow::Cow, collections::HashMap, io};

pub struct Objects<'a> {
    puzzle_key: &'a str,
    /// The column of each key.
    numbers: HashMap<String, usize>,
    /// The names of the results, as JSON.
    results: Vec<Finder<'static>>,
}

impl<'a> Objects<'a> {
    pub fn new(jsonl: &'a Jsonl, table: &Table) -> Objects<'a> {
        let results = table.results.iter().map(|(name, _)| Finder::new(&quoted(name)).into_owned()).collect();
        Objects {
            puzzle_key: jsonl.puzzle_key(),
            numbers: jsonl.keys.iter().cloned().zip(0..).collect(),
            results,
        }
    }
}

impl Rows for Objects<'_> {
    fn fields(&mut self, _: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<()> {
        let object = object(self.puzzle_key, row, origins);
        let values = values(&object, &self.numbers)
            .map_err(|cause| origins.refusal(row, cause, Remedy::WriteJsonl))?;
        values.into_iter().try_for_each(|json| visit(json.and_then(text).as_deref().map(str::as_bytes)))
    }

    fn field(&mut self, table: &Table, column: usize, row: u32, origins: &Origins) -> io::Result<Vec<u8>> {
        text_at(&object(self.puzzle_key, row, origins), &table.keys[column])
            .map_err(|cause| io::Error::other(format!("line {}: {cause}", origins.line(row))))
    }

    fn entries(
        &mut self,
        _: &Table,
        row: u32,
        origins: &Origins,
        out: &mut Vec<u8>,
    ) -> io::Result<Vec<String>> {
        let (object, mut keys) = (object(self.puzzle_key, row, origins), Vec::new());
        out.extend_from_slice(&object[1..object.len() - 1]);
        if self.results.iter().any(|name| name.find(&object).is_some()) {
            json::entries(&object, |key, _| keys.push(key.to_owned())).map_err(io::Error::other)?;
        }
        Ok(keys)
    }
}

/// A row of JSON Lines as an object. What is not JSON is kept as the text of the puzzle.
pub fn object<'a>(puzzle_key: &str, row: u32, origins: &Origins<'a>) -> Cow<'a, [u8]> {
    let written = line::trim_start(origins.written(row)).trim_ascii_end();
    if origins.batch.boards.get(row as usize).is_ok() || json::entries(written, |_, _| {}).is_ok() {
        return Cow::Borrowed(written);
    }
    Cow::Owned(serde_json::json!({ puzzle_key: String::from_utf8_lossy(written) }).to_string().into())
}

/// Visits each key of an object, with its value still as JSON, until that fails.
pub fn entries<'a>(
    object: &'a [u8],
    mut visit: impl FnMut(&str, &'a str) -> io::Result<()>,
) -> io::Result<()> {
    let mut visited = Ok(());
    let read = json::entries(object, |key, value| {
        if visited.is_ok() {
            visited = visit(key, value);
        }
    });
    read.map_err(|error| io::Error::other(error.to_string()))?;
    visited
}

/// An object's values, still as JSON, in the columns that `numbers` gives their keys.
pub fn values<'a>(object: &'a [u8], numbers: &HashMap<String, usize>) -> io::Result<Vec<Option<&'a str>>> {
    let mut values = vec![None; numbers.len()];
    entries(object, |key, json| {
        let fault = match numbers.get(key).map(|&column| values[column].replace(json)) {
            Some(None) => return Ok(()),
            Some(Some(_)) => "comes twice, and the table has one column for it",
            None => "is not in the first rows, so the table has no column for it",
        };
        Err(io::Error::other(format!("the key {key:?} {fault}")))
    })?;
    Ok(values)
}

/// The text of the value under a key. It is empty if there is none, as in what is not an object.
pub fn text_at(object: &[u8], wanted: &str) -> io::Result<Vec<u8>> {
    let mut found = Vec::new();
    let read = json::entries(object, |key, json| found.extend((key == wanted).then_some(json)));
    match found[..] {
        [json] if read.is_ok() => Ok(text(json).unwrap_or_default().into_owned().into_bytes()),
        [_, _, ..] => Err(io::Error::other(format!("the key {wanted:?} comes twice"))),
        _ => Ok(Vec::new()),
    }
}

/// A JSON value as a table's field, unless it is null.
fn text(json: &str) -> Option<Cow<'_, str>> {
    (json != "null").then(|| unquoted(json).unwrap_or(json.into()))
}

/// The text of a JSON value, if it is a string.
pub fn unquoted(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') { serde_json::from_str(json).ok().map(Cow::Owned) } else { Some(inside.into()) }
}
