//! Feeds boards to the lanes, and gives each the answer that one lane alone would find.
//!
//! When the boards run out, idle lanes take over pending branches of those still being searched. The
//! lanes that share a board form a chain in search order, and their findings are added up in that
//! order, so neither the first solution nor the work counters depend on who helped.

use super::frame::Frame;
use super::lanes::{Lanes, Pending};
use super::vector::{LaneSet, MAX_LANES, Vector, each};
use super::{Outcome, Task, Unfinished, Work};
use crate::model::Grid;
use fearless_simd::Simd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{iter, mem};

/// The sweeps between looks at the bound on guesses and at the flags that cancel.
const CHECK_EVERY: u64 = 1024;

/// What one stretch of a board's search found.
#[derive(Clone, Copy)]
struct Tally {
    count: u64,
    first: Grid,
    /// The work up to the first solution and up to the second, or all of it if there was none.
    work: [Work; 2],
}

impl Tally {
    const NOTHING: Tally = Tally { count: 0, first: Grid::EMPTY, work: [Work::NONE; 2] };

    #[inline(always)]
    fn spend(&mut self, work: [Work; 2]) {
        if self.count == 0 {
            self.work[0] += work[0];
            self.work[1] += work[1];
        } else if self.count == 1 {
            self.work[1] += work[0];
        }
    }

    /// Adds the stretch that comes next in search order.
    fn append(&mut self, later: &Tally) {
        self.spend(later.work);
        if self.count == 0 {
            self.first = later.first;
        }
        self.count += later.count;
    }
}

/// A lane's part in a board.
#[derive(Clone, Copy)]
struct Share {
    board: usize,
    found: Tally,
    /// The lanes before and after it in the board's chain.
    before: Option<u8>,
    after: Option<u8>,
    /// What finished lanes found between this lane's stretch and the next lane's.
    beyond: Option<Tally>,
}

/// The lanes' shares, kept from call to call.
pub struct Shares([Share; MAX_LANES]);

impl Default for Shares {
    fn default() -> Self {
        Shares([Share { board: 0, found: Tally::NOTHING, before: None, after: None, beyond: None }; _])
    }
}

/// A source of boards that also takes their outcomes. It may have more boards once it has had those.
pub trait Feed {
    /// The next board, and a number for it. `sweeps` is how long the search has run.
    fn next<S: Simd>(&mut self, simd: S, sweeps: u64) -> Option<(usize, Frame)>;

    fn finish(&mut self, board: usize, outcome: Outcome);
}

/// Searches every board of a feed for up to `limit` solutions.
pub struct Search<'a, F> {
    pub feed: &'a mut F,
    pub limit: u64,
    pub most_guesses: u64,
    /// Once one of these is set the search ends, and the feed hears no more of its boards.
    pub cancelled: &'a [Arc<AtomicBool>],
}

impl<F: Feed> Task for Search<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(mut self, simd: S, pending: &mut Pending, shares: &mut Shares) {
        let mut lanes = Lanes::<S, V>::new(simd, pending);
        let mut next_check = CHECK_EVERY;
        loop {
            for lane in each(lanes.idle()) {
                let Some((board, frame)) = self.feed.next(simd, lanes.clock()) else { break };
                lanes.start(lane, &frame);
                shares.open(lane, board);
            }
            if lanes.busy() == 0 {
                return;
            }
            if lanes.idle() != 0 {
                shares.lend_idle_lanes(&mut lanes);
            }
            let stops = lanes.step();
            let (mut done, mut shared) = (stops.exhausted, false);
            for lane in each(stops.solved) {
                let share = &mut shares.0[lane];
                share.found.spend([lanes.collect_work(lane); 2]);
                if share.found.count == 0 {
                    share.found.first = lanes.solution(lane);
                }
                share.found.count += 1;
                shared |= share.before.is_some() || share.after.is_some() || share.beyond.is_some();
                done |= LaneSet::from(share.found.count >= self.limit || !lanes.backtrack(lane)) << lane;
            }
            if shared {
                done |= shares.surplus(lanes.busy(), self.limit);
            }
            if lanes.clock() >= next_check {
                if self.cancelled.iter().any(|flag| flag.load(Relaxed)) {
                    return;
                }
                next_check = lanes.clock() + CHECK_EVERY;
                for lane in each(lanes.busy()) {
                    shares.0[lane].found.spend([lanes.collect_work(lane); 2]);
                }
                done |= shares.overdrawn(lanes.busy(), self.limit, self.most_guesses);
            }
            for lane in each(done) {
                shares.0[lane].found.spend([lanes.collect_work(lane); 2]);
                lanes.stop(lane);
                self.close(shares, lane);
            }
        }
    }
}

impl<F: Feed> Search<'_, F> {
    /// Takes a lane out of its chain, leaving its findings to a neighbour or, if it was the last, to
    /// the board's outcome.
    #[inline(always)]
    fn close(&mut self, Shares(shares): &mut Shares, lane: usize) {
        let Share { board, found, before, after, beyond } = &mut shares[lane];
        if let Some(beyond) = beyond {
            found.append(beyond);
        }
        let (before, after) = (*before, *after);
        if before.is_none() && after.is_none() {
            let work = found.work[usize::from(self.limit > 1)];
            let count = found.count.min(self.limit);
            let mut outcome = Outcome { count, work, first: found.first, unfinished: None };
            if work.guesses > self.most_guesses {
                // How far the lanes ran past the bound depends on the neighbours, so none of that may show.
                outcome.count = u64::from(count > 0 && found.work[0].guesses <= self.most_guesses);
                outcome.work = Work { guesses: self.most_guesses + 1, sweeps: 0 };
                outcome.unfinished = Some(Unfinished::GaveUp);
            }
            self.feed.finish(*board, outcome);
            return;
        }
        let mut found = *found;
        if let Some(after) = after {
            let after = &mut shares[usize::from(after)];
            after.before = before;
            if before.is_none() {
                found.append(&after.found);
                after.found = found;
            }
        }
        if let Some(before) = before {
            let before = &mut shares[usize::from(before)];
            before.after = after;
            before.beyond.get_or_insert(Tally::NOTHING).append(&found);
        }
    }
}

impl Shares {
    #[inline(always)]
    fn open(&mut self, lane: usize, board: usize) {
        let share = &mut self.0[lane];
        (share.board, share.before, share.after, share.beyond) = (board, None, None, None);
        (share.found.count, share.found.work) = (0, [Work::NONE; 2]);
    }

    /// Gives each idle lane the last branch of a busy one, and the place just after it in its chain.
    #[inline(always)]
    fn lend_idle_lanes<S: Simd, V: Vector<S>>(&mut self, lanes: &mut Lanes<S, V>) {
        let mut idle = each(lanes.idle());
        for owner in each(lanes.busy()) {
            if lanes.depth(owner) == 0 {
                continue;
            }
            let Some(helper) = idle.next() else { return };
            let Some(branch) = lanes.take_last_branch(owner) else { continue };
            lanes.start(helper, &branch);
            self.open(helper, self.0[owner].board);
            let after = self.0[owner].after.replace(helper as u8);
            self.0[helper].beyond = mem::take(&mut self.0[owner].beyond);
            (self.0[helper].before, self.0[helper].after) = (Some(owner as u8), after);
            if let Some(after) = after {
                self.0[usize::from(after)].before = Some(helper as u8);
            }
        }
    }

    /// The lanes of each chain whose first lane alone shows that the board needs too many guesses.
    fn overdrawn(&self, busy: LaneSet, limit: u64, most_guesses: u64) -> LaneSet {
        let mut overdrawn = 0;
        for head in each(busy).filter(|&lane| self.0[lane].before.is_none()) {
            if self.0[head].found.work[usize::from(limit > 1)].guesses > most_guesses {
                let chain = iter::successors(Some(head), |&lane| self.0[lane].after.map(usize::from));
                chain.for_each(|lane| overdrawn |= 1 << lane);
            }
        }
        overdrawn
    }

    /// The lanes that can stop because their chain has reached the limit. Those that come before the
    /// second solution go on, since they decide the first solution and the work counters.
    fn surplus(&self, busy: LaneSet, limit: u64) -> LaneSet {
        let mut surplus = 0;
        for head in each(busy).filter(|&lane| self.0[lane].before.is_none()) {
            let (mut link, mut count, mut late) = (Some(head as u8), 0, 0);
            while let Some(lane) = link {
                let share = &self.0[usize::from(lane)];
                count += share.found.count;
                late |= LaneSet::from(count >= limit.min(2)) << lane;
                count += share.beyond.as_ref().map_or(0, |beyond| beyond.count);
                link = share.after;
            }
            if count >= limit {
                surplus |= late;
            }
        }
        surplus
    }
}
