//! Parquet output. Workers encode and compress pages, and the writer joins them into row groups.

mod categories;
mod compress;
mod file;
mod json;
mod pages;
mod schema;

pub use file::FileWriter;
pub use schema::Schema;

use super::read::{Decoded, Stored};
use crate::formats::fields::Holds;
use crate::formats::jsonl::Jsonl;
use crate::formats::table::{Origins, Rows, Table};
use crate::model::{Kind, Records, Remedy, Value};
use categories::Categories;
use pages::{Pages, Plain};
use parquet::basic::Type as Physical;
use std::{io, ops::Range, sync::Arc};

/// Consecutive rows that belong in one row group.
pub struct Part {
    rows: usize,
    /// The input and its row group, if the first columns are to be copied from there.
    copied: Option<(Arc<Stored>, usize)>,
    /// These rows' share of the bytes that are copied.
    copy: Vec<u8>,
    /// The other leaves.
    leaves: Vec<Pages>,
}

/// How the input's columns reach the output.
enum Passing {
    /// Rows map one to one, so column chunks are copied unopened.
    Copied(Arc<Stored>),
    /// Rows are picked from each leaf, which may have categories to keep.
    Picked(Vec<Option<Categories>>),
    Json(json::Columns),
    /// Each is text, unless it is known to hold numbers.
    Fields(Vec<Option<Holds>>),
}

pub struct Encoder {
    passing: Passing,
    pub schema: Schema,
}

impl Encoder {
    /// For a Parquet input, whose columns may stay `whole`.
    pub fn of_parquet(table: &Table, stored: &Arc<Stored>, whole: bool) -> io::Result<Encoder> {
        let passing = if whole {
            Passing::Copied(stored.clone())
        } else {
            Passing::Picked(Categories::of_leaves(stored)?)
        };
        Ok(Encoder { passing, schema: Schema::extending(stored, table)? })
    }

    pub fn of_objects(table: &Table, jsonl: &Jsonl) -> io::Result<Encoder> {
        let columns = json::Columns::new(jsonl);
        Ok(Encoder { schema: Schema::new(columns.types()?, table)?, passing: Passing::Json(columns) })
    }

    pub fn of_fields(table: &Table, holds: Vec<Option<Holds>>) -> io::Result<Encoder> {
        let types = table.keys.iter().zip(&holds).map(|(key, holds)| match holds {
            Some(Holds::Integers) => schema::optional(key, Physical::INT64, None),
            Some(Holds::Fractions) => schema::optional(key, Physical::DOUBLE, None),
            _ => schema::text(key),
        });
        let types = types.collect::<Result<_, _>>()?;
        Ok(Encoder { passing: Passing::Fields(holds), schema: Schema::new(types, table)? })
    }

    /// The input's columns come from its `batch` if it is Parquet, and otherwise from its `rows`.
    pub fn encode(
        &self,
        table: &Table,
        batch: Option<&Decoded>,
        rows: &mut dyn Rows,
        records: &Records,
        origins: &Origins,
    ) -> io::Result<Vec<Part>> {
        let leaves = match (&self.passing, batch) {
            _ if records.rows.is_empty() => return Ok(Vec::new()),
            (Passing::Copied(stored), _) => return self.beside_groups(table, stored, records, origins),
            (Passing::Picked(_), Some(batch)) => {
                batch.leaves.iter().map(|leaf| Plain::picked(leaf, &records.rows)).collect()
            }
            (Passing::Json(columns), _) => columns.leaves(records, origins)?,
            (Passing::Fields(holds), _) => fields(table, holds, rows, records, origins)?,
            (Passing::Picked(_), None) => unreachable!("Parquet comes in batches"),
        };
        let Schema { leaves: written, passed, .. } = &self.schema;
        let is_kept = |&(index, _): &(usize, _)| table.result_in(passed.get_column_root_idx(index)).is_none();
        let mut kept = leaves.into_iter().enumerate().filter(is_kept);
        let pages = (0..written.num_columns()).map(|place| {
            if let Some(result) = table.result_in(written.get_column_root_idx(place)) {
                let leaf = result_leaf(table, result, origins, records, 0..records.rows.len())?;
                return Pages::encode(leaf, &written.column(place));
            }
            let (index, leaf) = kept.next().expect("the input has a leaf for each that is no result");
            if let Passing::Picked(categories) = &self.passing
                && let Some(categories) = &categories[index]
            {
                return categories.encode(&leaf, &written.column(place));
            }
            Pages::encode(leaf, &written.column(place))
        });
        let leaves = pages.collect::<io::Result<_>>()?;
        Ok(vec![Part { rows: records.rows.len(), copied: None, copy: Vec::new(), leaves }])
    }

    /// The results and a share of the input's bytes, parted where the input's row groups are.
    fn beside_groups(
        &self,
        table: &Table,
        stored: &Arc<Stored>,
        records: &Records,
        origins: &Origins,
    ) -> io::Result<Vec<Part>> {
        let (mut parts, mut start) = (Vec::new(), 0);
        while let Some(&row) = records.rows.get(start) {
            let row = origins.lines_above + u64::from(row);
            let group = stored.group_of(row);
            let rows = (stored.end_of(group) - row).min((records.rows.len() - start) as u64) as usize;
            let leaves =
                self.results(table, origins, records, start..start + rows).collect::<io::Result<_>>()?;
            let copy = stored.share(group, row..row + rows as u64)?;
            parts.push(Part { rows, copied: Some((stored.clone(), group)), copy, leaves });
            start += rows;
        }
        Ok(parts)
    }

    fn results(
        &self,
        table: &Table,
        origins: &Origins,
        records: &Records,
        range: Range<usize>,
    ) -> impl Iterator<Item = io::Result<Pages>> {
        let first = self.schema.leaves.num_columns() - table.results.len();
        (0..table.results.len()).map(move |result| {
            let leaf = result_leaf(table, result, origins, records, range.clone())?;
            Pages::encode(leaf, &self.schema.leaves.column(first + result))
        })
    }
}

fn result_leaf(
    table: &Table,
    result: usize,
    origins: &Origins,
    records: &Records,
    range: Range<usize>,
) -> io::Result<Plain> {
    // The definition level of an item that is present, in a list that is.
    const ITEM: i16 = 3;
    let kind = table.results[result].1;
    let mut leaf = Plain::default();
    for record in range {
        match table.result(records, record, result) {
            Value::Null => leaf.push_levels(0, (kind == Kind::Cells).then_some(0)),
            Value::Board(grid) => {
                leaf.push_levels(1, None);
                leaf.write_text(|out| grid.write(&origins.batch.boards.symbols, out));
            }
            Value::Cells(numbers) => {
                for (place, &number) in numbers.iter().enumerate() {
                    leaf.push_levels(ITEM, Some((place > 0).into()));
                    leaf.push_integer(number.into());
                }
            }
            Value::Tenths(number) => {
                leaf.push_levels(1, None);
                leaf.push_double(number.into());
            }
            Value::Number(number) => {
                leaf.push_levels(1, None);
                leaf.push_integer(number.try_into().map_err(io::Error::other)?);
            }
            Value::Text(text) => {
                leaf.push_levels(1, None);
                leaf.push_text(text.as_bytes());
            }
        }
    }
    Ok(leaf)
}

fn fields(
    table: &Table,
    holds: &[Option<Holds>],
    rows: &mut dyn Rows,
    records: &Records,
    origins: &Origins,
) -> io::Result<Vec<Plain>> {
    let mut leaves: Vec<_> = holds.iter().map(|_| Plain::default()).collect();
    for &row in &records.rows {
        let mut column = 0;
        rows.fields(table, row, origins, &mut |field| {
            leaves[column].push_levels(field.is_some().into(), None);
            if let Some(field) = field {
                let key = &table.keys[column];
                let text = origins.utf8(row, key, field)?;
                let too_large =
                    || origins.refusal(row, format!("in {key:?}, {text} is too large"), Remedy::WriteJsonl);
                match holds[column] {
                    Some(Holds::Integers) => {
                        leaves[column].push_integer(text.parse().map_err(|_| too_large())?)
                    }
                    Some(Holds::Fractions) => {
                        leaves[column].push_double(text.parse().map_err(io::Error::other)?)
                    }
                    _ => leaves[column].push_text(text.as_bytes()),
                }
            }
            column += 1;
            Ok(())
        })?;
    }
    Ok(leaves)
}
