//! Feeds boards to the lanes. The last few, which would leave most lanes idle, each go on alone.

use super::dispatch::Stacks;
use super::frame::Frame;
use super::head_start::HeadStart;
use super::lanes::Lanes;
use super::lone::{self, Squares};
use super::vector::{MAX_LANES, Vector, each};
use super::{Outcome, Task, Unfinished, Work};
use fearless_simd::Simd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The sweeps between looks at the bound on guesses and at the flags that cancel.
const CHECK_EVERY: u64 = 1024;
/// After so many solutions a lone board's count is worth all the lanes, and any board's is worth all threads.
const LONG_ALONE: u64 = 64;
const LONG: u64 = 1 << 13;

/// A source of boards that also takes their outcomes. It may have more boards once it has had those.
pub trait Feed {
    /// The next board, and a number for it. `sweeps` is how long the search has run.
    fn next<S: Simd>(&mut self, simd: S, sweeps: u64) -> Option<(usize, Frame)>;

    /// Whether a board is to have a head start.
    fn is_sparse(&self, board: usize) -> bool;

    /// The place for a board's first solution, if that is wanted.
    fn first_solution(&mut self, board: usize) -> Option<&mut [u8; 81]>;

    fn finish(&mut self, board: usize, outcome: Outcome<()>);
}

/// What a board's search has found so far.
#[derive(Clone, Copy, Default)]
struct Tally {
    board: usize,
    count: u64,
    /// The guesses up to the first solution, and the work up to the latest of the first two.
    first_guesses: u64,
    work: Work,
}

impl Tally {
    #[inline(always)]
    fn add_solution(&mut self, work: Work) {
        self.count += 1;
        if self.count == 1 {
            self.first_guesses = work.guesses;
        }
        if self.count <= 2 {
            self.work = work;
        }
    }
}

/// A long count that was broken off. The board's outcome has the solutions so far.
pub struct Uncounted {
    pub board: usize,
    /// What is left to search, with the next branch first.
    pub branches: Vec<Frame>,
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
    type Output = Vec<Uncounted>;

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(mut self, simd: S, stacks: &mut Stacks) -> Vec<Uncounted> {
        let mut lanes = Lanes::<S, V>::new(simd, &mut stacks.lanes);
        let mut head_start = HeadStart::<V>::new();
        let mut tallies = [Tally::default(); MAX_LANES];
        let (mut uncounted, mut next_check) = (Vec::new(), CHECK_EVERY);
        loop {
            for lane in each(lanes.idle()) {
                let Some(board) = head_start.fill(simd, self.feed, &mut lanes, lane) else { break };
                (tallies[lane].board, tallies[lane].count) = (board, 0);
            }
            if lone::are_few(lanes.busy().count_ones() as usize, V::LEN) {
                let Some(lane) = each(lanes.busy()).next() else { return uncounted };
                let work = lanes.work(lane);
                stacks.lone.clear();
                stacks.lone.extend(lanes.hand_over(lane).map(|frame| Squares::new(&frame)));
                uncounted.extend(self.finish_alone(simd, tallies[lane], work, &mut stacks.lone));
                continue;
            }
            let stops = lanes.step();
            let mut done = stops.exhausted;
            for lane in each(stops.solved | stops.twins) {
                let tally = &mut tallies[lane];
                tally.add_solution(lanes.work(lane));
                if tally.count == 1
                    && let Some(digits) = self.feed.first_solution(tally.board)
                {
                    lanes.solution(lane, digits);
                }
                tally.count += u64::from(stops.twins >> lane & 1);
                if tally.count >= self.limit || !lanes.backtrack(lane) {
                    done |= 1 << lane;
                } else if tally.count == 2 {
                    lanes.only_count(lane);
                } else if tally.count >= LONG {
                    uncounted.push(Uncounted {
                        board: tally.board,
                        branches: lanes.hand_over(lane).rev().collect(),
                    });
                    done |= 1 << lane;
                }
            }
            if lanes.clock() >= next_check {
                if self.cancelled.iter().any(|flag| flag.load(Relaxed)) {
                    return uncounted;
                }
                next_check = lanes.clock() + CHECK_EVERY;
                for lane in each(lanes.busy()).filter(|&lane| tallies[lane].count < 2) {
                    done |= u32::from(lanes.work(lane).guesses > self.most_guesses) << lane;
                }
            }
            for lane in each(done) {
                lanes.stop(lane);
                self.finish(&tallies[lane], lanes.work(lane));
            }
        }
    }
}

impl<F: Feed> Search<'_, F> {
    #[inline(always)]
    fn finish_alone<S: Simd>(
        &mut self,
        simd: S,
        mut tally: Tally,
        mut work: Work,
        branches: &mut Vec<Squares>,
    ) -> Option<Uncounted> {
        let mut uncounted = None;
        while tally.count < self.limit {
            if tally.count >= LONG_ALONE {
                let branches = branches.iter().rev().map(Squares::frame).collect();
                uncounted = Some(Uncounted { board: tally.board, branches });
                break;
            }
            let most_guesses = if tally.count < 2 { self.most_guesses } else { u64::MAX };
            let Some(solution) = lone::next_solution(simd, branches, &mut work, most_guesses) else { break };
            tally.add_solution(work);
            if tally.count == 1
                && let Some(digits) = self.feed.first_solution(tally.board)
            {
                solution.solution(simd, digits);
            }
        }
        self.finish(&tally, work);
        uncounted
    }

    /// Gives the feed a board's outcome. `work` is all that was done on it.
    #[inline(always)]
    fn finish(&mut self, tally: &Tally, work: Work) {
        let work = if tally.count >= 2 { tally.work } else { work };
        let mut outcome = Outcome { count: tally.count.min(self.limit), work, first: (), unfinished: None };
        if work.guesses > self.most_guesses {
            // How far the search ran past the bound depends on the neighbours, so none of that may show.
            outcome.count = u64::from(tally.count > 0 && tally.first_guesses <= self.most_guesses);
            outcome.work = Work { guesses: self.most_guesses + 1, sweeps: 0 };
            outcome.unfinished = Some(Unfinished::GaveUp);
        }
        self.feed.finish(tally.board, outcome);
    }
}
