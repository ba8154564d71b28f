//! An exact set of isomorphism classes, in about 46 bytes each.

use crate::model::{Error, GridView};
use hashbrown::{HashTable, hash_table::Entry};
use std::hash::{BuildHasher, RandomState};

/// A canonical form at ten bits for three cells.
type Key = [u8; 34];

/// Keys are kept in blocks, so that growing never needs two copies of them.
const BLOCK: usize = 1 << 14;

/// Whether a class was in the set already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    /// It was not, and now is.
    Never,
    /// It was added as the class with this number, counted from 0.
    As(usize),
}

/// The classes seen so far, numbered in order. It holds up to 4,294,967,295 of them.
#[derive(Debug, Default)]
pub struct Classes {
    blocks: Vec<Vec<Key>>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl Classes {
    /// Adds a class, given its [`canon`](super::canon)ical form.
    pub fn insert(&mut self, canonical: GridView) -> Result<Seen, Error> {
        let (key, next, Classes { blocks, numbers, hasher }) = (pack(canonical), self.len(), self);
        let key_of = |&number: &u32| &blocks[number as usize / BLOCK][number as usize % BLOCK];
        match numbers.entry(
            hasher.hash_one(key),
            |number| *key_of(number) == key,
            |number| hasher.hash_one(key_of(number)),
        ) {
            Entry::Occupied(entry) => return Ok(Seen::As(*entry.get() as usize)),
            Entry::Vacant(entry) => entry.insert(
                next.try_into()
                    .map_err(|_| Error::TooMany { what: "distinct puzzles", most: u32::MAX.into() })?,
            ),
        };
        if next % BLOCK == 0 {
            blocks.push(Vec::with_capacity(BLOCK));
        }
        blocks[next / BLOCK].push(key);
        Ok(Seen::Never)
    }

    /// How many classes it holds.
    pub fn len(&self) -> usize {
        self.numbers.len()
    }
}

fn pack(grid: GridView) -> Key {
    let mut key = [0; 34];
    let cells = grid.digits.try_into().unwrap_or_else(|_| {
        // A smaller board sets a bit that no cell uses, and has room to spare for the shape of its boxes.
        let mut cells = [0; 81];
        cells[..grid.digits.len()].copy_from_slice(grid.digits);
        cells[79..].copy_from_slice(&[grid.size.box_rows() as u8, grid.size.box_columns() as u8]);
        key[33] = 0x80;
        cells
    });
    for (i, &[a, b, c]) in cells.as_chunks().0.iter().enumerate() {
        let [low, high] = ((u16::from(a) * 100 + u16::from(b * 10 + c)) << (i * 10 % 8)).to_le_bytes();
        key[i * 10 / 8] |= low;
        key[i * 10 / 8 + 1] |= high;
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{AnyGrid, Grid, Size};

    #[test]
    fn classes_tell_apart_sizes_and_boxes() {
        let mut like_a_small_board = Grid::EMPTY;
        like_a_small_board.0[79..].fill(2);
        let boxes = [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)];
        let empty = boxes.map(|(rows, columns)| AnyGrid::empty(Size::with_boxes(rows, columns).unwrap()));
        let mut classes = Classes::default();
        for board in empty.into_iter().chain([like_a_small_board.into()]) {
            assert_eq!(classes.insert(board.view()).unwrap(), Seen::Never);
        }
    }

    #[test]
    fn classes_tell_apart_boards_that_differ_in_one_cell() {
        let mut classes = Classes::default();
        let boards: Vec<Grid> = (0..81 * 9)
            .map(|n| {
                Grid::from_digits(std::array::from_fn(|at| if at == n / 9 { (n % 9) as u8 } else { 9 }))
                    .unwrap()
            })
            .collect();
        assert!(boards.iter().all(|board| classes.insert(board.into()).unwrap() == Seen::Never));
        assert!(
            boards
                .iter()
                .enumerate()
                .all(|(number, board)| classes.insert(board.into()).unwrap() == Seen::As(number))
        );
    }
}
