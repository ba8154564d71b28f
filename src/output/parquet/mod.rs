//! Parquet output. Workers encode and compress pages, and the writer joins them into row groups.

mod categories;
mod file;
mod json;
mod pages;
mod schema;

pub use file::FileWriter;
pub use schema::Schema;

use super::Origins;
use super::table::{Notation, Rows, Table, utf8};
use crate::format::Layout;
use crate::format::parquet::{Leaf, Stored};
use crate::jobs::{Kind, Records, Shape, Value};
use crate::pipeline::Chunk;
use categories::Categories;
use pages::{LeafBuilder, Pages};
use std::{io, ops::Range, sync::Arc};

/// Consecutive rows that belong in one row group.
pub struct Part {
    rows: usize,
    /// The input and its row group, if the first columns are to be copied from there.
    copied: Option<(Arc<Stored>, usize)>,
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
    Strings,
}

pub struct Encoder {
    table: Table,
    passing: Passing,
    pub schema: Schema,
}

impl Encoder {
    pub fn new(table: Table, shape: &Shape, layout: &Layout) -> io::Result<Encoder> {
        let (passing, schema) = match layout {
            Layout::Parquet(parquet) => {
                let passing = match shape.one_each {
                    true => Passing::Copied(parquet.stored.clone()),
                    false => Passing::Picked(Categories::of_leaves(&parquet.stored)?),
                };
                (passing, Schema::extending(&parquet.stored, &table.results)?)
            }
            Layout::Jsonl(jsonl) if jsonl.has_objects() => {
                let columns = json::Columns::new(jsonl);
                let schema = Schema::new(columns.types()?, &table.results)?;
                (Passing::Json(columns), schema)
            }
            _ => {
                let types = table.keys().iter().map(|key| schema::text(key)).collect::<Result<_, _>>()?;
                (Passing::Strings, Schema::new(types, &table.results)?)
            }
        };
        Ok(Encoder { table, passing, schema })
    }

    pub fn encode(&self, records: &Records, origins: &Origins) -> io::Result<Vec<Part>> {
        let leaves = match (&self.passing, origins.chunk) {
            _ if records.rows.is_empty() => return Ok(Vec::new()),
            (Passing::Copied(stored), _) => return self.beside_groups(stored, records, origins),
            (Passing::Picked(_), Chunk::Rows(batch)) => {
                batch.leaves.iter().map(|leaf| leaf.pick(&records.rows)).collect()
            }
            (Passing::Json(columns), _) => columns.leaves(records, origins)?,
            _ => self.strings(records, origins)?,
        };
        let pages = leaves.into_iter().enumerate().map(|(index, leaf)| {
            let column = self.schema.leaves.column(index);
            match &self.passing {
                Passing::Picked(categories) => match &categories[index] {
                    Some(categories) => categories.encode(&leaf, &column),
                    None => Pages::encode(&leaf, column),
                },
                _ => Pages::encode(&leaf, column),
            }
        });
        let leaves = pages.chain(self.results(records, 0..records.rows.len())).collect::<io::Result<_>>()?;
        Ok(vec![Part { rows: records.rows.len(), copied: None, leaves }])
    }

    /// The results alone, parted where the input's row groups are.
    fn beside_groups(
        &self,
        stored: &Arc<Stored>,
        records: &Records,
        origins: &Origins,
    ) -> io::Result<Vec<Part>> {
        let (mut parts, mut start) = (Vec::new(), 0);
        while let Some(&row) = records.rows.get(start) {
            let row = origins.lines_above + u64::from(row);
            let group = stored.group_of(row);
            let rows = (stored.end_of(group) - row).min((records.rows.len() - start) as u64) as usize;
            let leaves = self.results(records, start..start + rows).collect::<io::Result<_>>()?;
            parts.push(Part { rows, copied: Some((stored.clone(), group)), leaves });
            start += rows;
        }
        Ok(parts)
    }

    fn strings(&self, records: &Records, origins: &Origins) -> io::Result<Vec<Leaf>> {
        let mut rows = Rows::new(records, origins, Notation::Bare)?;
        let mut leaves: Vec<_> = self.table.passed.iter().map(|_| LeafBuilder::texts()).collect();
        for (record, &row) in records.rows.iter().enumerate() {
            let mut column = 0;
            rows.fields(&self.table, (record, row), origins, |field| {
                leaves[column].push_levels(field.is_some().into(), None);
                if let Some(field) = field {
                    leaves[column]
                        .push_text(utf8(field, &self.table.passed[column], row, origins)?.as_bytes());
                }
                column += 1;
                Ok(())
            })?;
        }
        Ok(leaves.into_iter().map(LeafBuilder::finish).collect())
    }

    fn results(&self, records: &Records, range: Range<usize>) -> impl Iterator<Item = io::Result<Pages>> {
        let first = self.schema.leaves.num_columns() - self.table.results.len();
        self.table.results.iter().enumerate().map(move |(column, &(_, kind))| {
            let mut leaf = if is_number(kind) { LeafBuilder::integers() } else { LeafBuilder::texts() };
            for record in range.clone() {
                let value = self.table.result(records, record, column);
                leaf.push_levels((!matches!(value, Value::Null)).into(), None);
                match value {
                    Value::Null => {}
                    Value::Board(grid) => leaf.push_text(&grid.to_ascii()),
                    Value::Number(number) => leaf.push_integer(number.try_into().map_err(io::Error::other)?),
                    Value::Text(text) => leaf.push_text(text.as_bytes()),
                }
            }
            Pages::encode(&leaf.finish(), self.schema.leaves.column(first + column))
        })
    }
}

fn is_number(kind: Kind) -> bool {
    matches!(kind, Kind::Number | Kind::Position)
}
