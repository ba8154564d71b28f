//! Turns records into bytes: workers encode them, and one writer puts the pieces together.

mod csv;
mod jsonl;
#[cfg(feature = "parquet")]
mod parquet;
mod plain;
mod table;
#[cfg(feature = "parquet")]
mod values;
mod writer;

pub use writer::Writer;

use crate::format::{Format, Layout, Place};
use crate::jobs::{Answers, Batch, Kind, Records, Shape};
use crate::pipeline::Chunk;
use std::{io, ops::Range, sync::Arc};
use table::Table;

/// Roughly the most bytes of input rows that are written in one piece.
const PIECE_BYTES: usize = 1 << 20;

/// How a run's records are to be written.
#[derive(Clone)]
pub struct Style {
    pub shape: Shape,
    pub format: Option<Format>,
    pub colour: bool,
    pub terminal: bool,
}

#[cfg(feature = "parquet")]
impl Style {
    /// The format for a Parquet input's records, which stay as they are if they are only passed on.
    pub fn format_from_parquet(&self) -> Option<Format> {
        self.format.or(self.shape.echoes().then_some(Format::Parquet))
    }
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

    /// Roughly a row's size.
    fn row_bytes(&self, row: u32) -> usize {
        #[cfg(feature = "parquet")]
        if let Chunk::Rows(batch) = self.chunk {
            return batch.row_bytes(row as usize);
        }
        self.written(row).len()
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
    Schema(parquet::Schema),
}

/// Some encoded records.
pub enum Body {
    Bytes(Vec<u8>),
    #[cfg(feature = "parquet")]
    Parts(Vec<parquet::Part>),
}

enum Method {
    Plain {
        spaced: bool,
    },
    AsWritten,
    Csv(Table, u8),
    Jsonl(Table, Vec<String>),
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
        #[cfg(feature = "parquet")]
        if matches!(layout, Layout::Parquet(_)) {
            style.format = style.format_from_parquet();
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
            Some(Format::Jsonl) => {
                let mut table = table();
                table.takes_late_notes = true;
                let keys = jsonl::keys(&table);
                (Method::Jsonl(table, keys), bare)
            }
            Some(Format::Parquet) if style.terminal => {
                return Err(io::Error::other("Parquet is not for a terminal; use -o FILE or --to"));
            }
            #[cfg(feature = "parquet")]
            Some(Format::Parquet) => {
                let encoder = parquet::Encoder::new(table(), &style.shape, layout)?;
                let heading = Heading::Schema(encoder.schema.clone());
                (Method::Parquet(encoder), heading)
            }
            #[cfg(not(feature = "parquet"))]
            Some(Format::Parquet) => return Err(crate::format::no_parquet()),
        };
        Ok(Encoder { style, method, heading: Arc::new(heading) })
    }

    /// Parts records so that each piece is small once it is encoded, however often they repeat a wide row.
    pub fn pieces(&self, records: &Records, origins: &Origins) -> Vec<Range<usize>> {
        let names = match &self.method {
            Method::Jsonl(_, keys) => keys.iter().map(String::len).sum(),
            _ => 0,
        };
        let mut starts = vec![0];
        // With a record for each row, the chunk is bound enough; plain records have nothing of their rows.
        if !self.style.shape.one_each && !matches!(self.method, Method::Plain { .. } | Method::AsWritten) {
            let mut bytes = 0;
            for (record, &row) in records.rows.iter().enumerate() {
                if bytes >= PIECE_BYTES {
                    starts.push(record);
                    bytes = 0;
                }
                bytes += names + origins.row_bytes(row);
            }
        }
        starts.push(records.rows.len());
        starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    pub fn encode(&self, records: &Records, origins: &Origins) -> io::Result<Body> {
        Ok(Body::Bytes(match &self.method {
            Method::Plain { spaced } => plain::encode(&self.style, *spaced, records, origins.batch),
            Method::AsWritten => plain::as_written(records, origins),
            Method::Csv(table, delimiter) => csv::encode(table, *delimiter, records, origins)?,
            Method::Jsonl(table, keys) => jsonl::encode(table, keys, records, origins)?,
            #[cfg(feature = "parquet")]
            Method::Parquet(encoder) => return encoder.encode(records, origins).map(Body::Parts),
        }))
    }
}
