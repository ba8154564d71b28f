//! Cuts text into chunks of whole records.

use super::bytes::{Bytes, CHUNK};
use super::source::Chunk;
use crate::formats::{self, Layout, Needs, choice, whole_lines};
use crate::notation::line;
use crate::notation::value::MAX_RECORD;
use std::io;

/// How much of an input is looked at to tell its layout.
const HEAD: usize = MAX_RECORD + 2;
/// A live input is looked at after each read, until it has given this much.
const LIVE_HEAD: usize = 64 << 10;

pub struct Cutter {
    pub bytes: Bytes,
    live: bool,
    at_end: bool,
}

impl Cutter {
    pub fn new(bytes: Bytes, live: bool) -> Cutter {
        Cutter { bytes, live, at_end: false }
    }

    /// Recognises the layout, and moves to the first record. Gives the lines above it too.
    pub fn find_layout(&mut self, needs: &Needs) -> io::Result<(Layout, u64)> {
        // The start of the content that has been passed over, for the message if no board ever comes.
        let mut titles = Vec::new();
        let (mut skipped_lines, mut looks) = (0, 0);
        loop {
            let window = self.bytes.window();
            let settled = self.at_end || window.len() >= HEAD;
            if settled || (self.live && (looks == 0 || window.len() < LIVE_HEAD)) {
                looks += usize::from(!window.is_empty());
                let whole = whole_lines(&window[..window.len().min(HEAD)]);
                let head = match whole {
                    _ if self.at_end && window.len() <= HEAD => window,
                    None if settled => window,
                    _ => &window[..whole.unwrap_or(0)],
                };
                let (layout, passed) = match choice::choose(head, needs, settled)? {
                    Some(reading) => (Some(reading.layout), reading.start),
                    _ if !settled => (None, 0),
                    _ if head.len() == window.len() && self.at_end => (None, head.len()),
                    // The second half stays, in case a header or a grid has begun in it.
                    _ => (None, whole_lines(&head[..head.len() / 2]).unwrap_or(head.len())),
                };
                for line in formats::lines(&head[..passed]).map(|line| &head[line]) {
                    skipped_lines += 1;
                    if titles.len() < 4096 && line::is_content(line) {
                        titles.extend(line.iter().chain(b"\n"));
                    }
                }
                self.bytes.skip(passed);
                match layout {
                    Some(layout) => return Ok((layout, skipped_lines)),
                    None if self.at_end && self.bytes.window().is_empty() => {
                        return Ok((choice::without_records(&titles, needs)?, 0));
                    }
                    None if passed > 0 => continue,
                    None => {}
                }
            }
            self.at_end = !self.bytes.grow()?;
        }
    }

    /// The next chunk. It never waits for more input while it holds a whole record.
    pub fn next(&mut self, layout: &Layout) -> io::Result<Option<Chunk>> {
        loop {
            let window = self.bytes.window();
            let overlong = window.len() > MAX_RECORD + 1;
            // The head that told the layout is larger than a chunk, and is shared out like the rest.
            let front = (window.len() > 2 * CHUNK).then(|| layout.cut(&window[..CHUNK], false));
            let rest = (self.at_end && !window.is_empty()).then_some(window.len());
            let cut = front.flatten().or(rest).or_else(|| layout.cut(window, self.live));
            match cut.or_else(|| whole_lines(window).filter(|_| overlong)) {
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
                self.bytes.skip(formats::line_at(window, 0).1);
                return Ok(());
            }
            // The last byte stays, in case it is the CR of a CRLF.
            self.bytes.skip(window.len() - 1);
            self.at_end = !self.bytes.grow()?;
        }
    }
}
