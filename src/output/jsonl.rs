//! JSON Lines output. An input's objects are copied as they are, and the results go at their end.

use super::Origins;
use super::table::{Rows, Table, fresh_name, utf8};
use crate::format::jsonl_entries;
use crate::jobs::{Kind, Records, Value};
use memchr::memmem::Finder;
use std::io::{self, Write};

fn quoted(key: &str) -> String {
    serde_json::Value::from(key).to_string()
}

pub fn encode(table: &Table, records: &Records, origins: &Origins) -> io::Result<Vec<u8>> {
    let (mut rows, mut out) = (Rows::new(records, origins)?, Vec::with_capacity(records.rows.len() * 320));
    let keys: Vec<String> = table.keys().iter().map(|key| quoted(key)).collect();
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
            jsonl_entries(object, |key, _| own_keys.push(key.to_owned()))?;
        }
        if !matches!(rows, Rows::Objects(_)) {
            let mut keys = keys.iter();
            rows.fields(table, (record, row), origins, |field| {
                start_entry(&mut out, keys.next().map_or("", String::as_str));
                Ok(serde_json::to_writer(
                    &mut out,
                    &field.map(|field| utf8(field, row, origins)).transpose()?,
                )?)
            })?;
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
