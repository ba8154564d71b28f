//! A leaf's pages must be decoded in order, but any worker can read and decompress one before its time.

use super::stored::SharedFile;
use super::{Stored, caught};
use bytes::Bytes;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// One leaf's pages in some row groups.
pub struct Ahead {
    stored: Arc<Stored>,
    leaf: usize,
    list: Mutex<List>,
}

/// The pages whose headers have been read.
struct List {
    /// Those that have yet to be decoded.
    waiting: VecDeque<Arc<Listed>>,
    /// The row groups that are left. The first has `headers`, once it is begun, and so many `levels` listed.
    groups: Range<usize>,
    headers: Option<SerializedPageReader<Watched>>,
    levels: usize,
    file: Arc<Watched>,
    fault: Option<String>,
}

struct Listed {
    group: usize,
    offset: u64,
    header: PageMetadata,
    page: OnceLock<Result<Option<Page>, String>>,
}

impl Ahead {
    pub fn new(stored: Arc<Stored>, leaf: usize, groups: Range<usize>) -> Ahead {
        let file = Arc::new(Watched { file: stored.file.clone(), header: AtomicU64::new(0) });
        let list = List { waiting: VecDeque::new(), groups, headers: None, levels: 0, file, fault: None };
        Ahead { stored, leaf, list: Mutex::new(list) }
    }

    /// Opens the pages that start before a row, and that no one else has come to. Any error is kept for
    /// the batch that needs the page.
    pub fn open_until(&self, row: u64) {
        loop {
            let mut list = self.lock();
            let Some(group) = list.groups.clone().next() else { return };
            // Exact for a leaf that is in no list.
            let chunk = &self.stored.groups()[group];
            let left = 1.0 - list.levels as f64 / chunk.column(self.leaf).num_values().max(1) as f64;
            let next_row = self.stored.end_of(group) as f64 - left.max(0.0) * chunk.num_rows() as f64;
            if next_row >= row as f64 {
                return;
            }
            let Ok(listed) = self.advance(&mut list) else { return };
            drop(list);
            if let Some(listed) = listed {
                let _ = self.open(&listed);
            }
        }
    }

    /// The pages of a row group. Groups must be read in order.
    pub fn pages(self: &Arc<Self>, group: usize) -> Box<dyn PageReader> {
        Box::new(GroupPages { ahead: self.clone(), group })
    }

    fn lock(&self) -> MutexGuard<'_, List> {
        self.list.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lists one more page, or else ends a row group.
    fn advance(&self, list: &mut List) -> Result<Option<Arc<Listed>>> {
        let group = list.groups.start;
        let header = list.fault.clone().map_or_else(|| caught(|| self.next_header(list)), Err);
        list.fault = header.clone().err();
        let Some(header) = header.map_err(ParquetError::General)? else {
            list.groups.start += 1;
            list.headers = None;
            list.levels = 0;
            return Ok(None);
        };
        list.levels += header.num_levels.unwrap_or(0);
        let offset = list.file.header.load(Relaxed);
        let listed = Arc::new(Listed { group, offset, header, page: OnceLock::new() });
        list.waiting.push_back(listed.clone());
        Ok(Some(listed))
    }

    fn next_header(&self, list: &mut List) -> Result<Option<PageMetadata>> {
        let group = &self.stored.groups()[list.groups.start];
        let headers = match &mut list.headers {
            Some(headers) => headers,
            none => {
                let rows = group.num_rows() as usize;
                none.insert(SerializedPageReader::new(
                    list.file.clone(),
                    group.column(self.leaf),
                    rows,
                    None,
                )?)
            }
        };
        let Some(header) = headers.peek_next_page()? else { return Ok(None) };
        headers.skip_next_page().map(|()| Some(header))
    }

    fn open(&self, listed: &Listed) -> Result<Option<Page>> {
        let read = || {
            let chunk = self.stored.groups()[listed.group].column(self.leaf);
            let (start, length) = chunk.byte_range();
            let rest = (chunk.clone().into_builder())
                .set_dictionary_page_offset(None)
                .set_data_page_offset(listed.offset as i64)
                .set_total_compressed_size((start + length - listed.offset) as i64);
            SerializedPageReader::new(self.stored.file.clone().into(), &rest.build()?, 0, None)?
                .get_next_page()
        };
        listed.page.get_or_init(|| caught(read)).clone().map_err(ParquetError::General)
    }
}

struct GroupPages {
    ahead: Arc<Ahead>,
    group: usize,
}

impl GroupPages {
    fn first(&self) -> Result<Option<Arc<Listed>>> {
        let mut list = self.ahead.lock();
        loop {
            match list.waiting.front() {
                Some(first) if first.group < self.group => drop(list.waiting.pop_front()),
                Some(first) => return Ok(Some(first.clone()).filter(|first| first.group == self.group)),
                None if list.groups.start > self.group => return Ok(None),
                None => drop(self.ahead.advance(&mut list)?),
            }
        }
    }

    fn take_first(&self) -> Result<Option<Arc<Listed>>> {
        Ok(self.first()?.and_then(|_| self.ahead.lock().waiting.pop_front()))
    }
}

impl PageReader for GroupPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        self.take_first()?.map_or(Ok(None), |listed| self.ahead.open(&listed))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        Ok(self.first()?.map(|listed| listed.header.clone()))
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.take_first().map(drop)
    }
}

impl Iterator for GroupPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}

/// The parquet crate does not say where a page is, but it asks for a stream there to read the header.
struct Watched {
    file: SharedFile,
    header: AtomicU64,
}

impl Length for Watched {
    fn len(&self) -> u64 {
        self.file.len()
    }
}

impl ChunkReader for Watched {
    type T = <SharedFile as ChunkReader>::T;

    fn get_read(&self, at: u64) -> Result<Self::T> {
        self.header.store(at, Relaxed);
        self.file.get_read(at)
    }

    fn get_bytes(&self, at: u64, length: usize) -> Result<Bytes> {
        self.file.get_bytes(at, length)
    }
}
