//! A chain that has been found, and what it is worth.

use super::board::{Board, Candidate, Claim, House};
use super::trace::{Node, Why};
use smallvec::SmallVec;
use std::rc::Rc;

pub type Removed = SmallVec<[Candidate; 8]>;

/// The forms of argument. Of two that are rated the same and are as long, the Explainer takes the first here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// The same follows whether a candidate is on or off.
    Double,
    X,
    Y,
    Xy,
    /// The same follows from each candidate of a cell.
    Cell,
    /// The same follows from each place of a digit in a unit.
    Region,
    Contradiction,
}

/// The lesser is the easier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub tenths: u8,
    /// The claims of every branch, and of every distinct chain inside them.
    pub length: u32,
    pub form: Form,
}

/// The greatest length that adds only so many tenths: 2 more than 4, 6, 8, 12, 16, 24 and so on.
pub fn longest_for(tenths: u8) -> u32 {
    ((4 + 2 * u32::from(tenths % 2)) << (tenths / 2).min(24)) + 2
}

impl Rank {
    pub const WORST: Rank = Rank { tenths: u8::MAX, length: u32::MAX, form: Form::Contradiction };

    pub fn new(base: u8, length: u32, form: Form) -> Rank {
        let over = length.saturating_sub(3);
        let added = if over < 4 { 0 } else { 2 * over.ilog2() - 3 + (over >> (over.ilog2() - 1) & 1) };
        Rank { tenths: base + added as u8, length, form }
    }
}

#[derive(Clone)]
pub struct Line {
    pub node: Node,
    pub inference: Option<Rc<Inference>>,
}

pub struct Argument {
    pub rank: Rank,
    /// What it proves. A cycle proves no single claim.
    pub conclusion: Option<Claim>,
    pub removed: Removed,
    /// The house whose candidates the branches assume in turn.
    pub cases: Option<House>,
    pub branches: Vec<Vec<Line>>,
}

/// A pattern or a whole chain, used as one link of a larger chain.
pub struct Inference {
    pub name: &'static str,
    pub removed: Removed,
    /// It holds wherever each of these houses has no places but those given.
    pub support: SmallVec<[(House, u16); 8]>,
    pub nested: Option<Argument>,
    /// Equal for nested chains of the same claims, which count once towards a length.
    pub identity: u64,
}

impl Inference {
    /// The memory that it holds, or more where it shares some.
    pub fn bytes(&self) -> usize {
        let lines = self.nested.iter().flat_map(|argument| &argument.branches).flatten();
        let inner = lines
            .map(|line| 2 * size_of::<Line>() + line.inference.as_ref().map_or(0, |inner| inner.bytes()));
        size_of::<Inference>() + inner.sum::<usize>()
    }

    pub fn nesting(board: &Board, argument: Argument) -> Inference {
        let whole = |house| (house, board.places(house));
        let mut support: SmallVec<_> = argument.cases.map(whole).into_iter().collect();
        let mut identity = 0u64;
        for Line { node, inference } in argument.branches.iter().flatten() {
            identity =
                (identity.rotate_left(23) ^ node.claim.index() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            match node.why {
                Why::Last(house) => support.push(whole(house)),
                // The Explainer reads a cycle backwards too, and then counts these as strong.
                Why::Sees(_, house) if argument.conclusion.is_none() => support.push(whole(house)),
                _ => {}
            }
            for &(house, kept) in inference.iter().flat_map(|inference| &inference.support) {
                support.push((house, kept | board.places(house)));
            }
        }
        if support.len() > 32 {
            support.sort_unstable();
            support.dedup();
        }
        Inference {
            name: "chain",
            removed: argument.removed.clone(),
            support,
            nested: Some(argument),
            identity,
        }
    }
}
