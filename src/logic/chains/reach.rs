//! What each candidate turns off through static links, however many. This is much cheaper than tracing each,
//! and tells which are worth it.

use super::board::{Board, CANDIDATES, Candidate, Set, houses, members};
use super::trace::Rules;

pub struct Reach {
    slots: [u16; CANDIDATES],
    offs: Vec<Set>,
    /// The candidates that turn themselves off.
    pub failing: Set,
}

impl Reach {
    pub fn new(board: &Board, rules: &Rules) -> Reach {
        // What follows when the rest of a house of two is off is the same for every candidate that causes it.
        let candidates: Vec<Candidate> = board.open_candidates().collect();
        let mut slots = [0; CANDIDATES];
        (0..).zip(&candidates).for_each(|(slot, &candidate)| slots[usize::from(candidate)] = slot);
        let mut partners = Vec::with_capacity(candidates.len());
        for &candidate in &candidates {
            let mut found = ([0u16; 4], 0);
            for partner in
                houses(candidate)[rules.strong.clone()].iter().filter_map(|&place| board.partner(place))
            {
                found.0[found.1] = slots[usize::from(partner)];
                found.1 += 1;
            }
            partners.push(found);
        }
        let mut offs = vec![Set::default(); candidates.len()];
        let mut next = Vec::with_capacity(2048);
        let mut spans = Vec::with_capacity(candidates.len());
        for (&candidate, offs) in candidates.iter().zip(&mut offs) {
            let start = next.len();
            for &(house, bit) in &houses(candidate)[rules.weak.clone()] {
                for other in members(house, board.places(house) & !bit) {
                    offs.insert(other);
                    let (slots, count) = &partners[usize::from(slots[usize::from(other)])];
                    next.extend_from_slice(slots);
                    next.truncate(next.len() - 4 + count);
                }
            }
            spans.push(start..next.len());
        }
        let mut gather = |slot: usize| {
            let mut all = offs[slot];
            next[spans[slot].clone()].iter().for_each(|&next| all |= &offs[usize::from(next)]);
            std::mem::replace(&mut offs[slot], all) != all
        };
        let (mut linked, loose): (Vec<_>, Vec<_>) =
            (0..candidates.len()).partition(|&slot| partners[slot].1 > 0);
        while linked.iter().fold(false, |grew, &slot| gather(slot) | grew) {
            linked.reverse();
        }
        loose.into_iter().for_each(|slot| _ = gather(slot));
        let mut failing = Set::default();
        for (&candidate, offs) in candidates.iter().zip(&offs) {
            if offs.contains(candidate) {
                failing.insert(candidate);
            }
        }
        Reach { slots, offs, failing }
    }

    pub fn offs(&self, candidate: Candidate) -> &Set {
        &self.offs[usize::from(self.slots[usize::from(candidate)])]
    }
}
