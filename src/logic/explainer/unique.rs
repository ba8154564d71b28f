//! Unique rectangles and loops. If a loop of cells had only two digits, and each unit held none of its
//! cells or an odd and an even one, the digits could be exchanged. So some cell of it has another digit.

use super::SeStep;
use crate::logic::marks::Marks;
use crate::logic::techniques::{Pattern, cells_at, count, transposed};
use crate::logic::{Step, Technique};
use crate::model::{Digits, bits};

const RECTANGLES: [&str; 4] =
    ["unique-rectangle-1", "unique-rectangle-2", "unique-rectangle-3", "unique-rectangle-4"];
const LOOPS: [&str; 4] = ["unique-loop-1", "unique-loop-2", "unique-loop-3", "unique-loop-4"];

/// The step with the least rating, and of those the least type.
pub fn easiest(marks: &Marks) -> Option<SeStep> {
    let pairs = marks.with_at_most(2);
    let mut search = Search { marks, pairs, digits: 0, open: 0, best: None };
    for start in bits(pairs) {
        search.digits = marks.cells[start];
        // A loop is found from the first of its cells that has only the two digits.
        let earlier = pairs & ((1 << start) - 1);
        search.open = bits(search.digits).fold(!earlier, |open, digit| open & marks.digits[digit]);
        search.extend(Path::default(), start);
    }
    search.best.map(|(_, step)| step)
}

#[derive(Clone, Copy, Default)]
struct Path {
    cells: u128,
    /// The units of the cells that would take one digit, and of those that would take the other.
    units: [u32; 2],
    /// The cells that those rule out for the same digit.
    seen: [u128; 2],
    /// The cells with further candidates, and those candidates.
    roofs: u128,
    extras: u16,
}

struct Search<'a> {
    marks: &'a Marks,
    pairs: u128,
    digits: u16,
    /// The cells that may join the loop.
    open: u128,
    /// With its rating and type.
    best: Option<((u8, usize), SeStep)>,
}

impl Search<'_> {
    /// Adds a cell to the side whose turn it is, which is always the first in `path`.
    fn extend(&mut self, mut path: Path, cell: usize) {
        let layout = self.marks.layout;
        path.cells |= 1 << cell;
        path.roofs |= 1 << cell & !self.pairs;
        path.extras |= self.marks.cells[cell] & !self.digits;
        if count(path.extras) > 1 && path.roofs.count_ones() > 2 {
            return;
        }
        let units = layout.units_of(cell).into_iter().fold(path.units[0], |units, unit| units | 1 << unit);
        path.units = [path.units[1], units];
        path.seen = [path.seen[1], path.seen[0] | layout.peer_sets[cell]];
        if path.units[0] == path.units[1] {
            return self.conclude(path);
        }
        let unmatched = path.units[1] & !path.units[0];
        let free = self.open & !path.cells & !path.seen[0];
        if bits(unmatched).any(|unit| layout.unit_sets[unit] & free == 0) {
            return;
        }
        let onward = layout.units_of(cell).into_iter().filter(|unit| unmatched >> unit & 1 == 1);
        for next in bits(onward.fold(0, |cells, unit| cells | layout.unit_sets[unit]) & free) {
            self.extend(path, next);
        }
    }

    fn conclude(&mut self, path: Path) {
        let (marks, digits) = (self.marks, self.digits);
        let Path { cells, roofs, extras, .. } = path;
        let pattern = Pattern { technique: Technique::UniqueLoop, units: 0, cells, digits };
        if roofs.count_ones() == 1 {
            return self.offer(1, 0, pattern.removing(marks, digits, roofs));
        }
        if count(extras) == 1 {
            self.offer(2, 0, pattern.removing(marks, extras, marks.seeing(roofs)));
        }
        if roofs.count_ones() != 2 {
            return;
        }
        for unit in units_holding(marks, roofs) {
            let pattern = Pattern { units: 1 << unit, ..pattern };
            let rest = marks.layout.unit_sets[unit] & marks.blanks & !roofs;
            if let Some(locked) = bits(digits).find(|&digit| marks.digits[digit] & rest == 0) {
                self.offer(4, 0, pattern.removing(marks, digits ^ 1 << locked, roofs));
            }
            let blanks = u32::from(marks.blanks_in[unit]);
            for size in (count(extras)..=blanks / 2).filter(|_| count(extras) > 1) {
                self.offer(3, size - 1, naked_with(marks, pattern, unit, roofs, extras, size));
                if 2 * size < blanks {
                    self.offer(3, size - 2, hidden_with(marks, pattern, unit, roofs, size));
                }
            }
        }
    }

    /// Keeps a step of some type, if it is the easiest so far.
    fn offer(&mut self, kind: usize, surcharge: u32, step: Option<Step>) {
        let Some(step) = step else { return };
        let (tenths, names) = match step.cells.len() {
            4 => (45, RECTANGLES),
            6 => (46, LOOPS),
            8 => (47, LOOPS),
            _ => (50, LOOPS),
        };
        let rank = (tenths + surcharge as u8, kind);
        if self.best.as_ref().is_none_or(|(best, _)| rank < *best) {
            self.best = Some((rank, SeStep::new(rank.0, names[kind - 1], step)));
        }
    }
}

/// The units that hold all of some cells, the square first.
pub fn units_holding(marks: &Marks, cells: u128) -> impl Iterator<Item = usize> {
    let units = marks.layout.units_of(cells.trailing_zeros() as usize);
    units.into_iter().rev().filter(move |&unit| cells & !marks.layout.unit_sets[unit] == 0)
}

/// Each way to choose `size` members of a set.
fn choices(set: u16, size: u32) -> impl Iterator<Item = u16> {
    std::iter::successors(Some(0), move |&last: &u16| (last != set).then(|| last.wrapping_sub(set) & set))
        .filter(move |&choice| count(choice) == size)
}

/// Which of a unit's nine places are these cells.
fn places_of(marks: &Marks, unit: usize, cells: u128) -> u16 {
    (0..9).fold(0, |places, place| places | ((cells >> marks.layout.units[unit][place]) as u16 & 1) << place)
}

/// One of the `roofs` takes one of the `extras`, so they count as one cell of a naked subset.
pub fn naked_with(
    marks: &Marks,
    pattern: Pattern,
    unit: usize,
    roofs: u128,
    extras: u16,
    size: u32,
) -> Option<Step> {
    let rest = marks.layout.unit_sets[unit] & marks.blanks & !roofs;
    let candidates = marks.candidates(unit);
    choices(places_of(marks, unit, rest), size - 1).find_map(|places| {
        let digits = bits(places).fold(0, |digits, place| digits | candidates[place]);
        if count(digits) != size || extras & !digits != 0 {
            return None;
        }
        pattern.removing(marks, digits, rest ^ cells_at(marks, unit, places))
    })
}

/// At most one of the `roofs` takes a digit of the loop, so they count as one place of a hidden subset.
fn hidden_with(marks: &Marks, pattern: Pattern, unit: usize, roofs: u128, size: u32) -> Option<Step> {
    let places = transposed(marks.candidates(unit));
    let at_roofs = places_of(marks, unit, roofs);
    let others = (0..9).filter(|&digit| places[digit] != 0 && places[digit] & at_roofs == 0);
    choices(others.fold(0, |others, digit| others | 1 << digit), size - 2).find_map(|others| {
        let digits = others | pattern.digits;
        let held = bits(digits).fold(0, |held, digit| held | places[digit]) & !at_roofs;
        if count(held) != size - 1 {
            return None;
        }
        pattern.removing(marks, Digits::ALL.0 ^ digits, cells_at(marks, unit, held))
    })
}
