//! The canonical form of a board smaller than 9x9, which has few enough orders of columns to try them all.

use crate::model::{AnyGrid, GridView, Size};

/// A row's cells or a board's rows, padded with zeros.
type Line<T = u8> = [T; 8];

pub fn canon(board: GridView) -> AnyGrid {
    let (size, side) = (board.size, board.size.side());
    let steps: &[[usize; 2]] = if size == size.turned() { &[[side, 1], [1, side]] } else { &[[side, 1]] };
    let mut search = Search { size, pattern: [u8::MAX; 8], current: [[0; 8]; 8], best: [[u8::MAX; 8]; 8] };
    let mut ties = Vec::new();
    for [down, across] in steps {
        let cell = |row: usize, column: usize| board.digits[row * down + column * across];
        // A byte for each row, so that all the rows' patterns are built at once.
        let clues = |column| u64::from_le_bytes(line(side, |row| u8::from(cell(row, column) != 0)));
        let clues = line(side, clues);
        column_orders(size, &mut Vec::new(), 0, &mut |order| {
            let masks = order.iter().fold(0, |masks, &column| masks << 1 | clues[column]).to_le_bytes();
            let pattern = least_pattern(size, masks);
            if pattern < search.pattern {
                search.pattern = pattern;
                ties.clear();
            }
            if pattern == search.pattern {
                ties.push(Tie { masks, rows: line(side, |row| line(side, |place| cell(row, order[place]))) });
            }
        });
    }
    ties.sort_unstable();
    ties.dedup();
    ties.iter().for_each(|tie| search.place(tie, 0, 0, [0; 9]));
    let digits = search.best[..side].iter().flat_map(|row| &row[..side]).copied().collect();
    AnyGrid { size, digits, marks: None }
}

fn line<T: Default>(side: usize, item: impl Fn(usize) -> T) -> Line<T> {
    std::array::from_fn(|place| if place < side { item(place) } else { T::default() })
}

/// The lines that can follow those `used`: the rest of an unfinished chute, or else any.
fn next_lines(side: usize, chute: usize, used: u32) -> impl Iterator<Item = usize> + Clone {
    let whole = (1 << chute) - 1;
    let unfinished = (0..side).step_by(chute).find(|first| ![0, whole].contains(&(used >> first & whole)));
    unfinished.map_or(0..side, |first| first..first + chute).filter(move |line| used >> line & 1 == 0)
}

/// Visits each way to complete an order of columns.
fn column_orders(size: Size, order: &mut Vec<usize>, used: u32, visit: &mut impl FnMut(&[usize])) {
    if order.len() == size.side() {
        return visit(order);
    }
    for column in next_lines(size.side(), size.box_columns(), used) {
        order.push(column);
        column_orders(size, order, used | 1 << column, visit);
        order.pop();
    }
}

/// The rows' patterns in their best order, which sorts each band and then the bands.
fn least_pattern(size: Size, mut masks: Line) -> Line {
    let mut bands = [[u8::MAX; 4]; 4];
    let height = size.box_rows();
    for (band, masks) in bands.iter_mut().zip(masks[..size.side()].chunks(height)) {
        band[..height].copy_from_slice(masks);
        band.sort_unstable();
    }
    bands.sort_unstable();
    for (masks, band) in masks[..size.side()].chunks_mut(height).zip(bands) {
        masks.copy_from_slice(&band[..height]);
    }
    masks
}

/// The board with its columns in an order that allows the least pattern, and each row's clues.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Tie {
    masks: Line,
    rows: Line<Line>,
}

struct Search {
    size: Size,
    pattern: Line,
    current: Line<Line>,
    best: Line<Line>,
}

impl Search {
    /// Tries each row that fits at `depth`. Digits get their new `names` in order of first appearance.
    fn place(&mut self, tie: &Tie, depth: usize, used: u32, names: [u8; 9]) {
        if depth == self.size.side() {
            self.best = self.current;
            return;
        }
        for row in next_lines(self.size.side(), self.size.box_rows(), used) {
            if tie.masks[row] != self.pattern[depth] {
                continue;
            }
            let mut names = names;
            self.current[depth] = tie.rows[row].map(|digit| {
                if digit != 0 && names[usize::from(digit)] == 0 {
                    names[usize::from(digit)] = names.into_iter().fold(0, u8::max) + 1;
                }
                names[usize::from(digit)]
            });
            if self.current[..=depth] <= self.best[..=depth] {
                self.place(tie, depth + 1, used | 1 << row, names);
            }
        }
    }
}
