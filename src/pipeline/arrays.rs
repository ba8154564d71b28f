//! Cuts NumPy's arrays into chunks of rows.

use super::bytes::{Bytes, CHUNK, Text};
use crate::formats::numpy::{self, Array, Arrays};
use crate::formats::{Needs, SAMPLE_ROWS};
use crate::notation::value::MAX_RECORD;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

/// One array's rows.
struct Column {
    store: Store,
    row_bytes: usize,
}

enum Store {
    /// Those of a lone array, which need no copy if they are mapped.
    Bytes(Bytes),
    Member(Box<dyn Read + Send>),
    /// Fortran order has a stripe for each cell, all of which are read at once, so it is saved first.
    Stripes {
        file: File,
        cells: Vec<usize>,
        width: usize,
    },
}

pub struct ArrayCutter {
    columns: Vec<Column>,
    /// The chunk that told the layout.
    first: Option<Text>,
    rows: u64,
    done: u64,
    /// The size of an archive's file.
    size: u64,
}

impl ArrayCutter {
    pub fn of_npy(mut bytes: Bytes, needs: &Needs) -> io::Result<(Arrays, ArrayCutter)> {
        let name = if needs.answers_only { "answer" } else { "puzzle" };
        let array = Array::read(name.into(), &mut bytes, true)?;
        let store = if array.is_fortran { stripes(&array, bytes)? } else { Store::Bytes(bytes) };
        ArrayCutter::new(vec![array], vec![store], 0, needs)
    }

    pub fn of_npz(file: File, needs: &Needs) -> io::Result<(Arrays, ArrayCutter)> {
        let size = file.metadata()?.len();
        let (mut arrays, mut stores) = (Vec::new(), Vec::new());
        for (name, mut content) in numpy::members(file)? {
            let array = Array::read(name, &mut content, false)?;
            stores.push(if array.is_fortran { stripes(&array, content)? } else { Store::Member(content) });
            arrays.push(array);
        }
        ArrayCutter::new(arrays, stores, size, needs)
    }

    fn new(arrays: Vec<Array>, stores: Vec<Store>, size: u64, needs: &Needs) -> io::Result<(Arrays, Self)> {
        let first = arrays.first().ok_or_else(|| io::Error::other("the archive has no arrays"))?;
        if let Some(other) = arrays.iter().find(|array| array.rows != first.rows) {
            return Err(io::Error::other(format!(
                "the array {:?} has {} rows and {:?} has {}, so they are not the columns of one table",
                first.name, first.rows, other.name, other.rows
            )));
        }
        if arrays.iter().map(Array::row_bytes).sum::<usize>() > MAX_RECORD {
            return Err(io::Error::other("a row of the arrays is longer than 1 MiB"));
        }
        let column = |(array, store): (&Array, _)| Column { store, row_bytes: array.row_bytes() };
        let columns = arrays.iter().zip(stores).map(column).collect();
        let mut cutter = ArrayCutter { columns, first: None, rows: first.rows, done: 0, size };
        cutter.first = cutter.cut(SAMPLE_ROWS)?;
        Ok((Arrays::new(arrays, cutter.first.as_deref().unwrap_or_default(), needs)?, cutter))
    }

    pub fn next(&mut self) -> io::Result<Option<Text>> {
        let row_bytes: usize = self.columns.iter().map(|column| column.row_bytes).sum();
        self.first.take().map_or_else(|| self.cut(CHUNK.div_ceil(row_bytes)), |first| Ok(Some(first)))
    }

    fn cut(&mut self, most: usize) -> io::Result<Option<Text>> {
        let count = (self.rows - self.done).min(most as u64) as usize;
        if count == 0 {
            return self.columns.iter_mut().try_for_each(Column::finish).map(|()| None);
        }
        let blocks = self.columns.iter_mut().map(|column| column.take(self.done, count, self.rows));
        let mut blocks = blocks.collect::<io::Result<Vec<Text>>>()?;
        self.done += count as u64;
        if blocks.len() == 1 {
            return Ok(blocks.pop());
        }
        Ok(Some(Text::Read(blocks.iter().map(|block| &**block).collect::<Vec<_>>().concat())))
    }

    /// How much of the input's size has been cut.
    pub fn progress(&self) -> u64 {
        match &self.columns[0].store {
            Store::Bytes(bytes) => bytes.progress(),
            _ => (self.size as f64 * self.done as f64 / self.rows.max(1) as f64) as u64,
        }
    }
}

impl Column {
    /// The next `count` rows, which start at `first` of `all`.
    fn take(&mut self, first: u64, count: usize, all: u64) -> io::Result<Text> {
        let length = count * self.row_bytes;
        match &mut self.store {
            Store::Bytes(bytes) => {
                while bytes.window().len() < length {
                    if !bytes.grow()? {
                        return Err(truncated());
                    }
                }
                Ok(bytes.take(length))
            }
            Store::Member(content) => {
                let mut rows = Vec::with_capacity(length);
                let found = content.take(length as u64).read_to_end(&mut rows)?;
                if found < length { Err(truncated()) } else { Ok(Text::Read(rows)) }
            }
            Store::Stripes { file, cells, width } => {
                let (mut rows, mut stripe) = (vec![0; length], vec![0; count * *width]);
                for (&cell, number) in cells.iter().zip(0..) {
                    file.seek(SeekFrom::Start((number * all + first) * *width as u64))?;
                    file.read_exact(&mut stripe)?;
                    for (row, item) in rows.chunks_mut(self.row_bytes).zip(stripe.chunks(*width)) {
                        row[cell * *width..][..*width].copy_from_slice(item);
                    }
                }
                Ok(Text::Read(rows))
            }
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        match &mut self.store {
            Store::Bytes(bytes) => expect_end(bytes),
            Store::Member(content) => expect_end(content),
            Store::Stripes { .. } => Ok(()),
        }
    }
}

fn stripes(array: &Array, mut content: impl Read) -> io::Result<Store> {
    let length = array.rows.saturating_mul(array.row_bytes() as u64);
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut content.by_ref().take(length), &mut file)? < length {
        return Err(truncated());
    }
    expect_end(content)?;
    Ok(Store::Stripes { file, cells: array.fortran_cells().collect(), width: array.width })
}

/// Reaching the end is also what checks a checksum.
fn expect_end(mut content: impl Read) -> io::Result<()> {
    match content.read(&mut [0])? {
        0 => Ok(()),
        _ => Err(io::Error::other("there is more data after the array's last row")),
    }
}

fn truncated() -> io::Error {
    io::Error::other("truncated array: it has fewer rows than its header says")
}
