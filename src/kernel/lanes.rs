//! Depth-first search in every lane at once. Callers decide what the lanes work on.

use super::Work;
use super::branch::Choices;
use super::frame::Frame;
use super::propagate::{SWEEPS, Verdict, round};
use super::tiles::flip;
use super::vector::{LaneSet, MAX_LANES, Vector, each};
use crate::model::Grid;
use fearless_simd::Simd;
use std::ops::Range;

/// The branches that a lane has yet to try. Frames are overwritten in place, and never moved.
#[derive(Default)]
pub struct Branches {
    frames: Vec<Frame>,
    /// The next to try is the last of these.
    waiting: Range<usize>,
}

impl Branches {
    #[inline(always)]
    fn push(&mut self) -> &mut Frame {
        if self.waiting.end == self.frames.len() {
            self.frames.resize(self.frames.len() + 32, Frame([0; 81]));
        }
        self.waiting.end += 1;
        &mut self.frames[self.waiting.end - 1]
    }
}

pub type Pending = [Branches; MAX_LANES];

/// The lanes that stopped in a step, and wait for the caller.
pub struct Stops {
    /// Lanes that hold a solution.
    pub solved: LaneSet,
    /// Lanes that have tried every branch.
    pub exhausted: LaneSet,
}

pub struct Lanes<'a, S, V> {
    simd: S,
    /// Each cell's candidates in every lane; flipped between steps, so that boards move cheaply.
    cells: [V; 81],
    choices: Choices<V>,
    pending: &'a mut Pending,
    busy: LaneSet,
    /// The sweeps run so far, and what that was when each lane's work was last collected.
    clock: u64,
    since: [u64; MAX_LANES],
    guesses: [u64; MAX_LANES],
}

impl<'a, S: Simd, V: Vector<S>> Lanes<'a, S, V> {
    #[inline(always)]
    pub fn new(simd: S, pending: &'a mut Pending) -> Self {
        let (cells, choices) = ([V::splat(simd, 0); 81], Choices::none(simd));
        let (since, guesses) = ([0; MAX_LANES], [0; MAX_LANES]);
        Lanes { simd, cells, choices, pending, busy: 0, clock: 0, since, guesses }
    }

    #[inline(always)]
    pub fn busy(&self) -> LaneSet {
        self.busy
    }

    #[inline(always)]
    pub fn idle(&self) -> LaneSet {
        !self.busy & (LaneSet::MAX >> (MAX_LANES - V::LEN))
    }

    /// The sweeps run so far.
    #[inline(always)]
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// Sets an idle lane to search a frame.
    #[inline(always)]
    pub fn start(&mut self, lane: usize, frame: &Frame) {
        frame.write(&mut self.cells, lane);
        self.pending[lane].waiting = 0..0;
        (self.since[lane], self.guesses[lane]) = (self.clock, 0);
        self.busy |= 1 << lane;
    }

    #[inline(always)]
    pub fn stop(&mut self, lane: usize) {
        self.busy &= !(1 << lane);
    }

    /// Moves a lane on to its next branch, if it has one.
    #[inline(always)]
    pub fn backtrack(&mut self, lane: usize) -> bool {
        let Branches { frames, waiting } = &mut self.pending[lane];
        let Some(next) = waiting.next_back() else { return false };
        frames[next].write(&mut self.cells, lane);
        true
    }

    /// How many branches a lane has yet to try.
    #[inline(always)]
    pub fn depth(&self, lane: usize) -> usize {
        self.pending[lane].waiting.len()
    }

    /// Takes away the branch that a lane would try last.
    #[inline(always)]
    pub fn take_last_branch(&mut self, lane: usize) -> Option<Frame> {
        let Branches { frames, waiting } = &mut self.pending[lane];
        waiting.next().map(|last| frames[last])
    }

    #[inline(always)]
    pub fn frame(&self, lane: usize) -> Frame {
        Frame::read(&self.cells, lane)
    }

    #[inline(always)]
    pub fn solution(&self, lane: usize) -> Grid {
        self.frame(lane).solution(self.simd)
    }

    /// The work that a lane has done since it started or was last asked.
    #[inline(always)]
    pub fn collect_work(&mut self, lane: usize) -> Work {
        let work = Work { guesses: self.guesses[lane], sweeps: self.clock - self.since[lane] };
        (self.since[lane], self.guesses[lane]) = (self.clock, 0);
        work
    }

    /// Sweeps until some lane can deduce no more, then guesses or backtracks in each such lane.
    /// At least one lane must be busy.
    #[inline(always)]
    pub fn step(&mut self) -> Stops {
        let Verdict { solved, mut dead, stuck, .. } = self.deduce();
        for lane in each(stuck) {
            match self.choices.cuts(lane) {
                Some(cuts) => {
                    self.pending[lane].push().fork(self.simd, &mut self.cells, lane, cuts);
                    self.guesses[lane] += 1;
                }
                None => dead |= 1 << lane,
            }
        }
        let mut exhausted = 0;
        for lane in each(dead) {
            exhausted |= LaneSet::from(!self.backtrack(lane)) << lane;
        }
        Stops { solved, exhausted }
    }

    /// The vector half of a step, compiled once for all callers. Its three sets are disjoint.
    #[inline(never)]
    fn deduce(&mut self) -> Verdict {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                flip(simd, &mut self.cells);
                let verdict = loop {
                    self.clock += SWEEPS;
                    let mut verdict = round(simd, &mut self.cells);
                    verdict.solved &= self.busy;
                    verdict.dead &= self.busy;
                    verdict.stuck &= self.busy & !(verdict.solved | verdict.dead);
                    verdict.stuck = self.choices.choose(simd, &self.cells, &verdict);
                    if verdict.solved | verdict.dead | verdict.stuck != 0 {
                        break verdict;
                    }
                };
                flip(simd, &mut self.cells);
                verdict
            },
        )
    }
}
