//! Opens an input and cuts it into chunks of whole records.

use super::bytes::{Bytes, Text};
use super::input::{Origin, bytes_of};
use crate::error::ParseError;
use crate::format::{self, Layout, MAX_RECORD, Needs, Parsed, Sniffer, whole_lines};
use std::{fs::File, io, sync::Arc};

/// A worker's piece of an input.
pub enum Chunk {
    Text(Text),
    /// A line that was passed over for its length.
    TooLong,
}

impl Chunk {
    pub fn parse(&self, layout: &Layout) -> Parsed {
        match self {
            Chunk::Text(text) => layout.parse(text),
            Chunk::TooLong => {
                let mut parsed = Parsed::new(1, layout.has_answers());
                parsed.push_fault(0..0, ParseError::TooLong);
                Parsed { lines: 1, ..parsed }
            }
        }
    }

    pub fn text(&self) -> &[u8] {
        if let Chunk::Text(text) = self { text } else { &[] }
    }

    /// The chunk's first line that is not white space.
    pub fn first_text(&self) -> Option<u32> {
        if let Chunk::Text(text) = self { format::first_text(text) } else { Some(0) }
    }

    /// Confirms that what was read from the chunk was really the input's.
    pub fn check(&self) -> io::Result<()> {
        if let Chunk::Text(text) = self { text.check() } else { Ok(()) }
    }
}

pub struct Source {
    pub layout: Arc<Layout>,
    /// The lines above the first chunk.
    pub skipped_lines: u64,
    bytes: Bytes,
    at_end: bool,
}

impl Source {
    pub fn open(origin: Origin, needs: &Needs) -> io::Result<Source> {
        let mut bytes = match origin {
            Origin::Path(path) => bytes_of(File::open(path)?),
            Origin::Stream(reader) => Bytes::read(reader),
        };
        let (mut sniffer, mut skipped_lines) = (Sniffer::new(needs), 0);
        loop {
            let at_end = !bytes.grow()?;
            let window = bytes.window();
            let complete = whole_lines(window).unwrap_or(0);
            let head =
                if at_end || window.len() - complete > MAX_RECORD + 1 { window } else { &window[..complete] };
            let sniffed = sniffer.sniff(head)?;
            let preamble = sniffed.as_ref().map_or(head.len(), |sniffed| sniffed.preamble);
            sniffer.pass_over(&head[..preamble]);
            skipped_lines += format::lines(&head[..preamble]).count() as u64;
            bytes.skip(preamble);
            let layout = match sniffed {
                Some(sniffed) => sniffed.layout,
                None if at_end => sniffer.nothing_found()?,
                None => continue,
            };
            return Ok(Source { layout: Arc::new(layout), skipped_lines, bytes, at_end });
        }
    }

    /// The next chunk. It never waits for more input while it holds a whole record.
    pub fn next(&mut self) -> io::Result<Option<Chunk>> {
        loop {
            let window = self.bytes.window();
            let overlong = window.len() > MAX_RECORD + 1;
            let cut = self.layout.cut(window).or_else(|| whole_lines(window).filter(|_| overlong));
            match cut.or((self.at_end && !window.is_empty()).then_some(window.len())) {
                Some(length) => return Ok(Some(Chunk::Text(self.bytes.take(length)))),
                None if self.at_end => return Ok(None),
                None if overlong => return self.skip_line().map(|()| Some(Chunk::TooLong)),
                None => self.at_end = !self.bytes.grow()?,
            }
        }
    }

    /// Passes over a line without ever holding it whole.
    fn skip_line(&mut self) -> io::Result<()> {
        loop {
            let window = self.bytes.window();
            if self.at_end || whole_lines(window).is_some() {
                self.bytes.skip(format::line_at(window, 0).1);
                return Ok(());
            }
            // The last byte stays, in case it is the CR of a CRLF.
            self.bytes.skip(window.len() - 1);
            self.at_end = !self.bytes.grow()?;
        }
    }

    /// How many of the input's bytes have been cut.
    pub fn progress(&self) -> u64 {
        self.bytes.offset().unwrap_or(0)
    }
}
