//! Lines and grids as rows of a table: the puzzle, and perhaps a note of the line's other text.

use super::Lines;
use crate::formats::table::{self, Origins, Rows, Table, Visit};
use crate::model::Remedy;
use crate::notation::line;
use std::io;

pub struct PlainRows<'a> {
    /// The layout, if the records are lines, since only those have other text.
    pub lines: Option<&'a Lines>,
    /// Room for a board's text.
    pub text: Vec<u8>,
}

impl PlainRows<'_> {
    /// Visits the puzzle, and then the note if there is a column for it. Gives the note if there is none.
    fn visit(&mut self, table: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<Vec<u8>> {
        if table.passed.is_empty() {
            return Ok(Vec::new());
        }
        let (written, board) = (origins.written(row), origins.batch.boards.get(row as usize).ok());
        self.text.clear();
        board.inspect(|board| board.write(&origins.batch.boards.symbols, &mut self.text));
        let length = self.text.len();
        let span = |lines: &Lines| {
            if written.len() == length { Some(0..length) } else { Some(lines.notation.puzzle(written)?.span) }
        };
        // A board keeps its zeros, but no blank that a spreadsheet could take for a formula.
        let is_tame = |own: &&[u8]| {
            own.len() == length && own.iter().zip(&self.text).all(|(own, plain)| own == plain || *own == b'0')
        };
        let own = self.lines.and_then(span).map(|span| &written[span]).filter(is_tame);
        visit(board.map(|_| own.unwrap_or(&self.text)))?;
        match (board, self.lines) {
            (None, _) if table.passed.len() > 1 => visit(Some(line::trim_separators(written)))?,
            (Some(_), Some(lines)) if table.passed.len() > 1 => visit(Some(&lines.note(written)))?,
            (Some(_), Some(lines)) => return Ok(lines.note(written)),
            _ => {}
        }
        Ok(Vec::new())
    }
}

impl Rows for PlainRows<'_> {
    fn fields(&mut self, table: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<()> {
        match self.visit(table, row, origins, visit)?.is_empty() {
            true => Ok(()),
            false => {
                Err(origins.refusal(row, "no line above has other text, so it has no column", Remedy::Notes))
            }
        }
    }

    fn entries(
        &mut self,
        table: &Table,
        row: u32,
        origins: &Origins,
        out: &mut Vec<u8>,
    ) -> io::Result<Vec<String>> {
        let mut keys = table.quoted_keys.iter();
        let mut entry = |field: Option<&[u8]>| {
            table::text_entry(keys.next().map_or("\"note\"", String::as_str), field, row, origins, out)
        };
        let late = self.visit(table, row, origins, &mut entry)?;
        if !late.is_empty() {
            entry(Some(&late))?;
        }
        Ok(Vec::new())
    }

    fn are_made_up(&self) -> bool {
        true
    }
}
