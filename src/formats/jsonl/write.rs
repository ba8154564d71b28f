//! JSON output, as lines or as the items of an array. An input's objects are copied as they are, and the results go at their end.

use crate::formats::table::{Origins, Rows, Table, quoted, start_entry};
use crate::model::{Kind, Records, Value, fresh_name};
use std::io;

pub fn encode(
    table: &Table,
    in_array: bool,
    rows: &mut dyn Rows,
    records: &Records,
    origins: &Origins,
) -> io::Result<Vec<u8>> {
    let mut out = Vec::with_capacity(records.rows.len() * 320);
    let names: Vec<String> = table.results.iter().map(|(name, _)| quoted(name)).collect();
    for (record, &row) in records.rows.iter().enumerate() {
        out.extend_from_slice(if in_array { b",\n{" } else { b"{" });
        let own_keys = rows.entries(table, row, origins, &mut out)?;
        for (column, (name, kind)) in table.results.iter().enumerate() {
            // A row may have a key that the first rows lacked, and it must not be overwritten either.
            match own_keys.contains(name) {
                true => start_entry(&quoted(&fresh_name(name, &own_keys)), &mut out),
                false => start_entry(&names[column], &mut out),
            }
            match table.result(records, record, column) {
                Value::Null => out.extend_from_slice(b"null"),
                Value::Board(grid) => {
                    out.push(b'"');
                    grid.write(&origins.batch.boards.symbols, &mut out);
                    out.push(b'"');
                }
                Value::Number(number) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
                Value::Text(json) if *kind == Kind::Json => out.extend_from_slice(json.as_bytes()),
                Value::Text(text) => serde_json::to_writer(&mut out, text)?,
            }
        }
        out.extend_from_slice(if in_array { b"}" } else { b"}\n" });
    }
    Ok(out)
}
