//! Singles, locked candidates, and the direct techniques: those that lead straight to a hidden single.

use super::{LINE_SINGLE, SQUARE_SINGLE, SeStep};
use crate::logic::marks::Marks;
use crate::logic::techniques::{self, Pattern, cells_at, confined, count, open_units, transposed};
use crate::logic::{Action, Step, Technique};
use crate::model::{Cell, Digit, Unit};

/// The only blank of a unit.
pub fn last_cell(marks: &Marks) -> Option<SeStep> {
    let unit = (18..27).chain(0..18).find(|&unit| marks.blanks_in[unit] == 1)?;
    let (cell, digit) = marks.hidden_single(unit)?;
    let (cell, digit) = (Cell(cell as u8), Digit(digit as u8 + 1));
    let step = Step::placing(Technique::HiddenSingle, Some(Unit(unit as u8)), cell, digit);
    Some(SeStep::new(10, step.technique.name(), step))
}

pub fn hidden_single(marks: &Marks) -> Option<SeStep> {
    let step = techniques::hidden_single(marks)?;
    let tenths = if step.units[0].index() >= 18 { SQUARE_SINGLE } else { LINE_SINGLE };
    Some(SeStep::new(tenths, step.technique.name(), step))
}

fn place(cell: u128, digit: usize) -> Action {
    Action::Place(Cell(cell.trailing_zeros() as u8), Digit(digit as u8 + 1))
}

/// The first of every three cells that are a step apart.
const fn firsts(step: u32) -> u128 {
    let (mut cells, mut cell) = (0, 0);
    while cell < 81 {
        cells |= ((cell / step).is_multiple_of(3) as u128) << cell;
        cell += 1;
    }
    cells
}

/// Every three cells, a step apart, of which several are in the set.
#[inline]
fn shared<const STEP: u32>(cells: u128) -> u128 {
    let [a, b, c] = [cells, cells >> STEP, cells >> (2 * STEP)];
    let several = (a & b | (a | b) & c) & const { firsts(STEP) };
    several | several << STEP | several << (2 * STEP)
}

/// Where a square and a line cross, which of them has a digit nowhere else.
#[derive(Clone, Copy)]
pub enum Locking {
    /// The square.
    Pointing,
    /// The line.
    Claiming,
}

impl Locking {
    /// The first cell of each triad that locks a digit with these places, for all triads at once.
    #[inline]
    fn triads(self, places: u128) -> u128 {
        let across = self.triads_by::<1, 3, 9>(places);
        across | self.triads_by::<9, 27, 1>(places)
    }

    /// The same for one direction, given the steps between a triad's cells, a line's triads and a square's.
    #[inline]
    fn triads_by<const CELL: u32, const LINE: u32, const SQUARE: u32>(self, places: u128) -> u128 {
        let triads = (places | places >> CELL | places >> (2 * CELL)) & const { firsts(CELL) };
        let [in_line, in_square] = [shared::<LINE>(triads), shared::<SQUARE>(triads)];
        match self {
            Locking::Pointing => triads & in_line & !in_square,
            Locking::Claiming => triads & in_square & !in_line,
        }
    }

    /// Tries each digit that a unit has only where it crosses another, which has it elsewhere too. `found`
    /// gets the pattern, the digit, the first unit and the other.
    #[inline]
    fn find(
        self,
        marks: &Marks,
        found: impl Fn(Pattern, usize, usize, usize) -> Option<Step>,
    ) -> Option<Step> {
        let sets = &marks.layout.unit_sets;
        for (digit, &places) in marks.digits.iter().enumerate().filter(|(_, places)| **places != 0) {
            let locked = self.triads(places);
            for square in (18..27).filter(|&square| locked & sets[square] != 0) {
                for line in marks.layout.crossing[square - 18].map(usize::from) {
                    let [base, cover] = match self {
                        Locking::Pointing => [square, line],
                        Locking::Claiming => [line, square],
                    };
                    let cells = places & sets[base];
                    if cells & !sets[cover] == 0 && cells != 0 && cells != places & sets[cover] {
                        let technique = Technique::LockedCandidates;
                        let pattern =
                            Pattern { technique, units: 1 << square | 1 << line, cells, digits: 1 << digit };
                        if let Some(step) = found(pattern, digit, base, cover) {
                            return Some(step);
                        }
                    }
                }
            }
        }
        None
    }

    pub fn removing(self, marks: &Marks, tenths: u8) -> Option<SeStep> {
        let step = self.find(marks, |pattern, digit, _, cover| {
            pattern.removing(marks, 1 << digit, marks.layout.unit_sets[cover] ^ pattern.cells)
        })?;
        Some(SeStep::new(tenths, ["pointing", "claiming"][self as usize], step))
    }

    /// The removal would leave the digit one place in another unit of the first one's kind.
    pub fn placing(self, marks: &Marks, tenths: u8) -> Option<SeStep> {
        let sets = &marks.layout.unit_sets;
        let step = self.find(marks, |pattern, digit, base, cover| {
            let mut others = (base / 9 * 9..).take(9).filter(|&unit| sets[unit] & sets[cover] != 0);
            others.find_map(|unit| {
                let left = marks.digits[digit] & sets[unit] & !sets[cover];
                let pattern = Pattern { units: pattern.units | 1 << unit, ..pattern };
                left.is_power_of_two().then(|| pattern.step(place(left, digit)))
            })
        })?;
        Some(SeStep::new(tenths, ["direct-pointing", "direct-claiming"][self as usize], step))
    }
}

/// A hidden pair or triple that leaves another digit one place in its unit.
pub fn hidden_subset(marks: &Marks, size: u32, tenths: u8) -> Option<SeStep> {
    let (technique, name) = match size {
        2 => (Technique::HiddenPair, "direct-hidden-pair"),
        _ => (Technique::HiddenTriple, "direct-hidden-triple"),
    };
    let step = open_units(marks, size).find_map(|unit| {
        let places_of = transposed(marks.candidates(unit));
        confined(places_of, size, |digits, places| {
            let digit = (0..9).find(|&digit| count(places_of[digit] & !places) == 1)?;
            let pattern =
                Pattern { technique, units: 1 << unit, cells: cells_at(marks, unit, places), digits };
            Some(pattern.step(place(cells_at(marks, unit, places_of[digit] & !places), digit)))
        })
    })?;
    Some(SeStep::new(tenths, name, step))
}
