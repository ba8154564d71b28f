//! Cycles and forcing chains: one line of static links that comes back to where it began.

use super::argument::{Argument, Form, Line, Rank, Removed};
use super::board::{Board, Candidate, Claim, House, Set, houses, members, seen_by};
use super::keeper::Keeper;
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

/// `reach` is that of all links, from the open `candidates`.
pub fn search(board: &Board, candidates: &[Candidate], reach: &Reach, keeper: &mut impl Keeper) {
    if reach.failing.is_empty() {
        return;
    }
    let [x, y, xy] = &KINDS;
    xy.expect(reach, keeper);
    let mut trace = Trace::new();
    for kind in [x, y] {
        if reach.failing.iter().any(|&failing| kind.may_remove(reach, failing, keeper))
            && (kind.chain_base.is_some() || !reach.cycling.is_empty())
        {
            kind.search(board, &Reach::new(board, candidates, &kind.rules, false), &mut trace, keeper);
        }
    }
    xy.search(board, reach, &mut trace, keeper);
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

    /// The rank of the shortest forcing chain that turns a candidate off.
    fn chain_against(&self, reach: &Reach, candidate: Candidate) -> Option<Rank> {
        let links = u32::from(reach.shortest[usize::from(candidate)]);
        self.chain_base.filter(|_| links > 0).map(|base| Rank::new(base, 2 * links + 2, self.form))
    }

    fn expect(&self, reach: &Reach, keeper: &mut impl Keeper) {
        for &failing in &reach.failing {
            self.chain_against(reach, failing).into_iter().for_each(|rank| keeper.expect(rank, failing));
        }
    }

    /// Whatever removes a candidate has as many strong links as its shortest forcing chain, or more.
    fn may_remove(&self, reach: &Reach, candidate: Candidate, keeper: &impl Keeper) -> bool {
        let links = u32::from(reach.shortest[usize::from(candidate)]);
        links > 0 && keeper.wants(Rank::new(self.cycle_base, 2 * links, self.form), candidate)
    }

    fn search(&self, board: &Board, reach: &Reach, trace: &mut Trace, keeper: &mut impl Keeper) {
        self.expect(reach, keeper);
        let mut sources = Set::default();
        for &failing in reach.failing.iter().filter(|&&failing| self.may_remove(reach, failing, keeper)) {
            let mut cycling = reach.cycling;
            cycling &= seen_by(failing);
            sources |= &cycling;
            board.members(failing / 9).for_each(|member| sources.insert(member));
        }
        sources.iter().for_each(|source| self.search_from(board, reach, source, trace, keeper));
    }

    fn search_from(
        &self,
        board: &Board,
        reach: &Reach,
        source: Candidate,
        trace: &mut Trace,
        keeper: &mut impl Keeper,
    ) {
        let may_cycle = reach.cycling.contains(source)
            && peers(board, source).any(|peer| self.may_remove(reach, peer, keeper));
        let off = self.chain_against(reach, source).filter(|&rank| keeper.wants(rank, source));
        if may_cycle {
            trace.follow_static(board, Claim::on(source), &self.rules, keeper.longest(self.cycle_base), None);
            self.offer_cycles(board, source, trace, keeper);
            self.offer_chain(board, Claim::off(source), trace, keeper);
        } else if let Some(rank) = off {
            trace.follow_static(board, Claim::on(source), &self.rules, rank.length, Some(Claim::off(source)));
            self.offer_chain(board, Claim::off(source), trace, keeper);
        }
        // A chain from off to on goes through a partner, and so is no shorter than one that turns that off.
        let on =
            self.partners(board, source).filter_map(|(partner, _)| self.chain_against(reach, partner)).min();
        if on.is_some_and(|rank| keeper.wants_claim(board, rank, Claim::on(source))) {
            trace.follow_static(
                board,
                Claim::off(source),
                &self.rules,
                keeper.longest(self.cycle_base),
                Some(Claim::on(source)),
            );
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
