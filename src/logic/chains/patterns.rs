//! The patterns that a chain may use as links: locked candidates, hidden and naked pairs, and X-wings.
//!
//! Each is one or two houses whose candidates all lie in as many other houses, which so lose the rest of theirs.

use super::argument::{Inference, Removed};
use super::board::{Board, House, house, houses, members};
use std::rc::Rc;

type Found = Vec<Rc<Inference>>;

const ROWS: usize = 0;
const COLUMNS: usize = 9;
const SQUARES: usize = 18;

/// Where these come among a candidate's houses.
const ITS_CELL: usize = 0;
const ITS_SQUARE: usize = 1;
const ITS_ROW: usize = 2;
const ITS_COLUMN: usize = 3;

const UNITS: [(usize, usize); 3] = [(SQUARES, ITS_SQUARE), (COLUMNS, ITS_COLUMN), (ROWS, ITS_ROW)];

/// Every use of the simplest pattern that has any.
pub fn search(board: &Board) -> Found {
    let mut found = Vec::new();
    for pattern in [locked_candidates, hidden_pairs, naked_pairs, x_wings] {
        pattern(board, &mut found);
        if !found.is_empty() {
            break;
        }
    }
    found
}

/// `support` has the houses with the places that they are confined to, and `cover` the kind of the other houses.
fn add(board: &Board, name: &'static str, support: &[(House, u16)], cover: usize, found: &mut Found) {
    let (first, places) = support[0];
    let mut removed = Removed::new();
    for member in members(first, places & board.places(first)) {
        for other in board.members(houses(member)[cover].0) {
            let inside = houses(other).iter().any(|(house, _)| support.iter().any(|(base, _)| base == house));
            if !inside && !removed.contains(&other) {
                removed.push(other);
            }
        }
    }
    if !removed.is_empty() {
        removed.sort_unstable();
        found.push(Rc::new(Inference { name, removed, support: support.into(), nested: None, identity: 0 }));
    }
}

fn locked_candidates(board: &Board, found: &mut Found) {
    const ACROSS: [u16; 3] = [0o007, 0o070, 0o700];
    const DOWN: [u16; 3] = [0o111, 0o222, 0o444];
    let kinds = [
        (SQUARES, DOWN, ITS_COLUMN),
        (SQUARES, ACROSS, ITS_ROW),
        (COLUMNS, ACROSS, ITS_SQUARE),
        (ROWS, ACROSS, ITS_SQUARE),
    ];
    for (units, thirds, cover) in kinds {
        for base in house(units, 0)..house(units + 9, 0) {
            let places = board.places(base);
            if places & places.wrapping_sub(1) != 0
                && let Some(third) = thirds.into_iter().find(|third| places & !third == 0)
                && let Some(member) = board.members(base).next()
                && board.places(houses(member)[cover].0).count_ones() > places.count_ones()
            {
                add(board, "locked-candidates", &[(base, third)], cover, found);
            }
        }
    }
}

/// Finds two of nine houses that have the same two places.
#[inline]
fn pairs(board: &Board, name: &'static str, nine: [House; 9], cover: usize, found: &mut Found) {
    let places = nine.map(|house| board.places(house));
    for second in 1..9 {
        let rest = places[second] & places[second].wrapping_sub(1);
        if rest != 0 && rest & (rest - 1) == 0 {
            for first in (0..second).filter(|&first| places[first] == places[second]) {
                add(board, name, &[first, second].map(|index| (nine[index], places[index])), cover, found);
            }
        }
    }
}

fn hidden_pairs(board: &Board, found: &mut Found) {
    for unit in UNITS.into_iter().flat_map(|(units, _)| units..units + 9) {
        pairs(board, "hidden-pair", std::array::from_fn(|digit| house(unit, digit)), ITS_CELL, found);
    }
}

fn naked_pairs(board: &Board, found: &mut Found) {
    for (units, cover) in UNITS {
        for unit in units..units + 9 {
            let mut cells = [0; 9];
            cells
                .iter_mut()
                .zip(members(house(unit, 0), 0o777))
                .for_each(|(cell, member)| *cell = member / 9);
            pairs(board, "naked-pair", cells, cover, found);
        }
    }
}

fn x_wings(board: &Board, found: &mut Found) {
    for (lines, cover) in [(COLUMNS, ITS_ROW), (ROWS, ITS_COLUMN)] {
        for digit in 0..9 {
            pairs(board, "x-wing", std::array::from_fn(|line| house(lines + line, digit)), cover, found);
        }
    }
}
