//! Streams a JSON document as JSON Lines: a line for each record of its array.

use super::bytes::{Bytes, CHUNK};
use crate::formats::document::{self, Shape};
use crate::formats::{Format, Needs, refusal};
use crate::model::Remedy;
use crate::notation::value::MAX_RECORD;
use std::io::{self, Cursor, Read};

/// The longest value that is held whole. A record may shrink to `MAX_RECORD` as it loses its indentation.
const LONGEST_VALUE: usize = 16 * MAX_RECORD;

/// If the bytes are a JSON document, gives its lines, and takes the array's key off the column that is needed.
pub fn as_lines(mut bytes: Bytes, needs: &mut Needs) -> io::Result<Bytes> {
    let is_forced = needs.options.from == Some(Format::Json);
    if !is_forced && needs.options.from.is_some() {
        return Ok(bytes);
    }
    needs.options.from = None;
    let mut at_end = false;
    let shape = loop {
        let head = bytes.window();
        match document::shape(head, at_end || head.len() > MAX_RECORD, needs) {
            Some(shape) => break shape,
            None => at_end = !bytes.grow()?,
        }
    };
    let state = match shape {
        Shape::Other if !is_forced => return Ok(bytes),
        Shape::Other | Shape::Records => State::Records,
        Shape::Array | Shape::Wrapper => State::Start,
    };
    bytes.skip(document::remarks(bytes.window()));
    let (progress, needs_before) = (bytes.shared_progress(), needs.clone());
    let mut document = Document {
        bytes,
        at_end,
        state,
        needs: needs_before,
        key: None,
        records: 0,
        lines: Cursor::default(),
    };
    document.fill()?;
    if let Some(within) = document.key.as_ref().and_then(|key| document::column_within(key, needs)) {
        needs.options.column = within;
    }
    Ok(Bytes::read_with(document, progress))
}

#[derive(Clone, Copy)]
enum State {
    Start,
    /// Before one of the top object's keys.
    Key,
    /// Before an item of an array that is `read` or skipped, and is `wrapped` in an object or not.
    Item {
        read: bool,
        wrapped: bool,
    },
    /// Before one of a series of records, with no array around them.
    Records,
    End,
}

struct Document {
    bytes: Bytes,
    at_end: bool,
    state: State,
    needs: Needs,
    /// The key of the array that is read.
    key: Option<String>,
    records: u64,
    lines: Cursor<Vec<u8>>,
}

impl Document {
    fn damage(&self, cause: impl std::fmt::Display) -> io::Error {
        io::Error::other(format!("damaged or truncated JSON, after {} records: {cause}", self.records))
    }

    /// Widens the window to at least `length`, or to the input's end.
    fn widen(&mut self, length: usize) -> io::Result<()> {
        while self.bytes.window().len() < length && !self.at_end {
            self.at_end = !self.bytes.grow()?;
        }
        Ok(())
    }

    /// The next byte that is not white space, which is then the window's first.
    #[inline]
    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.bytes.window() {
                [] if self.at_end => return Ok(None),
                [] => self.widen(1)?,
                [byte, ..] if !byte.is_ascii_whitespace() => return Ok(Some(*byte)),
                window => self.bytes.skip(window.len() - window.trim_ascii_start().len()),
            }
        }
    }

    /// Moves past the next byte, which must be one of those `expected`.
    #[inline]
    fn expect(&mut self, expected: &[u8]) -> io::Result<u8> {
        let found = self.peek()?.filter(|byte| expected.contains(byte));
        let found = found
            .ok_or_else(|| self.damage(format!("expected one of {:?}", String::from_utf8_lossy(expected))))?;
        self.bytes.skip(1);
        Ok(found)
    }

    /// The length of the next value, which is then at the start of the window.
    #[inline]
    fn value(&mut self) -> io::Result<usize> {
        self.peek()?;
        loop {
            let held = self.bytes.window().len();
            match document::first_value(self.bytes.window()).map_err(|cause| self.damage(cause))? {
                // A number at the window's edge may go on.
                Some(length) if length < held || self.at_end => return Ok(length),
                _ if self.at_end => return Err(self.damage("it ends early")),
                _ if held > LONGEST_VALUE => {
                    return Err(io::Error::other("a value in the JSON is longer than 16 MiB"));
                }
                _ => self.widen(2 * held)?,
            }
        }
    }

    /// Whether nothing but remarks is left.
    fn has_ended(&mut self) -> io::Result<bool> {
        self.widen(CHUNK)?;
        self.bytes.skip(document::remarks(self.bytes.window()));
        Ok(self.peek()?.is_none())
    }

    fn record(&mut self, read: bool) -> io::Result<()> {
        let length = self.value()?;
        if read {
            document::add_line(&self.bytes.window()[..length], self.lines.get_mut());
            self.records += 1;
        }
        self.bytes.skip(length);
        Ok(())
    }

    /// What follows a value in the top object.
    fn after_entry(&mut self) -> io::Result<State> {
        match self.expect(b",}")? {
            b',' => Ok(State::Key),
            _ if self.key.is_some() => Ok(State::End),
            _ => Err(refusal("no key of the JSON holds an array of puzzles", Remedy::Column)),
        }
    }

    fn entry(&mut self) -> io::Result<State> {
        let length = self.value()?;
        let key: String =
            serde_json::from_slice(&self.bytes.window()[..length]).map_err(|error| self.damage(error))?;
        self.bytes.skip(length);
        self.expect(b":")?;
        self.peek()?;
        self.widen(MAX_RECORD)?;
        if !document::has_items(self.bytes.window()) {
            self.record(false)?;
            return self.after_entry();
        }
        let is_chosen =
            self.key.as_ref().is_some_and(|key| document::column_within(key, &self.needs).is_some());
        let read = !is_chosen && document::is_wanted(&key, self.bytes.window(), &self.needs);
        if read && let Some(first) = self.key.replace(key.clone()) {
            return Err(refusal(
                format!("both {first:?} and {key:?} hold arrays of puzzles"),
                Remedy::Column,
            ));
        }
        self.bytes.skip(1);
        Ok(State::Item { read, wrapped: true })
    }

    fn fill(&mut self) -> io::Result<()> {
        self.lines.get_mut().clear();
        self.lines.set_position(0);
        while self.lines.get_ref().len() < CHUNK - CHUNK / 8 {
            let state = self.state;
            self.state = match state {
                State::Start if self.expect(b"[{")? == b'{' => State::Key,
                State::Start if self.peek()? == Some(b']') => self.expect(b"]").map(|_| State::End)?,
                State::Start => State::Item { read: true, wrapped: false },
                State::Key => self.entry()?,
                State::Item { read, wrapped } => {
                    self.record(read)?;
                    match self.expect(b",]")? {
                        b',' => continue,
                        _ if wrapped => self.after_entry()?,
                        _ => State::End,
                    }
                }
                State::Records | State::End if self.has_ended()? => break,
                State::Records => self.record(true).map(|()| State::Records)?,
                State::End => return Err(self.damage("there is text after its end")),
            };
        }
        Ok(())
    }
}

impl Read for Document {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.lines.position() == self.lines.get_ref().len() as u64 {
            self.fill()?;
        }
        self.lines.read(into)
    }
}
