//! Arrays as the columns of a table. A chunk is some rows of the first array, then the same rows of the next,
//! and so on, so that a chunk of a lone array is a piece of its file.

use super::array::{Array, Item};
use super::offset::Sample;
use crate::formats::fields::{self, Evidence, Role, Roles};
use crate::formats::table::{Origins, Rows, Table, Visit, start_entry, text_entry};
use crate::formats::{Needs, Parsed, Place, refusal};
use crate::model::{Answers, Boards, GridView, ParseError, Remedy};
use crate::notation::value::Value;
use crate::notation::{Notation, Told};
use std::io;

pub struct Arrays {
    pub columns: Vec<Array>,
    pub notation: Notation,
    pub roles: Roles,
    offset: i8,
}

impl Arrays {
    /// Chooses the notation and the columns by the first chunk.
    pub fn new(columns: Vec<Array>, sample: &[u8], needs: &Needs) -> io::Result<Arrays> {
        let offset = needs.options.offset;
        let mut arrays = Arrays { columns, notation: needs.notation, roles: Roles::default(), offset };
        if needs.answers == Answers::Required && arrays.columns.len() == 1 {
            return Err(refusal("there are no answers beside the puzzles", Remedy::SecondInput));
        }
        if !needs.answers_only {
            arrays.notation = arrays.recognise(sample, needs.options.told())?;
        }
        let notation = arrays.notation;
        let mut sizes = arrays.columns.iter().filter_map(|array| array.size);
        if let Some(found) = sizes.find(|size| size.side() != notation.size.side()) {
            return Err(io::Error::other(format!("an array has {found} boards, expected {}", notation.size)));
        }
        let boards = |column: usize| {
            let array = &arrays.columns[column];
            array.size.map(|_| Sample { array, rows: arrays.block(sample, column), notation: &notation })
        };
        let check = |column, are_answers| match boards(column) {
            Some(boards) if are_answers => boards.check_answers(offset),
            Some(boards) => boards.check_puzzles(offset),
            None => Ok(()),
        };
        if sample.is_empty() {
            return Ok(arrays);
        }
        let roles = Roles::choose(&arrays.evidence(sample, &notation), &Needs { notation, ..needs.clone() });
        // A wrong offset is the likelier reason why no column would do.
        let mut roles = roles.or_else(|error| {
            (0..arrays.columns.len()).try_for_each(|column| check(column, needs.answers_only))?;
            Err(error)
        })?;
        check(roles.puzzle.columns.start, needs.answers_only)?;
        roles.answer.iter().try_for_each(|answer| check(answer.columns.start, true))?;
        // An array's own type says more than its first values.
        for (role, holds) in roles.typed.iter_mut().filter(|(role, _)| role.columns.len() == 1) {
            *holds = arrays.columns[role.columns.start].holds().unwrap_or(*holds);
        }
        Ok(Arrays { roles, ..arrays })
    }

    fn recognise(&self, sample: &[u8], told: Told) -> io::Result<Notation> {
        if let Some(found) = self.columns.iter().find_map(|array| array.size) {
            let size = told.size.or(told.symbols.map(|symbols| symbols.size())).or(Some(found));
            return Ok(Told { size, ..told }.notation());
        }
        let look = |notation: &Notation| fields::sighting(notation, &self.evidence(sample, notation));
        let found = told.recognise(|_| true, look).map_err(|tie| refusal(tie.cause, tie.remedy))?;
        Ok(found.unwrap_or_else(|| told.notation()))
    }

    fn evidence(&self, sample: &[u8], notation: &Notation) -> Vec<Evidence> {
        let evidence = |(column, array): (usize, &Array)| {
            let mut evidence = Evidence::new(array.name.clone(), column);
            for row in self.block(sample, column).chunks(array.row_bytes()) {
                evidence.see(notation, &self.value(array, row, notation));
            }
            evidence
        };
        self.columns.iter().enumerate().map(evidence).collect()
    }

    fn rows(&self, chunk: &[u8]) -> usize {
        chunk.len() / self.columns.iter().map(Array::row_bytes).sum::<usize>()
    }

    /// One array's part of a chunk.
    fn block<'a>(&self, chunk: &'a [u8], column: usize) -> &'a [u8] {
        let rows = self.rows(chunk);
        let before: usize = self.columns[..column].iter().map(Array::row_bytes).sum();
        &chunk[rows * before..][..rows * self.columns[column].row_bytes()]
    }

    /// Each array, with its part of one row of a chunk.
    fn row<'a>(&'a self, chunk: &'a [u8], row: usize) -> impl Iterator<Item = (&'a Array, &'a [u8])> {
        let (rows, mut rest) = (self.rows(chunk), chunk);
        self.columns.iter().map(move |array| {
            let bytes = &rest[row * array.row_bytes()..][..array.row_bytes()];
            rest = &rest[rows * array.row_bytes()..];
            (array, bytes)
        })
    }

    fn value(&self, array: &Array, row: &[u8], notation: &Notation) -> Value<'static> {
        if array.size.is_some() {
            let boards = array.boards(row, notation, self.offset);
            let board = boards.get(0).map(GridView::to_owned).map_err(ParseError::clone);
            return Value::Nested(board, notation.size.cells());
        }
        match array.item(row) {
            Item::Integer(number) => Value::Number(number as f64),
            Item::Float(number) => Value::Number(number),
            Item::Flag(flag) => Value::Text(flag.to_string().into_bytes().into()),
            Item::Text(text) => Value::Text(text.into()),
        }
    }

    fn boards(&self, chunk: &[u8], role: &Role, notation: &Notation) -> Boards {
        let first = &self.columns[role.columns.start];
        if first.size.is_some() {
            return first.boards(self.block(chunk, role.columns.start), notation, self.offset);
        }
        let mut boards = notation.boards(self.rows(chunk));
        for row in 0..self.rows(chunk) {
            let fields: Vec<_> = self.row(chunk, row).collect();
            boards.add(role.board(notation, |at| self.value(fields[at].0, fields[at].1, notation)));
        }
        boards
    }

    /// A row's number stands in for a line's.
    pub fn parse(&self, chunk: &[u8]) -> Parsed {
        let rows = self.rows(chunk) as u32;
        Parsed {
            boards: self.boards(chunk, &self.roles.puzzle, &self.notation),
            answers: self
                .roles
                .answer
                .as_ref()
                .map(|role| self.boards(chunk, role, &self.notation.of_answers())),
            places: (0..rows).map(Place::row).collect(),
            lines: rows,
            ..Parsed::default()
        }
    }

    /// A row of an array as it passes through. What is no board keeps its numbers.
    fn passed(&self, array: &Array, row: &[u8]) -> Item {
        if array.size.is_none() {
            return array.item(row);
        }
        let mut text = Vec::new();
        match array.boards(row, &self.notation, self.offset).get(0) {
            Ok(board) => board.write(&self.notation.symbols, &mut text),
            Err(_) => {
                let cells = row.chunks(array.width).map(|cell| array.integer(cell));
                let cells: Vec<_> = cells.map(|cell| cell.saturating_sub(self.offset.into())).collect();
                text = format!("{cells:?}").into_bytes();
            }
        }
        Item::Text(text)
    }
}

impl Item {
    fn into_text(self) -> Vec<u8> {
        match self {
            Item::Integer(number) => number.to_string().into_bytes(),
            Item::Float(number) => ryu::Buffer::new().format(number).into(),
            Item::Flag(flag) => flag.to_string().into_bytes(),
            Item::Text(text) => text,
        }
    }
}

impl Rows for &Arrays {
    fn fields(&mut self, _: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<()> {
        self.row(origins.text, row as usize)
            .try_for_each(|(array, bytes)| visit(Some(&self.passed(array, bytes).into_text())))
    }

    fn entries(
        &mut self,
        table: &Table,
        row: u32,
        origins: &Origins,
        out: &mut Vec<u8>,
    ) -> io::Result<Vec<String>> {
        for ((array, bytes), key) in self.row(origins.text, row as usize).zip(&table.quoted_keys) {
            match self.passed(array, bytes) {
                Item::Text(text) => text_entry(key, Some(&text), row, origins, out)?,
                Item::Float(number) if !number.is_finite() => {
                    let cause = format!("in {key}, JSON cannot hold {number}");
                    return Err(origins.refusal(row, cause, Remedy::WriteParquet));
                }
                item => {
                    start_entry(key, out);
                    out.extend(item.into_text());
                }
            }
        }
        Ok(Vec::new())
    }
}
