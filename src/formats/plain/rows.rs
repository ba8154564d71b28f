//! Lines and grids as rows of a table: the puzzle, and perhaps a note of the line's other text.

use super::Lines;
use crate::formats::table::{self, Origins, Rows, Table, Visit};
use crate::model::Remedy;
use crate::notation::line;
use std::io;

pub struct PlainRows {
    /// Whether the records are lines, since only those have other text.
    pub are_lines: bool,
}

impl PlainRows {
    /// Visits the puzzle, and then the note if there is a column for it. Gives the note if there is none.
    fn visit(&self, table: &Table, row: u32, origins: &Origins, visit: Visit) -> io::Result<Vec<u8>> {
        if table.passed.is_empty() {
            return Ok(Vec::new());
        }
        let (written, board) = (origins.written(row), origins.batch.boards.get(row as usize).ok());
        let span = || if written.len() == 81 { Some(0..81) } else { Some(line::puzzle(written)?.span) };
        // A board keeps its zeros, but no blank that a spreadsheet could take for a formula.
        let is_tame =
            |own: &&[u8]| own.len() == 81 && own.iter().all(|&byte| byte == b'.' || byte.is_ascii_digit());
        let own =
            board.filter(|_| self.are_lines).and_then(|_| span()).map(|span| &written[span]).filter(is_tame);
        let plain = board.map(|board| board.to_ascii());
        visit(own.or(plain.as_ref().map(|text| &text[..])))?;
        match board {
            None if table.passed.len() > 1 => visit(Some(line::trim_separators(written)))?,
            Some(_) if table.passed.len() > 1 => visit(Some(&Lines::note(written)))?,
            Some(_) if self.are_lines => return Ok(Lines::note(written)),
            _ => {}
        }
        Ok(Vec::new())
    }
}

impl Rows for PlainRows {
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
