//! Depth-first search in every lane at once. Callers decide what the lanes work on.

use super::Work;
use super::branch::Choices;
use super::frame::Frame;
use super::propagate::{SWEEPS, Verdict, round};
use super::tiles::flip;
use super::twins::twins;
use super::vector::{LaneSet, MAX_LANES, Vector, each};
use fearless_simd::Simd;

/// The branches that a lane has yet to try. Frames are overwritten in place, and never moved.
#[derive(Default)]
pub struct Branches {
    frames: Vec<Frame>,
    /// How many of the frames wait. The last of those is the next to try.
    waiting: usize,
}

impl Branches {
    #[inline(always)]
    fn push(&mut self) -> &mut Frame {
        if self.waiting == self.frames.len() {
            self.frames.resize(self.frames.len() + 32, Frame([0; 81]));
        }
        self.waiting += 1;
        &mut self.frames[self.waiting - 1]
    }
}

pub type Pending = [Branches; MAX_LANES];

/// The lanes that stopped in a step, and wait for the caller.
pub struct Stops {
    /// Lanes that hold a solution.
    pub solved: LaneSet,
    /// Counting lanes that hold a board with exactly two solutions.
    pub twins: LaneSet,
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
    /// The lanes whose solutions are only counted.
    counting: LaneSet,
    /// The sweeps run so far, and what that was when each lane started.
    clock: u64,
    since: [u64; MAX_LANES],
    guesses: [u64; MAX_LANES],
}

impl<'a, S: Simd, V: Vector<S>> Lanes<'a, S, V> {
    #[inline(always)]
    pub fn new(simd: S, pending: &'a mut Pending) -> Self {
        let (cells, choices) = ([V::splat(simd, 0); 81], Choices::none(simd));
        let (since, guesses) = ([0; MAX_LANES], [0; MAX_LANES]);
        Lanes { simd, cells, choices, pending, busy: 0, counting: 0, clock: 0, since, guesses }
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
        self.pending[lane].waiting = 0;
        (self.since[lane], self.guesses[lane]) = (self.clock, 0);
        self.busy |= 1 << lane;
    }

    /// Counts sweeps that a lane's board had before it started.
    #[inline(always)]
    pub fn add_sweeps(&mut self, lane: usize, sweeps: u64) {
        self.since[lane] = self.since[lane].wrapping_sub(sweeps);
    }

    #[inline(always)]
    pub fn stop(&mut self, lane: usize) {
        self.busy &= !(1 << lane);
        self.counting &= self.busy;
    }

    /// Lets a busy lane stop at two solutions that it has not told apart.
    #[inline(always)]
    pub fn only_count(&mut self, lane: usize) {
        self.counting |= 1 << lane;
    }

    /// Moves a lane on to its next branch, if it has one.
    #[inline(always)]
    pub fn backtrack(&mut self, lane: usize) -> bool {
        let Branches { frames, waiting } = &mut self.pending[lane];
        let Some(next) = waiting.checked_sub(1) else { return false };
        *waiting = next;
        frames[next].write(&mut self.cells, lane);
        true
    }

    /// Stops a lane, and gives all that it has yet to search, with the next branch last.
    #[inline(always)]
    pub fn hand_over(&mut self, lane: usize) -> impl DoubleEndedIterator<Item = Frame> {
        self.stop(lane);
        let Branches { frames, waiting } = &self.pending[lane];
        frames[..*waiting].iter().copied().chain([Frame::read(&self.cells, lane)])
    }

    #[inline(always)]
    pub fn solution(&self, lane: usize, digits: &mut [u8; 81]) {
        Frame::read(&self.cells, lane).solution(self.simd, digits);
    }

    /// The work that a lane has done since it started.
    #[inline(always)]
    pub fn work(&self, lane: usize) -> Work {
        Work { guesses: self.guesses[lane], sweeps: self.clock.wrapping_sub(self.since[lane]) }
    }

    /// Sweeps until some lane can deduce no more, then guesses or backtracks in each such lane.
    /// At least one lane must be busy.
    #[inline(always)]
    pub fn step(&mut self) -> Stops {
        let (Verdict { solved, mut dead, stuck, .. }, twins) = self.deduce();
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
        Stops { solved, twins, exhausted }
    }

    /// The vector half of a step, compiled once for all callers. It also gives the twins.
    #[inline(never)]
    fn deduce(&mut self) -> (Verdict, LaneSet) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                flip(simd, &mut self.cells);
                let stops = loop {
                    self.clock += SWEEPS;
                    let mut verdict = round(simd, &mut self.cells, self.busy);
                    let open = self.counting & !(verdict.solved | verdict.dead);
                    let twins = if open == 0 { 0 } else { twins(simd, &self.cells, open) };
                    verdict.stuck &= !twins;
                    verdict.stuck = self.choices.choose(simd, &self.cells, &verdict);
                    if verdict.solved | verdict.dead | verdict.stuck | twins != 0 {
                        break (verdict, twins);
                    }
                };
                flip(simd, &mut self.cells);
                stops
            },
        )
    }
}
