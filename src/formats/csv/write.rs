//! CSV and TSV output.

use crate::formats::table::{Origins, Rows, Table, write_numbers};
use crate::model::{Records, Value};
use csv::{ByteRecord, Writer, WriterBuilder};
use std::io;

fn writer(delimiter: u8, capacity: usize) -> Writer<Vec<u8>> {
    WriterBuilder::new().delimiter(delimiter).from_writer(Vec::with_capacity(capacity))
}

pub fn header(table: &Table, delimiter: u8) -> io::Result<Vec<u8>> {
    let mut writer = writer(delimiter, 0);
    let results = table.results[table.added()].iter().map(|(name, _)| name.as_bytes());
    writer.write_record(table.passed.iter().map(Vec::as_slice).chain(results))?;
    writer.into_inner().map_err(|error| error.into_error())
}

pub fn encode(
    table: &Table,
    delimiter: u8,
    rows: &mut dyn Rows,
    records: &Records,
    origins: &Origins,
) -> io::Result<Vec<u8>> {
    let (mut line, mut text) = (ByteRecord::new(), Vec::new());
    let mut writer = writer(delimiter, records.rows.len() * 280);
    // A table's own fields pass unchanged, but a remark that we put in one must not become a formula.
    let remarks = rows.are_made_up();
    for (record, &row) in records.rows.iter().enumerate() {
        line.clear();
        rows.fields(table, row, origins, &mut |field| {
            if let Some(result) = table.result_in(line.len()) {
                push(table.result(records, record, result), origins, &mut text, &mut line);
                return Ok(());
            }
            match field.unwrap_or_default() {
                text @ [b'=' | b'+' | b'-' | b'@', ..] if remarks => line.push_field(&[b"'", text].concat()),
                text => line.push_field(text),
            }
            Ok(())
        })?;
        for result in table.added() {
            push(table.result(records, record, result), origins, &mut text, &mut line);
        }
        writer.write_byte_record(&line)?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// Adds a result to a line, by way of some `room` for its text.
#[inline]
fn push(value: Value, origins: &Origins, room: &mut Vec<u8>, line: &mut ByteRecord) {
    match value {
        Value::Null => line.push_field(b""),
        Value::Board(grid) => line.push_field(origins.text_of(grid, room)),
        Value::Cells(numbers) => {
            room.clear();
            write_numbers(numbers, b' ', room);
            line.push_field(room);
        }
        Value::Tenths(number) => line.push_field(number.to_string().as_bytes()),
        Value::Number(number) => line.push_field(itoa::Buffer::new().format(number).as_bytes()),
        Value::Text(text) => line.push_field(text.as_bytes()),
    }
}
