//! A worker's share of a column chunk. Pages stand alone, so shares can be put end to end.

use crate::formats::parquet::read::{Cells, Leaf};
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::writer::{ColumnCloseResult, get_column_writer};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use std::{io, mem, sync::LazyLock};

/// Workers cannot share a dictionary that grows, but zstd sees far enough to find long values that repeat.
static PROPERTIES: LazyLock<WriterPropertiesPtr> = LazyLock::new(|| {
    let builder = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    builder.build().into()
});

#[derive(Default)]
pub struct Pages {
    /// The dictionary page, or nothing. Pages that have one are not compressed.
    pub dictionary: Vec<u8>,
    pub data: Vec<u8>,
    /// The size of the data before compression.
    pub uncompressed: i64,
    /// Values and nulls.
    pub levels: i64,
}

impl Pages {
    pub fn encode(leaf: &Leaf, column: ColumnDescPtr) -> io::Result<Pages> {
        let mut data = TrackedWrite::new(Vec::new());
        let mut writer =
            get_column_writer(column, PROPERTIES.clone(), Box::new(SerializedPageWriter::new(&mut data)));
        leaf.write(&mut writer)?;
        let written = writer.close()?.metadata;
        Ok(Pages {
            dictionary: Vec::new(),
            data: data.into_inner()?,
            uncompressed: written.uncompressed_size(),
            levels: written.num_values(),
        })
    }

    /// Adds pages that have the same dictionary.
    pub fn append(&mut self, later: Pages) {
        self.data.extend_from_slice(&later.data);
        self.uncompressed += later.uncompressed;
        self.levels += later.levels;
    }

    /// The column chunk, and what the footer is to say of it.
    pub fn into_chunk(self, column: ColumnDescPtr) -> io::Result<(Bytes, ColumnChunkMetaData)> {
        let Pages { dictionary, mut data, uncompressed, levels } = self;
        let builder = ColumnChunkMetaData::builder(column.clone())
            .set_num_values(levels)
            .set_data_page_offset(dictionary.len() as i64)
            .set_total_compressed_size((dictionary.len() + data.len()) as i64)
            .set_total_uncompressed_size(dictionary.len() as i64 + uncompressed);
        let builder = if dictionary.is_empty() {
            builder
                .set_compression(PROPERTIES.compression(column.path()))
                .set_encodings(vec![Encoding::PLAIN, Encoding::RLE])
        } else {
            builder.set_dictionary_page_offset(Some(0)).set_encodings(vec![
                Encoding::PLAIN,
                Encoding::RLE,
                Encoding::RLE_DICTIONARY,
            ])
        };
        data.splice(..0, dictionary);
        Ok((data.into(), builder.build()?))
    }
}

/// What the file's writer must be told of a finished column chunk.
pub fn closed(metadata: ColumnChunkMetaData, rows: usize) -> ColumnCloseResult {
    ColumnCloseResult {
        bytes_written: metadata.compressed_size() as u64,
        rows_written: rows as u64,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    }
}

/// Makes a leaf, a value at a time.
pub struct LeafBuilder {
    pub leaf: Leaf,
    /// Texts share one buffer, which is cut up at the end.
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl LeafBuilder {
    pub fn new(cells: Cells) -> LeafBuilder {
        LeafBuilder { leaf: Leaf::new(Vec::new(), Vec::new(), cells), text: Vec::new(), ends: Vec::new() }
    }

    pub fn texts() -> LeafBuilder {
        LeafBuilder::new(Cells::Bytes(Vec::new()))
    }

    pub fn integers() -> LeafBuilder {
        LeafBuilder::new(Cells::Int64s(Vec::new()))
    }

    /// Starts a value or a null. Only a leaf within a list has a `repetition`.
    pub fn push_levels(&mut self, definition: i16, repetition: Option<i16>) {
        self.leaf.definitions.push(definition);
        self.leaf.repetitions.extend(repetition);
    }

    pub fn push_text(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.ends.push(self.text.len());
    }

    pub fn push_integer(&mut self, integer: i64) {
        let Cells::Int64s(cells) = &mut self.leaf.cells else { unreachable!("the leaf is of integers") };
        cells.push(integer);
    }

    pub fn push_double(&mut self, double: f64) {
        let Cells::Doubles(cells) = &mut self.leaf.cells else { unreachable!("the leaf is of doubles") };
        cells.push(double);
    }

    pub fn finish(mut self) -> Leaf {
        if let Cells::Bytes(cells) = &mut self.leaf.cells {
            let text = Bytes::from(self.text);
            let mut start = 0;
            cells.extend(self.ends.iter().map(|&end| text.slice(mem::replace(&mut start, end)..end).into()));
        }
        self.leaf
    }
}
