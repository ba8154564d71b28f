//! A Parquet input's values as text or as JSON. What would not read back the same is an error.

use super::{Decoded, Stored, scalars};
use crate::formats::table::{Origins, Rows, Table, Visit, start_entry};
use crate::model::Remedy;
use arrow_array::{Array, cast::AsArray};
use arrow_schema::DataType;
use parquet::basic::{ConvertedType, LogicalType};
use parquet::schema::types::ColumnDescPtr;
use std::io::{self, Write};
use std::{cell::RefCell, ops::Range, slice};

/// How typed values are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// As fields of CSV: a null is nothing, and only what is nested is JSON.
    Bare,
    Json,
}

/// Writes an array's value at an index.
type Print<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> io::Result<()> + 'a>;

pub struct Columns<'a> {
    batch: &'a Decoded,
    printers: Vec<Print<'a>>,
    /// Room for a value's text.
    text: Vec<u8>,
}

impl<'a> Columns<'a> {
    pub fn new(stored: &Stored, batch: &'a Decoded, notation: Notation) -> io::Result<Columns<'a>> {
        let mut leaves = stored.schema().columns().iter();
        let printers = batch.values.columns().iter().map(|array| printer(array, notation, &mut leaves));
        Ok(Columns { batch, printers: printers.collect::<io::Result<_>>()?, text: Vec::new() })
    }

    fn print(&self, column: usize, row: u32, origins: &Origins, out: &mut Vec<u8>) -> io::Result<()> {
        self.printers[column](row as usize, out).map_err(|cause| {
            let name = self.batch.values.schema_ref().field(column).name();
            origins.refusal(row, format!("in the column {name:?}, {cause}"), Remedy::WriteParquet)
        })
    }
}

impl Rows for Columns<'_> {
    fn fields(&mut self, _: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<()> {
        let mut text = std::mem::take(&mut self.text);
        for column in 0..self.printers.len() {
            text.clear();
            self.print(column, row, origins, &mut text)?;
            visit(Some(&text))?;
        }
        self.text = text;
        Ok(())
    }

    fn field(&mut self, _: &Table, column: usize, row: u32, origins: &Origins) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        self.print(column, row, origins, &mut text).map(|()| text)
    }

    fn entries(
        &mut self,
        table: &Table,
        row: u32,
        origins: &Origins,
        out: &mut Vec<u8>,
    ) -> io::Result<Vec<String>> {
        for (column, key) in table.quoted_keys.iter().enumerate() {
            start_entry(key, out);
            self.print(column, row, origins, out)?;
        }
        Ok(Vec::new())
    }
}

/// `leaves` are the Parquet columns from the array's first on, which know more than Arrow's types.
fn printer<'a>(
    array: &'a dyn Array,
    notation: Notation,
    leaves: &mut slice::Iter<ColumnDescPtr>,
) -> io::Result<Print<'a>> {
    let print: Print = match array.data_type() {
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            let item = printer(list.values(), Notation::Json, leaves)?;
            Box::new(move |row, out| series(*b"[]", within(list.offsets(), row), out, &item))
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let key = printer(map.keys(), Notation::Bare, leaves)?;
            let value = printer(map.values(), Notation::Json, leaves)?;
            let entry = move |entry, out: &mut Vec<u8>| {
                let mut text = Vec::new();
                key(entry, &mut text)?;
                write_text(&text, Notation::Json, out)?;
                out.push(b':');
                value(entry, out)
            };
            Box::new(move |row, out| series(*b"{}", within(map.offsets(), row), out, &entry))
        }
        DataType::Struct(fields) => {
            let values =
                array.as_struct().columns().iter().map(|array| printer(array, Notation::Json, leaves));
            let values = values.collect::<io::Result<Vec<_>>>()?;
            Box::new(move |row, out| {
                series(*b"{}", 0..fields.len(), out, |field, out| {
                    serde_json::to_writer(&mut *out, fields[field].name())?;
                    out.push(b':');
                    values[field](row, out)
                })
            })
        }
        _ => scalar(array, notation, leaves.next().expect("a leaf for each array of scalars"))?,
    };
    let Some(nulls) = array.logical_nulls() else { return Ok(print) };
    let null: &[u8] = if notation == Notation::Json { b"null" } else { b"" };
    Ok(Box::new(move |row, out| if nulls.is_null(row) { out.write_all(null) } else { print(row, out) }))
}

fn scalar<'a>(array: &'a dyn Array, notation: Notation, leaf: &ColumnDescPtr) -> io::Result<Print<'a>> {
    Ok(match array.data_type() {
        DataType::Utf8 if notation == Notation::Json && leaf.converted_type() == ConvertedType::JSON => {
            let texts = array.as_string::<i32>();
            Box::new(|row, out| write_json(texts.value(row), out))
        }
        DataType::Utf8 => {
            let texts = array.as_string::<i32>();
            Box::new(move |row, out| write_text(texts.value(row).as_bytes(), notation, out))
        }
        DataType::Binary => {
            let values = array.as_binary::<i32>();
            Box::new(move |row, out| write_text(values.value(row), notation, out))
        }
        DataType::FixedSizeBinary(16) if leaf.logical_type_ref() == Some(&LogicalType::Uuid) => {
            let values = array.as_fixed_size_binary();
            Box::new(move |row, out| write_text(uuid(values.value(row)).as_bytes(), notation, out))
        }
        DataType::FixedSizeBinary(_) => {
            let values = array.as_fixed_size_binary();
            Box::new(move |row, out| write_text(values.value(row), notation, out))
        }
        kind => {
            let spell = scalars::speller(array)?;
            let text = RefCell::new(String::new());
            Box::new(move |row, out| {
                let text = &mut *text.borrow_mut();
                text.clear();
                spell(row, text).map_err(|_| io::Error::other("a time is out of range"))?;
                if kind.is_temporal() {
                    write_text(text.as_bytes(), notation, out)
                } else if notation == Notation::Json && matches!(text.as_str(), "NaN" | "inf" | "-inf") {
                    Err(io::Error::other(format!("JSON cannot hold {text}")))
                } else {
                    out.write_all(text.as_bytes())
                }
            })
        }
    })
}

fn within(offsets: &[i32], row: usize) -> Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}

fn series(
    [open, close]: [u8; 2],
    items: Range<usize>,
    out: &mut Vec<u8>,
    print: impl Fn(usize, &mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    out.push(open);
    for item in items.clone() {
        out.extend((item > items.start).then_some(b','));
        print(item, out)?;
    }
    out.write_all(&[close])
}

fn write_text(bytes: &[u8], notation: Notation, out: &mut Vec<u8>) -> io::Result<()> {
    let text = str::from_utf8(bytes).map_err(|_| io::Error::other("some bytes are not text"))?;
    match notation {
        Notation::Bare => out.write_all(bytes),
        Notation::Json => Ok(serde_json::to_writer(out, text)?),
    }
}

/// A value that is JSON already. Any line end in it is only white space.
fn write_json(json: &str, out: &mut Vec<u8>) -> io::Result<()> {
    let mut reader = jiter::Jiter::new(json.as_bytes()).with_allow_inf_nan();
    let read = reader.next_skip().and_then(|()| reader.finish());
    read.map_err(|error| io::Error::other(format!("a value is not JSON: {error}")))?;
    out.extend(json.trim_ascii().bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte }));
    Ok(())
}

fn uuid(bytes: &[u8]) -> String {
    let digits = format!("{:032x}", bytes.iter().fold(0, |id, &byte| id << 8 | u128::from(byte)));
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-")
}
