//! A column of boards in memory, and how it writes them.

use crate::model::{AnyGrid, Boards, GridView};
use crate::notation::{Notation, Sighting, Tie, Told};
use std::{cell::LazyCell, ops::Range};

/// How many of a column's first rows, nulls apart, tell its notation.
pub const SAMPLE_ROWS: usize = 200;

/// A column of boards in the caller's own form.
pub trait Source: Sync {
    /// How many rows it has.
    fn rows(&self) -> usize;

    /// The boards of some rows. A null reads as [`crate::ParseError::NoBoard`].
    fn read(&self, notation: &Notation, rows: Range<usize>) -> Boards;

    /// A row's text, if the column is of text.
    fn text(&self, row: usize) -> Option<Vec<u8>>;

    /// Whether a row is missing, which is no failure.
    fn is_null(&self, row: usize) -> bool;

    /// A row's position in the run.
    fn position(&self, row: usize) -> u64;

    /// The one notation in which all its rows are read.
    fn notation(&self, told: &Told) -> Result<Notation, Tie> {
        let usual = told.notation();
        // Such a row would settle any sample, and a call with few boards would feel the cost of taking one.
        if usual == Notation::PLAIN && self.read(&usual, 0..self.rows().min(1)).grids().iter().any(is_puzzle)
        {
            return Ok(usual);
        }
        let sample: Vec<usize> =
            (0..self.rows()).filter(|&row| !self.is_null(row)).take(SAMPLE_ROWS).collect();
        let texts = LazyCell::new(|| sample.iter().map(|&row| self.text(row)).collect::<Option<Vec<_>>>());
        let has = |byte| texts.as_ref().is_none_or(|texts| texts.iter().any(|text| text.contains(&byte)));
        let look = |notation: &Notation| {
            let runs = sample.chunk_by(|row, next| row + 1 == *next);
            let boards = runs.flat_map(|run| whole_boards(self, notation, run[0]..run[0] + run.len()));
            Sighting { boards: boards.collect(), are_grids: false }
        };
        Ok(told.recognise(has, look)?.unwrap_or(usual))
    }
}

fn is_puzzle(board: GridView) -> bool {
    board.clues() > 0 && !board.is_full() && !board.has_clash()
}

/// The boards that can be read in some rows, each as it was written: [`Boards`] keeps a plain one as pencil
/// marks if the notation has them.
fn whole_boards(source: &(impl Source + ?Sized), notation: &Notation, rows: Range<usize>) -> Vec<AnyGrid> {
    let plain = source.read(&notation.bare(), rows.clone());
    let marked = notation.marks.then(|| source.read(notation, rows));
    let board = |row| plain.get(row).ok().or_else(|| marked.as_ref()?.get(row).ok());
    (0..plain.len()).filter_map(board).map(GridView::to_owned).collect()
}
