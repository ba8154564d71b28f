//! Which of the many arguments of a search to keep.

use super::argument::{Argument, Inference, Line, Rank, Removed, longest_for};
use super::board::{Board, CANDIDATES, Candidate, Claim, House, Set};
use std::rc::Rc;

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
