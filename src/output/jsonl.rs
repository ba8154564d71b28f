//! JSON Lines output. An input's objects are copied as they are, and the results go at their end.

use super::Origins;
use super::table::{Notation, Rows, Table, fresh_name, note, utf8};
use crate::format::jsonl_entries;
use crate::jobs::{Kind, Records, Value};
use memchr::memmem::Finder;
use std::io::{self, Write};

fn quoted(key: &str) -> String {
    serde_json::Value::from(key).to_string()
}

/// The names of the input's columns, as JSON.
pub fn keys(table: &Table) -> Vec<String> {
    table.keys().iter().map(|key| quoted(key)).collect()
}

pub fn encode(table: &Table, keys: &[String], records: &Records, origins: &Origins) -> io::Result<Vec<u8>> {
    let mut rows = Rows::new(records, origins, Notation::Json)?;
    let mut out = Vec::with_capacity(records.rows.len() * 320);
    let names: Vec<String> = table.results.iter().map(|(name, _)| quoted(name)).collect();
    let finders: Vec<Finder> = names.iter().map(Finder::new).collect();
    let start_entry = |out: &mut Vec<u8>, key: &str| {
        out.extend_from_slice(if out.trim_ascii_end().ends_with(b"{") { b"" } else { b"," });
        out.extend_from_slice(key.as_bytes());
        out.push(b':');
    };
    for (record, &row) in records.rows.iter().enumerate() {
        let object = if let Rows::Objects(objects) = &rows { &objects[record][..] } else { b"{}" };
        out.extend_from_slice(&object[..object.len() - 1]);
        // A row may have a key that the first rows lacked, and it must not be overwritten either.
        let mut own_keys = Vec::new();
        if finders.iter().any(|finder| finder.find(object).is_some()) {
            jsonl_entries(object, |key, _| own_keys.push(key.to_owned())).map_err(io::Error::other)?;
        }
        match &mut rows {
            Rows::Objects(_) => {}
            #[cfg(feature = "parquet")]
            Rows::Columns(columns, _) => {
                for (column, key) in keys.iter().enumerate() {
                    start_entry(&mut out, key);
                    columns.print(column, row, origins, &mut out)?;
                }
            }
            rows => {
                let mut column = 0;
                rows.fields(table, (record, row), origins, |field| {
                    start_entry(&mut out, &keys[column]);
                    let text =
                        field.map(|field| utf8(field, &table.passed[column], row, origins)).transpose()?;
                    column += 1;
                    Ok(serde_json::to_writer(&mut out, &text)?)
                })?;
                let late = if keys.len() == 1 { note(row, origins) } else { Vec::new() };
                if !late.is_empty() && origins.batch.boards.get(row as usize).is_ok() {
                    start_entry(&mut out, "\"note\"");
                    serde_json::to_writer(&mut out, utf8(&late, b"note", row, origins)?)?;
                }
            }
        }
        for (column, (name, kind)) in table.results.iter().enumerate() {
            let taken = |name: &str| own_keys.iter().any(|key| key == name);
            match taken(name) {
                true => start_entry(&mut out, &quoted(&fresh_name(name, taken))),
                false => start_entry(&mut out, &names[column]),
            }
            match table.result(records, record, column) {
                Value::Null => out.extend_from_slice(b"null"),
                Value::Board(grid) => {
                    [b"\"", &grid.to_ascii()[..], b"\""].iter().try_for_each(|part| out.write_all(part))?
                }
                Value::Number(number) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
                Value::Text(json) if *kind == Kind::Json => out.extend_from_slice(json.as_bytes()),
                Value::Text(text) => serde_json::to_writer(&mut out, text)?,
            }
        }
        out.extend_from_slice(b"}\n");
    }
    Ok(out)
}
