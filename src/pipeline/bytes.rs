//! A window that slides over an input's bytes, whether they are mapped or read.

use super::mapped::Mapped;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{ops::Deref, ops::Range, sync::Arc};

/// How many bytes a chunk aims for: some 3,000 boards, whose text and results fit a core's cache.
pub const CHUNK: usize = 256 << 10;
/// Mapped pages are released in steps of this size, since each release interrupts every core.
const RELEASE_STEP: usize = 8 << 20;

/// A piece of an input.
pub enum Text {
    Mapped { map: Arc<Mapped>, range: Range<usize>, _earlier: Option<Finished> },
    Read(Vec<u8>),
}

/// Mapped pages that are released when this is dropped. It travels with a chunk, so that a worker does that.
pub struct Finished(Arc<Mapped>, Range<usize>);

impl Drop for Finished {
    fn drop(&mut self) {
        self.0.release(self.1.clone());
    }
}

impl Text {
    /// Confirms that the bytes were really the input's.
    pub fn check(&self) -> io::Result<()> {
        if let Text::Mapped { map, .. } = self { map.check() } else { Ok(()) }
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Text::Mapped { map, range, .. } => &map[range.clone()],
            Text::Read(bytes) => bytes,
        }
    }
}

enum Store {
    Mapped { map: Arc<Mapped>, released: usize },
    Read { reader: Box<dyn Read + Send>, buffer: Vec<u8> },
}

pub struct Bytes {
    store: Store,
    window: Range<usize>,
    /// How far into the mapped file underneath, if there is one, reading has got.
    progress: Arc<AtomicU64>,
    /// The compression or encoding that the reader undoes.
    encoding: Option<&'static str>,
}

impl Bytes {
    fn new(store: Store) -> Bytes {
        Bytes { store, window: 0..0, progress: Arc::default(), encoding: None }
    }

    pub fn mapped(map: Mapped) -> Bytes {
        Bytes::new(Store::Mapped { map: Arc::new(map), released: 0 })
    }

    pub fn read(reader: impl Read + Send + 'static) -> Bytes {
        Bytes::new(Store::Read { reader: Box::new(reader), buffer: Vec::new() })
    }

    /// Bytes that come out of another input, whose progress they share.
    pub fn read_with(reader: impl Read + Send + 'static, progress: Arc<AtomicU64>) -> Bytes {
        Bytes { progress, ..Bytes::read(reader) }
    }

    /// What a decoder makes of these bytes.
    pub fn decoded<R: Read + Send + 'static>(
        self,
        encoding: &'static str,
        decoder: impl FnOnce(Bytes) -> io::Result<R>,
    ) -> io::Result<Bytes> {
        let progress = self.progress.clone();
        Ok(Bytes { progress, encoding: Some(encoding), ..Bytes::read(decoder(self)?) })
    }

    /// The bytes that have been reached and not yet taken.
    pub fn window(&self) -> &[u8] {
        match &self.store {
            Store::Mapped { map, .. } => &map[self.window.clone()],
            Store::Read { buffer, .. } => &buffer[self.window.clone()],
        }
    }

    /// Widens the window by up to a chunk, waiting only if no byte is ready. False at the input's end.
    pub fn grow(&mut self) -> io::Result<bool> {
        let added = match &mut self.store {
            Store::Mapped { map, .. } => map.check().map(|()| CHUNK.min(map.len() - self.window.end))?,
            Store::Read { reader, buffer } => {
                if self.window.start > 0 {
                    buffer.copy_within(self.window.clone(), 0);
                    self.window = 0..self.window.len();
                }
                let room = self.window.end..self.window.end + CHUNK;
                buffer.resize(buffer.len().max(room.end), 0);
                loop {
                    match reader.read(&mut buffer[room.clone()]) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        result => {
                            break result.map_err(|error| match self.encoding {
                                // The system's own errors say nothing of the data.
                                Some(encoding) if error.raw_os_error().is_none() => {
                                    io::Error::other(format!("damaged or truncated {encoding} data: {error}"))
                                }
                                _ => error,
                            })?;
                        }
                    }
                }
            }
        };
        self.window.end += added;
        Ok(added > 0)
    }

    pub fn take(&mut self, length: usize) -> Text {
        let taken = self.window.start..self.window.start + length;
        let finished = self.advance(length);
        match &self.store {
            Store::Mapped { map, .. } => Text::Mapped { map: map.clone(), range: taken, _earlier: finished },
            Store::Read { buffer, .. } => Text::Read(buffer[taken].to_vec()),
        }
    }

    pub fn skip(&mut self, length: usize) {
        self.advance(length);
    }

    fn advance(&mut self, length: usize) -> Option<Finished> {
        self.window.start += length;
        let Store::Mapped { map, released } = &mut self.store else { return None };
        self.progress.store(self.window.start as u64, Relaxed);
        // Workers may still read what was just taken. Each step is released again later, in case one of
        // them has brought it back.
        if self.window.start < *released + 2 * RELEASE_STEP {
            return None;
        }
        *released += RELEASE_STEP;
        Some(Finished(map.clone(), released.saturating_sub(17 * RELEASE_STEP)..*released))
    }

    pub fn shared_progress(&self) -> Arc<AtomicU64> {
        self.progress.clone()
    }

    pub fn progress(&self) -> u64 {
        self.progress.load(Relaxed)
    }
}

/// For putting a decoder on top.
impl Read for Bytes {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.window.is_empty() {
            self.grow()?;
        }
        let length = self.window().read(into)?;
        self.skip(length);
        if let Store::Mapped { map, .. } = &self.store {
            map.check()?;
        }
        Ok(length)
    }
}
