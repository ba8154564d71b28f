//! Finds one use of each technique.

use super::marks::Marks;
use super::{Action, Step, Technique};
use crate::model::{Cell, Digit, Digits, Unit, bits};

/// Squares first, as a person scans them.
pub fn hidden_single(marks: &Marks) -> Option<Step> {
    (18..27).chain(0..18).find_map(|unit| {
        let (cell, digit) = marks.hidden_single(unit)?;
        Some(Step::placing(
            Technique::HiddenSingle,
            Some(Unit(unit as u8)),
            Cell(cell as u8),
            Digit(digit as u8 + 1),
        ))
    })
}

/// A step by the simplest of the other techniques that has one.
pub fn beyond_hidden_singles(marks: &Marks) -> Option<Step> {
    naked_single(marks)
        .or_else(|| locked_candidates(marks))
        .or_else(|| naked_subset(marks, 2, Technique::NakedPair))
        .or_else(|| hidden_subset(marks, 2, Technique::HiddenPair))
        .or_else(|| fish(marks, 2, Technique::XWing))
        .or_else(|| naked_subset(marks, 3, Technique::NakedTriple))
        .or_else(|| fish(marks, 3, Technique::Swordfish))
        .or_else(|| hidden_subset(marks, 3, Technique::HiddenTriple))
        .or_else(|| wing(marks, 2, Technique::XyWing))
        .or_else(|| wing(marks, 3, Technique::XyzWing))
}

/// The cells and digits that a technique reasons from.
#[derive(Clone, Copy)]
pub struct Pattern {
    pub technique: Technique,
    pub units: u32,
    pub cells: u128,
    pub digits: u16,
}

impl Pattern {
    /// The step that removes `digits` from `cells`, if any of them is still marked.
    #[inline]
    pub fn removing(self, marks: &Marks, digits: u16, cells: u128) -> Option<Step> {
        let affected = bits(digits).fold(0, |affected, digit| affected | marks.digits[digit]) & cells;
        let removed = |cell: usize| {
            Digits(marks.cells[cell] & digits).iter().map(move |digit| (Cell(cell as u8), digit))
        };
        (affected != 0).then(|| self.step(Action::Remove(bits(affected).flat_map(removed).collect())))
    }

    pub fn step(self, action: Action) -> Step {
        Step {
            technique: self.technique,
            units: bits(self.units).map(|unit| Unit(unit as u8)).collect(),
            cells: bits(self.cells).map(|cell| Cell(cell as u8)).collect(),
            digits: Digits(self.digits),
            action,
        }
    }
}

pub fn naked_single(marks: &Marks) -> Option<Step> {
    let cell = bits(marks.naked_singles()).next()?;
    Some(Step::placing(
        Technique::NakedSingle,
        None,
        Cell(cell as u8),
        Digits(marks.cells[cell]).iter().next()?,
    ))
}

/// A digit that a square can hold only on one line, or a line only in one square, leaves the rest of
/// the other.
fn locked_candidates(marks: &Marks) -> Option<Step> {
    for (digit, &places) in marks.digits.iter().enumerate().filter(|(_, places)| **places != 0) {
        for square in (18..27).filter(|&square| places & marks.layout.unit_sets[square] != 0) {
            for line in marks.layout.crossing[square - 18].map(usize::from) {
                let (in_square, on_line) =
                    (places & marks.layout.unit_sets[square], places & marks.layout.unit_sets[line]);
                let cells = in_square & on_line;
                if cells != 0 && (cells == in_square) != (cells == on_line) {
                    let pattern = Pattern {
                        technique: Technique::LockedCandidates,
                        units: 1 << square | 1 << line,
                        cells,
                        digits: 1 << digit,
                    };
                    return pattern.removing(marks, 1 << digit, in_square ^ on_line);
                }
            }
        }
    }
    None
}

/// Tries each choice of `size` (two to four) of the sets that have only `size` members among them.
/// `found` gets which sets, and their members.
#[inline]
pub fn confined(sets: [u16; 9], size: u32, mut found: impl FnMut(u16, u16) -> Option<Step>) -> Option<Step> {
    let small = (0..9).fold(0u16, |small, i| small | u16::from(count(sets[i]).wrapping_sub(1) < size) << i);
    let after = |i: usize| bits(small & !1 << i);
    for a in bits(small) {
        for b in after(a).filter(|&b| count(sets[a] | sets[b]) <= size) {
            let (two, members) = (1 << a | 1 << b, sets[a] | sets[b]);
            let mut thirds = after(b).filter(|&c| count(members | sets[c]) <= size);
            let step = match size {
                2 => found(two, members),
                3 => thirds.find_map(|c| found(two | 1 << c, members | sets[c])),
                _ => thirds.find_map(|c| {
                    let (three, members) = (two | 1 << c, members | sets[c]);
                    let mut fourths = after(c).filter(|&d| count(members | sets[d]) == 4);
                    fourths.find_map(|d| found(three | 1 << d, members | sets[d]))
                }),
            };
            if step.is_some() {
                return step;
            }
        }
    }
    None
}

/// The members of a set of nine, by a table, since not every CPU counts bits in one instruction.
#[inline]
pub fn count(set: u16) -> u32 {
    const COUNTS: [u8; 512] = {
        let (mut counts, mut set) = ([0; 512], 0usize);
        while set < 512 {
            counts[set] = set.count_ones() as u8;
            set += 1;
        }
        counts
    };
    COUNTS[usize::from(set) % 512].into()
}

/// The cells at some of a unit's nine places.
pub fn cells_at(marks: &Marks, unit: usize, places: u16) -> u128 {
    bits(places).fold(0, |cells, place| cells | 1 << marks.layout.units[unit][place])
}

/// The units with more blanks than some number. In the others, the rest of a subset is a smaller one or
/// a single, which has been looked for.
pub fn open_units(marks: &Marks, blanks: u32) -> impl Iterator<Item = usize> {
    (0..27).filter(move |&unit| marks.blanks_in[unit] > blanks as u8)
}

/// Turns nine sets of nine about: from each place's digits to each digit's places, say.
pub fn transposed(sets: [u16; 9]) -> [u16; 9] {
    std::array::from_fn(|member| {
        (0..9).fold(0, |places, place| places | (sets[place] >> member & 1) << place)
    })
}

/// Cells that hold only as many digits as there are cells keep those from the rest of their unit.
pub fn naked_subset(marks: &Marks, size: u32, technique: Technique) -> Option<Step> {
    open_units(marks, 2 * size - 1).find_map(|unit| {
        confined(marks.candidates(unit), size, |places, digits| {
            let cells = cells_at(marks, unit, places);
            Pattern { technique, units: 1 << unit, cells, digits }.removing(
                marks,
                digits,
                marks.layout.unit_sets[unit] ^ cells,
            )
        })
    })
}

/// Digits that have only as many places in a unit as there are digits fill those cells.
pub fn hidden_subset(marks: &Marks, size: u32, technique: Technique) -> Option<Step> {
    open_units(marks, 2 * size).find_map(|unit| {
        confined(transposed(marks.candidates(unit)), size, |digits, places| {
            let cells = cells_at(marks, unit, places);
            Pattern { technique, units: 1 << unit, cells, digits }.removing(
                marks,
                Digits::ALL.0 ^ digits,
                cells,
            )
        })
    })
}

/// A digit that some rows can hold only in as many columns leaves the rest of those columns; and the
/// same with rows and columns exchanged.
pub fn fish(marks: &Marks, size: u32, technique: Technique) -> Option<Step> {
    let lines = |first: usize, which: u16| {
        bits(which).fold(0, |cells, line| cells | marks.layout.unit_sets[first + line])
    };
    (0..9).filter(|&digit| marks.digits[digit] != 0).find_map(|digit| {
        let rows: [u16; 9] = std::array::from_fn(|row| (marks.digits[digit] >> (9 * row)) as u16 & 0x1ff);
        // In fewer rows, the rest of a fish is a smaller one or a single, which has been looked for.
        if rows.iter().filter(|&&row| row != 0).count() < 2 * size as usize {
            return None;
        }
        [(0, rows), (9, transposed(rows))].into_iter().find_map(|(first, sets)| {
            confined(sets, size, |base, cover| {
                let (units, base) = (u32::from(base) << first, lines(first, base));
                let pattern =
                    Pattern { technique, units, cells: base & marks.digits[digit], digits: 1 << digit };
                pattern.removing(marks, 1 << digit, lines(9 - first, cover) & !base)
            })
        })
    })
}

/// A pivot of XY (or XYZ) that sees an XZ and a YZ: one of them is Z, so no cell that sees them all is.
pub fn wing(marks: &Marks, pivot_size: u32, technique: Technique) -> Option<Step> {
    let with = |size| bits(marks.blanks).filter(move |&cell| count(marks.cells[cell]) == size);
    let pairs = with(2).fold(0u128, |pairs, cell| pairs | 1 << cell);
    with(pivot_size).find_map(|pivot| {
        let (own, pincers) = (marks.cells[pivot], pairs & marks.layout.peer_sets[pivot]);
        bits(pincers).flat_map(|a| bits(pincers & !1 << a).map(move |b| (a, b))).find_map(|(a, b)| {
            let (z, digits) = (marks.cells[a] & marks.cells[b], marks.cells[a] | marks.cells[b]);
            if count(z) != 1 || own != if pivot_size == 2 { digits ^ z } else { digits } {
                return None;
            }
            let seen = marks.layout.peer_sets[a]
                & marks.layout.peer_sets[b]
                & if pivot_size == 2 { !0 } else { marks.layout.peer_sets[pivot] };
            Pattern { technique, units: 0, cells: 1 << pivot | 1 << a | 1 << b, digits }
                .removing(marks, z, seen)
        })
    })
}
