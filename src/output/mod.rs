//! Turns records into bytes: workers encode them, and one writer puts the pieces together.

mod csv;
mod jsonl;
#[cfg(feature = "parquet")]
mod parquet;
mod plain;
mod table;
mod writer;

pub use writer::Writer;

use crate::format::{Format, Layout, Place};
use crate::jobs::{Answers, Batch, Kind, Records, Shape};
use crate::pipeline::Chunk;
use std::{io, sync::Arc};
use table::Table;

/// How a run's records are to be written.
#[derive(Clone)]
pub struct Style {
    pub shape: Shape,
    pub format: Option<Format>,
    pub colour: bool,
}

/// The input rows that some records came from.
pub struct Origins<'a> {
    pub layout: &'a Layout,
    pub chunk: &'a Chunk,
    pub places: &'a [Place],
    pub batch: &'a Batch,
    /// The lines of the input above the chunk.
    pub lines_above: u64,
}

impl<'a> Origins<'a> {
    /// A row as it was written.
    fn written(&self, row: u32) -> &'a [u8] {
        &self.chunk.text()[self.places[row as usize].bytes()]
    }

    /// An error that names a row's line.
    fn fault(&self, row: u32, cause: impl std::fmt::Display) -> io::Error {
        io::Error::other(format!(
            "line {}: {cause}",
            self.lines_above + u64::from(self.places[row as usize].line) + 1
        ))
    }
}

/// What must come before the first record, and must be the same for every input of a run.
#[derive(PartialEq)]
pub enum Heading {
    /// A header line, or nothing.
    Bytes(Vec<u8>),
    /// Nothing, but each record starts with an empty line, which the first must lose.
    Spaced,
    #[cfg(feature = "parquet")]
    Schema(arrow_schema::SchemaRef),
}

/// Some encoded records.
pub enum Body {
    Bytes(Vec<u8>),
    #[cfg(feature = "parquet")]
    Rows(arrow_array::RecordBatch),
}

enum Method {
    Plain {
        spaced: bool,
    },
    AsWritten,
    Csv(Table, u8),
    Jsonl(Table),
    #[cfg(feature = "parquet")]
    Parquet(parquet::Encoder),
}

/// Encodes the records of one input.
pub struct Encoder {
    style: Style,
    method: Method,
    pub heading: Arc<Heading>,
}

impl Encoder {
    pub fn new(style: &Style, layout: &Layout) -> io::Result<Encoder> {
        let mut style = style.clone();
        if style.shape.answers == Answers::Optional && !layout.has_answers() {
            style.shape.columns.pop();
        }
        let table = || Table::new(&style.shape, layout);
        let bare = Heading::Bytes(Vec::new());
        let own = layout.text_format();
        let (method, heading) = match style.format {
            format if style.shape.echoes() && own.is_some() && (format.is_none() || format == own) => {
                match layout {
                    Layout::Csv(csv) => (Method::AsWritten, Heading::Bytes(csv.header.clone())),
                    Layout::Grids(_) => (Method::AsWritten, Heading::Spaced),
                    _ => (Method::AsWritten, bare),
                }
            }
            None | Some(Format::Line | Format::Grid) => {
                let grids = style.format == Some(Format::Grid);
                let spaced = (grids && style.shape.echoes())
                    || style.shape.columns.iter().any(|column| match column.kind {
                        Kind::Board | Kind::Solution => grids,
                        kind => kind == Kind::Paragraph,
                    });
                (Method::Plain { spaced }, if spaced { Heading::Spaced } else { bare })
            }
            Some(format @ (Format::Csv | Format::Tsv)) => {
                let (table, delimiter) = (table(), if format == Format::Tsv { b'\t' } else { b',' });
                let header = csv::header(&table, delimiter)?;
                (Method::Csv(table, delimiter), Heading::Bytes(header))
            }
            Some(Format::Jsonl) => (Method::Jsonl(table()), bare),
            #[cfg(feature = "parquet")]
            Some(Format::Parquet) => {
                let encoder = parquet::Encoder::new(table(), layout)?;
                let heading = Heading::Schema(encoder.schema.clone());
                (Method::Parquet(encoder), heading)
            }
            #[cfg(not(feature = "parquet"))]
            Some(Format::Parquet) => return Err(crate::format::no_parquet()),
        };
        Ok(Encoder { style, method, heading: Arc::new(heading) })
    }

    pub fn encode(&self, records: &Records, origins: &Origins) -> io::Result<Body> {
        Ok(Body::Bytes(match &self.method {
            Method::Plain { spaced } => plain::encode(&self.style, *spaced, records, origins.batch),
            Method::AsWritten => plain::as_written(records, origins),
            Method::Csv(table, delimiter) => csv::encode(table, *delimiter, records, origins)?,
            Method::Jsonl(table) => jsonl::encode(table, records, origins)?,
            #[cfg(feature = "parquet")]
            Method::Parquet(encoder) => return encoder.encode(records, origins).map(Body::Rows),
        }))
    }
}
