//! What the table formats share: the input's columns, then the results, each under a name of its own.

use super::Origins;
#[cfg(feature = "parquet")]
use super::values::Columns;
use crate::format::{Layout, Lines, Splitter, jsonl_entries};
use crate::jobs::{Kind, Records, Shape, Value};
use crate::text::line;
use std::collections::{HashMap, HashSet};
use std::{borrow::Cow, io, iter};

pub struct Table {
    /// The names of the input's columns.
    pub passed: Vec<Vec<u8>>,
    /// The column of each key, if the input is JSON objects.
    numbers: HashMap<String, usize>,
    /// The result columns, the status last.
    pub results: Vec<(String, Kind)>,
    /// Whether a line's other text is written even though there is no column for it.
    pub takes_late_notes: bool,
}

/// A result column's name: `solution`, or if that is taken `ninefold_solution`, `ninefold_solution_2`...
pub fn fresh_name(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("ninefold_{name}_{number}"));
    let mut names = iter::once(name.to_owned()).chain([format!("ninefold_{name}")]).chain(numbered);
    names.find(|name| !taken(name)).unwrap_or_default()
}

impl Table {
    pub fn new(shape: &Shape, layout: &Layout) -> Table {
        let passed: Vec<Vec<u8>> = match layout {
            Layout::Csv(csv) => csv.names.clone(),
            Layout::Jsonl(jsonl) if jsonl.has_objects() => {
                jsonl.keys.iter().map(|key| key.clone().into()).collect()
            }
            #[cfg(feature = "parquet")]
            Layout::Parquet(parquet) => parquet
                .stored
                .arrow
                .schema()
                .fields()
                .iter()
                .map(|field| field.name().clone().into())
                .collect(),
            Layout::Positions => Vec::new(),
            Layout::Lines(lines) if lines.has_notes => vec![b"puzzle".into(), b"note".into()],
            _ => vec![b"puzzle".into()],
        };
        // Some databases do not tell names apart by case.
        let taken = |name: &str| {
            passed.iter().any(|passed| passed.trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
        };
        let results = shape
            .columns
            .iter()
            .map(|column| (column.name, column.kind))
            .chain(shape.status.map(|name| (name, Kind::Text)));
        let results = results.map(|(name, kind)| (fresh_name(name, taken), kind)).collect();
        let numbers = match layout {
            Layout::Jsonl(jsonl) => jsonl.keys.iter().cloned().zip(0..).collect(),
            _ => HashMap::new(),
        };
        Table { passed, numbers, results, takes_late_notes: false }
    }

    /// The passed columns' names as text, each different, for formats that need that.
    pub fn keys(&self) -> Vec<String> {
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
        self.passed.iter().map(Vec::as_slice).map(key).collect()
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

/// How typed values are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// As fields of CSV: a null is nothing, and only what is nested is JSON.
    Bare,
    Json,
}

/// The input's rows behind some records, ready to be read as fields or as JSON objects.
pub enum Rows<'a> {
    /// Boards, with no columns but those that are made for them.
    Boards,
    Csv(Box<Splitter>),
    /// An object for each record.
    Objects(Vec<Cow<'a, [u8]>>),
    /// Typed columns, and room for a value's text.
    #[cfg(feature = "parquet")]
    Columns(Columns<'a>, Vec<u8>),
}

impl<'a> Rows<'a> {
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables, reason = "only Parquet has typed values"))]
    pub fn new(records: &Records, origins: &Origins<'a>, notation: Notation) -> io::Result<Rows<'a>> {
        #[cfg(feature = "parquet")]
        if let (Layout::Parquet(parquet), crate::pipeline::Chunk::Rows(batch)) =
            (origins.layout, origins.chunk)
        {
            return Ok(Rows::Columns(Columns::new(&parquet.stored, batch, notation)?, Vec::new()));
        }
        Ok(match origins.layout {
            Layout::Csv(csv) => Rows::Csv(Box::new(Splitter::new(csv.delimiter))),
            Layout::Jsonl(jsonl) if jsonl.has_objects() => Rows::Objects(
                records.rows.iter().map(|&row| object(jsonl.puzzle_key(), row, origins)).collect(),
            ),
            _ => Rows::Boards,
        })
    }

    /// Visits a record's field in each of the table's passed columns. `None` is a missing value.
    pub fn fields(
        &mut self,
        table: &Table,
        (record, row): (usize, u32),
        origins: &Origins,
        mut visit: impl FnMut(Option<&[u8]>) -> io::Result<()>,
    ) -> io::Result<()> {
        let width = table.passed.len();
        match self {
            Rows::Boards if width == 0 => Ok(()),
            Rows::Boards => {
                let (written, board) = (origins.written(row), origins.batch.boards.get(row as usize).ok());
                let span =
                    || if written.len() == 81 { Some(0..81) } else { Some(line::puzzle(written)?.span) };
                // A board keeps its zeros, but no blank that a spreadsheet could take for a formula.
                let own = board.and_then(|_| span()).map(|span| &written[span]).filter(|own| {
                    own.len() == 81 && own.iter().all(|&byte| byte == b'.' || byte.is_ascii_digit())
                });
                let plain = board.map(|board| board.to_ascii());
                visit(own.or(plain.as_ref().map(|text| &text[..])))?;
                match note(row, origins) {
                    note if width > 1 => visit(Some(&note)),
                    note if note.is_empty() || board.is_none() || table.takes_late_notes => Ok(()),
                    _ => Err(origins.fault(
                        row,
                        "no line above has other text, so there is no column for it; add --notes",
                    )),
                }
            }
            Rows::Csv(splitter) => {
                let fields = splitter.split(origins.written(row));
                (0..width - 1).try_for_each(|column| visit(Some(fields.get(column))))?;
                if fields.len() <= width {
                    return visit(Some(fields.get(width - 1)));
                }
                // The extra fields of a bad row stay in its last column, so that the results stay in theirs.
                let rest: Vec<_> = fields.iter().take(fields.filled_len()).skip(width - 1).collect();
                visit(Some(&rest.join(&b',')))
            }
            Rows::Objects(objects) => {
                let values =
                    values(&objects[record], &table.numbers).map_err(|cause| origins.fault(row, cause))?;
                values.into_iter().try_for_each(|json| {
                    let json = json.filter(|&json| json != "null");
                    visit(
                        json.map(|json| unquoted(json).unwrap_or(json.into())).as_deref().map(str::as_bytes),
                    )
                })
            }
            #[cfg(feature = "parquet")]
            Rows::Columns(columns, text) => (0..width).try_for_each(|column| {
                text.clear();
                columns.print(column, row, origins, text)?;
                visit(Some(text))
            }),
        }
    }
}

/// What a line has beside its board or, if it has none, all of it.
pub fn note(row: u32, origins: &Origins) -> Vec<u8> {
    match (origins.layout, origins.batch.boards.get(row as usize)) {
        (Layout::Lines(_), Ok(_)) => Lines::note(origins.written(row)),
        (Layout::Lines(_), Err(_)) => line::trim_separators(origins.written(row)).to_vec(),
        _ => Vec::new(),
    }
}

/// A row of JSON Lines as an object. What is not JSON is kept as the text of the puzzle.
pub fn object<'a>(puzzle_key: &str, row: u32, origins: &Origins<'a>) -> Cow<'a, [u8]> {
    let written = line::trim_start(origins.written(row)).trim_ascii_end();
    if origins.batch.boards.get(row as usize).is_ok() || jsonl_entries(written, |_, _| {}).is_ok() {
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
    let read = jsonl_entries(object, |key, value| {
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
        Err(io::Error::other(format!("the key {key:?} {fault}; use --to jsonl")))
    })?;
    Ok(values)
}

/// The text of a JSON value, if it is a string.
pub fn unquoted(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') { serde_json::from_str(json).ok().map(Cow::Owned) } else { Some(inside.into()) }
}

/// A field of the named column as text, for formats that can hold nothing else.
pub fn utf8<'a>(field: &'a [u8], column: &[u8], row: u32, origins: &Origins) -> io::Result<&'a str> {
    str::from_utf8(field).map_err(|_| {
        let column = String::from_utf8_lossy(column);
        origins.fault(
            row,
            format!("in {column:?}, a field is not UTF-8; save the file as UTF-8, or use --to csv"),
        )
    })
}
