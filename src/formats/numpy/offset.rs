//! Notices an array whose cells are all higher or lower than the run was told.

use super::Array;
use crate::formats::refusal;
use crate::model::{GridView, Remedy};
use crate::notation::Notation;
use std::io;

/// The first rows of an array of boards.
pub struct Sample<'a> {
    pub array: &'a Array,
    pub rows: &'a [u8],
    pub notation: &'a Notation,
}

impl Sample<'_> {
    /// A board that runs from 1 and lacks the highest digit is in range, but its blanks clash.
    pub fn check_puzzles(&self, offset: i8) -> io::Result<()> {
        self.suggest(offset, |board| board.digits.iter().any(|&digit| digit > 0) && !board.has_clash())?;
        if !self.rows.is_empty() && self.count(offset, |_| true) == 0 {
            return Err(io::Error::other(self.describe(offset)));
        }
        Ok(())
    }

    /// Answers may be as wrong as they like.
    pub fn check_answers(&self, offset: i8) -> io::Result<()> {
        self.suggest(offset, |_| true)
    }

    /// Refuses the offset if, with another, more than twice as many boards are sound.
    fn suggest(&self, offset: i8, is_sound: fn(GridView) -> bool) -> io::Result<()> {
        let lowest = self.cells().min().unwrap_or(0);
        // The lowest cell is a blank or, in full grids, a 1. The last of equals is taken.
        let others =
            [lowest.saturating_sub(1), lowest, 1, 0].into_iter().filter_map(|other| other.try_into().ok());
        match others.max_by_key(|&other| self.count(other, is_sound)) {
            Some(other) if self.count(other, is_sound) > 2 * self.count(offset, is_sound) => {
                Err(refusal(self.describe(offset), Remedy::Offset(other)))
            }
            _ => Ok(()),
        }
    }

    fn count(&self, offset: i8, is_sound: fn(GridView) -> bool) -> usize {
        let boards = self.array.boards(self.rows, self.notation, offset);
        (0..boards.len()).filter(|&row| boards.get(row).is_ok_and(is_sound)).count()
    }

    fn cells(&self) -> impl Iterator<Item = i64> {
        self.rows.chunks(self.array.width).map(|cell| self.array.integer(cell))
    }

    fn describe(&self, offset: i8) -> String {
        format!(
            "the cells of {:?} run from {} to {}, expected {offset} for a blank and digits up to {}",
            self.array.name,
            self.cells().min().unwrap_or(0),
            self.cells().max().unwrap_or(0),
            i64::from(offset) + self.notation.size.side() as i64
        )
    }
}
