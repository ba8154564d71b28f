//! What the table formats share: the input's columns, then the results, each under a name of its own.

use super::Origins;
use crate::format::{Layout, Splitter, jsonl_entries};
use crate::jobs::{Kind, Records, Shape, Value};
use crate::text::line;
use std::{borrow::Cow, io, iter};

pub struct Table {
    /// The names of the input's columns.
    pub passed: Vec<Vec<u8>>,
    /// The result columns, the status last.
    pub results: Vec<(String, Kind)>,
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
            Layout::Parquet(parquet) => {
                parquet.schema.fields().iter().map(|field| field.name().clone().into()).collect()
            }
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
        Table { results: results.map(|(name, kind)| (fresh_name(name, taken), kind)).collect(), passed }
    }

    /// The passed columns' names as text, each different, for formats that need that.
    pub fn keys(&self) -> Vec<String> {
        let mut keys: Vec<String> = Vec::new();
        for name in self.passed.iter().map(|name| String::from_utf8_lossy(name)) {
            let mut candidates =
                iter::once(name.to_string()).chain((2..).map(|number| format!("{name}_{number}")));
            keys.extend(candidates.find(|key| !keys.contains(key)));
        }
        keys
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

/// The input's rows behind some records, ready to be read as fields or as JSON objects.
pub enum Rows<'a> {
    /// Boards, with no columns but those that are made for them.
    Boards,
    Csv(Box<Splitter>),
    /// An object for each record.
    Objects(Vec<Cow<'a, [u8]>>),
}

impl<'a> Rows<'a> {
    pub fn new(records: &Records, origins: &Origins<'a>) -> io::Result<Rows<'a>> {
        Ok(match origins.layout {
            Layout::Csv(csv) => Rows::Csv(Box::new(Splitter::new(csv.delimiter))),
            Layout::Jsonl(jsonl) if jsonl.has_objects() => {
                let object = |&row: &u32| {
                    let written = line::trim_start(origins.written(row)).trim_ascii_end();
                    if origins.batch.boards.get(row as usize).is_ok()
                        || jsonl_entries(written, |_, _| {}).is_ok()
                    {
                        return Cow::Borrowed(written);
                    }
                    // What is not JSON is kept as the text of the puzzle.
                    Cow::Owned(
                        serde_json::json!({ jsonl.puzzle_key(): String::from_utf8_lossy(written) })
                            .to_string()
                            .into(),
                    )
                };
                Rows::Objects(records.rows.iter().map(object).collect())
            }
            #[cfg(feature = "parquet")]
            Layout::Parquet(_) => Rows::Objects(super::parquet::objects(records, origins)?),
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
                let found = line::find(written).filter(|_| board.is_some()).map_or(0..0, |found| found.span);
                // A board keeps its zeros, but no blank that a spreadsheet could take for a formula.
                let own = Some(&written[found.clone()]).filter(|own| {
                    own.len() == 81 && own.iter().all(|&byte| byte == b'.' || byte.is_ascii_digit())
                });
                let plain = board.map(|board| board.to_ascii());
                visit(own.or(plain.as_ref().map(|text| &text[..])))?;
                let parts = [&written[..found.start], &written[found.end..]].map(line::trim_separators);
                if width == 1 { Ok(()) } else { visit(Some(parts.join(&b' ').trim_ascii())) }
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
                let (mut values, mut stray) = (vec![None; width], None);
                jsonl_entries(&objects[record], |key, value| {
                    match table.passed.iter().position(|name| name == key.as_bytes()) {
                        Some(column) => values[column] = Some(value.get()).filter(|&json| json != "null"),
                        None => stray = Some(key.to_owned()),
                    }
                })?;
                if let Some(key) = stray {
                    return Err(origins.fault(row, format!("the key {key:?} is not in the first rows, so the table has no column for it; use --to jsonl")));
                }
                values.into_iter().try_for_each(|json| {
                    match json.map(|json| (json, serde_json::from_str::<String>(json))) {
                        Some((_, Ok(text))) => visit(Some(text.as_bytes())),
                        other => visit(other.map(|(json, _)| json.as_bytes())),
                    }
                })
            }
        }
    }
}

/// A field as text, for formats that can hold nothing else.
pub fn utf8<'a>(field: &'a [u8], row: u32, origins: &Origins) -> io::Result<&'a str> {
    str::from_utf8(field)
        .map_err(|_| origins.fault(row, "a field is not UTF-8; save the file as UTF-8, or use --to csv"))
}
