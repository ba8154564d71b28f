//! Turns records into bytes: workers encode them, and one writer puts the pieces together.

mod plain;

use crate::format::{Format, Layout, Place};
use crate::jobs::{Batch, Kind, Records, Shape};
use crate::pipeline::Chunk;
use std::io::{self, Write};

/// How a run's records are to be written.
#[derive(Clone)]
pub struct Style {
    pub shape: Shape,
    pub format: Option<Format>,
    pub colour: bool,
}

impl Style {
    /// Whether an empty line parts two records.
    fn is_spaced(&self) -> bool {
        self.shape.columns.iter().any(|column| match column.kind {
            Kind::Board | Kind::Solution => self.format == Some(Format::Grid),
            kind => kind == Kind::Paragraph,
        })
    }
}

/// The input rows that some records came from.
pub struct Origins<'a> {
    pub layout: &'a Layout,
    pub chunk: &'a Chunk,
    pub places: &'a [Place],
    pub batch: &'a Batch,
}

/// Some encoded records.
pub enum Piece {
    Bytes(Vec<u8>),
}

/// Encodes the records of one input.
pub struct Encoder {
    style: Style,
}

impl Encoder {
    pub fn new(style: &Style) -> Encoder {
        Encoder { style: style.clone() }
    }

    pub fn encode(&self, records: &Records, origins: &Origins) -> io::Result<Piece> {
        Ok(Piece::Bytes(plain::encode(&self.style, records, origins.batch)))
    }
}

pub struct Writer<'a> {
    output: &'a mut (dyn Write + Send),
    /// Spaced records each start with an empty line, which the very first must lose.
    drop_first_byte: bool,
}

impl<'a> Writer<'a> {
    pub fn new(style: &Style, output: &'a mut (dyn Write + Send)) -> Self {
        Writer { output, drop_first_byte: style.is_spaced() }
    }

    pub fn write(&mut self, piece: Piece) -> io::Result<()> {
        let Piece::Bytes(bytes) = piece;
        let skip = usize::from(!bytes.is_empty() && std::mem::take(&mut self.drop_first_byte));
        self.output.write_all(&bytes[skip..])
    }

    pub fn finish(self) -> io::Result<()> {
        self.output.flush()
    }
}
