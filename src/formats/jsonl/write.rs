//! JSON output, as lines or as the items of an array. An input's objects are copied as they are, and the
//! results go at their end or in the place of the values that they replace.

use super::json;
use crate::formats::fields::is_answer_name;
use crate::formats::table::{Origins, Rows, Table, quoted, start_entry, write_numbers};
use crate::model::{Kind, Records, Remedy, Value, fresh_name};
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
        out.extend_from_slice(if in_array { b",\n" } else { b"" });
        let start = out.len();
        out.push(b'{');
        let own_keys = rows.entries(table, row, origins, &mut out)?;
        if !table.replaced.is_empty() {
            let object = [&out[start..], b"}"].concat();
            out.truncate(start);
            replace(&object, table, records, record, origins, &mut out)?;
        }
        for column in table.added() {
            let (name, kind) = &table.results[column];
            // A row may have a key that the first rows lacked, and it must not be overwritten either.
            match own_keys.contains(name) {
                true => start_entry(&quoted(&fresh_name(name, &own_keys)), &mut out),
                false => start_entry(&names[column], &mut out),
            }
            write(table.result(records, record, column), *kind, origins, &mut out)?;
        }
        out.extend_from_slice(if in_array { b"}" } else { b"}\n" });
    }
    Ok(out)
}

/// Copies an object, with results for the values that they replace, and leaves it open.
fn replace(
    object: &[u8],
    table: &Table,
    records: &Records,
    record: usize,
    origins: &Origins,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let replacing = &table.results[..table.replaced.len()];
    let mut places = Vec::new();
    let mut late_solution = None;
    let cells = origins.batch.boards.size().cells();
    json::walk(object, str::to_owned, |key, value| {
        let result = replacing.iter().position(|(name, _)| *name == key);
        if value.len() >= cells && !table.keys.contains(&key) && is_answer_name(key.as_bytes()) {
            late_solution = Some(key);
        }
        let start = value.as_ptr().addr() - object.as_ptr().addr();
        places.extend(result.map(|result| (result, start..start + value.len())));
    })
    .map_err(io::Error::other)?;
    if let Some(key) = late_solution {
        let cause = format!("the key {key:?} is not in the first rows, so its solution cannot be replaced");
        return Err(origins.refusal(records.rows[record], cause, Remedy::AnswerColumn));
    }
    let write_result = |result: usize, out: &mut Vec<u8>| {
        write(table.result(records, record, result), replacing[result].1, origins, out)
    };
    let mut copied = 0;
    for (result, place) in &places {
        out.extend_from_slice(&object[copied..place.start]);
        write_result(*result, out)?;
        copied = place.end;
    }
    out.extend_from_slice(&object[copied..object.len() - 1]);
    for absent in (0..replacing.len()).filter(|&result| places.iter().all(|place| place.0 != result)) {
        start_entry(&table.quoted_keys[table.replaced[absent]], out);
        write_result(absent, out)?;
    }
    Ok(())
}

#[inline]
fn write(value: Value, kind: Kind, origins: &Origins, out: &mut Vec<u8>) -> io::Result<()> {
    match value {
        Value::Null => out.extend_from_slice(b"null"),
        Value::Board(grid) => {
            out.push(b'"');
            grid.write(&origins.batch.boards.symbols, out);
            out.push(b'"');
        }
        Value::Cells(numbers) => {
            out.push(b'[');
            write_numbers(numbers, b',', out);
            out.push(b']');
        }
        Value::Tenths(number) => out.extend_from_slice(number.to_string().as_bytes()),
        Value::Number(number) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        Value::Text(json) if kind == Kind::Json => out.extend_from_slice(json.as_bytes()),
        Value::Text(text) => serde_json::to_writer(out, text)?,
    }
    Ok(())
}
