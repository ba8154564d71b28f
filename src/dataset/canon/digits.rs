//! The least digits among the isomorphs that have the least pattern.

use super::pattern::Tie;
use crate::model::{Grid, ORDERS, bits};
use fearless_simd::{prelude::*, u8x16};

/// A row's cells from last to first, padded with blanks, so that a pattern's bit is its cell's index.
type Row = [u8; 16];

/// Tries each order of columns that a tie allows, and under it each order of rows that fits `pattern`.
#[inline(always)]
pub fn least<S: Simd>(simd: S, sides: &[Grid; 2], pattern: [u16; 9], ties: &[Tie]) -> Grid {
    let mut search =
        Search { pattern, rows: [[0; 16]; 9], masks: [0; 9], current: [0; 9], best: [u64::MAX; 9] };
    let mut orders = Vec::new();
    for tie in ties {
        let mut rows = [[0; 16]; 9];
        rows.iter_mut()
            .zip(sides[tie.side].0.as_chunks::<9>().0)
            .for_each(|(row, cells)| row[..9].copy_from_slice(cells));
        column_orders(tie, &sides[1 - tie.side], &mut orders);
        for order in &orders {
            for (i, row) in rows.iter().enumerate() {
                let moved =
                    u8x16::from_slice(simd, row).swizzle_dyn_within_blocks(u8x16::from_slice(simd, order));
                moved.store_slice(&mut search.rows[i]);
                search.masks[i] = !moved.simd_eq(0).to_bitmask() as u16;
            }
            search.place(0, 0, Labels::default(), false);
        }
    }
    let mut grid = Grid::EMPTY;
    for (cells, names) in grid.0.as_chunks_mut::<9>().0.iter_mut().zip(search.best) {
        *cells = std::array::from_fn(|column| (names >> (32 - 4 * column) & 15) as u8);
    }
    grid
}

/// The orders of three things that sort their keys, as a bit for each of `ORDERS`. Things that are the
/// `same` throughout stay in the order that they have, since swapping them changes nothing.
#[inline(always)]
fn sorting(keys: [u32; 3], same: impl Fn(usize, usize) -> bool) -> u8 {
    let follows = |a: usize, b: usize| keys[a] < keys[b] || (keys[a] == keys[b] && (a < b || !same(a, b)));
    let sorts = |order: &[u8; 3]| {
        follows(order[0].into(), order[1].into()) && follows(order[1].into(), order[2].into())
    };
    ORDERS.iter().enumerate().fold(0, |set, (number, order)| set | u8::from(sorts(order)) << number)
}

/// Lists the shuffles that put a row's cells in an order that sorts the tie's columns.
#[inline(always)]
fn column_orders(tie: &Tie, transposed: &Grid, orders: &mut Vec<Row>) {
    let (columns, stacks) = (transposed.0.as_chunks::<9>().0, transposed.0.as_chunks::<27>().0);
    let (mut within, mut keys) = ([0; 3], [0; 3]);
    for (stack, &patterns) in tie.columns.as_chunks::<3>().0.iter().enumerate() {
        within[stack] = sorting(patterns, |a, b| columns[stack * 3 + a] == columns[stack * 3 + b]);
        keys[stack] = ORDERS[within[stack].trailing_zeros() as usize]
            .iter()
            .fold(0, |key, &i| key * 2 + patterns[usize::from(i)]);
    }
    orders.clear();
    for outer in bits(sorting(keys, |a, b| stacks[a] == stacks[b])).map(|number| ORDERS[number]) {
        let choices = outer.map(|stack| {
            bits(within[usize::from(stack)]).map(move |number| ORDERS[number].map(|i| stack * 3 + i))
        });
        for [a, b, c] in choices[0].clone() {
            for [d, e, f] in choices[1].clone() {
                orders.extend(
                    choices[2]
                        .clone()
                        .map(|[g, h, i]| [i, h, g, f, e, d, c, b, a, 15, 15, 15, 15, 15, 15, 15]),
                );
            }
        }
    }
}

/// New names for digits, given in order of first appearance: four bits for each.
#[derive(Clone, Copy, Default)]
struct Labels {
    names: u64,
    given: u64,
}

impl Labels {
    #[inline(always)]
    fn name(&mut self, digit: u8) -> u64 {
        let known = self.names >> (4 * digit) & 15;
        self.given += u64::from(known == 0);
        let name = if known == 0 { self.given } else { known };
        self.names |= name << (4 * digit);
        name
    }
}

struct Search {
    pattern: [u16; 9],
    /// The board with its columns in order, and each row's clues.
    rows: [Row; 9],
    masks: [u16; 9],
    /// For each row placed, four bits for each cell's name, the first highest.
    current: [u64; 9],
    best: [u64; 9],
}

impl Search {
    /// A row under its digits' new names, unless it comes to more than `bound`.
    #[inline(always)]
    fn name_row(&self, row: usize, labels: &mut Labels, bound: u64) -> Option<u64> {
        let (mut names, mut clues) = (0, self.masks[row]);
        while clues != 0 && names <= bound {
            let place = clues.ilog2();
            names |= labels.name(self.rows[row][place as usize % 16]) << (4 * place);
            clues ^= 1 << place;
        }
        (names <= bound).then_some(names)
    }

    /// Places the row at `depth`, given those `used` above it, which may already be `ahead` of the best.
    /// Gives whether it found a new best.
    fn place(&mut self, depth: usize, used: u16, labels: Labels, mut ahead: bool) -> bool {
        if depth == 9 {
            self.best = self.current;
            return true;
        }
        let unfinished =
            [0o007, 0o070, 0o700].into_iter().find(|band| !matches!((used & band).count_ones(), 0 | 3));
        let fitting =
            (0..9).fold(0, |set, row| set | u16::from(self.masks[row] == self.pattern[depth]) << row);
        let (choices, mut improved) = (unfinished.unwrap_or(0o777) & !used & fitting, false);
        for row in bits(choices) {
            let twins = choices & ((1 << row) - (1 << (row / 3 * 3)));
            if bits(twins).any(|twin| self.rows[twin] == self.rows[row]) {
                continue;
            }
            let mut labels = labels;
            if let Some(names) =
                self.name_row(row, &mut labels, if ahead { u64::MAX } else { self.best[depth] })
            {
                self.current[depth] = names;
                if self.place(depth + 1, used | 1 << row, labels, ahead || names < self.best[depth]) {
                    // The new best starts with these rows, so they are no longer ahead of it.
                    (improved, ahead) = (true, false);
                }
            }
        }
        improved
    }
}
