//! What follows from one assumption, breadth first. The first way to a claim is the one that counts.

use super::argument::{Inference, Line};
use super::board::{Board, CANDIDATES, Candidate, Claim, House, houses, members};
use std::ops::Range;
use std::rc::Rc;

/// Which links a trace may use.
#[derive(Clone)]
pub struct Rules {
    /// Which of a candidate's four houses turn others off when it is on.
    pub weak: Range<usize>,
    /// Which of them turn their last candidate on.
    pub strong: Range<usize>,
}

impl Rules {
    pub const X: Rules = Rules { weak: 1..4, strong: 1..4 };
    pub const Y: Rules = Rules { weak: 0..4, strong: 0..1 };
    pub const XY: Rules = Rules { weak: 0..4, strong: 0..4 };
}

#[derive(Clone, Copy)]
pub enum Why {
    Assumed,
    /// It shares the house with this candidate, which is on.
    Sees(Candidate, House),
    /// The rest of the house is off.
    Last(House),
    /// By the trace's inference of this number.
    Inferred(u16),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub claim: Claim,
    pub why: Why,
    /// The claims on one path from the assumption to here. It rests on at least so many.
    pub depth: u16,
}

pub struct Trace {
    pub nodes: Vec<Node>,
    /// Each claim's node, counting from 1.
    numbers: [u16; 2 * CANDIDATES],
    inferences: Vec<Rc<Inference>>,
    /// The first node whose consequences are still to be drawn, if it is off.
    next: usize,
    /// A claim whose opposite has followed too.
    pub clash: Option<Claim>,
}

impl Trace {
    pub fn new() -> Box<Trace> {
        let nodes = Vec::with_capacity(128);
        Box::new(Trace { nodes, numbers: [0; 2 * CANDIDATES], inferences: Vec::new(), next: 0, clash: None })
    }

    #[inline]
    pub fn node(&self, claim: Claim) -> Option<&Node> {
        self.nodes.get(usize::from(self.numbers[claim.index()]).wrapping_sub(1))
    }

    #[inline]
    pub fn has(&self, claim: Claim) -> bool {
        self.numbers[claim.index()] != 0
    }

    #[inline]
    fn add(&mut self, claim: Claim, why: Why, depth: u16) -> bool {
        let new = !self.has(claim);
        // Whether it is new cannot be predicted, so it is always added, and dropped again if it is not.
        self.nodes.push(Node { claim, why, depth });
        self.numbers[claim.index()] |= u16::from(new) * self.nodes.len() as u16;
        self.nodes.truncate(self.nodes.len() - usize::from(!new));
        new
    }

    fn restart(&mut self, assumption: Claim) {
        self.nodes.drain(..).for_each(|node| self.numbers[node.claim.index()] = 0);
        self.inferences.clear();
        self.next = 0;
        self.clash = None;
        self.add(assumption, Why::Assumed, 1);
    }

    /// Follows the links of a board that does not change, past any clash, as far as `deepest` or the `goal`.
    pub fn follow_static(
        &mut self,
        board: &Board,
        assumption: Claim,
        rules: &Rules,
        deepest: u32,
        goal: Option<Claim>,
    ) {
        self.restart(assumption);
        let mut next = 0;
        while let Some(&Node { claim, depth, .. }) = self.nodes.get(next)
            && u32::from(depth) < deepest
            && !goal.is_some_and(|goal| self.has(goal))
        {
            next += 1;
            let candidate = claim.candidate();
            if claim.is_on() {
                for &(house, bit) in &houses(candidate)[rules.weak.clone()] {
                    for other in members(house, board.places(house) & !bit) {
                        self.add(Claim::off(other), Why::Sees(candidate, house), depth + 1);
                    }
                }
            } else {
                for &place in &houses(candidate)[rules.strong.clone()] {
                    if let Some(partner) = board.partner(place) {
                        self.add(Claim::on(partner), Why::Last(place.0), depth + 1);
                    }
                }
            }
        }
    }

    /// Follows links up to the first clash. Where they run out, `infer` may turn more candidates off.
    pub fn follow_dynamic(
        &mut self,
        board: &Board,
        assumption: Claim,
        rules: &Rules,
        mut infer: impl FnMut(&Board) -> Option<Rc<[Rc<Inference>]>>,
    ) {
        self.restart(assumption);
        let mut board = board.clone();
        self.clash = self.spread(&board, 0, rules).and_then(|()| self.settle(&mut board, rules)).err();
        while self.clash.is_none()
            && let Some(inferences) = infer(&board)
        {
            for inference in inferences.iter() {
                let why = Why::Inferred(self.inferences.len() as u16);
                inference.removed.iter().for_each(|&removed| _ = self.add(Claim::off(removed), why, 2));
                self.inferences.push(inference.clone());
            }
            self.clash = self.settle(&mut board, rules).err();
        }
    }

    /// Turns off what the nodes from `first` on exclude.
    #[inline]
    fn spread(&mut self, board: &Board, first: usize, rules: &Rules) -> Result<(), Claim> {
        for index in first..self.nodes.len() {
            let Node { claim, depth, .. } = self.nodes[index];
            if !claim.is_on() {
                continue;
            }
            for &(house, bit) in &houses(claim.candidate())[rules.weak.clone()] {
                for other in members(house, board.places(house) & !bit) {
                    self.add(Claim::off(other), Why::Sees(claim.candidate(), house), depth + 1);
                    if self.has(Claim::on(other)) {
                        return Err(Claim::on(other));
                    }
                }
            }
        }
        Ok(())
    }

    fn settle(&mut self, board: &mut Board, rules: &Rules) -> Result<(), Claim> {
        while let Some(&Node { claim, depth, .. }) = self.nodes.get(self.next) {
            self.next += 1;
            if claim.is_on() {
                continue;
            }
            let first = self.nodes.len();
            board.remove(claim.candidate());
            for &place in &houses(claim.candidate())[rules.strong.clone()] {
                if let Some(last) = board.partner(place) {
                    self.add(Claim::on(last), Why::Last(place.0), depth + 1);
                    if self.has(Claim::off(last)) {
                        return Err(Claim::on(last));
                    }
                }
            }
            self.spread(board, first, rules)?;
        }
        Ok(())
    }

    pub fn inference(&self, node: &Node) -> Option<&Rc<Inference>> {
        if let Why::Inferred(index) = node.why { Some(&self.inferences[usize::from(index)]) } else { None }
    }

    /// Visits a claim that has followed, and all that it rests on, last first.
    #[inline]
    pub fn ancestors(&self, board: &Board, claim: Claim, mut visit: impl FnMut(&Node)) {
        let mut wanted = [0u64; (2 * CANDIDATES).div_ceil(64)];
        let want = |wanted: &mut [u64], claim: Claim| {
            let index = usize::from(self.numbers[claim.index()]) - 1;
            wanted[index / 64] |= 1 << (index % 64);
        };
        want(&mut wanted, claim);
        for word in (0..self.nodes.len().div_ceil(64)).rev() {
            while let Some(bit) = wanted[word].checked_ilog2() {
                wanted[word] ^= 1 << bit;
                let node = &self.nodes[word * 64 + bit as usize];
                visit(node);
                node.parents(board, self.inference(node), |parent| want(&mut wanted, parent));
            }
        }
    }

    /// The lines that lead to a claim that has followed.
    pub fn branch(&self, board: &Board, claim: Claim) -> Vec<Line> {
        let mut lines = Vec::with_capacity(12);
        self.ancestors(board, claim, |node| {
            lines.push(Line { node: *node, inference: self.inference(node).cloned() })
        });
        lines.reverse();
        lines
    }
}

impl Node {
    /// Visits the claims that it follows from, given the board on which the assumption was made.
    #[inline]
    pub fn parents(&self, board: &Board, inference: Option<&Rc<Inference>>, mut visit: impl FnMut(Claim)) {
        match self.why {
            Why::Assumed => {}
            Why::Sees(candidate, _) => visit(Claim::on(candidate)),
            Why::Last(house) => board
                .members(house)
                .filter(|&other| other != self.claim.candidate())
                .map(Claim::off)
                .for_each(visit),
            Why::Inferred(_) => {
                for &(house, kept) in inference.iter().flat_map(|inference| &inference.support) {
                    members(house, board.places(house) & !kept).map(Claim::off).for_each(&mut visit);
                }
            }
        }
    }
}
