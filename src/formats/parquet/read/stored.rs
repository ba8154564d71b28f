//! An open Parquet file, which many threads read at once.

use super::{damaged, guarded, miscounted};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Type as Physical;
use parquet::column::page::{Page, PageReader};
use parquet::errors::ParquetError;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};
use parquet::schema::types::SchemaDescriptor;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Stored {
    pub file: SharedFile,
    pub arrow: ArrowReaderMetadata,
    /// The first row of each row group, and then the number of rows.
    starts: Vec<u64>,
}

impl Stored {
    pub fn open(file: File) -> io::Result<Stored> {
        let file = SharedFile { size: file.metadata()?.len(), file: Arc::new(Mutex::new(file)), at: 0 };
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

    /// Reads some columns as the `types` say.
    pub(super) fn reader(
        &self,
        types: &ArrowReaderMetadata,
        columns: &[usize],
        batch_rows: usize,
    ) -> io::Result<ParquetRecordBatchReader> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(self.file.clone(), types.clone());
        guarded(|| {
            let mask = ProjectionMask::roots(self.schema(), columns.iter().copied());
            builder.with_projection(mask).with_batch_size(batch_rows).build()
        })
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
    file: Arc<Mutex<File>>,
    size: u64,
    at: u64,
}

impl Read for SharedFile {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.at))?;
        file.read(into).inspect(|&length| self.at += length as u64)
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
        Ok(BufReader::new(SharedFile { at, ..self.clone() }))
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
