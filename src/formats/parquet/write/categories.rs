//! Categorical columns. Readers take their categories, the unused too, and the order of those, from the
//! dictionary page, so the input's is kept.

use super::pages::{Pages, Plain, bits, runs, with_header};
use crate::formats::parquet::read::Stored;
use arrow_schema::{DataType, Field};
use bytes::Bytes;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::Page;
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

    pub fn encode(&self, leaf: &Plain, column: &ColumnDescriptor) -> io::Result<Pages> {
        let numbers = leaf.texts().map(|text| self.numbers.get(text).copied());
        let Some(numbers) = numbers.collect::<Option<Vec<u32>>>() else {
            // The input's writer gave up its dictionary part of the way through a row group.
            let mut more = self.clone();
            leaf.texts().for_each(|text| more.add(text));
            return more.encode(leaf, column);
        };

        let mut data = leaf.levels(column);
        let count = self.numbers.len() as u32;
        data.push(bits(count) as u8);
        data.extend(runs(&numbers, bits(count)));

        let size = data.len();
        let page = with_header(leaf.page(data, Encoding::RLE_DICTIONARY), size)?;
        let dictionary = with_header(
            Page::DictionaryPage {
                buf: self.plain.clone().into(),
                num_values: count,
                encoding: Encoding::PLAIN,
                is_sorted: false,
            },
            self.plain.len(),
        )?;
        Ok(Pages { dictionary, uncompressed: page.len() as i64, data: vec![page], levels: leaf.len() as i64 })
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
