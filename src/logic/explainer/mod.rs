//! The ladder of Sudoku Explainer 1.2.1. Each step is from the lowest rung that has one, and a puzzle's
//! rating is that of its hardest step. Ratings are in tenths.

mod aligned;
mod bug;
mod direct;
mod se_step;
mod unique;

pub use se_step::SeStep;

use super::chains::{self, Family, Nesting};
use super::marks::Marks;
use super::techniques::{fish, hidden_subset, naked_single, naked_subset, wing};
use super::{Step, Technique, marks_of};
use crate::model::{Error, GridView, Size};
use direct::Locking;

/// The Explainer's rating for a puzzle that its ladder does not solve.
const UNSOLVED: u8 = 200;

const SQUARE_SINGLE: u8 = 12;
const LINE_SINGLE: u8 = 15;
const NAKED_SINGLE: u8 = 23;
const CLAIMING: u8 = 28;
const HIDDEN_PAIR: u8 = 34;
const HIDDEN_TRIPLE: u8 = 40;

type Find = fn(&Marks) -> Option<SeStep>;

enum Rung {
    Pattern(Find),
    /// It only places what singles would after the technique of that rating.
    Shortcut(u8, Find),
    Chains(Family),
}

/// Each rung, after the least rating of its steps.
const LADDER: [(u8, Rung); 29] = {
    use {Rung::*, Technique::*};
    [
        (10, Shortcut(LINE_SINGLE, direct::last_cell)),
        (12, Shortcut(LINE_SINGLE, direct::hidden_single)),
        (17, Shortcut(CLAIMING, |marks| Locking::Pointing.placing(marks, 17))),
        (19, Shortcut(CLAIMING, |marks| Locking::Claiming.placing(marks, 19))),
        (20, Shortcut(HIDDEN_PAIR, |marks| direct::hidden_subset(marks, 2, 20))),
        (23, Shortcut(NAKED_SINGLE, |marks| rated(NAKED_SINGLE, naked_single(marks)))),
        (25, Shortcut(HIDDEN_TRIPLE, |marks| direct::hidden_subset(marks, 3, 25))),
        (26, Pattern(|marks| Locking::Pointing.removing(marks, 26))),
        (28, Pattern(|marks| Locking::Claiming.removing(marks, CLAIMING))),
        (30, Pattern(|marks| rated(30, naked_subset(marks, 2, NakedPair)))),
        (32, Pattern(|marks| rated(32, fish(marks, 2, XWing)))),
        (34, Pattern(|marks| rated(HIDDEN_PAIR, hidden_subset(marks, 2, HiddenPair)))),
        (36, Pattern(|marks| rated(36, naked_subset(marks, 3, NakedTriple)))),
        (38, Pattern(|marks| rated(38, fish(marks, 3, Swordfish)))),
        (40, Pattern(|marks| rated(HIDDEN_TRIPLE, hidden_subset(marks, 3, HiddenTriple)))),
        (
            42,
            Pattern(|marks| rated(42, wing(marks, 2, XyWing)).or_else(|| rated(44, wing(marks, 3, XyzWing)))),
        ),
        (45, Pattern(unique::easiest)),
        (50, Pattern(|marks| rated(50, naked_subset(marks, 4, NakedQuad)))),
        (52, Pattern(|marks| rated(52, fish(marks, 4, Jellyfish)))),
        (54, Pattern(|marks| rated(54, hidden_subset(marks, 4, HiddenQuad)))),
        (56, Pattern(bug::find)),
        (62, Pattern(|marks| Some(SeStep::new(62, "aligned-pair-exclusion", aligned::pair(marks)?)))),
        (65, Chains(Family::Static)),
        (75, Pattern(|marks| Some(SeStep::new(75, "aligned-triple-exclusion", aligned::triple(marks)?)))),
        (75, Chains(Family::Nishio)),
        (80, Chains(Family::Multiple)),
        (85, Chains(Family::Dynamic)),
        (90, Chains(Family::Plus)),
        (95, Chains(Family::Nested)),
    ]
};

fn rated(tenths: u8, step: Option<Step>) -> Option<SeStep> {
    step.map(|step| SeStep::new(tenths, step.technique.name(), step))
}

/// Refuses a size that the scale does not cover.
pub fn check_se_size(size: Size) -> Result<(), Error> {
    if size == Size::NINE {
        return Ok(());
    }
    Err(Error::Impossible(format!("Sudoku Explainer's scale is only for 9x9 boards, not {size}")))
}

/// The rating of a 9x9 puzzle as it stands, which means nothing unless it has exactly one solution. A full
/// grid has 0. As soon as the rating is known to be above `most`, it gives some value that is. It gives
/// `None` if it was cancelled.
pub fn se_rating(puzzle: GridView, most: u8, cancelled: &dyn Fn() -> bool) -> Option<u8> {
    let mut marks = marks_of(puzzle);
    let mut nesting = Nesting::new(cancelled);
    let mut rating = 0;
    loop {
        place_singles(&mut marks, rating);
        if marks.is_full() || rating > most {
            return Some(rating);
        }
        let tenths = LADDER.iter().find_map(|(least, rung)| match *rung {
            _ if *least > most => Some(*least),
            Rung::Shortcut(of, _) if rating >= of => None,
            Rung::Pattern(find) | Rung::Shortcut(_, find) => find(&marks).map(|found| {
                marks.apply(&found.step.action);
                found.tenths
            }),
            Rung::Chains(family) => chains::advance(&mut marks, family, rating, &mut nesting),
        });
        if cancelled() {
            return None;
        }
        let Some(tenths) = tenths else { return Some(UNSOLVED) };
        rating = rating.max(tenths);
    }
}

/// Places every single that cannot raise the rating.
fn place_singles(marks: &mut Marks, rating: u8) {
    let units = match rating {
        LINE_SINGLE.. => 0..27,
        SQUARE_SINGLE.. => 18..27,
        _ => return,
    };
    while rating >= NAKED_SINGLE && marks.place_naked_singles() || marks.place_hidden_singles(units.clone()) {
    }
}

/// The steps that solve a 9x9 puzzle with one solution, or as many as the ladder has. It gives `None` if it
/// was cancelled.
pub fn explain_se(puzzle: GridView, cancelled: &dyn Fn() -> bool) -> Option<Vec<SeStep>> {
    let mut marks = marks_of(puzzle);
    let mut nesting = Nesting::new(cancelled);
    let mut steps = Vec::with_capacity(64);
    while !marks.is_full() {
        let found = LADDER.iter().find_map(|(_, rung)| match *rung {
            Rung::Pattern(find) | Rung::Shortcut(_, find) => find(&marks),
            Rung::Chains(family) => chains::easiest(&marks, family, &mut nesting).map(SeStep::of_chain),
        });
        if cancelled() {
            return None;
        }
        let Some(found) = found else { break };
        marks.apply(&found.step.action);
        steps.push(found);
    }
    Some(steps)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::AnyGrid;

    /// Every candidate but some digits in some cells of the first rows.
    fn marks_without(digits: u16, cells: &[usize]) -> Marks {
        let mut marks = [0x1ff; 81];
        cells.iter().for_each(|&cell| marks[cell] ^= digits);
        marks_of(AnyGrid::from_marks(marks).view())
    }

    fn first_step(marks: &Marks) -> String {
        let found = LADDER.iter().find_map(|(_, rung)| match rung {
            Rung::Pattern(find) | Rung::Shortcut(_, find) => find(marks),
            Rung::Chains(_) => None,
        });
        found.unwrap().to_string()
    }

    // These two are too rare to be found among generated puzzles.
    #[test]
    fn a_hidden_quad_is_found() {
        let step = first_step(&marks_without(0b1111, &[2, 4, 5, 7, 8]));
        let start = "[5.4] hidden-quad: 1, 2, 3, 4 at r1c1, r1c2, r1c4, r1c7 (row 1); remove 5 from r1c1, ";
        assert!(step.starts_with(start) && step.matches(" from ").count() == 20, "{step}");
    }

    #[test]
    fn direct_claiming_is_found() {
        let marks = marks_without(1, &[3, 4, 5, 6, 7, 8, 12, 13, 14, 15, 16]);
        let step = "[1.9] direct-claiming: 1 at r1c1, r1c2, r1c3 (row 1, row 2, square 1); r2c9 is 1";
        assert_eq!(Locking::Claiming.placing(&marks, 19).unwrap().to_string(), step);
    }
}
