//! Cycles and forcing chains: one line of static links that comes back to where it began.

use super::argument::{Argument, Form, Keeper, Line, Rank, Removed};
use super::board::{Board, Candidate, Claim, House, Set, houses, members};
use super::reach::Reach;
use super::trace::{Node, Rules, Trace, Why};

struct Kind {
    form: Form,
    rules: Rules,
    cycle_base: u8,
    /// Links in cells alone cannot lead from a claim to its opposite.
    chain_base: Option<u8>,
}

const KINDS: [Kind; 3] = [
    Kind { form: Form::X, rules: Rules::X, cycle_base: 65, chain_base: Some(66) },
    Kind { form: Form::Y, rules: Rules::Y, cycle_base: 65, chain_base: None },
    Kind { form: Form::Xy, rules: Rules::XY, cycle_base: 70, chain_base: Some(70) },
];

pub fn search(board: &Board, reach: &Reach, keeper: &mut impl Keeper) {
    if reach.failing.is_empty() {
        return;
    }
    let mut trace = Trace::new();
    for kind in &KINDS {
        if keeper.longest(kind.cycle_base) == 0 {
            continue;
        }
        let narrower = (kind.form != Form::Xy).then(|| Reach::new(board, &kind.rules));
        let failing = &narrower.as_ref().unwrap_or(reach).failing;
        if !failing.is_empty() {
            board
                .open_candidates()
                .for_each(|source| kind.search_from(board, source, failing, &mut trace, keeper));
        }
    }
}

/// The candidates of the same digit that share a unit with this one, some of them twice.
fn peers(board: &Board, candidate: Candidate) -> impl Iterator<Item = Candidate> {
    houses(candidate)[1..].iter().flat_map(|&(house, bit)| members(house, board.places(house) & !bit))
}

fn shared_house(a: Candidate, b: Candidate, rules: &Rules) -> Option<House> {
    rules
        .weak
        .clone()
        .map(|kind| [a, b].map(|each| houses(each)[kind].0))
        .find(|[a, b]| a == b)
        .map(|[house, _]| house)
}

impl Kind {
    fn partners(&self, board: &Board, candidate: Candidate) -> impl Iterator<Item = (Candidate, House)> {
        houses(candidate)[self.rules.strong.clone()]
            .iter()
            .filter_map(|&place| Some((board.partner(place)?, place.0)))
    }

    /// Whatever such a chain removes is `failing`, so most sources need no trace.
    fn search_from(
        &self,
        board: &Board,
        source: Candidate,
        failing: &Set,
        trace: &mut Trace,
        keeper: &mut impl Keeper,
    ) {
        let shortest = Rank::new(self.cycle_base, 4, self.form);
        let wanted = |candidate| failing.contains(candidate) && keeper.wants(shortest, candidate);
        let may_cycle = self.partners(board, source).next().is_some() && peers(board, source).any(wanted);
        let may_be_off = self.chain_base.is_some() && wanted(source);
        let may_be_on = self.chain_base.is_some()
            && self.partners(board, source).any(|(partner, _)| failing.contains(partner))
            && board.removed_by(Claim::on(source)).any(wanted);
        if may_cycle || may_be_off {
            trace.follow_static(board, Claim::on(source), &self.rules, keeper.longest(self.cycle_base));
            if may_cycle {
                self.offer_cycles(board, source, trace, keeper);
            }
            self.offer_chain(board, Claim::off(source), trace, keeper);
        }
        if may_be_on {
            trace.follow_static(board, Claim::off(source), &self.rules, keeper.longest(self.cycle_base));
            self.offer_chain(board, Claim::on(source), trace, keeper);
        }
    }

    fn offer_chain(&self, board: &Board, claim: Claim, trace: &Trace, keeper: &mut impl Keeper) {
        if let (Some(base), Some(node)) = (self.chain_base, trace.node(claim)) {
            let rank = Rank::new(base, node.depth.into(), self.form);
            keeper.offer(board, rank, claim, None, || vec![trace.branch(board, claim)]);
        }
    }

    /// A cycle closes where something that is on sees a partner of the source.
    fn offer_cycles(&self, board: &Board, source: Candidate, trace: &Trace, keeper: &mut impl Keeper) {
        let partners: smallvec::SmallVec<[_; 4]> = self.partners(board, source).collect();
        for last in trace.nodes[1..].iter().filter(|node| node.claim.is_on()) {
            let seeing = last.claim.candidate();
            for &(partner, house) in partners.iter().filter(|(partner, _)| *partner != seeing) {
                let Some(shared) = shared_house(seeing, partner, &self.rules) else { continue };
                let closing = Node {
                    claim: Claim::off(partner),
                    why: Why::Sees(seeing, shared),
                    depth: last.depth + 1,
                };
                let mut claims = smallvec::SmallVec::<[Claim; 32]>::new();
                trace.ancestors(board, last.claim, |node| claims.push(node.claim));
                if claims.contains(&closing.claim) {
                    continue;
                }
                claims.push(closing.claim);
                let removed = removed_by_cycle(board, &claims);
                let rank = Rank::new(self.cycle_base, closing.depth.into(), self.form);
                if removed.iter().any(|&removed| keeper.wants(rank, removed)) {
                    keeper.keep(rank, &removed, || {
                        let back = Node {
                            claim: Claim::on(source),
                            why: Why::Last(house),
                            depth: closing.depth + 1,
                        };
                        let mut branch = trace.branch(board, last.claim);
                        branch.extend([closing, back].map(|node| Line { node, inference: None }));
                        Argument {
                            rank,
                            conclusion: None,
                            removed: removed.clone(),
                            cases: None,
                            branches: vec![branch],
                        }
                    });
                }
            }
        }
    }
}

/// Either all of a cycle's claims hold or all their opposites, so what sees one of each sort is off.
fn removed_by_cycle(board: &Board, claims: &[Claim]) -> Removed {
    let mut seen = [Set::default(); 2];
    let mut cells = 0u128;
    for claim in claims {
        cells |= 1 << (claim.candidate() / 9);
        peers(board, claim.candidate()).for_each(|peer| seen[usize::from(claim.is_on())].insert(peer));
    }
    let [mut both, others] = seen;
    both &= &others;
    both.iter().filter(|candidate| cells >> (candidate / 9) & 1 == 0).collect()
}
