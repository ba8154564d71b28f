//! The bivalue universal grave. If every blank had two candidates, and every candidate two places in each
//! unit, solutions would come in pairs. So one of the candidates beyond such a pattern is right.

use super::SeStep;
use super::unique::{naked_with, units_holding};
use crate::logic::marks::Marks;
use crate::logic::techniques::{Pattern, count};
use crate::logic::{Action, Technique};
use crate::model::{Cell, Digits, bits};

pub fn find(marks: &Marks) -> Option<SeStep> {
    let roofs = marks.blanks & !marks.with_at_most(2);
    let extra = extra_candidates(marks, roofs)?;
    let extras = bits(roofs).fold(0, |extras, cell| extras | extra[cell]);
    let pattern = Pattern { technique: Technique::Bug, units: 0, cells: roofs, digits: extras };
    if roofs.count_ones() == 1 {
        return Some(SeStep::new(56, "bug-1", pattern.removing(marks, Digits::ALL.0 ^ extras, roofs)?));
    }
    if count(extras) == 1
        && let Some(step) = pattern.removing(marks, extras, marks.seeing(roofs))
    {
        return Some(SeStep::new(57, "bug-2", step));
    }
    let unit = units_holding(marks, roofs).next()?;
    let shared = bits(roofs).fold(!extras, |shared, cell| shared & marks.cells[cell]);
    if roofs.count_ones() == 2 && count(shared) == 1 {
        // One of the two takes the shared digit, so the other takes an extra one.
        let rest = |cell: usize| Digits(marks.cells[cell] & !extra[cell] & !shared);
        let removed =
            bits(roofs).flat_map(|cell| rest(cell).iter().map(move |digit| (Cell(cell as u8), digit)));
        let pattern = Pattern { units: 1 << unit, ..pattern };
        return Some(SeStep::new(57, "bug-4", pattern.step(Action::Remove(removed.collect()))));
    }
    (2..=6).filter(|_| count(extras) > 1).find_map(|size| {
        let step = units_holding(marks, roofs).find_map(|unit| {
            naked_with(marks, Pattern { units: 1 << unit, ..pattern }, unit, roofs, extras, size)
        })?;
        Some(SeStep::new(56 + size as u8, "bug-3", step))
    })
}

/// Each cell's candidates beyond the grave, if the rest make one. `roofs` are the cells with over two.
fn extra_candidates(marks: &Marks, roofs: u128) -> Option<[u16; 81]> {
    let mut extra = [0; 81];
    for (digit, &places) in marks.digits.iter().enumerate() {
        let is_paired = |places: u128| matches!(places.count_ones(), 0 | 2);
        let mut beyond = 0;
        for here in marks.layout.unit_sets.iter().map(|unit| places & unit).filter(|&here| !is_paired(here)) {
            if (here & roofs).is_power_of_two() {
                beyond |= here & roofs;
            }
        }
        if !marks.layout.unit_sets.iter().all(|unit| is_paired(places & unit & !beyond)) {
            return None;
        }
        bits(beyond).for_each(|cell| extra[cell] |= 1 << digit);
    }
    (roofs != 0 && bits(marks.blanks).all(|cell| count(marks.cells[cell] & !extra[cell]) == 2))
        .then_some(extra)
}
