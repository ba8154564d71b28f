//! A chain that has been found, what it is worth, and which of many to keep.

use super::board::{Board, CANDIDATES, Candidate, Claim, House, Set};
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
fn longest_for(tenths: u8) -> u32 {
    ((4 + 2 * u32::from(tenths % 2)) << (tenths / 2).min(24)) + 2
}

impl Rank {
    const WORST: Rank = Rank { tenths: u8::MAX, length: u32::MAX, form: Form::Contradiction };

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

/// Takes the arguments of a search, and tells it which are no longer worth finding.
pub trait Keeper {
    /// No longer argument of this base rating is wanted.
    fn longest(&self, base: u8) -> u32;
    fn wants(&self, rank: Rank, removed: Candidate) -> bool;
    /// Takes an argument that is wanted for something that it removes, and builds it if it needs to.
    fn keep(&mut self, rank: Rank, removed: &[Candidate], build: impl FnOnce() -> Argument);

    /// Learns that there is an argument of this rank, so that none that is worse need be traced.
    fn expect(&mut self, rank: Rank, removed: Candidate);

    /// Whether an argument of this rating is as good as any other.
    fn is_free(&self, _tenths: u8) -> bool {
        false
    }

    /// Whether it has such an argument.
    fn is_content(&self) -> bool {
        false
    }

    fn wants_claim(&self, board: &Board, rank: Rank, claim: Claim) -> bool {
        board.removed_by(claim).any(|removed| self.wants(rank, removed))
    }

    fn offer(
        &mut self,
        board: &Board,
        rank: Rank,
        claim: Claim,
        cases: Option<House>,
        branches: impl FnOnce() -> Vec<Vec<Line>>,
    ) {
        if self.wants_claim(board, rank, claim) {
            let removed: Removed = board.removed_by(claim).collect();
            let build = || Argument {
                rank,
                conclusion: Some(claim),
                removed: removed.clone(),
                cases,
                branches: branches(),
            };
            self.keep(rank, &removed, build);
        }
    }
}

/// Keeps all that is removed by arguments rated up to `free`, and while there is none, the easiest argument.
pub struct Easiest {
    free: u8,
    pub removed: Set,
    /// The rating of the hardest that added to `removed`.
    pub hardest: Option<u8>,
    pub best: Option<Argument>,
    expected: Rank,
}

impl Easiest {
    pub fn new(free: u8) -> Easiest {
        Easiest { free, removed: Set::default(), hardest: None, best: None, expected: Rank::WORST }
    }
}

impl Keeper for Easiest {
    fn is_free(&self, tenths: u8) -> bool {
        tenths <= self.free
    }

    fn is_content(&self) -> bool {
        self.hardest.is_some()
    }

    fn longest(&self, base: u8) -> u32 {
        let within = |tenths: u8| tenths.checked_sub(base).map_or(0, longest_for);
        match &self.best {
            _ if self.hardest.is_some() => within(self.free),
            Some(best) => within(best.rank.tenths).min(best.rank.length).max(within(best.rank.tenths - 1)),
            None => u32::MAX,
        }
    }

    fn wants(&self, rank: Rank, removed: Candidate) -> bool {
        if rank.tenths <= self.free {
            return !self.removed.contains(removed);
        }
        self.hardest.is_none()
            && rank <= self.expected
            && self.best.as_ref().is_none_or(|best| rank < best.rank)
    }

    fn keep(&mut self, rank: Rank, removed: &[Candidate], build: impl FnOnce() -> Argument) {
        if rank.tenths <= self.free {
            removed.iter().for_each(|&removed| self.removed.insert(removed));
            self.hardest = self.hardest.max(Some(rank.tenths));
        } else {
            self.best = Some(build());
        }
    }

    fn expect(&mut self, rank: Rank, removed: Candidate) {
        self.expected = self.expected.min(rank);
        if rank.tenths <= self.free {
            self.removed.insert(removed);
            self.hardest = self.hardest.max(Some(rank.tenths));
        }
    }
}

/// Keeps the easiest argument against each candidate.
pub struct Each {
    /// Each candidate's argument, counting from 1.
    numbers: [u32; CANDIDATES],
    arguments: Vec<Argument>,
    expected: [Rank; CANDIDATES],
}

impl Each {
    pub fn new() -> Each {
        Each { numbers: [0; CANDIDATES], arguments: Vec::new(), expected: [Rank::WORST; CANDIDATES] }
    }

    pub fn is_empty(&self) -> bool {
        self.arguments.is_empty()
    }

    /// Easiest first.
    pub fn into_inferences(self, board: &Board) -> Vec<Rc<Inference>> {
        let mut inferences: Vec<_> = (1..)
            .zip(self.arguments)
            .filter(|(number, argument)| {
                argument.removed.iter().any(|&removed| self.numbers[usize::from(removed)] == *number)
            })
            .map(|(_, argument)| Rc::new(Inference::nesting(board, argument)))
            .collect();
        inferences.sort_by_key(|inference| inference.nested.as_ref().map(|argument| argument.rank));
        inferences
    }
}

impl Keeper for Each {
    fn longest(&self, _: u8) -> u32 {
        u32::MAX
    }

    fn wants(&self, rank: Rank, removed: Candidate) -> bool {
        let index = (self.numbers[usize::from(removed)] as usize).wrapping_sub(1);
        rank <= self.expected[usize::from(removed)]
            && self.arguments.get(index).is_none_or(|known| rank < known.rank)
    }

    fn keep(&mut self, rank: Rank, removed: &[Candidate], build: impl FnOnce() -> Argument) {
        for &removed in removed {
            if self.wants(rank, removed) {
                self.numbers[usize::from(removed)] = self.arguments.len() as u32 + 1;
            }
        }
        self.arguments.push(build());
    }

    fn expect(&mut self, rank: Rank, removed: Candidate) {
        let expected = &mut self.expected[usize::from(removed)];
        *expected = rank.min(*expected);
    }
}
