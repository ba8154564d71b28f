//! Joins parts into row groups, and writes them.

use super::{Part, Schema};
use parquet::errors::ParquetError;
use parquet::file::metadata::{
    ColumnChunkMetaData, FileMetaData, ParquetMetaData, ParquetMetaDataWriter, RowGroupMetaData,
};
use parquet::file::properties::DEFAULT_CREATED_BY;
use parquet::schema::types::ColumnDescPtr;
use std::io::{self, BufWriter, Write};
use std::{iter, mem, sync::Arc};

/// Bounds on a row group, which is held in memory until it is full. One that is copied keeps its size,
/// and only its new columns are held.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: i64 = 32 << 20;
const MAGIC: &[u8] = b"PAR1";

pub struct FileWriter<W: Write> {
    output: BufWriter<W>,
    schema: Schema,
    /// The row groups that have been written, and where the next starts.
    groups: Vec<RowGroupMetaData>,
    end: i64,
    group: Option<Part>,
}

impl<W: Write> FileWriter<W> {
    pub fn new(output: W, schema: &Schema) -> io::Result<Self> {
        let mut output = BufWriter::with_capacity(32 << 10, output);
        output.write_all(MAGIC)?;
        let end = MAGIC.len() as i64;
        Ok(FileWriter { output, schema: schema.clone(), groups: Vec::new(), end, group: None })
    }

    pub fn write(&mut self, mut part: Part) -> io::Result<()> {
        let copy = mem::take(&mut part.copy);
        if let Some(group) = self.group.as_mut().filter(|group| group.has_room_for(&part)) {
            group.rows += part.rows;
            group.leaves.iter_mut().zip(part.leaves).for_each(|(pages, later)| pages.append(later));
        } else if let Some(full) = self.group.replace(part) {
            self.finish_group(full)?;
        }
        self.output.write_all(&copy)
    }

    /// Adds the columns that follow any copied ones.
    fn finish_group(&mut self, group: Part) -> io::Result<()> {
        let start = self.end;
        let mut columns = self.schema.leaves.columns().iter().cloned();
        let mut chunks = Vec::new();
        if let Some((stored, index)) = &group.copied {
            if stored.groups()[*index].num_rows() != group.rows as i64 {
                return Err(io::Error::other("the job did not give one record for each row"));
            }
            for (chunk, column) in stored.groups()[*index].columns().iter().zip(&mut columns) {
                chunks.push(moved(chunk, column, self.end)?);
                self.end += chunk.compressed_size();
            }
        }
        for (pages, column) in group.leaves.iter().zip(columns) {
            let chunk = pages.describe(column, self.end)?;
            self.end += chunk.compressed_size();
            chunks.push(chunk);
            iter::once(&pages.dictionary)
                .chain(&pages.data)
                .try_for_each(|page| self.output.write_all(page))?;
        }
        let described = RowGroupMetaData::builder(self.schema.leaves.clone())
            .set_num_rows(group.rows as i64)
            .set_file_offset(start)
            .set_total_byte_size(chunks.iter().map(ColumnChunkMetaData::uncompressed_size).sum())
            .set_column_metadata(chunks);
        self.groups.push(described.build()?);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.group.take().map_or(Ok(()), |group| self.finish_group(group))?;
        let rows = self.groups.iter().map(RowGroupMetaData::num_rows).sum();
        let notes = Some(self.schema.notes).filter(|notes| !notes.is_empty());
        let file =
            FileMetaData::new(1, rows, Some(DEFAULT_CREATED_BY.into()), notes, self.schema.leaves, None);
        let mut footer = Vec::new();
        ParquetMetaDataWriter::new(&mut footer, &ParquetMetaData::new(file, self.groups)).finish()?;
        self.output.write_all(&footer)?;
        self.output.flush()
    }
}

impl Part {
    fn has_room_for(&self, later: &Part) -> bool {
        match (&self.copied, &later.copied) {
            (Some((file, group)), Some((next_file, next))) => Arc::ptr_eq(file, next_file) && group == next,
            (None, None) => {
                let mut leaves = self.leaves.iter().zip(&later.leaves);
                self.rows + later.rows <= GROUP_ROWS
                    && self.leaves.iter().map(|pages| pages.uncompressed).sum::<i64>() < GROUP_BYTES
                    && leaves.all(|(pages, later)| pages.dictionary == later.dictionary)
            }
            _ => false,
        }
    }
}

/// What is still true of a chunk that is copied to `start`. Its indexes and Bloom filter are left behind.
fn moved(
    chunk: &ColumnChunkMetaData,
    column: ColumnDescPtr,
    start: i64,
) -> Result<ColumnChunkMetaData, ParquetError> {
    let shift = start - chunk.byte_range().0 as i64;
    let mut builder = ColumnChunkMetaData::builder(column)
        .set_data_page_offset(chunk.data_page_offset().saturating_add(shift))
        .set_dictionary_page_offset(chunk.dictionary_page_offset().map(|_| start))
        .set_num_values(chunk.num_values())
        .set_compression_codec(chunk.compression_codec())
        .set_encodings_mask(*chunk.encodings_mask())
        .set_total_compressed_size(chunk.compressed_size())
        .set_total_uncompressed_size(chunk.uncompressed_size())
        .set_unencoded_byte_array_data_bytes(chunk.unencoded_byte_array_data_bytes())
        .set_repetition_level_histogram(chunk.repetition_level_histogram().cloned())
        .set_definition_level_histogram(chunk.definition_level_histogram().cloned());
    if let Some(statistics) = chunk.statistics() {
        builder = builder.set_statistics(statistics.clone());
    }
    if let Some(statistics) = chunk.geo_statistics() {
        builder = builder.set_geo_statistics(statistics.clone().into());
    }
    builder.build()
}
