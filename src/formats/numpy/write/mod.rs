//! `.npy` and `.npz` output: which columns become arrays, and their rows as bytes.

mod file;

pub use file::{FileWriter, Part, Shape};

use crate::formats::fields::{Holds, Role};
use crate::formats::table::{Origins, Rows, Table};
use crate::formats::{Format, Layout, Style, refusal};
use crate::model::{GridView, Kind, Records, Remedy, Value};
use crate::notation::{Notation, value::Value as Field};
use std::io;

/// Stands for a failed record's number, since 0 is a count like any other.
const NO_NUMBER: i64 = -1;

enum Source {
    /// The boards that the job was given.
    Puzzles,
    /// Another field of the input.
    Passed(Role),
    Result(usize),
}

struct Column {
    name: String,
    source: Source,
    holds: Holds,
}

pub struct Encoder {
    columns: Vec<Column>,
    notation: Notation,
    offset: i8,
    pub shapes: Vec<Shape>,
}

impl Encoder {
    pub fn new(style: &Style, layout: &Layout, table: &Table) -> io::Result<Encoder> {
        let is_archive = style.format == Some(Format::Npz);
        let mut columns = results(table);
        if columns.is_empty() && !style.schema.echoes() {
            return Err(refusal(
                "the results are text, and arrays hold boards or numbers",
                Remedy::WriteJsonl,
            ));
        }
        if is_archive {
            columns.splice(..0, passed(layout, table));
        } else {
            columns = vec![main_column(columns)?];
        }
        let notation = *layout.notation();
        let shape = |column: &Column| Shape {
            name: is_archive.then(|| column.name.clone()),
            item: match column.holds {
                Holds::Boards if style.offset < 0 => "|i1",
                Holds::Boards => "|u1",
                Holds::Integers => "<i8",
                Holds::Fractions => "<f8",
            },
            cells: (column.holds == Holds::Boards).then_some(notation.size.cells() as u64),
        };
        Ok(Encoder { shapes: columns.iter().map(shape).collect(), columns, notation, offset: style.offset })
    }

    pub fn encode(
        &self,
        table: &Table,
        rows: &mut dyn Rows,
        records: &Records,
        origins: &Origins,
    ) -> io::Result<Part> {
        if origins.batch.boards.grids().marks().is_some()
            && self.columns.iter().any(|column| column.has_clues(table))
        {
            return Err(refusal("an array cannot hold pencil marks", Remedy::WriteJsonl));
        }
        let room = |shape: &Shape| Vec::with_capacity(records.rows.len() * shape.cells.unwrap_or(8) as usize);
        let mut arrays: Vec<Vec<u8>> = self.shapes.iter().map(room).collect();
        let reads_fields = self.columns.iter().any(|column| matches!(column.source, Source::Passed(_)));
        let mut fields = vec![Vec::new(); table.passed.len()];
        for (record, &row) in records.rows.iter().enumerate() {
            if reads_fields {
                let mut rooms = fields.iter_mut();
                rows.fields(table, row, origins, &mut |field| {
                    rooms.next().into_iter().for_each(|room| field.unwrap_or_default().clone_into(room));
                    Ok(())
                })?;
            }
            for (column, out) in self.columns.iter().zip(&mut arrays) {
                match (&column.source, column.holds) {
                    (Source::Puzzles, _) => self.add_board(origins.batch.boards.get(row as usize).ok(), out),
                    (&Source::Result(index), holds) => match table.result(records, record, index) {
                        Value::Board(board) => self.add_board(Some(board), out),
                        Value::Cells(numbers) => out.extend_from_slice(numbers),
                        Value::Number(number) => out.extend(number.to_le_bytes()),
                        Value::Tenths(number) => out.extend(f64::from(number).to_le_bytes()),
                        _ if holds == Holds::Fractions => out.extend(f64::NAN.to_le_bytes()),
                        _ if holds == Holds::Boards => self.add_board(None, out),
                        _ => out.extend(NO_NUMBER.to_le_bytes()),
                    },
                    (Source::Passed(role), Holds::Boards) => {
                        let board = role.board(&self.notation, |at| Field::text(&fields[at]));
                        self.add_board(board.as_ref().ok().map(|board| board.view()), out);
                    }
                    (Source::Passed(role), holds) => {
                        out.extend(number(&fields[role.columns.start], holds).ok_or_else(|| {
                            let cause =
                                format!("in {:?}, a value has not the type of those above", column.name);
                            origins.refusal(row, cause, Remedy::WriteJsonl)
                        })?);
                    }
                }
            }
        }
        Ok(Part { rows: records.rows.len() as u64, arrays })
    }

    #[inline]
    fn add_board(&self, board: Option<GridView>, out: &mut Vec<u8>) {
        match board {
            Some(board) if self.offset == 0 => out.extend_from_slice(board.digits),
            Some(board) => {
                out.extend(board.digits.iter().map(|digit| digit.wrapping_add_signed(self.offset)))
            }
            None => out.resize(out.len() + self.notation.size.cells(), 0),
        }
    }
}

impl Column {
    /// Whether it is of puzzles, as opposed to solutions or numbers.
    fn has_clues(&self, table: &Table) -> bool {
        match self.source {
            Source::Result(index) => table.results[index].1 == Kind::Board,
            _ => self.holds == Holds::Boards,
        }
    }

    fn puzzles(name: &str) -> Column {
        Column { name: name.to_owned(), source: Source::Puzzles, holds: Holds::Boards }
    }
}

fn results(table: &Table) -> Vec<Column> {
    let column = |(index, (name, kind)): (usize, &(String, Kind))| {
        let holds = match kind {
            Kind::Board | Kind::Solution | Kind::Cells => Holds::Boards,
            Kind::Number | Kind::Position => Holds::Integers,
            Kind::Tenths => Holds::Fractions,
            Kind::Text | Kind::Paragraph | Kind::Json => return None,
        };
        Some(Column { name: name.clone(), source: Source::Result(index), holds })
    };
    table.results.iter().enumerate().filter_map(column).collect()
}

/// The input's columns of boards or numbers.
fn passed(layout: &Layout, table: &Table) -> Vec<Column> {
    let Some(roles) = layout.roles().filter(|roles| !roles.typed.is_empty()) else {
        return table
            .keys
            .first()
            .filter(|_| table.replaced.is_empty())
            .map(|name| Column::puzzles(name))
            .into_iter()
            .collect();
    };
    let column = |(role, holds): &(Role, Holds)| {
        let name =
            table.keys.get(role.columns.start).filter(|_| !table.replaced.contains(&role.columns.start))?;
        Some(if role.columns == roles.puzzle.columns {
            Column::puzzles(name)
        } else {
            Column { name: name.clone(), source: Source::Passed(role.clone()), holds: *holds }
        })
    };
    roles.typed.iter().filter_map(column).collect()
}

/// The first boards among the results, or their only numbers. With no results, records are passed on.
fn main_column(mut results: Vec<Column>) -> io::Result<Column> {
    match results.iter().position(|column| column.holds == Holds::Boards) {
        Some(first) => Ok(results.remove(first)),
        None if results.len() > 1 => {
            Err(refusal("the results are several columns of numbers", Remedy::WriteNpz))
        }
        None => Ok(results.pop().unwrap_or_else(|| Column::puzzles(""))),
    }
}

/// A field as an `int64` or a `float64`, if it is one.
fn number(field: &[u8], holds: Holds) -> Option<[u8; 8]> {
    let text = str::from_utf8(field).ok()?.trim();
    let float = if text.is_empty() { f64::NAN } else { text.parse().ok()? };
    if holds == Holds::Fractions {
        return Some(float.to_le_bytes());
    }
    let exact = (float.fract() == 0.0 && float.abs() < 2f64.powi(53)).then_some(float as i64);
    text.parse().ok().or(exact).map(i64::to_le_bytes)
}
