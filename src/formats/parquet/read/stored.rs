//! An open Parquet file, which many threads read at once.

use super::{damaged, guarded, miscounted};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{Compression, Type as Physical};
use parquet::column::page::{Page, PageReader};
use parquet::errors::ParquetError;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};
use parquet::schema::types::SchemaDescriptor;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::{ops::Range, sync::Arc};

pub struct Stored {
    pub file: SharedFile,
    pub arrow: ArrowReaderMetadata,
    /// The first row of each row group, and then the number of rows.
    starts: Vec<u64>,
}

impl Stored {
    pub fn open(file: File) -> io::Result<Stored> {
        let file = SharedFile { size: file.metadata()?.len(), file: Arc::new(file), at: 0 };
        let arrow = guarded(|| ArrowReaderMetadata::load(&file, Default::default()))?;
        let mut starts = vec![0u64];
        for group in arrow.metadata().row_groups() {
            let end = starts[starts.len() - 1].checked_add(group.num_rows().try_into().map_err(damaged)?);
            starts.push(end.ok_or_else(miscounted)?);
            // A chunk that is copied is not decoded, which would have shown this.
            guarded(|| {
                let mut ranges = group.columns().iter().map(|chunk| chunk.byte_range());
                let inside = ranges.all(|(start, length)| start + length <= file.size);
                if inside { Ok(()) } else { Err("a column lies past its end") }
            })?;
        }
        let declared = arrow.metadata().file_metadata().num_rows();
        let stored = Stored { file, arrow, starts };
        if declared.try_into() == Ok(stored.rows()) { Ok(stored) } else { Err(miscounted()) }
    }

    pub fn schema(&self) -> &SchemaDescriptor {
        self.arrow.parquet_schema()
    }

    pub fn groups(&self) -> &[RowGroupMetaData] {
        self.arrow.metadata().row_groups()
    }

    pub fn rows(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// The row group that holds a row.
    pub fn group_of(&self, row: u64) -> usize {
        self.starts.partition_point(|&start| start <= row) - 1
    }

    /// The first row after a row group.
    pub fn end_of(&self, group: usize) -> u64 {
        self.starts[group + 1]
    }

    /// Whether a copy of its row groups would make a good file. Many tiny ones are mostly headers, and
    /// a large file should be compressed.
    pub fn is_worth_copying(&self) -> bool {
        let groups = self.groups().len() as u64;
        let has_tiny_groups = groups > 64 && self.file.size / groups < 128 << 10;
        let mut chunks = self.groups().iter().flat_map(RowGroupMetaData::columns);
        let is_bulky =
            self.file.size > 1 << 20 && chunks.all(|chunk| chunk.compression() == Compression::UNCOMPRESSED);
        // Only a copy keeps any number of ordered categories.
        let fields = self.arrow.schema().flattened_fields();
        fields.iter().any(|field| field.dict_is_ordered() == Some(true)) || !(has_tiny_groups || is_bulky)
    }

    /// A share of the bytes of a row group's chunks, put end to end, in proportion to some of its rows.
    pub fn share(&self, group: usize, rows: Range<u64>) -> io::Result<Vec<u8>> {
        let chunks = self.groups()[group].columns().iter().map(|chunk| chunk.byte_range());
        let size: u128 = chunks.clone().map(|(_, length)| u128::from(length)).sum();
        let place = |row| {
            let first = self.starts[group];
            (size * u128::from(row - first) / u128::from(self.end_of(group) - first)) as u64
        };
        let mut skip = place(rows.start);
        let mut bytes = vec![0; (place(rows.end) - skip) as usize];
        let mut rest = &mut bytes[..];
        for (start, length) in chunks {
            let wanted = length.saturating_sub(skip).min(rest.len() as u64);
            let into;
            (into, rest) = rest.split_at_mut(wanted as usize);
            SharedFile { at: start + skip, ..self.file.clone() }.read_exact(into)?;
            skip = skip.saturating_sub(length);
        }
        Ok(bytes)
    }

    /// The stored size of a row, in the widest row group.
    pub(super) fn compressed_row_bytes(&self) -> usize {
        let widths =
            self.groups().iter().filter_map(|group| group.compressed_size().checked_div(group.num_rows()));
        widths.max().unwrap_or(0) as usize
    }

    /// Reads every column.
    pub(super) fn reader(&self, batch_rows: usize) -> io::Result<ParquetRecordBatchReader> {
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(self.file.clone(), self.arrow.clone());
        guarded(|| builder.with_batch_size(batch_rows).build())
    }

    pub(super) fn pages(&self, group: usize, leaf: usize) -> Result<impl PageReader + use<>, ParquetError> {
        let group = &self.groups()[group];
        SerializedPageReader::new(
            self.file.clone().into(),
            group.column(leaf),
            group.num_rows() as usize,
            None,
        )
    }

    /// The dictionary of a leaf of byte arrays in a row group, which is empty if it has none.
    pub fn dictionary(&self, group: usize, leaf: usize) -> io::Result<Vec<Bytes>> {
        guarded(|| {
            let mut pages = self.pages(group, leaf)?;
            let mut entries = Vec::new();
            if pages.peek_next_page()?.is_some_and(|page| page.is_dict)
                && let Some(Page::DictionaryPage { mut buf, num_values, .. }) = pages.get_next_page()?
            {
                for _ in 0..num_values {
                    let length = bytes::Buf::get_u32_le(&mut buf);
                    entries.push(buf.split_to(length as usize));
                }
            }
            Ok::<_, ParquetError>(entries)
        })
    }

    /// The decoded size of a row of some columns, in the widest of the groups that hold the first `rows`.
    pub(super) fn row_bytes(&self, columns: &[usize], rows: u64) -> io::Result<usize> {
        let wanted = |&leaf: &usize| columns.binary_search(&self.schema().get_column_root_idx(leaf)).is_ok();
        let leaves: Vec<usize> = (0..self.schema().num_columns()).filter(wanted).collect();
        let mut widest = 1;
        for group in (0..self.groups().len()).take_while(|&group| self.starts[group] < rows) {
            let rows = self.groups()[group].num_rows() as f64;
            if rows > 0.0 {
                let bytes = leaves.iter().map(|&leaf| self.decoded_bytes(group, leaf));
                widest = widest.max((bytes.sum::<io::Result<f64>>()? / rows) as usize);
            }
        }
        Ok(widest)
    }

    /// A chunk's stored size says little, since a dictionary holds a long value once for many rows.
    fn decoded_bytes(&self, group: usize, leaf: usize) -> io::Result<f64> {
        let chunk = self.groups()[group].column(leaf);
        let values = chunk.num_values() as f64;
        Ok(match (chunk.column_type(), chunk.unencoded_byte_array_data_bytes()) {
            (Physical::BYTE_ARRAY, Some(bytes)) => values * 4.0 + bytes as f64,
            (Physical::BYTE_ARRAY, None) => {
                let longest = self.dictionary(group, leaf)?.iter().map(Bytes::len).max().unwrap_or(0);
                (values * (4 + longest) as f64).max(chunk.uncompressed_size() as f64)
            }
            (Physical::FIXED_LEN_BYTE_ARRAY, _) => values * f64::from(chunk.column_descr().type_length()),
            _ => values * 8.0,
        })
    }
}

/// A file with a position of its own, where the clones of a [`File`] would share one.
#[derive(Clone)]
pub struct SharedFile {
    file: Arc<File>,
    size: u64,
    at: u64,
}

impl Read for SharedFile {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(&*self.file, into, self.at);
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(&*self.file, into, self.at);
        read.inspect(|&length| self.at += length as u64)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<SharedFile>;

    fn get_read(&self, at: u64) -> Result<Self::T, ParquetError> {
        // Only headers are read this way.
        Ok(BufReader::with_capacity(512, SharedFile { at, ..self.clone() }))
    }

    fn get_bytes(&self, at: u64, length: usize) -> Result<Bytes, ParquetError> {
        if length as u64 > self.size.saturating_sub(at) {
            return Err(ParquetError::EOF(format!("no {length} bytes at offset {at}")));
        }
        let mut bytes = vec![0; length];
        SharedFile { at, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
