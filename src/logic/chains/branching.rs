//! Chains of several branches: contradictions, and claims that follow in every case.

use super::argument::{Form, Rank};
use super::board::{Board, CANDIDATES, Candidate, Claim, House, Set, houses, several, two};
use super::keeper::Keeper;
use super::nesting::Nesting;
use super::reach::Reach;
use super::trace::{Rules, Trace};
use smallvec::SmallVec;

const NISHIO: u8 = 75;
const MULTIPLE: u8 = 80;
const DYNAMIC: u8 = 85;

/// The length of an argument whose branches end in these claims.
fn length<'a>(board: &Board, ends: impl Iterator<Item = (&'a Trace, Claim)>) -> u32 {
    let mut length = 0;
    let mut counted = SmallVec::<[u64; 32]>::new();
    for (trace, claim) in ends {
        trace.ancestors(board, claim, |node| {
            length += 1;
            if let Some(inference) = trace.inference(node)
                && let Some(nested) = &inference.nested
                && !counted.contains(&inference.identity)
            {
                counted.push(inference.identity);
                length += nested.rank.length;
            }
        });
    }
    length
}

fn contradiction(board: &Board, base: u8, trace: &Trace) -> Option<Rank> {
    let ends = [trace.clash?, trace.clash?.opposite()];
    Some(Rank::new(base, length(board, ends.into_iter().map(|end| (trace, end))), Form::Contradiction))
}

fn offer_contradiction(board: &Board, base: u8, trace: &Trace, keeper: &mut impl Keeper) {
    if let (Some(clash), Some(rank)) = (trace.clash, contradiction(board, base, trace)) {
        let branches = || [clash, clash.opposite()].map(|end| trace.branch(board, end)).into();
        keeper.offer(board, rank, trace.nodes[0].claim.opposite(), None, branches);
    }
}

/// Offers what follows in all the traces, one of whose assumptions must hold.
fn offer_common(board: &Board, base: u8, cases: Option<House>, traces: &[&Trace], keeper: &mut impl Keeper) {
    let form = match cases {
        None => Form::Double,
        Some(0..81) => Form::Cell,
        Some(_) => Form::Region,
    };
    let Some(least) = traces.iter().min_by_key(|trace| trace.nodes.len()) else { return };
    for claim in least.nodes.iter().map(|node| node.claim) {
        let Some(depths) = traces.iter().map(|trace| Some(u32::from(trace.node(claim)?.depth))).sum() else {
            continue;
        };
        if keeper.wants_claim(board, Rank::new(base, depths, form), claim) {
            let rank = Rank::new(base, length(board, traces.iter().map(|&trace| (trace, claim))), form);
            keeper.offer(board, rank, claim, cases, || {
                traces.iter().map(|trace| trace.branch(board, claim)).collect()
            });
        }
    }
}

/// The houses whose cases are taken at a candidate: the units that it begins, and the cell that it ends.
fn houses_at(board: &Board, candidate: Candidate) -> impl Iterator<Item = House> {
    let [(cell, bit), units @ ..] = *houses(candidate);
    let units = units
        .into_iter()
        .filter(|&(house, bit)| board.places(house) & (bit - 1) == 0 && board.places(house) != bit);
    units.map(|(house, _)| house).chain(Some(cell).filter(|&cell| board.places(cell) < bit * 2))
}

/// The trace of each candidate being on, made when it is first needed.
struct Traces(Vec<Option<Box<Trace>>>);

impl Traces {
    fn new() -> Traces {
        Traces((0..CANDIDATES).map(|_| None).collect())
    }

    fn of(&mut self, candidate: Candidate, follow: impl FnOnce(&mut Trace, Claim)) -> &Trace {
        self.0[usize::from(candidate)].get_or_insert_with(|| {
            let mut trace = Trace::new();
            follow(&mut trace, Claim::on(candidate));
            trace
        })
    }

    fn of_house(
        &mut self,
        board: &Board,
        house: House,
        mut follow: impl FnMut(&mut Trace, Claim),
    ) -> SmallVec<[&Trace; 9]> {
        board.members(house).for_each(|member| _ = self.of(member, &mut follow));
        board.members(house).filter_map(|member| self.0[usize::from(member)].as_deref()).collect()
    }
}

pub fn nishio(board: &Board, keeper: &mut impl Keeper) {
    let mut trace = Trace::new();
    for assumption in board
        .open_candidates()
        .into_iter()
        .flat_map(|candidate| [Claim::on(candidate), Claim::off(candidate)])
    {
        trace.follow_dynamic(board, assumption, &Rules::X, |_| None);
        offer_contradiction(board, NISHIO, &trace, keeper);
    }
}

/// `reach` is that of all links from the open `candidates`, with what each turns off.
pub fn multiple(board: &Board, candidates: &[Candidate], reach: &Reach, keeper: &mut impl Keeper) {
    let mut open = Set::default();
    let mut offs = [&Set::NONE; CANDIDATES];
    for (&candidate, its_offs) in candidates.iter().zip(&reach.offs) {
        open.insert(candidate);
        offs[usize::from(candidate)] = its_offs;
    }
    let mut fruitful = Vec::new();
    for house in board.houses_where(0..324, |places| several(places) & !two(places)) {
        let mut common = open;
        board.members(house).for_each(|member| common &= offs[usize::from(member)]);
        if !common.is_empty() {
            fruitful.push(house);
        }
    }
    if fruitful.is_empty() {
        return;
    }
    let mut traces = Traces::new();
    // The Explainer passes over cells of two candidates, and with them the units that they begin.
    let sources = candidates.iter().filter(|&&candidate| !two(board.places(candidate / 9)));
    for house in sources.flat_map(|&source| houses_at(board, source)).filter(|house| fruitful.contains(house))
    {
        let deepest = keeper.longest(MULTIPLE);
        let traces = traces
            .of_house(board, house, |trace, on| trace.follow_static(board, on, &Rules::XY, deepest, None));
        offer_common(board, MULTIPLE, Some(house), &traces, keeper);
    }
}

/// Dynamic chains, whose links may be inferences up to `level`.
pub fn dynamic(board: &Board, level: u8, keeper: &mut impl Keeper, nesting: &mut Nesting) {
    let base = DYNAMIC + 5 * level;
    let cancelled = nesting.cancelled;
    let mut follow = |trace: &mut Trace, assumption| {
        trace.follow_dynamic(board, assumption, &Rules::XY, |board| nesting.infer(board, level))
    };
    let candidates = board.open_candidates();
    let candidates = || candidates.iter().copied().take_while(|_| !cancelled());
    let mut traces = Traces::new();
    // Most steps are of this form, and if some are free there is no need to look for the others.
    if keeper.is_free(base) {
        for candidate in candidates() {
            if let Some(rank) = contradiction(board, base, traces.of(candidate, &mut follow))
                && keeper.is_free(rank.tenths)
            {
                keeper.expect(rank, candidate);
            }
        }
        if keeper.is_content() {
            return;
        }
    }
    let mut off = Trace::new();
    for candidate in candidates() {
        let on = traces.of(candidate, &mut follow);
        offer_contradiction(board, base, on, keeper);
        follow(&mut off, Claim::off(candidate));
        offer_contradiction(board, base, &off, keeper);
        if !two(board.places(candidate / 9)) {
            offer_common(board, base, None, &[on, &off], keeper);
        }
        for house in houses_at(board, candidate) {
            offer_common(board, base, Some(house), &traces.of_house(board, house, &mut follow), keeper);
        }
    }
}
