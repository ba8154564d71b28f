//! The text of one more field of each row, for a job that asks for labels.

use super::fields::column_named;
use super::jsonl::objects;
use super::table::{Origins, Rows, Table};
use std::io;

/// The most bytes in a label. A job may keep many.
const LONGEST: usize = 1000;

/// Where a table's labels are.
pub struct LabelField {
    name: String,
    column: usize,
    /// The keys that lead from the column's value to the label, if that is nested.
    path: Vec<String>,
}

impl LabelField {
    /// Finds a column, or a dotted path into one. The longest name that a column has comes first.
    pub fn find(table: &Table, name: &str) -> io::Result<LabelField> {
        let field = |column, path| LabelField { name: name.to_owned(), column, path };
        let nested = |(dot, _): (usize, &str)| {
            let column = column_named(&table.passed, &name[..dot]).ok()?;
            Some(field(column, name[dot + 1..].split('.').map(str::to_owned).collect()))
        };
        match column_named(&table.passed, name) {
            Ok(column) => Ok(field(column, Vec::new())),
            Err(error) => name.rmatch_indices('.').find_map(nested).ok_or(error),
        }
    }

    /// Each row's label. A missing value is an empty one, since CSV cannot tell them apart.
    pub fn read(&self, table: &Table, rows: &mut dyn Rows, origins: &Origins) -> io::Result<Vec<String>> {
        let label = |row: u32| {
            let fault = |cause: &str| {
                io::Error::other(format!("line {}: the value of {:?} {cause}", origins.line(row), self.name))
            };
            let mut text = rows.field(table, self.column, row, origins)?;
            for key in &self.path {
                text = objects::text_at(&text, key).map_err(|_| fault("is given twice"))?;
            }
            if text.len() > LONGEST {
                return Err(fault(&format!("is longer than {LONGEST} bytes")));
            }
            String::from_utf8(text).map_err(|_| fault("is not UTF-8"))
        };
        (0..origins.batch.boards.len() as u32).map(label).collect()
    }
}
