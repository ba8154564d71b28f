//! The chains of Sudoku Explainer's ladder, for 9x9 boards, each rated by its kind and its length.

mod argument;
mod board;
mod branching;
mod keeper;
mod nesting;
mod patterns;
mod proof;
mod reach;
mod single;
mod trace;

pub(super) use nesting::Nesting;
pub use proof::{Link, Proof};

use super::Action;
use super::marks::Marks;
use argument::{Argument, Form};
use board::{Board, cell_and_digit};
use keeper::Easiest;
use reach::Reach;
use trace::Rules;

/// In the ladder's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// Cycles and forcing chains.
    Static,
    Nishio,
    Multiple,
    Dynamic,
    Plus,
    Nested,
}

pub(super) struct Chain {
    pub tenths: u8,
    pub name: &'static str,
    pub action: Action,
    pub proof: Proof,
}

/// Every three levels allow one more assumption inside the others. The hardest known clues need level 4 or 5.
const DEEPEST_LEVEL: u8 = 24;

/// The step of this family that the Explainer would take, given that no easier family has one.
pub(super) fn easiest(marks: &Marks, family: Family, nesting: &mut Nesting) -> Option<Chain> {
    let board = Board::new(marks);
    let best = search(&board, family, 0, nesting)?.best?;
    let proof = Proof::new(&board, &best);
    Some(Chain { tenths: best.rank.tenths, name: name(family, &best), action: action(&best), proof })
}

/// Applies all the family's steps that are rated up to `so_far`, or else its easiest. Gives the hardest's rating.
pub(super) fn advance(marks: &mut Marks, family: Family, so_far: u8, nesting: &mut Nesting) -> Option<u8> {
    let found = search(&Board::new(marks), family, so_far, nesting)?;
    if found.hardest.is_some() {
        marks.apply(&Action::Remove(found.removed.iter().map(cell_and_digit).collect()));
        return found.hardest;
    }
    let best = found.best?;
    marks.apply(&action(&best));
    Some(best.rank.tenths)
}

/// Gives nothing once cancelled, since what it has found by then may not be the easiest.
fn search(board: &Board, family: Family, free: u8, nesting: &mut Nesting) -> Option<Easiest> {
    let mut found = Easiest::new(free);
    let candidates = board.open_candidates();
    let reach = |with_offs| Reach::new(board, &candidates, &Rules::XY, with_offs);
    match family {
        Family::Static => single::search(board, &candidates, &reach(false), &mut found),
        Family::Nishio => branching::nishio(board, &mut found),
        Family::Multiple => branching::multiple(board, &candidates, &reach(true), &mut found),
        Family::Dynamic => branching::dynamic(board, 0, &mut found, nesting),
        Family::Plus => branching::dynamic(board, 1, &mut found, nesting),
        Family::Nested => {
            for level in 2..=DEEPEST_LEVEL {
                if found.best.is_none() && found.hardest.is_none() {
                    branching::dynamic(board, level, &mut found, nesting);
                }
            }
        }
    }
    if (nesting.cancelled)() { None } else { Some(found) }
}

fn action(argument: &Argument) -> Action {
    match argument.conclusion {
        Some(claim) if claim.is_on() => {
            let (cell, digit) = cell_and_digit(claim.candidate());
            Action::Place(cell, digit)
        }
        _ => Action::Remove(argument.removed.iter().copied().map(cell_and_digit).collect()),
    }
}

fn name(family: Family, argument: &Argument) -> &'static str {
    let is_cycle = argument.conclusion.is_none();
    match (family, argument.rank.form) {
        (Family::Static, Form::X) if is_cycle => "x-cycle",
        (Family::Static, Form::X) => "forcing-x-chain",
        (Family::Static, Form::Y) => "y-cycle",
        (Family::Static, _) if is_cycle => "xy-cycle",
        (Family::Static, _) => "forcing-chain",
        (Family::Nishio, _) => "nishio",
        (Family::Multiple, Form::Cell) => "cell-forcing-chains",
        (Family::Multiple, _) => "region-forcing-chains",
        (Family::Dynamic, _) => "dynamic-forcing-chains",
        (Family::Plus, _) => "dynamic-forcing-chains-plus",
        (Family::Nested, _) => "nested-forcing-chains",
    }
}
