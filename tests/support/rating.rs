//! A naive rater: each technique as its definition reads, tried everywhere.

use super::{free_digits, units_of, used_digits};
use ninefold::Grid;
use ninefold::dataset::{Grade, Technique};
use std::sync::LazyLock;

/// Each blank's candidates, as bits 1 to 9. A filled cell has none.
type Marks = [u16; 81];

static UNITS: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| {
    (0..27).map(|unit| (0..81).filter(|&at| units_of(at).contains(&unit)).collect()).collect()
});

/// The hardest technique that a proper puzzle needs, and its grade. A full grid has neither.
pub fn naive(puzzle: &Grid) -> Option<(Technique, Grade)> {
    type Rule = fn(&mut Marks);
    let ladder: [(Technique, Grade, Rule); 11] = [
        (Technique::HiddenSingle, Grade::Easy, hidden_singles),
        (Technique::NakedSingle, Grade::Easy, naked_singles),
        (Technique::LockedCandidates, Grade::Medium, locked_candidates),
        (Technique::NakedPair, Grade::Medium, |marks| naked_subsets(marks, 2)),
        (Technique::HiddenPair, Grade::Medium, |marks| hidden_subsets(marks, 2)),
        (Technique::XWing, Grade::Hard, |marks| fish(marks, 2)),
        (Technique::NakedTriple, Grade::Hard, |marks| naked_subsets(marks, 3)),
        (Technique::Swordfish, Grade::Hard, |marks| fish(marks, 3)),
        (Technique::HiddenTriple, Grade::Hard, |marks| hidden_subsets(marks, 3)),
        (Technique::XyWing, Grade::Hard, |marks| wings(marks, false)),
        (Technique::XyzWing, Grade::Hard, |marks| wings(marks, true)),
    ];
    let used = used_digits(puzzle.digits()).unwrap();
    let mut marks =
        std::array::from_fn(|at| if puzzle.digits()[at] == 0 { free_digits(&used, at) } else { 0 });
    let mut hardest = None;
    while marks != [0; 81] {
        let before = marks;
        let Some(rung) = ladder.iter().position(|(.., rule)| {
            rule(&mut marks);
            marks != before
        }) else {
            return Some((Technique::Guess, Grade::Extreme));
        };
        hardest = hardest.max(Some(rung));
    }
    hardest.map(|rung| (ladder[rung].0, ladder[rung].1))
}

fn sees(a: usize, b: usize) -> bool {
    a != b && units_of(a).iter().zip(units_of(b)).any(|(&one, other)| one == other)
}

fn place(marks: &mut Marks, at: usize, digit: u16) {
    units_of(at).iter().flat_map(|&unit| &UNITS[unit]).for_each(|&peer| marks[peer] &= !digit);
    marks[at] = 0;
}

fn digits() -> impl Iterator<Item = u16> {
    (1..=9).map(|digit| 1 << digit)
}

fn hidden_singles(marks: &mut Marks) {
    for unit in UNITS.iter() {
        for digit in digits() {
            let mut places = unit.iter().filter(|&&at| marks[at] & digit != 0);
            if let (Some(&at), None) = (places.next(), places.next()) {
                place(marks, at, digit);
            }
        }
    }
}

fn naked_singles(marks: &mut Marks) {
    for at in 0..81 {
        if marks[at].count_ones() == 1 {
            place(marks, at, marks[at]);
        }
    }
}

/// A cell that sees all of a digit's places in another unit cannot hold it.
fn locked_candidates(marks: &mut Marks) {
    for unit in UNITS.iter() {
        for digit in digits() {
            let places: Vec<usize> = unit.iter().copied().filter(|&at| marks[at] & digit != 0).collect();
            let Some(&first) = places.first() else { continue };
            for other in units_of(first) {
                if places.iter().all(|&at| units_of(at).contains(&other)) {
                    UNITS[other].iter().filter(|at| !unit.contains(at)).for_each(|&at| marks[at] &= !digit);
                }
            }
        }
    }
}

/// `mark(row, column)` is a cell and a digit, in a table of which each row and each column has one true.
/// If `size` rows have marks in only `size` columns, the other rows lose those columns.
fn confine(marks: &mut Marks, size: u32, mark: impl Fn(usize, usize) -> (usize, u16)) {
    let has = |(at, digit): (usize, u16)| marks[at] & digit != 0;
    let table: [u16; 9] =
        std::array::from_fn(|row| (0..9).map(|column| u16::from(has(mark(row, column))) << column).sum());
    let members = |set: u16| (0..9).filter(move |i| set >> i & 1 == 1);
    let open: u16 = (0..9).map(|row| u16::from(table[row] != 0) << row).sum();
    for rows in (0..=open).filter(|rows| rows & !open == 0 && rows.count_ones() == size) {
        let columns = members(rows).fold(0, |columns, row| columns | table[row]);
        if columns.count_ones() == size {
            for row in members(!rows) {
                members(columns).map(|column| mark(row, column)).for_each(|(at, digit)| marks[at] &= !digit);
            }
        }
    }
}

fn naked_subsets(marks: &mut Marks, size: u32) {
    UNITS.iter().for_each(|unit| confine(marks, size, |place, digit| (unit[place], 2 << digit)));
}

fn hidden_subsets(marks: &mut Marks, size: u32) {
    UNITS.iter().for_each(|unit| confine(marks, size, |digit, place| (unit[place], 2 << digit)));
}

fn fish(marks: &mut Marks, size: u32) {
    for digit in digits() {
        confine(marks, size, |row, column| (row * 9 + column, digit));
        confine(marks, size, |column, row| (row * 9 + column, digit));
    }
}

fn wings(marks: &mut Marks, pivot_has_z: bool) {
    let before = *marks;
    for pivot in (0..81).filter(|&at| before[at] != 0) {
        let pairs: Vec<usize> =
            (0..81).filter(|&at| before[at].count_ones() == 2 && sees(at, pivot)).collect();
        for (a, b) in pairs.iter().flat_map(|&a| pairs.iter().map(move |&b| (a, b))) {
            let z = before[a] & before[b];
            let xy = before[a] ^ before[b];
            if z.count_ones() == 1 && before[pivot] == if pivot_has_z { xy | z } else { xy } {
                let sees_all = |&at: &usize| sees(at, a) && sees(at, b) && (!pivot_has_z || sees(at, pivot));
                (0..81).filter(sees_all).for_each(|at| marks[at] &= !z);
            }
        }
    }
}
