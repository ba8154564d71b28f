//! Turns records into pieces of output, on the workers.

use super::jsonl::objects::Objects;
use super::labels::LabelField;
use super::parquet::{self, Columns, Decoded, Notation};
use super::plain::{self, PlainRows};
use super::replacing::replaced_columns;
use super::table::{Origins, Rows, Table};
use super::{Format, Layout, Style, csv, jsonl, numpy, refusal};
use crate::model::{Answers, Kind, Records, Remedy};
use std::{io, ops::Range, sync::Arc};

/// Roughly the most bytes of input rows that are written in one piece.
const PIECE_BYTES: usize = 1 << 20;

/// What must come before the first record, and must be the same for every input of a run.
#[derive(PartialEq)]
pub enum Heading {
    /// A header line, or nothing.
    Bytes(Vec<u8>),
    /// Nothing, but each record starts with an empty line, which the first must lose.
    Spaced,
    /// A JSON array's bracket. Each record starts with a comma, which the first must lose.
    Array,
    Schema(parquet::write::Schema),
    Arrays(Vec<numpy::write::Shape>),
}

/// Some encoded records.
pub enum Body {
    Bytes(Vec<u8>),
    Parts(Vec<parquet::write::Part>),
    Arrays(numpy::write::Part),
}

enum Method {
    Plain { spaced: bool },
    AsWritten { spaced: bool },
    Csv(u8),
    Jsonl,
    Parquet(parquet::write::Encoder),
    Arrays(Box<numpy::write::Encoder>),
}

/// Encodes the records of one input.
pub struct Encoder {
    layout: Arc<Layout>,
    style: Style,
    table: Table,
    method: Method,
    label: Option<LabelField>,
    pub heading: Arc<Heading>,
}

impl Encoder {
    pub fn new(style: &Style, layout: Arc<Layout>) -> io::Result<Encoder> {
        let mut style = style.clone();
        if style.schema.answers == Answers::Optional && !layout.has_answers() {
            style.schema.columns.pop();
        }
        if matches!(*layout, Layout::Parquet(_)) {
            style.format = style.format_from_parquet();
        }
        let mut replaced = Vec::new();
        if style.schema.replaces && style.format.is_some_and(Format::is_table) {
            replaced = replaced_columns(&layout)?;
            if replaced.is_empty() {
                style.schema.columns.clear();
            }
        }
        let table = Table::new(layout.column_names(), &style.schema, replaced);
        let method = Method::new(&style, &layout, &table)?;
        let heading = match (&method, &*layout) {
            (Method::Plain { spaced: true } | Method::AsWritten { spaced: true }, _) => Heading::Spaced,
            (Method::AsWritten { .. }, Layout::Csv(csv)) => Heading::Bytes(csv.header.clone()),
            (Method::Csv(delimiter), _) => Heading::Bytes(csv::write::header(&table, *delimiter)?),
            (Method::Jsonl, _) if style.format == Some(Format::Json) => Heading::Array,
            (Method::Parquet(encoder), _) => Heading::Schema(encoder.schema.clone()),
            (Method::Arrays(encoder), _) => Heading::Arrays(encoder.shapes.clone()),
            _ => Heading::Bytes(Vec::new()),
        };
        let label = style.schema.label.as_deref().map(|name| LabelField::find(&table, name)).transpose()?;
        Ok(Encoder { layout, style, table, method, label, heading: Arc::new(heading) })
    }

    /// Each row's label, if the job asks for them.
    pub fn labels(&self, origins: &Origins, batch: Option<&Decoded>) -> io::Result<Option<Vec<String>>> {
        let Some(label) = &self.label else { return Ok(None) };
        label.read(&self.table, &mut *self.rows(batch, Notation::Bare)?, origins).map(Some)
    }

    /// Parts records so that each piece is small once it is encoded, however often they repeat a wide row.
    /// `batch` is the chunk, if it is of Parquet.
    pub fn pieces(&self, records: &Records, origins: &Origins, batch: Option<&Decoded>) -> Vec<Range<usize>> {
        let names = if let Method::Jsonl = self.method {
            self.table.quoted_keys.iter().map(String::len).sum()
        } else {
            0
        };
        let mut starts = vec![0];
        // With a record for each row, the chunk is bound enough; plain records have nothing of their rows.
        if !self.style.schema.one_each
            && !matches!(self.method, Method::Plain { .. } | Method::AsWritten { .. })
        {
            let mut bytes = 0;
            for (record, &row) in records.rows.iter().enumerate() {
                if bytes >= PIECE_BYTES {
                    starts.push(record);
                    bytes = 0;
                }
                bytes += names
                    + batch.map_or_else(|| origins.written(row).len(), |batch| batch.row_bytes(row as usize));
            }
        }
        starts.push(records.rows.len());
        starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    pub fn encode(&self, records: &Records, origins: &Origins, batch: Option<&Decoded>) -> io::Result<Body> {
        let (table, rows) = (&self.table, |notation| self.rows(batch, notation));
        Ok(Body::Bytes(match &self.method {
            Method::Plain { spaced } => plain::write::encode(&self.style, *spaced, records, origins.batch),
            Method::AsWritten { spaced } => plain::write::as_written(*spaced, records, origins),
            Method::Csv(delimiter) => {
                csv::write::encode(table, *delimiter, &mut *rows(Notation::Bare)?, records, origins)?
            }
            Method::Jsonl => {
                let in_array = *self.heading == Heading::Array;
                jsonl::write::encode(table, in_array, &mut *rows(Notation::Json)?, records, origins)?
            }
            Method::Arrays(encoder) => {
                // A Parquet input's other columns are decoded only for an archive.
                let batch = batch.filter(|_| self.style.format == Some(Format::Npz));
                let rows = &mut *self.rows(batch, Notation::Bare)?;
                return encoder.encode(table, rows, records, origins).map(Body::Arrays);
            }
            Method::Parquet(encoder) => {
                let rows = &mut *self.rows(None, Notation::Bare)?;
                return encoder.encode(table, batch, rows, records, origins).map(Body::Parts);
            }
        }))
    }

    fn rows<'a>(&'a self, batch: Option<&'a Decoded>, notation: Notation) -> io::Result<Box<dyn Rows + 'a>> {
        Ok(match (&*self.layout, batch) {
            (Layout::Parquet(parquet), Some(batch)) => {
                Box::new(Columns::new(&parquet.stored, batch, notation)?)
            }
            (Layout::Arrays(arrays), _) => Box::new(arrays),
            (Layout::Csv(csv), _) => Box::new(csv.passing()),
            (Layout::Jsonl(jsonl), _) if jsonl.has_objects() => Box::new(Objects::new(jsonl, &self.table)),
            (Layout::Lines(lines), _) => Box::new(PlainRows { lines: Some(lines), text: Vec::new() }),
            _ => Box::new(PlainRows { lines: None, text: Vec::new() }),
        })
    }
}

impl Method {
    fn new(style: &Style, layout: &Layout, table: &Table) -> io::Result<Method> {
        use parquet::write::Encoder;
        let (own, grids) = (layout.text_format(), style.format == Some(Format::Grid));
        let is_drawn =
            |kind| if let Kind::Board | Kind::Solution = kind { grids } else { kind == Kind::Paragraph };
        Ok(match (style.format, layout) {
            (format, _) if style.schema.echoes() && own.is_some() && (format.is_none() || format == own) => {
                Method::AsWritten { spaced: own == Some(Format::Grid) }
            }
            (None | Some(Format::Line | Format::Grid), _) => Method::Plain {
                spaced: (grids && style.schema.echoes())
                    || style.schema.columns.iter().any(|column| is_drawn(column.kind)),
            },
            (Some(Format::Text), _) => return Err(io::Error::other("free text is only read, not written")),
            (Some(Format::Csv), _) => Method::Csv(b','),
            (Some(Format::Tsv), _) => Method::Csv(b'\t'),
            (Some(Format::Jsonl | Format::Json), _) => Method::Jsonl,
            (Some(Format::Npy | Format::Npz), _) if style.terminal => {
                return Err(refusal("arrays are not for a terminal", Remedy::WriteFile));
            }
            (Some(Format::Npy | Format::Npz), _) => {
                Method::Arrays(Box::new(numpy::write::Encoder::new(style, layout, table)?))
            }
            (Some(Format::Parquet), _) if style.terminal => {
                return Err(refusal("Parquet is not for a terminal", Remedy::WriteFile));
            }
            (_, Layout::Parquet(input)) => Method::Parquet(Encoder::of_parquet(
                table,
                &input.stored,
                style.schema.keeps_columns() && !input.has_leaves,
            )?),
            (_, Layout::Jsonl(input)) if input.has_objects() => {
                Method::Parquet(Encoder::of_objects(table, input)?)
            }
            (_, Layout::Arrays(input)) => Method::Parquet(Encoder::of_fields(
                table,
                input.columns.iter().map(numpy::Array::holds).collect(),
            )?),
            _ => Method::Parquet(Encoder::of_fields(table, vec![None; table.keys.len()])?),
        })
    }
}
