//! The symmetries of Sudoku: what can be done to a puzzle without changing its logic.

use crate::model::random::{Purpose, Random};
use crate::model::{AnyGrid, Error, Grid, Size};

/// The six orders of three things.
pub const ORDERS: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A reordering of bands, stacks and the lines within them, perhaps a transposition, and a relabelling.
/// Boards whose boxes are not square are never transposed.
///
/// ```
/// use ninefold::{Grid, Transformation};
///
/// let puzzle: Grid =
///     "3...8.......7....51..............36...2..4....7...........6.13..452...........8..".parse()?;
/// let disguise = Transformation::random(7, 0);
/// let solution = ninefold::solve(&puzzle).unwrap();
/// assert_eq!(ninefold::solve(&disguise.apply(&puzzle)), Some(disguise.apply(&solution)));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transformation {
    size: Size,
    /// A cell comes from the index `rows[row] + columns[column]`.
    rows: [u16; Size::LONGEST_SIDE],
    columns: [u16; Size::LONGEST_SIDE],
    /// It has 32, so that a masked digit needs no check of bounds.
    labels: [u8; 32],
}

impl Transformation {
    /// One of all 1,218,998,108,160 for 9x9 boards, uniformly: the same for the same seed and position.
    pub fn random(seed: u64, position: u64) -> Transformation {
        Transformation::random_for(Size::NINE, seed, position)
    }

    /// The same, for boards of any size.
    pub fn random_for(size: Size, seed: u64, position: u64) -> Transformation {
        Transformation::draw_for(size, &mut Random::new(Purpose::Shuffle, seed, position))
    }

    pub(crate) fn draw(random: &mut Random) -> Transformation {
        Transformation::drawn(Size::NINE, random)
    }

    /// Here and in `write`, 9x9 gets a copy of the code in which the size is a constant.
    pub(crate) fn draw_for(size: Size, random: &mut Random) -> Transformation {
        if size == Size::NINE { Transformation::draw(random) } else { Transformation::drawn(size, random) }
    }

    /// How many draws each takes from its stream.
    pub(crate) fn draws(size: Size) -> u64 {
        let (height, width) = (size.box_rows(), size.box_columns());
        let order = |things| if things == 3 { 1 } else { things - 1 };
        let lines = |chutes, each| order(chutes) + chutes * order(each);
        (usize::from(height == width) + lines(width, height) + lines(height, width) + size.side() - 1) as u64
    }

    #[inline(always)]
    fn drawn(size: Size, random: &mut Random) -> Transformation {
        let (side, height, width) = (size.side(), size.box_rows(), size.box_columns());
        let transposes = height == width && random.below(2) == 1;
        let [down, across] = if transposes { [1, side] } else { [side, 1] };
        let rows = lines(width, height, down, random);
        let columns = lines(height, width, across, random);
        let mut labels = std::array::from_fn(|digit| digit as u8);
        random.shuffle(&mut labels[1..=side]);
        Transformation { size, rows, columns, labels }
    }

    /// The board's isomorph.
    ///
    /// # Panics
    /// If it was made by [`Transformation::random_for`], for another size than 9x9.
    pub fn apply(&self, grid: &Grid) -> Grid {
        assert_eq!(self.size, Size::NINE, "the transformation is not for 9x9 boards");
        let mut moved = Grid::EMPTY;
        self.write(&grid.0, &mut moved.0);
        moved
    }

    /// The isomorph of a board of its own size. Any other, or pencil marks, is an error.
    pub fn apply_any(&self, grid: &AnyGrid) -> Result<AnyGrid, Error> {
        if grid.size != self.size || grid.marks.is_some() {
            let (size, rows, columns) = (self.size, self.size.box_rows(), self.size.box_columns());
            let cause = format!("the transformation is for plain {size} boards with {rows}x{columns} boxes");
            return Err(Error::Impossible(cause));
        }
        let mut moved = AnyGrid::empty(self.size);
        self.write(&grid.digits, &mut moved.digits);
        Ok(moved)
    }

    /// Writes the isomorph of a board of its size.
    #[inline]
    pub(crate) fn write(&self, digits: &[u8], moved: &mut [u8]) {
        match self.size.side() {
            9 => self.write_rows(9, &digits[..81], &mut moved[..81]),
            side => self.write_rows(side, digits, moved),
        }
    }

    #[inline(always)]
    fn write_rows(&self, side: usize, digits: &[u8], moved: &mut [u8]) {
        for (row, cells) in self.rows.iter().zip(moved.chunks_exact_mut(side)) {
            for (column, cell) in self.columns.iter().zip(cells) {
                *cell = self.labels[usize::from(digits[usize::from(row + column)]) % 32];
            }
        }
    }
}

/// Where each line starts, with the chutes and the lines in each in a random order.
#[inline(always)]
fn lines(chutes: usize, each: usize, step: usize, random: &mut Random) -> [u16; Size::LONGEST_SIDE] {
    let mut lines = [0; Size::LONGEST_SIDE];
    for (place, &chute) in order(chutes, random)[..chutes].iter().enumerate() {
        for (within, &line) in order(each, random)[..each].iter().enumerate() {
            lines[place * each + within] = ((usize::from(chute) * each + usize::from(line)) * step) as u16;
        }
    }
    lines
}

/// A random order of up to five things. Three take a single draw, on which saved bench reports depend.
#[inline(always)]
fn order(things: usize, random: &mut Random) -> [u8; 5] {
    let mut order = [0, 1, 2, 3, 4];
    match things {
        3 => order[..3].copy_from_slice(&ORDERS[random.below(6)]),
        _ => random.shuffle(&mut order[..things]),
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_draws_is_the_same_as_drawing_transformations() {
        let boxes = (2..=5).flat_map(|rows| (2..=5).map(move |columns| Size::with_boxes(rows, columns)));
        let sizes: Vec<Size> = boxes.flatten().collect();
        assert!(sizes.len() > 8);
        for size in sizes {
            let mut random = Random::new(Purpose::Shuffle, 1, 2);
            for before in 0..10_000 {
                let drawn = Transformation::draw_for(size, &mut random);
                if before % 1111 > 0 {
                    continue;
                }
                let mut skipping = Random::new(Purpose::Shuffle, 1, 2);
                skipping.skip(before * Transformation::draws(size));
                assert_eq!(Transformation::draw_for(size, &mut skipping), drawn);
            }
        }
    }
}
