//! A worker's share of a column chunk, as Encodings.md of the Parquet format lays it out. Pages stand
//! alone, so shares can be put end to end.

use super::compress::compress;
use crate::formats::parquet::read::{Cells, Leaf};
use parquet::basic::{Compression, Encoding, Type as Physical, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};
use std::{io, iter};

pub struct Pages {
    /// The dictionary page, or nothing. Pages that have one are not compressed.
    pub dictionary: Vec<u8>,
    pub data: Vec<Vec<u8>>,
    /// The size of the data before compression.
    pub uncompressed: i64,
    /// Values and nulls.
    pub levels: i64,
}

impl Pages {
    /// Workers cannot share a dictionary that grows, but zstd sees far enough to find long values that
    /// repeat.
    pub fn encode(mut leaf: Plain, column: &ColumnDescriptor) -> io::Result<Pages> {
        if column.physical_type() == Physical::BOOLEAN {
            let pack = |bools: &[u8]| bools.iter().rfold(0, |byte, bit| byte << 1 | bit);
            leaf.values = leaf.values.chunks(8).map(pack).collect();
        }
        let levels = leaf.levels(column);
        let size = levels.len() + leaf.values.len();
        let frame = compress(&[&levels[..], &leaf.values].concat())?;
        let saved = size as i64 - frame.len() as i64;
        let page = with_header(leaf.page(frame, Encoding::PLAIN), size)?;
        let uncompressed = page.len() as i64 + saved;
        Ok(Pages { dictionary: Vec::new(), data: vec![page], uncompressed, levels: leaf.len() as i64 })
    }

    /// Adds pages that have the same dictionary.
    pub fn append(&mut self, later: Pages) {
        self.data.extend(later.data);
        self.uncompressed += later.uncompressed;
        self.levels += later.levels;
    }

    /// What the footer is to say of them, if they are written at `start`.
    pub fn describe(&self, column: ColumnDescPtr, start: i64) -> io::Result<ColumnChunkMetaData> {
        let dictionary = self.dictionary.len() as i64;
        let builder = ColumnChunkMetaData::builder(column)
            .set_num_values(self.levels)
            .set_data_page_offset(start + dictionary)
            .set_total_compressed_size(dictionary + self.data.iter().map(Vec::len).sum::<usize>() as i64)
            .set_total_uncompressed_size(dictionary + self.uncompressed);
        let builder = if self.dictionary.is_empty() {
            builder
                .set_compression(Compression::ZSTD(ZstdLevel::default()))
                .set_encodings(vec![Encoding::PLAIN, Encoding::RLE])
        } else {
            builder.set_dictionary_page_offset(Some(start)).set_encodings(vec![
                Encoding::PLAIN,
                Encoding::RLE,
                Encoding::RLE_DICTIONARY,
            ])
        };
        Ok(builder.build()?)
    }
}

/// A leaf's levels, and its values in the plain encoding, but for a whole byte to each boolean.
#[derive(Default)]
pub struct Plain {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: Vec<u8>,
}

impl Plain {
    /// These rows of a leaf, in this order.
    pub fn picked(leaf: &Leaf, rows: &[u32]) -> Plain {
        let mut plain = Plain::default();
        for &row in rows {
            let (levels, at) = leaf.row(row as usize);
            plain.repetitions.extend(leaf.repetitions.get(levels.clone()).unwrap_or_default());
            plain.definitions.extend(levels.map(|level| leaf.definitions.get(level).unwrap_or(&0)));
            let values = &mut plain.values;
            match &leaf.cells {
                Cells::Bools(cells) => values.extend(cells[at].iter().map(|&cell| u8::from(cell))),
                Cells::Int32s(cells) => values.extend(cells[at].iter().flat_map(|cell| cell.to_le_bytes())),
                Cells::Int64s(cells) => values.extend(cells[at].iter().flat_map(|cell| cell.to_le_bytes())),
                Cells::Floats(cells) => values.extend(cells[at].iter().flat_map(|cell| cell.to_le_bytes())),
                Cells::Doubles(cells) => values.extend(cells[at].iter().flat_map(|cell| cell.to_le_bytes())),
                Cells::Int96s(cells) => {
                    let words = cells[at].iter().flat_map(|cell| cell.data());
                    values.extend(words.flat_map(|word| word.to_le_bytes()));
                }
                Cells::Fixed(cells) => cells[at].iter().for_each(|cell| values.extend(cell.data())),
                Cells::Bytes(cells) => cells[at].iter().for_each(|cell| plain.push_text(cell.data())),
            }
        }
        plain
    }

    /// Values and nulls.
    pub fn len(&self) -> usize {
        self.definitions.len()
    }

    /// Starts a value or a null. Only a leaf within a list has a `repetition`.
    #[inline]
    pub fn push_levels(&mut self, definition: i16, repetition: Option<i16>) {
        self.definitions.push(definition);
        if let Some(repetition) = repetition {
            self.repetitions.push(repetition);
        }
    }

    #[inline]
    pub fn push_text(&mut self, text: &[u8]) {
        self.write_text(|out| out.extend_from_slice(text));
    }

    /// Adds the text that `write` adds.
    #[inline]
    pub fn write_text(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.values.extend([0; 4]);
        let start = self.values.len();
        write(&mut self.values);
        let length = (self.values.len() - start) as u32;
        self.values[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    pub fn push_integer(&mut self, integer: i64) {
        self.values.extend(integer.to_le_bytes());
    }

    pub fn push_double(&mut self, double: f64) {
        self.values.extend(double.to_le_bytes());
    }

    pub fn push_bool(&mut self, bool: bool) {
        self.values.push(bool.into());
    }

    /// The values of a leaf of texts.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.values[..];
        iter::from_fn(move || {
            let (length, after) = rest.split_first_chunk()?;
            let text;
            (text, rest) = after.split_at(u32::from_le_bytes(*length) as usize);
            Some(text)
        })
    }

    /// What comes before the values in a page.
    pub fn levels(&self, column: &ColumnDescriptor) -> Vec<u8> {
        let mut data = Vec::new();
        for (levels, most) in
            [(&self.repetitions, column.max_rep_level()), (&self.definitions, column.max_def_level())]
        {
            if most > 0 {
                let runs = runs(levels, bits(most as u32));
                data.extend((runs.len() as u32).to_le_bytes());
                data.extend(runs);
            }
        }
        data
    }

    pub fn page(&self, data: Vec<u8>, encoding: Encoding) -> Page {
        Page::DataPage {
            buf: data.into(),
            num_values: self.len() as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        }
    }
}

pub fn bits(most: u32) -> u32 {
    u32::BITS - most.leading_zeros()
}

/// For each run of equal numbers, twice its length in base 128, and then the number in whole bytes.
pub fn runs<T: Copy + PartialEq + Into<i64>>(numbers: &[T], bits: u32) -> Vec<u8> {
    let mut out = Vec::new();
    for run in numbers.chunk_by(PartialEq::eq) {
        let mut header = run.len() * 2;
        while header >= 0x80 {
            out.push(header as u8 | 0x80);
            header >>= 7;
        }
        out.push(header as u8);
        out.extend_from_slice(&run[0].into().to_le_bytes()[..bits.div_ceil(8) as usize]);
    }
    out
}

/// `size` is that of the page before any compression.
pub fn with_header(page: Page, size: usize) -> io::Result<Vec<u8>> {
    let mut out = TrackedWrite::new(Vec::with_capacity(page.buffer().len() + 32));
    SerializedPageWriter::new(&mut out).write_page(CompressedPage::new(page, size))?;
    Ok(out.into_inner()?)
}
