//! Depth-first search in every lane of some vectors.

use super::board::{Boards, Mask, SMALL};
use super::weights::Weights;
use crate::kernel::tiles::tile;
use crate::kernel::vector::{LaneSet, MAX_LANES, each};
use crate::model::{GridView, Size};
use fearless_simd::Level;
use std::mem;

/// Part of a board's search, outside the lanes.
pub struct Remainder<M> {
    /// Frames, end to end. The last is searched first.
    pub frames: Vec<M>,
    weights: Weights<M>,
}

/// What the lanes did in a step.
#[derive(Default)]
pub struct Events {
    /// Lanes that hold a solution, or a contradiction, and wait for the caller.
    pub solved: LaneSet,
    pub dead: LaneSet,
    pub guessed: LaneSet,
}

pub struct Lanes<M> {
    /// Boards whose boxes are higher than wide are transposed on their way in and out.
    size: Size,
    groups: Vec<Box<dyn Boards<M>>>,
    /// The lanes in a group.
    width: usize,
    /// For each lane, the frames that it has yet to try, end to end.
    stacks: [Vec<M>; MAX_LANES],
    last_guessed: [usize; MAX_LANES],
    /// Each lane's own weights or, in a large board's team, the one set that all share.
    weights: Vec<Weights<M>>,
    /// The lanes whose vectors do not have their latest weights.
    stale: LaneSet,
    /// For each row, column and box, the lanes of a group that have just failed in it.
    blamed: Vec<LaneSet>,
    busy: LaneSet,
    frame: Vec<M>,
    digits: Vec<u8>,
}

impl<M: Mask> Lanes<M> {
    /// One vector of idle lanes, for different boards.
    pub fn new(level: Level, size: Size) -> Self {
        let groups = vec![M::boards(level, size)];
        let width = groups[0].lanes();
        Lanes {
            size,
            groups,
            width,
            stacks: Default::default(),
            last_guessed: [0; _],
            weights: vec![Weights::default(); width],
            stale: 0,
            blamed: vec![0; 3 * size.side()],
            busy: 0,
            frame: vec![M::of(0); size.cells().next_multiple_of(tile::<M>())],
            digits: vec![0; size.cells()],
        }
    }

    /// The lanes of a team, the first of which goes on with a search.
    pub fn team(level: Level, size: Size, Remainder { frames, mut weights }: Remainder<M>) -> Self {
        weights.prepare(size);
        let sets = if size.side() > SMALL { 1 } else { M::TEAM };
        let mut lanes =
            Lanes { weights: vec![weights; sets], stale: LaneSet::MAX, ..Lanes::new(level, size) };
        lanes.groups.resize_with(M::TEAM / lanes.width, || M::boards(level, size));
        lanes.stacks[0] = frames;
        lanes.busy = lanes.backtrack(0).into();
        lanes
    }

    pub fn busy(&self) -> LaneSet {
        self.busy
    }

    pub fn idle(&self) -> LaneSet {
        !self.busy & (LaneSet::MAX >> (MAX_LANES - self.groups.len() * self.width))
    }

    /// A lane's group, and its place there.
    #[inline]
    fn locate(&self, lane: usize) -> (usize, usize) {
        (lane >> self.width.trailing_zeros(), lane & (self.width - 1))
    }

    fn shares_weights(&self) -> bool {
        self.weights.len() == 1
    }

    fn owner_of_weights(&self, lane: usize) -> usize {
        if self.shares_weights() { 0 } else { lane }
    }

    fn is_transposed(&self) -> bool {
        self.size.box_rows() > self.size.box_columns()
    }

    /// Sets an idle lane to search a board, in which a cell may be denied a digit.
    pub fn start(&mut self, lane: usize, grid: GridView, banned: Option<(u16, u8)>) {
        let (group, place) = self.locate(lane);
        match grid.marks {
            Some(marks) => self.frame.iter_mut().zip(marks).for_each(|(to, &mask)| *to = M::of(mask.into())),
            None => self.groups[group].encode(grid.digits, &mut self.frame),
        }
        if let Some((cell, digit)) = banned {
            self.frame[usize::from(cell)] &= !M::of(1 << (digit - 1));
        }
        if self.is_transposed() {
            transpose(&mut self.frame, self.size.side());
        }
        self.groups[group].write(place, &self.frame);
        self.stale |= LaneSet::from(self.weights[lane].clear()) << lane;
        self.stacks[lane].clear();
        self.last_guessed[lane] = 0;
        self.busy |= 1 << lane;
    }

    /// Gives an idle lane of a team the branch that a busy one would try last.
    pub fn lend(&mut self, idle: usize, owner: usize) {
        let (group, place) = self.locate(idle);
        self.groups[group].write(place, self.stacks[owner].drain(..self.frame.len()).as_slice());
        if !self.shares_weights() {
            self.weights[idle] = self.weights[owner].clone();
            self.stale |= 1 << idle;
        }
        self.busy |= 1 << idle;
    }

    pub fn stop(&mut self, lane: usize) {
        self.busy &= !(1 << lane);
    }

    /// Moves a lane on to its next branch, if it has one.
    pub fn backtrack(&mut self, lane: usize) -> bool {
        let (group, place) = self.locate(lane);
        let stack = &mut self.stacks[lane];
        let Some(top) = stack.len().checked_sub(self.frame.len()) else { return false };
        self.groups[group].write(place, &stack[top..]);
        stack.truncate(top);
        true
    }

    /// How many branches a lane has yet to try.
    pub fn depth(&self, lane: usize) -> usize {
        self.stacks[lane].len() / self.frame.len()
    }

    /// The lane that has the most branches to spare, if any has one.
    pub fn richest(&self) -> Option<usize> {
        let held = |&lane: &usize| self.stacks[lane].len();
        each(self.busy).max_by_key(held).filter(|lane| held(lane) > 0)
    }

    /// Takes away the `count` branches that a lane would try last.
    pub fn take_branches(&mut self, lane: usize, count: usize) -> Remainder<M> {
        let frames = self.stacks[lane].drain(..count * self.frame.len()).collect();
        Remainder { frames, weights: self.weights[self.owner_of_weights(lane)].clone() }
    }

    /// The digits of a lane that is solved.
    pub fn solution(&mut self, lane: usize) -> &[u8] {
        let (group, place) = self.locate(lane);
        self.groups[group].read(place, &mut self.frame);
        self.groups[group].decode(&self.frame, &mut self.digits);
        if self.is_transposed() {
            transpose(&mut self.digits, self.size.side());
        }
        &self.digits
    }

    /// Runs one round, and guesses in each lane that is stuck.
    pub fn step(&mut self) -> Events {
        for lane in each(self.stale & self.busy) {
            let (group, place) = self.locate(lane);
            let weights = &self.weights[self.owner_of_weights(lane)];
            self.groups[group].weigh(place, &weights.values);
        }
        self.stale &= !self.busy;
        let mut events = Events::default();
        for group in 0..self.groups.len() {
            let first = group * self.width;
            let busy = self.busy >> first & LaneSet::MAX >> (MAX_LANES - self.width);
            if busy == 0 {
                continue;
            }
            let verdict = self.groups[group].round(busy, &mut self.blamed);
            if verdict.dead != 0 {
                self.learn(group, verdict.dead);
            }
            for place in each(verdict.stuck) {
                let cell = verdict.choices[place].into() as usize - 1;
                self.groups[group].fork(place, cell, &mut self.frame);
                self.stacks[first + place].extend_from_slice(&self.frame);
                self.last_guessed[first + place] = cell;
            }
            events.solved |= verdict.solved << first;
            events.dead |= verdict.dead << first;
            events.guessed |= verdict.stuck << first;
        }
        events
    }

    /// Adds the blame for a group's dead ends, lane by lane, so that how lanes are grouped cannot matter.
    fn learn(&mut self, group: usize, dead: LaneSet) {
        let mut units = [0u128; MAX_LANES];
        for (unit, blamed) in self.blamed.iter_mut().enumerate() {
            each(mem::take(blamed)).for_each(|place| units[place] |= 1 << unit);
        }
        for place in each(dead) {
            let lane = group * self.width + place;
            let owner = self.owner_of_weights(lane);
            let (weights, stack) = (&mut self.weights[owner], &self.stacks[lane]);
            weights.prepare(self.size);
            while units[place] != 0 {
                weights.blame_unit(units[place].trailing_zeros() as usize);
                units[place] &= units[place] - 1;
            }
            if self.size.side() > SMALL
                && let Some(top) = stack.len().checked_sub(self.frame.len())
            {
                self.groups[group].read(place, &mut self.frame);
                weights.blame_trail(&self.frame, &stack[top..]);
            }
            let faded = weights.blame_guess(self.last_guessed[lane]);
            // Passing a team's weights round after every dead end would cost more than it saves.
            self.stale |= if faded && self.shares_weights() { LaneSet::MAX } else { 1 << lane };
        }
    }
}

fn transpose<T>(cells: &mut [T], side: usize) {
    for row in 0..side {
        (0..row).for_each(|column| cells.swap(row * side + column, column * side + row));
    }
}
