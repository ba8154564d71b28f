//! What the table formats share: the input's columns, then the results, each under a name of its own.
//! A result may instead take the place of a column.

use super::{Place, refusal};
use crate::model::GridView;
use crate::model::{Batch, Kind, Records, Remedy, Schema, Value, fresh_name};
use std::collections::{HashMap, HashSet};
use std::{fmt::Display, io, ops::Range};

pub struct Table {
    /// The names of the input's columns.
    pub passed: Vec<Vec<u8>>,
    /// The same as text, each different, for formats that need that; and again as JSON.
    pub keys: Vec<String>,
    pub quoted_keys: Vec<String>,
    /// The result columns, the status last.
    pub results: Vec<(String, Kind)>,
    /// For each of the first results, the input's column whose place and name it takes.
    pub replaced: Vec<usize>,
}

impl Table {
    pub fn new(passed: Vec<Vec<u8>>, schema: &Schema, replaced: Vec<usize>) -> Table {
        let columns = schema.columns.iter().map(|column| (column.name, column.kind));
        let results = columns.chain(schema.status.map(|name| (name, Kind::Text)));
        let mut results: Vec<_> = results.map(|(name, kind)| (fresh_name(name, &passed), kind)).collect();
        let keys = distinct(&passed);
        for ((name, _), &column) in results.iter_mut().zip(&replaced) {
            name.clone_from(&keys[column]);
        }
        Table { quoted_keys: keys.iter().map(|key| quoted(key)).collect(), keys, passed, results, replaced }
    }

    /// The results that come after the input's columns.
    pub fn added(&self) -> Range<usize> {
        self.replaced.len()..self.results.len()
    }

    /// The result that a column of the output holds, unless it is one of the input's.
    #[inline]
    pub fn result_in(&self, column: usize) -> Option<usize> {
        match column.checked_sub(self.passed.len()) {
            Some(beyond) => Some(self.replaced.len() + beyond),
            None => self.replaced.iter().position(|&replaced| replaced == column),
        }
    }

    /// A record's value in a result column.
    #[inline]
    pub fn result<'a>(&self, records: &'a Records, record: usize, column: usize) -> Value<'a> {
        if column == records.columns.len() {
            return Value::Text(records.statuses[record].word());
        }
        records.value(record, column, self.results[column].1)
    }
}

fn distinct(names: &[Vec<u8>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut repeats = HashMap::new();
    let key = |name| {
        let name = String::from_utf8_lossy(name);
        let mut key = name.to_string();
        while !taken.insert(key.clone()) {
            let number = repeats.entry(name.clone()).and_modify(|number| *number += 1).or_insert(2);
            key = format!("{name}_{number}");
        }
        key
    };
    names.iter().map(Vec::as_slice).map(key).collect()
}

/// Adds some numbers, with a separator between them.
pub fn write_numbers(numbers: &[u8], separator: u8, out: &mut Vec<u8>) {
    for (place, &number) in numbers.iter().enumerate() {
        if place > 0 {
            out.push(separator);
        }
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
}

pub fn quoted(key: &str) -> String {
    serde_json::Value::from(key).to_string()
}

/// The input rows that some records came from.
pub struct Origins<'a> {
    /// The chunk, if it is text.
    pub text: &'a [u8],
    pub places: &'a [Place],
    pub batch: &'a Batch,
    /// The lines of the input above the chunk.
    pub lines_above: u64,
}

impl<'a> Origins<'a> {
    /// A row as it was written.
    pub(super) fn written(&self, row: u32) -> &'a [u8] {
        &self.text[self.places[row as usize].bytes()]
    }

    /// A board in the input's symbols, written over `room`.
    #[inline]
    pub(super) fn text_of<'r>(&self, board: GridView, room: &'r mut Vec<u8>) -> &'r [u8] {
        room.clear();
        board.write(&self.batch.boards.symbols, room);
        room
    }

    /// A row's first line, counted from 1.
    pub(super) fn line(&self, row: u32) -> u64 {
        self.lines_above + u64::from(self.places[row as usize].line) + 1
    }

    /// An error that names a row's line.
    pub(super) fn refusal(&self, row: u32, cause: impl Display, remedy: Remedy) -> io::Error {
        refusal(format!("line {}: {cause}", self.line(row)), remedy)
    }

    /// A field of the named column as text, for formats that can hold nothing else.
    pub(super) fn utf8<'f>(&self, row: u32, column: &str, field: &'f [u8]) -> io::Result<&'f str> {
        let cause = || format!("in {:?}, a field is not UTF-8", column.trim_matches('"'));
        str::from_utf8(field).map_err(|_| self.refusal(row, cause(), Remedy::WriteCsv))
    }
}

/// Takes a field's text; `None` is a missing value.
pub type Visit<'v> = &'v mut dyn FnMut(Option<&[u8]>) -> io::Result<()>;

/// A chunk's rows, as any format's reader gives them to any format's writer.
pub trait Rows {
    /// Visits a row's field in each of the table's passed columns.
    fn fields(&mut self, table: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<()>;

    /// A row's field in one of those columns. A missing value is empty.
    fn field(&mut self, table: &Table, column: usize, row: u32, origins: &Origins) -> io::Result<Vec<u8>> {
        let (mut columns, mut text) = (0.., Vec::new());
        self.fields(table, row, origins, &mut |field| {
            if columns.next() == Some(column) {
                text.extend_from_slice(field.unwrap_or_default());
            }
            Ok(())
        })?;
        Ok(text)
    }

    /// Adds a row's entries to an open JSON object. Gives its keys, if it may have one that the table lacks.
    fn entries(
        &mut self,
        table: &Table,
        row: u32,
        origins: &Origins,
        out: &mut Vec<u8>,
    ) -> io::Result<Vec<String>> {
        let mut keys = table.quoted_keys.iter();
        let mut entry = |field: Option<&[u8]>| {
            text_entry(keys.next().map_or("", String::as_str), field, row, origins, out)
        };
        self.fields(table, row, origins, &mut entry).map(|()| Vec::new())
    }

    /// Whether ninefold made the fields, from text that was no table.
    fn are_made_up(&self) -> bool {
        false
    }
}

/// Adds a key, which is quoted already, to an open JSON object.
#[inline]
pub fn start_entry(key: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(if out.trim_ascii_end().ends_with(b"{") { b"" } else { b"," });
    out.extend_from_slice(key.as_bytes());
    out.push(b':');
}

pub fn text_entry(
    key: &str,
    field: Option<&[u8]>,
    row: u32,
    origins: &Origins,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    start_entry(key, out);
    Ok(serde_json::to_writer(out, &field.map(|field| origins.utf8(row, key, field)).transpose()?)?)
}
