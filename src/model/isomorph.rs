//! The symmetries of Sudoku: what can be done to a puzzle without changing its logic.

use crate::model::Grid;
use crate::model::random::{Purpose, Random};

/// The six orders of three things.
pub const ORDERS: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A reordering of bands, stacks and the lines within them, perhaps a transposition, and a relabelling.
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
    /// A cell comes from the index `rows[row] + columns[column]`.
    rows: [u8; 9],
    columns: [u8; 9],
    labels: [u8; 10],
}

impl Transformation {
    /// One of all 1,218,998,108,160, uniformly: the same for the same seed and position.
    pub fn random(seed: u64, position: u64) -> Transformation {
        Transformation::draw(&mut Random::new(Purpose::Shuffle, seed, position))
    }

    pub(crate) fn draw(random: &mut Random) -> Transformation {
        let steps = if random.below(2) == 0 { [9, 1] } else { [1, 9] };
        let [rows, columns] = steps.map(|step| {
            let mut lines = [0; 9];
            for (chute, lines) in ORDERS[random.below(6)].into_iter().zip(lines.as_chunks_mut().0) {
                *lines = ORDERS[random.below(6)].map(|line| (chute * 3 + line) * step);
            }
            lines
        });
        let mut labels = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
        random.shuffle(&mut labels[1..]);
        Transformation { rows, columns, labels }
    }

    /// The board's isomorph.
    pub fn apply(&self, grid: &Grid) -> Grid {
        let mut moved = Grid::EMPTY;
        for (row, cells) in self.rows.iter().zip(moved.0.as_chunks_mut().0) {
            *cells = self.columns.map(|column| self.labels[usize::from(grid.0[usize::from(row + column)])]);
        }
        moved
    }
}
