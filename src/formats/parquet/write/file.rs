//! Joins parts into row groups, and writes them.

use super::pages::closed;
use super::{Part, Schema};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

/// Bounds on a row group, which is held in memory until it is full. One that is copied keeps its size.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: i64 = 32 << 20;

pub struct FileWriter<W: Write> {
    file: SerializedFileWriter<BufWriter<W>>,
    group: Option<Part>,
}

impl<W: Write + Send> FileWriter<W> {
    pub fn new(output: W, schema: &Schema) -> io::Result<Self> {
        let notes = Some(schema.notes.clone()).filter(|notes| !notes.is_empty());
        let properties =
            WriterProperties::builder().set_key_value_metadata(notes).set_offset_index_disabled(true);
        let output = BufWriter::with_capacity(256 << 10, output);
        let file =
            SerializedFileWriter::new(output, schema.leaves.root_schema_ptr(), properties.build().into());
        Ok(FileWriter { file: file.map_err(io_error)?, group: None })
    }

    pub fn write(&mut self, part: Part) -> io::Result<()> {
        if let Some(group) = self.group.as_mut().filter(|group| group.has_room_for(&part)) {
            group.rows += part.rows;
            group.leaves.iter_mut().zip(part.leaves).for_each(|(pages, later)| pages.append(later));
            return Ok(());
        }
        self.group.replace(part).map_or(Ok(()), |group| self.write_group(group)).map_err(io_error)
    }

    fn write_group(&mut self, group: Part) -> Result<(), ParquetError> {
        let columns = self.file.schema_descr().columns();
        let columns = columns[columns.len() - group.leaves.len()..].to_vec();
        let mut writer = self.file.next_row_group()?;
        if let Some((stored, index)) = &group.copied {
            if stored.groups()[*index].num_rows() != group.rows as i64 {
                return Err(io::Error::other("the job did not give one record for each row").into());
            }
            for chunk in stored.groups()[*index].columns() {
                writer.append_column(&stored.file, closed(chunk.clone(), group.rows))?;
            }
        }
        for (pages, column) in group.leaves.into_iter().zip(columns) {
            let (bytes, chunk) = pages.into_chunk(column)?;
            writer.append_column(&bytes, closed(chunk, group.rows))?;
        }
        writer.close().map(drop)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.group.take().map_or(Ok(()), |group| self.write_group(group)).map_err(io_error)?;
        self.file.close().map(drop).map_err(io_error)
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

/// Keeps the kind of an error from the output itself, such as a closed pipe.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    }
}
