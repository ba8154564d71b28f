//! JSON objects to Parquet's leaves. The first rows set the types, and no later value is bent to fit.

mod types;

use super::pages::Plain;
use crate::formats::jsonl::Jsonl;
use crate::formats::jsonl::objects::{entries, object, unquoted, values};
use crate::formats::{Origins, lines};
use crate::model::{Records, Remedy};
use parquet::{errors::ParquetError, schema::types::TypePtr};
use std::{collections::HashMap, io};
use types::{Fits, Object, Type, double, items};

pub struct Columns {
    row: Object,
    puzzle_key: String,
}

impl Columns {
    pub fn new(jsonl: &Jsonl) -> Columns {
        let mut row = Object::default();
        for key in &jsonl.keys {
            row.field(key);
        }
        for line in lines(&jsonl.sample) {
            // A line that is not JSON has no say.
            let mut found = Vec::new();
            let read = entries(&jsonl.sample[line], |key, json| {
                found.extend(row.numbers.get(key).map(|&number| (number, json)));
                Ok(())
            });
            if read.is_ok() {
                found.into_iter().for_each(|(number, json)| row.fields[number].1.admit(json, 0));
            }
        }
        row.fields.iter_mut().for_each(|(_, field)| field.settle());
        Columns { row, puzzle_key: jsonl.puzzle_key().to_owned() }
    }

    pub fn types(&self) -> Result<Vec<TypePtr>, ParquetError> {
        self.row.fields.iter().map(|(key, field)| field.parquet(key)).collect()
    }

    pub fn leaves(&self, records: &Records, origins: &Origins) -> io::Result<Vec<Plain>> {
        let mut nodes: Vec<_> = self.row.fields.iter().map(|(_, field)| Node::new(field, 0)).collect();
        for &row in &records.rows {
            let object = object(&self.puzzle_key, row, origins);
            let values = values(&object, &self.row.numbers)
                .map_err(|cause| origins.refusal(row, cause, Remedy::WriteJsonl))?;
            for ((node, (key, kind)), mut json) in nodes.iter_mut().zip(&self.row.fields).zip(values) {
                // What stands in for a bad row's board is reported with the row, and must not end the run.
                if origins.batch.boards.get(row as usize).is_err() && *key == self.puzzle_key {
                    json = json.filter(|json| Node::new(kind, 0).push(Some(json), 0, 0).is_ok());
                }
                node.push(json, 0, 0).map_err(|cause| {
                    origins.refusal(row, format!("in {key:?}, {cause}"), Remedy::WriteJsonl)
                })?;
            }
        }
        let mut leaves = Vec::new();
        nodes.into_iter().for_each(|node| node.finish(&mut leaves));
        Ok(leaves)
    }
}

/// The leaves under one type, while they are filled. Everything is optional, so each step down adds a
/// definition level, and a list another for having an item. `lists` counts those around, itself too.
enum Node<'a> {
    Leaf { kind: &'a Type, lists: i16, builder: Plain },
    List { lists: i16, item: Box<Node<'a>> },
    Object { numbers: &'a HashMap<String, usize>, fields: Vec<Node<'a>> },
}

impl<'a> Node<'a> {
    fn new(kind: &'a Type, lists: i16) -> Node<'a> {
        match kind {
            Type::List(item) => Node::List { lists: lists + 1, item: Node::new(item, lists + 1).into() },
            Type::Object(Object { fields, numbers }) => {
                let fields = fields.iter().map(|(_, field)| Node::new(field, lists)).collect();
                Node::Object { numbers, fields }
            }
            _ => Node::Leaf { kind, lists, builder: Plain::default() },
        }
    }

    /// Adds a value, or a null, whose parent is defined to the level `definition`.
    fn push(&mut self, json: Option<&str>, definition: i16, repetition: i16) -> io::Result<()> {
        match (self, json.filter(|&json| json != "null")) {
            (Node::Leaf { kind, lists, builder }, json) => {
                builder
                    .push_levels(definition + i16::from(json.is_some()), (*lists > 0).then_some(repetition));
                json.map_or(Ok(()), |json| push_cell(builder, kind, json).ok_or_else(|| misfit(json)))
            }
            (Node::List { item, .. }, None) => item.push(None, definition, repetition),
            (Node::List { lists, item }, Some(json)) if json.starts_with('[') => {
                let mut first = Some(repetition);
                items(json, |json| item.push(Some(json), definition + 2, first.take().unwrap_or(*lists)))?;
                first.map_or(Ok(()), |_| item.push(None, definition + 1, repetition))
            }
            (Node::Object { fields, .. }, None) => {
                fields.iter_mut().try_for_each(|field| field.push(None, definition, repetition))
            }
            (Node::Object { numbers, fields }, Some(json)) if json.starts_with('{') => {
                let mut fields = fields.iter_mut().zip(values(json.as_bytes(), numbers)?);
                fields.try_for_each(|(field, json)| field.push(json, definition + 1, repetition))
            }
            (_, Some(json)) => Err(misfit(json)),
        }
    }

    fn finish(self, leaves: &mut Vec<Plain>) {
        match self {
            Node::Leaf { builder, .. } => leaves.push(builder),
            Node::List { item, .. } => item.finish(leaves),
            Node::Object { fields, .. } => fields.into_iter().for_each(|field| field.finish(leaves)),
        }
    }
}

/// Gives `None` if the type cannot hold the value.
fn push_cell(builder: &mut Plain, kind: &Type, json: &str) -> Option<()> {
    match kind {
        Type::Json => builder.push_text(json.as_bytes()),
        Type::Number(Fits { signed: true, .. }) => builder.push_integer(json.parse().ok()?),
        Type::Number(Fits { unsigned: true, .. }) => {
            builder.push_integer(json.parse::<u64>().ok()?.cast_signed())
        }
        Type::Number(_) => builder.push_double(double(json)?),
        Type::Bool => builder.push_bool(json.parse().ok()?),
        _ => builder.push_text(unquoted(json)?.as_bytes()),
    }
    Some(())
}

fn misfit(json: &str) -> io::Error {
    io::Error::other(format!("{json:.40} does not fit the type that the first rows set"))
}
