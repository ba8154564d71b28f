//! Aligned exclusion. Some cells cannot take digits that clash, nor all the candidates of a cell that sees
//! them all: an excluder. A candidate that is in no other combination goes.

use crate::logic::marks::Marks;
use crate::logic::techniques::{Pattern, count};
use crate::logic::{Action, Step, Technique};
use crate::model::{Cell, Digits, bits};
use std::hint::select_unpredictable;

/// The cells that see at least two of these, since the Explainer asks for two excluders.
fn seeing_several(marks: &Marks, cells: u128) -> u128 {
    let peers = bits(cells).map(|cell| marks.layout.peer_sets[cell]);
    peers.fold((0, 0), |(once, twice), peers| (once | peers, twice | once & peers)).1 & marks.blanks
}

/// Each two cells that share several of the `small` cells as peers, and those.
fn aligned_pairs(marks: &Marks, small: u128) -> impl Iterator<Item = (usize, usize, u128)> {
    let peers = &marks.layout.peer_sets;
    bits(marks.blanks).flat_map(move |a| {
        let later = seeing_several(marks, small & peers[a]) & !1 << a;
        bits(later).map(move |b| (a, b, small & peers[a] & peers[b]))
    })
}

pub fn pair(marks: &Marks) -> Option<Step> {
    aligned_pairs(marks, marks.with_at_most(2)).find_map(|(a, b, excluders)| {
        let mut possible = [0; 2];
        for first in bits(marks.cells[a]).map(|digit| 1 << digit) {
            let seconds = left(marks, b, excluders, first) & !clash(marks, a, b, first);
            if seconds != 0 {
                possible = [possible[0] | first, possible[1] | seconds];
            }
        }
        excluding(marks, [a, b], possible)
    })
}

pub fn triple(marks: &Marks) -> Option<Step> {
    let (small, peers) = (marks.with_at_most(3), &marks.layout.peer_sets);
    aligned_pairs(marks, small).find_map(|(a, b, shared)| {
        // The first two cells must take all of an excluder's candidates but one, which is one each if it has three.
        let (firsts, seconds) = (marks.cells[a], marks.cells[b]);
        let can_be_emptied = |&excluder: &usize| {
            let digits = marks.cells[excluder];
            count(digits & !(firsts | seconds)) <= 1
                && (count(digits) < 3 || (digits & firsts != 0 && digits & seconds != 0))
        };
        let usable = bits(shared).filter(can_be_emptied);
        let (usable, seeing) =
            usable.fold((0, 0), |(all, seeing), cell| (all | 1 << cell, seeing | peers[cell]));
        bits(seeing_several(marks, shared) & seeing & !1 << b).find_map(|c| {
            // The Explainer looks only where one of the three could be an excluder of another.
            let linked =
                peers[a] & (1 << b | 1 << c) | peers[b] & (1 << a | 1 << c) | peers[c] & (1 << a | 1 << b);
            if linked & small == 0 {
                return None;
            }
            let absent = Digits::ALL.0 & !(firsts | seconds | marks.cells[c]);
            let excluders =
                bits(absent).fold(usable & peers[c], |cells: u128, digit| cells & !marks.digits[digit]);
            if excluders == 0 {
                return None;
            }
            let mut possible = [0; 3];
            for first in bits(marks.cells[a]).map(|digit| 1 << digit) {
                for second in bits(marks.cells[b] & !clash(marks, a, b, first)).map(|digit| 1 << digit) {
                    let clashes = clash(marks, a, c, first) | clash(marks, b, c, second);
                    let thirds = left(marks, c, excluders, first | second) & !clashes;
                    if thirds != 0 {
                        possible = [possible[0] | first, possible[1] | second, possible[2] | thirds];
                    }
                }
            }
            excluding(marks, [a, b, c], possible)
        })
    })
}

/// The digit, if the cells cannot both take it.
fn clash(marks: &Marks, a: usize, b: usize, digit: u16) -> u16 {
    if marks.layout.peer_sets[a] >> b & 1 == 1 { digit } else { 0 }
}

/// The candidates of the last cell that leave each excluder a digit, once the others have `taken` theirs.
fn left(marks: &Marks, last: usize, excluders: u128, taken: u16) -> u16 {
    bits(excluders).fold(marks.cells[last], |left, excluder| {
        let rest = marks.cells[excluder] & !taken;
        left & !select_unpredictable(rest & rest.wrapping_sub(1) == 0, rest, 0)
            & select_unpredictable(rest == 0, 0, !0)
    })
}

/// The step that leaves each cell only what is `possible`, if that removes anything.
#[inline(always)]
fn excluding<const N: usize>(marks: &Marks, cells: [usize; N], possible: [u16; N]) -> Option<Step> {
    if (0..N).fold(0, |lost, i| lost | marks.cells[cells[i]] ^ possible[i]) == 0 {
        return None;
    }
    let removed = cells.into_iter().zip(possible).flat_map(|(cell, possible)| {
        Digits(marks.cells[cell] & !possible).iter().map(move |digit| (Cell(cell as u8), digit))
    });
    let pattern = Pattern {
        technique: Technique::AlignedExclusion,
        units: 0,
        cells: cells.iter().fold(0, |set, cell| set | 1 << cell),
        digits: cells.iter().fold(0, |digits, &cell| digits | marks.cells[cell]),
    };
    Some(pattern.step(Action::Remove(removed.collect())))
}
