//! The least string among a board's isomorphs, which is the form that published lists use.
//!
//! It is settled a row at a time, keeping every arrangement that ties. A column gets its place only when a
//! row has a clue in it, and so does a stack: until then the blank ones are alike, and wait at the front.

use crate::model::{Grid, bits};
use std::array::from_fn;

/// The column or stack of a place that has none yet. As a column, it is blank in every row.
const OPEN: u8 = 9;

/// The isomorph that is least as a string, a blank coming before every digit. Any board has one.
///
/// ```
/// use ninefold::{Grid, dataset::minlex};
///
/// let board: Grid = format!("7...3{}", ".".repeat(76)).parse()?;
/// assert_eq!(minlex(&board).to_string(), format!("{}.....1..2", ".".repeat(72)));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
pub fn minlex(board: &Grid) -> Grid {
    let sides = [
        Side::new(|row, column| board.0[row * 9 + column]),
        Side::new(|row, column| board.0[column * 9 + row]),
    ];
    let mut ties = Vec::with_capacity(64);
    ties.extend([Tie::start(0), Tie::start(1)]);
    let mut least = Least { key: 0, ties: Vec::with_capacity(64) };
    let mut form = Grid::EMPTY;
    for cells in form.0.as_chunks_mut::<9>().0 {
        least.key = u64::MAX;
        for tie in ties.drain(..) {
            let side = &sides[usize::from(tie.side)];
            for row in bits(tie.next_rows()).filter(|&row| side.twins[row] & !tie.rows == 0) {
                let line = Line {
                    digits: &side.digits[row],
                    clues: side.clues[row],
                    twins: &sides[usize::from(1 - tie.side)].twins,
                };
                least.read(&line, Tie { rows: tie.rows | 1 << row, ..tie }, 0, 0);
            }
        }
        *cells = from_fn(|place| (least.key >> shift(place) & 15) as u8);
        std::mem::swap(&mut ties, &mut least.ties);
    }
    form
}

/// A row's key has a hexadecimal digit for each place, the first place highest.
fn shift(place: usize) -> usize {
    32 - 4 * place
}

/// The board, or its transpose.
struct Side {
    digits: [[u8; 16]; 9],
    /// Each row's columns that hold a clue.
    clues: [u16; 9],
    /// For each row, the earlier ones of its band that equal it. Equal rows need trying in one order only.
    twins: [u16; 9],
}

impl Side {
    fn new(digit: impl Fn(usize, usize) -> u8) -> Side {
        let mut side = Side { digits: [[0; 16]; 9], clues: [0; 9], twins: [0; 9] };
        for row in 0..9 {
            for column in 0..9 {
                side.digits[row][column] = digit(row, column);
                side.clues[row] |= u16::from(digit(row, column) != 0) << column;
            }
            for earlier in row / 3 * 3..row {
                side.twins[row] |= u16::from(side.digits[earlier] == side.digits[row]) << earlier;
            }
        }
        side
    }
}

/// The row that is being tried.
struct Line<'a> {
    digits: &'a [u8; 16],
    clues: u16,
    /// The twins of each column.
    twins: &'a [u16; 9],
}

/// An arrangement that gives the least rows so far.
#[derive(Clone, Copy)]
struct Tie {
    side: u8,
    /// The rows and the columns that have a place, a bit for each.
    rows: u16,
    columns: u16,
    /// What stands in each place.
    column_at: [u8; 9],
    stack_at: [u8; 3],
    /// Each digit's new name, or 0 until it is met.
    labels: [u8; 10],
    labelled: u8,
}

impl Tie {
    fn start(side: u8) -> Tie {
        Tie {
            side,
            rows: 0,
            columns: 0,
            column_at: [OPEN; 9],
            stack_at: [OPEN; 3],
            labels: [0; 10],
            labelled: 0,
        }
    }

    /// The rest of the band that has been begun, or else every unused row.
    fn next_rows(&self) -> u16 {
        let begun = [0o007, 0o070, 0o700].into_iter().find(|&band| ![0, band].contains(&(self.rows & band)));
        begun.unwrap_or(0o777) & !self.rows
    }

    fn label(&mut self, digit: u8) -> u8 {
        let label = &mut self.labels[usize::from(digit)];
        if digit != 0 && *label == 0 {
            self.labelled += 1;
            *label = self.labelled;
        }
        *label
    }
}

/// Whether the first of some places stays open, since the `newcomers` all fit in the open ones after it.
fn stays_open(places: &[u8], newcomers: u32) -> bool {
    places.get(newcomers as usize) == Some(&OPEN)
}

/// The least next row, and the arrangements that give it.
struct Least {
    key: u64,
    ties: Vec<Tie>,
}

impl Least {
    /// Reads a row from place `from` on, in every way that could be least. `key` holds the places before.
    fn read(&mut self, line: &Line, mut tie: Tie, from: usize, mut key: u64) {
        let fresh = line.clues & !tie.columns;
        for place in from..9 {
            if fresh != 0 && tie.column_at[place] == OPEN {
                let stack = tie.stack_at[place / 3];
                if stack == OPEN {
                    if place % 3 == 0 && self.tries_stacks(line, &tie, place, key) {
                        return;
                    }
                    continue;
                }
                let newcomers = fresh & 7 << (3 * stack);
                if !stays_open(&tie.column_at[place..place / 3 * 3 + 3], newcomers.count_ones()) {
                    return self.try_columns(line, &tie, place, key, newcomers);
                }
            }
            key |= u64::from(tie.label(line.digits[usize::from(tie.column_at[place])])) << shift(place);
            if key > self.key {
                return;
            }
        }
        if key < self.key {
            self.key = key;
            self.ties.clear();
        }
        self.ties.push(tie);
    }

    fn try_columns(&mut self, line: &Line, tie: &Tie, place: usize, key: u64, newcomers: u16) {
        if key | 1 << shift(place) > self.key {
            return;
        }
        for column in bits(newcomers).filter(|&column| line.twins[column] & newcomers == 0) {
            let mut tie = *tie;
            tie.column_at[place] = column as u8;
            tie.columns |= 1 << column;
            self.read(line, tie, place, key);
        }
    }

    /// Tries each stack that the row brings in at an open place. False if the place stays open.
    fn tries_stacks(&mut self, line: &Line, tie: &Tie, place: usize, key: u64) -> bool {
        let is_new = |stack: u8| line.clues >> (3 * stack) & 7 != 0 && !tie.stack_at.contains(&stack);
        let newcomers = (0..3).fold(0u16, |set, stack| set | u16::from(is_new(stack)) << stack);
        if stays_open(&tie.stack_at[place / 3..], newcomers.count_ones()) {
            return false;
        }
        for stack in bits(newcomers) {
            let mut tie = *tie;
            tie.stack_at[place / 3] = stack as u8;
            self.read(line, tie, place, key);
        }
        true
    }
}
