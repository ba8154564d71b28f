//! The patterns that a chain may use as links: locked candidates, hidden and naked pairs, and X-wings.
//!
//! Each is one or two houses whose candidates all lie in as many other houses, which so lose the rest of theirs.

use super::argument::{Inference, Removed};
use super::board::{Board, House, house, houses, members, several, two};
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

const NO_HOUSE: House = House::MAX;

/// In the Explainer's order, each with the kind of its two houses and the kind of those that lose candidates.
const PAIRS: [(&str, usize, usize); 8] = [
    ("hidden-pair", ITS_SQUARE, ITS_CELL),
    ("hidden-pair", ITS_COLUMN, ITS_CELL),
    ("hidden-pair", ITS_ROW, ITS_CELL),
    ("naked-pair", ITS_CELL, ITS_SQUARE),
    ("naked-pair", ITS_CELL, ITS_COLUMN),
    ("naked-pair", ITS_CELL, ITS_ROW),
    ("x-wing", ITS_COLUMN, ITS_ROW),
    ("x-wing", ITS_ROW, ITS_COLUMN),
];

/// Every use of the simplest pattern that has any.
pub fn search(board: &Board) -> Found {
    let mut found = Vec::new();
    locked_candidates(board, &mut found);
    if found.is_empty() { pairs(board) } else { found }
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
        let confined = |places: u16| {
            several(places) & thirds.iter().fold(false, |any, third| any | (places & !third == 0))
        };
        for base in board.houses_where(house(units, 0)..house(units + 9, 0), confined) {
            let places = board.places(base);
            if let Some(member) = board.members(base).next()
                && board.places(houses(member)[cover].0).count_ones() > places.count_ones()
                && let Some(third) = thirds.into_iter().find(|third| places & !third == 0)
            {
                add(board, "locked-candidates", &[(base, third)], cover, found);
            }
        }
    }
}

/// Finds two houses of two candidates that are joined at both ends, by houses of one kind.
fn pairs(board: &Board) -> Found {
    let mut alike: Vec<(usize, House, House)> = Vec::new();
    let twos: Vec<House> = board.houses_where(0..324, two).collect();
    let mut latest = [NO_HOUSE; 512];
    let mut earlier = [NO_HOUSE; 324];
    for &second in &twos {
        let mut first = std::mem::replace(&mut latest[usize::from(board.places(second))], second);
        earlier[usize::from(second)] = first;
        // Each kind has 81 houses.
        while first / 81 == second / 81 {
            let [a, b] = [first, second].map(|base| board.members(base).next().map_or(&[(0, 0); 4], houses));
            for (index, &(_, kinds, cover)) in PAIRS.iter().enumerate() {
                if a[cover].0 == b[cover].0 && a[kinds].0 == first && b[kinds].0 == second {
                    alike.push((index, first, second));
                }
            }
            first = earlier[usize::from(first)];
        }
    }
    alike.sort_unstable();
    let mut found = Found::new();
    for (index, first, second) in alike {
        let (name, _, cover) = PAIRS[index];
        let [a, b] =
            [first, second].map(|base| board.members(base).last().map(|member| houses(member)[cover].0));
        if a == b && found.first().is_none_or(|simplest| simplest.name == name) {
            add(board, name, &[first, second].map(|base| (base, board.places(base))), cover, &mut found);
        }
    }
    found
}
