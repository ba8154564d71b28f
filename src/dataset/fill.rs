//! Random full grids.

use crate::kernel::{Solver, Work};
use crate::model::geometry::UNITS;
use crate::model::random::Random;
use crate::model::{AnyGrid, Grid, Size, Transformation, bits};

/// A grid from each stream, with the kernel's work on it.
pub fn full_grids(solver: &Solver, size: Size, randoms: &mut [Random]) -> Vec<(AnyGrid, Work)> {
    // Either way favours some grids, and an isomorph hides where.
    if size == Size::NINE {
        let starts: Vec<Grid> = randoms.iter_mut().map(diagonal_squares).collect();
        let outcomes = solver.clone().max_guesses(None).search(&starts, 1);
        let grids = outcomes.iter().zip(randoms).map(|(outcome, random)| {
            let grid = outcome.solution().expect("any three diagonal squares can be completed");
            (Transformation::draw(random).apply(grid).into(), outcome.work)
        });
        return grids.collect();
    }
    let grid = |random: &mut Random| {
        let (built, mut grid) = (band_by_band(size, random), AnyGrid::empty(size));
        Transformation::draw_for(size, random).write(built.digits(), &mut grid.digits);
        (grid, Work::default())
    };
    randoms.iter_mut().map(grid).collect()
}

/// Random digits in the three squares that share no line.
fn diagonal_squares(random: &mut Random) -> Grid {
    let mut grid = Grid::EMPTY;
    for square in [UNITS[18], UNITS[22], UNITS[26]] {
        let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        random.shuffle(&mut digits);
        square.into_iter().zip(digits).for_each(|(cell, digit)| grid.0[usize::from(cell)] = digit);
    }
    grid
}

/// In each band, every square deals its digits to columns that lack them, and then every row takes one
/// from each column. Both steps are matchings in regular bipartite graphs, so neither meets a dead end.
fn band_by_band(size: Size, random: &mut Random) -> AnyGrid {
    let (side, width) = (size.side(), size.box_columns());
    let (mut grid, mut lacking) = (AnyGrid::empty(size), [(1u32 << side) - 1; Size::LONGEST_SIDE]);
    for band in grid.digits.chunks_mut(side * size.box_rows()) {
        let mut dealt = [0u32; Size::LONGEST_SIDE];
        for left in (0..side).step_by(width) {
            let choices: [u32; Size::LONGEST_SIDE] = std::array::from_fn(|cell| lacking[left + cell % width]);
            for (digit, cell) in matching(&choices[..side], random) {
                dealt[left + cell % width] |= 1 << digit;
            }
        }
        for row in band.chunks_mut(side) {
            for (digit, column) in matching(&dealt[..side], random) {
                row[column] = digit as u8 + 1;
                dealt[column] ^= 1 << digit;
                lacking[column] ^= 1 << digit;
            }
        }
    }
    grid
}

/// Gives each place a different digit from its choices, which must be possible: each digit, and its place.
fn matching(choices: &[u32], random: &mut Random) -> impl Iterator<Item = (usize, usize)> + use<> {
    let mut matching = Matching { choices, holders: [0; Size::LONGEST_SIDE], taken: 0 };
    for place in 0..choices.len() {
        assert!(matching.serve(place, &mut 0, random), "a regular bipartite graph has a perfect matching");
    }
    matching.holders.into_iter().take(choices.len()).enumerate()
}

struct Matching<'a> {
    choices: &'a [u32],
    holders: [usize; Size::LONGEST_SIDE],
    taken: u32,
}

impl Matching<'_> {
    /// Finds a place a digit: a free one, or one not yet `asked` for whose holder can be served again.
    fn serve(&mut self, place: usize, asked: &mut u32, random: &mut Random) -> bool {
        loop {
            let free = self.choices[place] & !self.taken;
            let open = if free != 0 { free } else { self.choices[place] & !*asked };
            let Some(digit) = bits(u64::from(open)).nth(random.below(open.count_ones() as usize)) else {
                return false;
            };
            *asked |= 1 << digit;
            if free != 0 || self.serve(self.holders[digit], asked, random) {
                self.holders[digit] = place;
                self.taken |= 1 << digit;
                return true;
            }
        }
    }
}
