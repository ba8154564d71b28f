//! Candidates, and the 324 houses of which each holds exactly one true candidate: a cell, or a digit in a unit.

use crate::logic::marks::Marks;
use crate::model::{Cell, Digit};
use std::hash::{Hash, Hasher};
use std::ops::{BitAndAssign, BitOrAssign, Range};

/// `cell * 9 + digit`, both from 0.
pub type Candidate = u16;
/// A cell, or what [`house`] gives.
pub type House = u16;

pub const CANDIDATES: usize = 729;

/// The house of a digit in one of nine rows, nine columns and nine squares.
pub const fn house(unit: usize, digit: usize) -> House {
    (81 + unit * 9 + digit) as House
}

/// Each candidate's cell, square, row and column, which is the Explainer's order, with its bit in each.
static HOUSES: [[(House, u16); 4]; CANDIDATES] = {
    let mut houses = [[(0, 0); 4]; CANDIDATES];
    let mut candidate = 0;
    while candidate < CANDIDATES {
        let [row, column, digit] = [candidate / 81, candidate / 9 % 9, candidate % 9];
        houses[candidate] = [
            (candidate as House / 9, 1 << digit),
            (house(18 + row / 3 * 3 + column / 3, digit), 1 << (row % 3 * 3 + column % 3)),
            (house(row, digit), 1 << column),
            (house(9 + column, digit), 1 << row),
        ];
        candidate += 1;
    }
    houses
};

static MEMBERS: [[Candidate; 16]; 324] = {
    let mut members = [[0; 16]; 324];
    let mut index = 0;
    while index < CANDIDATES * 4 {
        let (house, bit) = HOUSES[index / 4][index % 4];
        members[house as usize][bit.trailing_zeros() as usize] = (index / 4) as Candidate;
        index += 1;
    }
    members
};

static SEEN: [Set; CANDIDATES] = {
    let mut seen = [Set::NONE; CANDIDATES];
    let mut index = 0;
    while index < CANDIDATES * 36 {
        let candidate = index / 36;
        let other = MEMBERS[HOUSES[candidate][index / 9 % 4].0 as usize][index % 9] as usize;
        seen[candidate].0[other / 64] |= ((other != candidate) as u64) << (other % 64);
        index += 1;
    }
    seen
};

/// All that share a house with a candidate, on an empty board.
#[inline]
pub fn seen_by(candidate: Candidate) -> &'static Set {
    &SEEN[usize::from(candidate)]
}

#[inline]
pub fn houses(candidate: Candidate) -> &'static [(House, u16); 4] {
    &HOUSES[usize::from(candidate)]
}

/// The candidates at some of a house's nine places.
#[inline]
pub fn members(house: House, mut places: u16) -> impl Iterator<Item = Candidate> {
    let members = &MEMBERS[usize::from(house)];
    std::iter::from_fn(move || {
        let member = members.get(places.trailing_zeros() as usize)?;
        places &= places - 1;
        Some(*member)
    })
}

#[inline]
pub fn several(places: u16) -> bool {
    places & places.wrapping_sub(1) != 0
}

#[inline]
pub fn two(places: u16) -> bool {
    several(places) & !several(places & places.wrapping_sub(1))
}

pub fn cell_and_digit(candidate: Candidate) -> (Cell, Digit) {
    (Cell((candidate / 9) as u8), Digit((candidate % 9) as u8 + 1))
}

/// That a candidate is on, or that it is off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claim(u16);

impl Claim {
    pub fn on(candidate: Candidate) -> Claim {
        Claim(candidate * 2 + 1)
    }

    pub fn off(candidate: Candidate) -> Claim {
        Claim(candidate * 2)
    }

    pub fn is_on(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn candidate(self) -> Candidate {
        self.0 / 2
    }

    pub fn opposite(self) -> Claim {
        Claim(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// Some candidates.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Set([u64; 12]);

impl Set {
    pub const NONE: Set = Set([0; 12]);

    #[inline]
    pub fn insert(&mut self, candidate: Candidate) {
        self.0[usize::from(candidate / 64)] |= 1 << (candidate % 64);
    }

    #[inline]
    pub fn contains(&self, candidate: Candidate) -> bool {
        self.0[usize::from(candidate / 64)] >> (candidate % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Candidate> + use<> {
        let words = self.0;
        let mut index = 0;
        let mut word = words[0];
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *words.get(index)?;
            }
            let bit = word.trailing_zeros();
            word &= word - 1;
            Some(index as Candidate * 64 + bit as Candidate)
        })
    }
}

impl BitOrAssign<&Set> for Set {
    #[inline]
    fn bitor_assign(&mut self, other: &Set) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

impl BitAndAssign<&Set> for Set {
    #[inline]
    fn bitand_assign(&mut self, other: &Set) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }
}

/// The places that each house has left.
#[derive(Clone, PartialEq, Eq)]
pub struct Board([u16; 324]);

impl Hash for Board {
    /// The cells decide the rest.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0[..81].hash(state);
    }
}

impl Board {
    pub fn new(marks: &Marks) -> Board {
        let mut board = Board([0; 324]);
        for candidate in (0..).zip(marks.cells).flat_map(|(cell, digits)| members(cell, digits)) {
            houses(candidate).iter().for_each(|&(house, bit)| board.0[usize::from(house)] |= bit);
        }
        board
    }

    #[inline]
    pub fn places(&self, house: House) -> u16 {
        self.0[usize::from(house)]
    }

    #[inline]
    pub fn members(&self, house: House) -> impl Iterator<Item = Candidate> + use<> {
        members(house, self.places(house))
    }

    #[inline]
    pub fn remove(&mut self, candidate: Candidate) {
        houses(candidate).iter().for_each(|&(house, bit)| self.0[usize::from(house)] &= !bit);
    }

    /// The candidates of the cells that have a choice.
    pub fn open_candidates(&self) -> Vec<Candidate> {
        let mut open = [0; CANDIDATES + 1];
        let mut count = 0;
        for (first, &digits) in (0..).step_by(9).zip(&self.0[..81]).filter(|(_, digits)| several(**digits)) {
            for digit in 0..9 {
                open[count] = first + digit;
                count += usize::from(digits >> digit & 1);
            }
        }
        open[..count].to_vec()
    }

    /// The houses whose places pass a test. It tests all first, since branches on it could not be predicted.
    #[inline]
    pub fn houses_where(
        &self,
        range: Range<House>,
        test: impl Fn(u16) -> bool,
    ) -> impl Iterator<Item = House> {
        let mut passes = [0u8; 328];
        let places = &self.0[usize::from(range.start)..usize::from(range.end)];
        passes.iter_mut().zip(places).for_each(|(pass, &places)| *pass = test(places).into());
        let mut found = Set::NONE;
        for (index, eight) in passes.as_chunks::<8>().0[..places.len().div_ceil(8)].iter().enumerate() {
            // The product gathers the lowest bit of each byte in its highest byte.
            found.0[index / 8] |=
                u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (index % 8 * 8);
        }
        found.iter().map(move |index| range.start + index)
    }

    /// The members of the cells, or the units, that have two.
    pub fn pairs(&self, cells: bool, units: bool) -> Vec<Candidate> {
        let mut ends = Vec::with_capacity(256);
        for house in self.houses_where(if cells { 0 } else { 81 }..if units { 324 } else { 81 }, two) {
            let places = self.places(house);
            let pair = [places.trailing_zeros(), places.ilog2()]
                .map(|place| MEMBERS[usize::from(house)][place as usize]);
            let (square, _) = houses(pair[0])[1];
            // A line's pair may be its square's too.
            let repeated = (house >= 81)
                & (house != square)
                & (square == houses(pair[1])[1].0)
                & two(self.places(square));
            ends.extend(pair);
            ends.truncate(ends.len() - 2 * usize::from(repeated));
        }
        ends
    }

    /// The only member of a house other than the one at `bit`, if there is just one.
    #[inline]
    pub fn partner(&self, (house, bit): (House, u16)) -> Option<Candidate> {
        let rest = self.places(house) & !bit;
        if several(rest) { None } else { members(house, rest).next() }
    }

    /// The candidates that a claim removes: its own, or the others of its cell.
    #[inline]
    pub fn removed_by(&self, claim: Claim) -> impl Iterator<Item = Candidate> + use<> {
        let (cell, bit) = houses(claim.candidate())[0];
        members(cell, self.places(cell) & if claim.is_on() { !bit } else { bit })
    }
}
