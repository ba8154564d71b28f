//! One input's layout, which says where to cut it and how to parse a piece.

use super::csv::Csv;
use super::fields::Roles;
use super::jsonl::Jsonl;
use super::numpy::Arrays;
use super::parquet::Parquet;
use super::plain::{Grids, Lines, Text};
use super::{Format, Parsed, refusal, whole_lines};
use crate::model::Remedy;
use crate::notation::Notation;
use std::io;

/// How one input is laid out.
pub enum Layout {
    Lines(Lines),
    Grids(Grids),
    Text(Text),
    Csv(Csv),
    Jsonl(Jsonl),
    Parquet(Parquet),
    Arrays(Arrays),
    /// There is no input, only a number of records to make.
    Positions(Notation),
}

impl Layout {
    /// The length of the whole records at the start of `text`, if there are any. If the input is `live`,
    /// its writer may be waiting for the answer to the last.
    pub fn cut(&self, text: &[u8], live: bool) -> Option<usize> {
        match self {
            Layout::Grids(grids) => grids.cut(text, live),
            Layout::Text(free) => free.cut(text),
            Layout::Csv(csv) => csv.cut(text),
            _ => whole_lines(text),
        }
    }

    /// Parses whole records of text.
    pub fn parse(&self, text: &[u8]) -> Parsed {
        match self {
            Layout::Lines(lines) => lines.parse(text),
            Layout::Grids(grids) => grids.parse(text),
            Layout::Text(free) => free.parse(text),
            Layout::Csv(csv) => csv.parse(text),
            Layout::Jsonl(jsonl) => jsonl.parse(text),
            Layout::Arrays(arrays) => arrays.parse(text),
            _ => Parsed::default(),
        }
    }

    pub fn notation(&self) -> &Notation {
        match self {
            Layout::Lines(lines) => &lines.notation,
            Layout::Grids(grids) => &grids.notation,
            Layout::Text(free) => &free.notation,
            Layout::Csv(csv) => &csv.notation,
            Layout::Jsonl(jsonl) => &jsonl.notation,
            Layout::Parquet(parquet) => &parquet.chosen.notation,
            Layout::Arrays(arrays) => &arrays.notation,
            Layout::Positions(notation) => notation,
        }
    }

    /// The fields that are read, if it is a table.
    pub fn roles(&self) -> Option<&Roles> {
        match self {
            Layout::Csv(csv) => Some(&csv.roles),
            Layout::Jsonl(jsonl) => jsonl.roles.as_ref(),
            Layout::Parquet(parquet) => Some(&parquet.chosen.roles),
            Layout::Arrays(arrays) => Some(&arrays.roles),
            _ => None,
        }
    }

    pub(super) fn roles_mut(&mut self) -> Option<&mut Roles> {
        match self {
            Layout::Csv(csv) => Some(&mut csv.roles),
            Layout::Jsonl(jsonl) => jsonl.roles.as_mut(),
            _ => None,
        }
    }

    pub fn has_answers(&self) -> bool {
        match self {
            Layout::Lines(lines) => lines.answers,
            _ => self.roles().is_some_and(|roles| roles.answer.is_some()),
        }
    }

    /// The error for a board with both -1 and 0, which only an array has a setting for.
    pub fn ambiguous(&self, cause: String) -> io::Error {
        if let Layout::Arrays(_) = self {
            refusal(cause, Remedy::Offset(-1))
        } else {
            io::Error::other(cause)
        }
    }

    pub(super) fn description(&self) -> String {
        match self {
            Layout::Csv(csv) => format!("fields parted by {:?}", char::from(csv.delimiter)),
            _ => self.text_format().map_or("a table", Format::name).to_owned(),
        }
    }

    /// The names of the columns that pass through to a table.
    pub(super) fn column_names(&self) -> Vec<Vec<u8>> {
        match self {
            Layout::Csv(csv) => csv.names.clone(),
            Layout::Jsonl(jsonl) if jsonl.has_objects() => {
                jsonl.keys.iter().map(|key| key.clone().into()).collect()
            }
            Layout::Parquet(parquet) => parquet
                .stored
                .arrow
                .schema()
                .fields()
                .iter()
                .map(|field| field.name().clone().into())
                .collect(),
            Layout::Arrays(arrays) => arrays.columns.iter().map(|array| array.name.clone().into()).collect(),
            Layout::Positions(_) => Vec::new(),
            Layout::Lines(lines) if lines.has_notes => vec![b"puzzle".into(), b"note".into()],
            _ => vec![b"puzzle".into()],
        }
    }

    /// The output format that records are already in, if they are text.
    pub fn text_format(&self) -> Option<Format> {
        match self {
            Layout::Lines(_) => Some(Format::Line),
            Layout::Grids(_) => Some(Format::Grid),
            Layout::Csv(csv) => Some(if csv.delimiter == b'\t' { Format::Tsv } else { Format::Csv }),
            Layout::Jsonl(_) => Some(Format::Jsonl),
            _ => None,
        }
    }
}
