//! Categorical columns. Readers take their categories, the unused too, and the order of those, from the
//! dictionary page. The parquet crate would write a new one in order of appearance, so the pages are
//! made here, as Encodings.md of the Parquet format lays them out.

use super::pages::Pages;
use crate::formats::parquet::read::{Cells, Leaf, Stored};
use arrow_schema::{DataType, Field};
use bytes::Bytes;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescriptor;
use std::{collections::HashMap, io};

/// The largest dictionary that is kept, since each row group repeats it.
const MOST_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct Categories {
    numbers: HashMap<Bytes, u32>,
    /// In order, each after its length.
    plain: Vec<u8>,
}

impl Categories {
    /// The categories of each of a file's leaves that has some.
    pub fn of_leaves(stored: &Stored) -> io::Result<Vec<Option<Categories>>> {
        let mut fields = Vec::new();
        stored.arrow.schema().fields().iter().for_each(|field| find_leaves(field, &mut fields));
        fields.iter().enumerate().map(|(leaf, field)| Categories::of_leaf(stored, leaf, field)).collect()
    }

    fn of_leaf(stored: &Stored, leaf: usize, field: &Field) -> io::Result<Option<Categories>> {
        let Some(ordered) = field.dict_is_ordered() else { return Ok(None) };
        if stored.schema().column(leaf).physical_type() != Physical::BYTE_ARRAY {
            return Ok(None);
        }
        let mut categories = Categories::default();
        for group in 0..stored.groups().len() {
            stored.dictionary(group, leaf)?.iter().for_each(|category| categories.add(category));
            if categories.plain.len() > MOST_BYTES && ordered {
                let name = stored.schema().get_column_root(leaf).name();
                return Err(io::Error::other(format!(
                    "the column {name:?} has over 1 MiB of ordered categories, whose order cannot be kept"
                )));
            } else if categories.plain.len() > MOST_BYTES {
                return Ok(None);
            }
        }
        Ok(Some(categories).filter(|categories| !categories.numbers.is_empty()))
    }

    fn add(&mut self, category: &[u8]) {
        if !self.numbers.contains_key(category) {
            self.numbers.insert(Bytes::copy_from_slice(category), self.numbers.len() as u32);
            self.plain.extend((category.len() as u32).to_le_bytes());
            self.plain.extend_from_slice(category);
        }
    }

    pub fn encode(&self, leaf: &Leaf, column: &ColumnDescriptor) -> io::Result<Pages> {
        let Cells::Bytes(cells) = &leaf.cells else { unreachable!("categories are byte arrays") };
        let numbers = cells.iter().map(|cell| self.numbers.get(cell.data()).copied());
        let Some(numbers) = numbers.collect::<Option<Vec<u32>>>() else {
            // The input's writer gave up its dictionary part of the way through a row group.
            let mut more = self.clone();
            cells.iter().for_each(|cell| more.add(cell.data()));
            return more.encode(leaf, column);
        };

        let mut data = Vec::new();
        for (levels, most) in
            [(&leaf.repetitions, column.max_rep_level()), (&leaf.definitions, column.max_def_level())]
        {
            if most > 0 {
                let levels: Vec<u32> = levels.iter().map(|&level| level as u32).collect();
                let runs = runs(&levels, bits(most as u32));
                data.extend((runs.len() as u32).to_le_bytes());
                data.extend(runs);
            }
        }
        let count = self.numbers.len() as u32;
        data.push(bits(count) as u8);
        data.extend(runs(&numbers, bits(count)));

        let levels = leaf.definitions.len().max(cells.len());
        let data = with_header(Page::DataPage {
            buf: data.into(),
            num_values: levels as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })?;
        let dictionary = with_header(Page::DictionaryPage {
            buf: self.plain.clone().into(),
            num_values: count,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        })?;
        Ok(Pages { dictionary, uncompressed: data.len() as i64, data, levels: levels as i64 })
    }
}

/// Adds the fields that are a field's leaves.
fn find_leaves<'a>(field: &'a Field, leaves: &mut Vec<&'a Field>) {
    use DataType::*;
    match field.data_type() {
        List(item)
        | LargeList(item)
        | FixedSizeList(item, _)
        | ListView(item)
        | LargeListView(item)
        | Map(item, _) => find_leaves(item, leaves),
        Struct(fields) => fields.iter().for_each(|field| find_leaves(field, leaves)),
        _ => leaves.push(field),
    }
}

fn bits(most: u32) -> u32 {
    u32::BITS - most.leading_zeros()
}

/// For each run of equal numbers, twice its length in base 128, and then the number in whole bytes.
fn runs(numbers: &[u32], bits: u32) -> Vec<u8> {
    let mut out = Vec::new();
    for run in numbers.chunk_by(PartialEq::eq) {
        let mut header = run.len() * 2;
        while header >= 0x80 {
            out.push(header as u8 | 0x80);
            header >>= 7;
        }
        out.push(header as u8);
        out.extend_from_slice(&run[0].to_le_bytes()[..bits.div_ceil(8) as usize]);
    }
    out
}

fn with_header(page: Page) -> io::Result<Vec<u8>> {
    let mut out = TrackedWrite::new(Vec::new());
    let size = page.buffer().len();
    SerializedPageWriter::new(&mut out).write_page(CompressedPage::new(page, size))?;
    Ok(out.into_inner()?)
}
