//! An open input, which gives chunks whatever its format.

use super::arrays::ArrayCutter;
use super::bytes::Text;
use super::cutter::Cutter;
use super::document;
use super::open::Content;
use crate::formats::parquet::{Batches, Decoded, Others, Parquet, Undecoded};
use crate::formats::{self, Layout, Needs, Parsed, Place, Style};
use crate::model::ParseError;
use std::{io, sync::Arc};

/// A worker's piece of an input.
pub enum Chunk {
    Text(Text),
    /// A line that was passed over for its length.
    TooLong,
    Rows(Decoded),
    /// So many records with nothing in them, for a job that makes its own boards.
    Positions(u32),
}

/// A chunk as it is cut from its input, which may leave some work for the thread that takes it.
pub enum Cut {
    Ready(Chunk),
    Undecoded(Undecoded),
}

impl Cut {
    pub fn decode(self) -> io::Result<Chunk> {
        match self {
            Cut::Ready(chunk) => Ok(chunk),
            Cut::Undecoded(batch) => batch.decode().map(Chunk::Rows),
        }
    }
}

impl Chunk {
    pub fn parse(&self, layout: &Layout) -> Parsed {
        match (self, layout) {
            (Chunk::Rows(batch), Layout::Parquet(parquet)) => parquet.parse(batch),
            (Chunk::TooLong, _) => {
                let mut parsed = Parsed::new(layout.notation(), 1, layout.has_answers());
                parsed.push_fault(0..0, ParseError::TooLong);
                Parsed { lines: 1, ..parsed }
            }
            (&Chunk::Positions(count), _) => {
                let (boards, places) =
                    (layout.notation().blank_boards(count as usize), (0..count).map(Place::row).collect());
                Parsed { boards, places, lines: count, ..Parsed::default() }
            }
            _ => layout.parse(self.text()),
        }
    }

    pub fn text(&self) -> &[u8] {
        if let Chunk::Text(text) = self { text } else { &[] }
    }

    pub fn rows(&self) -> Option<&Decoded> {
        if let Chunk::Rows(batch) = self { Some(batch) } else { None }
    }

    /// Prepares for later chunks. Best done last, when none of them waits for this one.
    pub fn read_ahead(&self) {
        if let Chunk::Rows(batch) = self {
            batch.read_ahead();
        }
    }

    /// The chunk's first line that is not white space.
    pub fn first_text(&self) -> Option<u32> {
        if let Chunk::Text(text) = self { formats::first_text(text) } else { Some(0) }
    }

    /// Confirms that what was read from the chunk was really the input's.
    pub fn check(&self) -> io::Result<()> {
        if let Chunk::Text(text) = self { text.check() } else { Ok(()) }
    }
}

/// How much of a chunk of text is enough to find a puzzle in, if it has any.
const GLANCE: usize = 4 << 10;

enum Body {
    Text(Cutter),
    Parquet(Batches),
    Arrays(ArrayCutter),
    Positions { done: u64, count: u64, block: u64 },
}

pub struct Source {
    pub layout: Arc<Layout>,
    /// The lines above the first chunk.
    pub skipped_lines: u64,
    body: Body,
    ahead: Option<Chunk>,
}

impl Source {
    /// `style` is that of the output, if the input's rows go to one.
    pub fn open(content: Content, needs: &Needs, style: Option<&Style>) -> io::Result<Source> {
        let source = |layout, skipped_lines, body| {
            Ok(Source { layout: Arc::new(layout), skipped_lines, body, ahead: None })
        };
        let of_arrays = |(arrays, cutter)| source(Layout::Arrays(arrays), 0, Body::Arrays(cutter));
        match content {
            Content::Text { bytes, live } => {
                let needs = &mut needs.clone();
                let mut cutter = Cutter::new(document::as_lines(bytes, needs)?, live);
                let (layout, skipped_lines) = cutter.find_layout(needs)?;
                source(layout, skipped_lines, Body::Text(cutter))
            }
            Content::Npy(bytes) => of_arrays(ArrayCutter::of_npy(bytes, needs)?),
            Content::Npz(file) => of_arrays(ArrayCutter::of_npz(file, needs)?),
            Content::Parquet(file) => {
                let (layout, batches) = Parquet::open(file, needs, style.map_or(Others::Unread, others))?;
                source(Layout::Parquet(layout), 0, Body::Parquet(batches))
            }
            Content::Positions(count) => {
                source(Layout::Positions(needs.notation), 0, Body::Positions { done: 0, count, block: 1 })
            }
            Content::Several(_) => unreachable!("each of its members is a source"),
        }
    }

    /// Sets how many positions make a chunk, if the input is of positions.
    pub fn cut_positions_by(&mut self, length: usize) {
        if let Body::Positions { block, .. } = &mut self.body {
            *block = length as u64;
        }
    }

    /// Whether the boards of the first chunk are all full, if it has any. It is still to come from `next`.
    pub fn starts_with_full_grids(&mut self) -> io::Result<Option<bool>> {
        self.ahead = self.next()?.map(Cut::decode).transpose()?;
        let Some(chunk) = &self.ahead else { return Ok(None) };
        let are_full = |Parsed { boards, .. }| {
            let full = (0..boards.len()).filter_map(|row| Some(boards.get(row).ok()?.is_full()));
            full.reduce(|all, one| all && one)
        };
        // One puzzle settles it, and the rest can then be left to a worker.
        let head = chunk.text().get(..GLANCE).filter(|_| matches!(self.body, Body::Text(_)));
        let head = head.and_then(|head| Some(&head[..self.layout.cut(head, false)?]));
        if head.is_some_and(|head| are_full(self.layout.parse(head)) == Some(false)) {
            return Ok(Some(false));
        }
        Ok(are_full(chunk.parse(&self.layout)))
    }

    pub fn next(&mut self) -> io::Result<Option<Cut>> {
        if let Some(chunk) = self.ahead.take() {
            return Ok(Some(Cut::Ready(chunk)));
        }
        match &mut self.body {
            Body::Text(cutter) => Ok(cutter.next(&self.layout)?.map(Cut::Ready)),
            Body::Parquet(batches) => Ok(batches.next().map(Cut::Undecoded)),
            Body::Arrays(cutter) => Ok(cutter.next()?.map(Chunk::Text).map(Cut::Ready)),
            Body::Positions { done, count, block } => {
                let length = (*count - *done).min(*block);
                *done += length;
                Ok((length > 0).then_some(Cut::Ready(Chunk::Positions(length as u32))))
            }
        }
    }

    /// How much of the input's size has been cut.
    pub fn progress(&self) -> u64 {
        match &self.body {
            Body::Text(cutter) => cutter.bytes.progress(),
            Body::Parquet(batches) => batches.progress(),
            Body::Arrays(cutter) => cutter.progress(),
            Body::Positions { done, .. } => *done,
        }
    }
}

/// What an output needs of a Parquet input's other columns.
fn others(style: &Style) -> Others {
    use formats::Format::*;
    match style.format_from_parquet() {
        _ if style.schema.label.is_some() => Others::Values,
        Some(Parquet) if style.schema.keeps_columns() => Others::Whole,
        Some(Parquet) => Others::Leaves,
        Some(Csv | Tsv | Jsonl | Json | Npz) => Others::Values,
        Some(Line | Grid | Npy | Text) | None => Others::Unread,
    }
}
