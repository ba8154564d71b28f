//! Where static links lead, worked out for all candidates at once on sets of strong links. This is much
//! cheaper than tracing each candidate, and tells which are worth it.
//!
//! A house of two gives two strong links, each from one candidate being off to the other being on. A set of
//! them is `WORDS` words, in which the two are neighbours.

use super::board::{Board, CANDIDATES, Candidate, Set, houses, seen_by};
use super::trace::Rules;
use crate::model::bits;
use std::array::from_fn;

#[derive(Clone, Copy)]
struct Links<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Links<WORDS> {
    const NONE: Self = Links([0; WORDS]);

    fn or(self, other: Self) -> Self {
        Links(from_fn(|word| self.0[word] | other.0[word]))
    }

    fn without(self, other: Self) -> Self {
        Links(from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn meets(self, other: Self) -> bool {
        (0..WORDS).fold(0, |any, word| any | self.0[word] & other.0[word]) != 0
    }

    fn reversed(self) -> Self {
        const EVEN: u64 = u64::MAX / 3;
        Links(self.0.map(|word| (word & EVEN) << 1 | word >> 1 & EVEN))
    }

    fn insert(&mut self, link: usize) {
        self.0[link / 64] |= 1 << (link % 64);
    }

    fn contains(&self, link: usize) -> bool {
        self.0[link / 64] >> (link % 64) & 1 == 1
    }

    #[inline]
    fn pop(&mut self) -> Option<usize> {
        let first = (0..WORDS).rev().fold(0, |above, word| {
            if self.0[word] == 0 { 64 + above } else { self.0[word].trailing_zeros() as usize }
        });
        *self = Links(from_fn(|word| self.0[word] & !(u64::from(first / 64 == word) << (first % 64))));
        (first < 64 * WORDS).then_some(first)
    }
}

struct Graph<const WORDS: usize> {
    /// The links that each candidate sets off when it is on.
    starts: [Links<WORDS>; CANDIDATES],
    /// Those that each link sets off in turn, and those that it does in the end.
    next: Vec<Links<WORDS>>,
    closure: Vec<Links<WORDS>>,
}

impl<const WORDS: usize> Graph<WORDS> {
    /// Link `i` is from `ends[i]` to `ends[i ^ 1]`.
    fn link(&mut self, ends: &[Candidate], candidates: &[Candidate], rules: &Rules) {
        let mut in_house = [Links::NONE; 324];
        for (link, &from) in ends.iter().enumerate() {
            self.starts[usize::from(from)].insert(link);
            houses(from)[rules.weak.clone()]
                .iter()
                .for_each(|&(house, _)| in_house[usize::from(house)].insert(link));
        }
        for &candidate in candidates {
            let near = houses(candidate)
                .iter()
                .fold(Links::NONE, |near, &(house, _)| near.or(in_house[usize::from(house)]));
            let own = &mut self.starts[usize::from(candidate)];
            *own = near.without(*own);
        }
        self.next = (0..ends.len()).map(|link| self.starts[usize::from(ends[link ^ 1])]).collect();
        self.closure = self.next.clone();
        for link in 0..ends.len() {
            let mut all = self.next[link];
            let mut pending = all;
            while let Some(other) = pending.pop() {
                let more = self.closure[other];
                pending = if other < link { pending.without(more) } else { pending.or(more.without(all)) };
                all = all.or(more);
            }
            self.closure[link] = all;
        }
    }

    /// The fewest strong links by which a candidate turns itself off.
    #[inline]
    fn shortest(&self, candidate: Candidate) -> Option<u16> {
        let start = self.starts[usize::from(candidate)];
        let goal = start.reversed();
        let [mut all, mut pending] = [start; 2];
        while let Some(link) = pending.pop() {
            all = all.or(self.closure[link]);
            pending = pending.without(self.closure[link]);
        }
        if !all.meets(goal) {
            return None;
        }
        let [mut seen, mut level] = [start; 2];
        let mut count = 1;
        while !level.meets(goal) {
            let before = seen;
            for (word, &links) in level.0.iter().enumerate() {
                bits(links).for_each(|link| seen = seen.or(self.next[64 * word + link]));
            }
            level = seen.without(before);
            count += 1;
        }
        Some(count)
    }

    /// What each candidate turns off, and much that is off the board already.
    fn offs(&self, ends: &[Candidate], candidates: &[Candidate]) -> Vec<Set> {
        let mut after = Vec::with_capacity(ends.len());
        let gather = |after: &[Set], candidate: Candidate, mut pending: Links<WORDS>| {
            let mut offs = *seen_by(candidate);
            while let Some(link) = pending.pop() {
                if let Some(known) = after.get(link) {
                    offs |= known;
                    pending = pending.without(self.closure[link]);
                } else {
                    offs |= seen_by(ends[link ^ 1]);
                }
            }
            offs
        };
        for link in 0..ends.len() {
            after.push(gather(&after, ends[link ^ 1], self.closure[link]));
        }
        candidates
            .iter()
            .map(|&candidate| gather(&after, candidate, self.starts[usize::from(candidate)]))
            .collect()
    }
}

pub struct Reach {
    /// The candidates that turn themselves off.
    pub failing: Vec<Candidate>,
    /// For each of those, the fewest strong links that it takes, and 0 for the rest.
    pub shortest: [u16; CANDIDATES],
    /// The candidates that turn themselves on again.
    pub cycling: Set,
    /// If it was asked for and none fails, what each of the candidates turns off.
    pub offs: Vec<Set>,
}

impl Reach {
    /// `candidates` are those of the board's open cells.
    pub fn new(board: &Board, candidates: &[Candidate], rules: &Rules, with_offs: bool) -> Reach {
        let ends = board.pairs(rules.strong.contains(&0), rules.strong.contains(&1));
        let mut reach = Reach {
            failing: Vec::new(),
            shortest: [0; CANDIDATES],
            cycling: Set::default(),
            offs: Vec::new(),
        };
        let fill = match ends.len() {
            0..=64 => Reach::fill::<1>,
            65..=128 => Reach::fill::<2>,
            129..=192 => Reach::fill::<3>,
            _ => Reach::fill::<11>,
        };
        fill(&mut reach, &ends, candidates, rules, with_offs);
        reach
    }

    fn fill<const WORDS: usize>(
        &mut self,
        ends: &[Candidate],
        candidates: &[Candidate],
        rules: &Rules,
        with_offs: bool,
    ) {
        let mut graph =
            Graph::<WORDS> { starts: [Links::NONE; CANDIDATES], next: Vec::new(), closure: Vec::new() };
        graph.link(ends, candidates, rules);
        for &candidate in candidates {
            if let Some(count) = graph.shortest(candidate) {
                self.failing.push(candidate);
                self.shortest[usize::from(candidate)] = count;
            }
        }
        if !self.failing.is_empty() {
            let cycling = (0..ends.len()).filter(|&link| graph.closure[link].contains(link));
            cycling.for_each(|link| self.cycling.insert(ends[link ^ 1]));
        } else if with_offs {
            self.offs = graph.offs(ends, candidates);
        }
    }
}
