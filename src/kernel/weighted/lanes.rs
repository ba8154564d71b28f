//! Depth-first search in every lane of some vectors. What a lane does never depends on the others.

use super::board::{Boards, Mask};
use super::weights::{Lessons, Weights};
use crate::kernel::tiles::tile;
use crate::kernel::vector::{LaneSet, MAX_LANES, each};
use crate::model::{GridView, Size};
use fearless_simd::Level;

/// Part of a board's search, outside the lanes.
pub struct Remainder<M> {
    /// Frames, end to end. The last is searched first.
    pub frames: Vec<M>,
    lessons: Lessons<M>,
}

/// What the lanes did in a step.
#[derive(Default)]
pub struct Events {
    /// Lanes that hold a solution, or a contradiction, and wait for the caller.
    pub solved: LaneSet,
    pub dead: LaneSet,
    pub guessed: LaneSet,
}

struct Group<M> {
    boards: Box<dyn Boards<M>>,
    weights: Weights<M>,
}

pub struct Lanes<M> {
    /// Boards whose boxes are higher than wide are transposed on their way in and out.
    size: Size,
    groups: Vec<Group<M>>,
    /// The lanes in a group.
    width: usize,
    /// For each lane, the frames that it has yet to try, end to end.
    stacks: [Vec<M>; MAX_LANES],
    last_guessed: [usize; MAX_LANES],
    busy: LaneSet,
    frame: Vec<M>,
    digits: Vec<u8>,
}

impl<M: Mask> Lanes<M> {
    /// At least `count` lanes, in whole vectors.
    pub fn new(level: Level, size: Size, count: usize) -> Self {
        let group = || {
            let boards = M::boards(level, size);
            Group { weights: Weights::new(size, boards.lanes()), boards }
        };
        let mut groups = vec![group()];
        let width = groups[0].boards.lanes();
        groups.resize_with(count.div_ceil(width), group);
        Lanes {
            size,
            groups,
            width,
            stacks: Default::default(),
            last_guessed: [0; _],
            busy: 0,
            frame: vec![M::of(0); size.cells().next_multiple_of(tile::<M>())],
            digits: vec![0; size.cells()],
        }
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

    fn is_transposed(&self) -> bool {
        self.size.box_rows() > self.size.box_columns()
    }

    /// Sets an idle lane to search a board, in which a cell may be denied a digit.
    pub fn start(&mut self, lane: usize, grid: GridView, banned: Option<(u16, u8)>) {
        let (group, place) = self.locate(lane);
        match grid.marks {
            Some(marks) => self.frame.iter_mut().zip(marks).for_each(|(to, &mask)| *to = M::of(mask.into())),
            None => self.groups[group].boards.encode(grid.digits, &mut self.frame),
        }
        if let Some((cell, digit)) = banned {
            self.frame[usize::from(cell)] &= !M::of(1 << (digit - 1));
        }
        if self.is_transposed() {
            transpose(&mut self.frame, self.size.side());
        }
        self.groups[group].boards.write(place, &self.frame);
        self.groups[group].weights.clear(place);
        self.stacks[lane].clear();
        self.last_guessed[lane] = 0;
        self.busy |= 1 << lane;
    }

    /// Sets an idle lane to go on with a search.
    pub fn resume(&mut self, lane: usize, remainder: Remainder<M>) {
        let (group, place) = self.locate(lane);
        self.groups[group].weights.set(place, &remainder.lessons);
        self.stacks[lane].clear();
        self.stacks[lane].extend(remainder.frames);
        self.last_guessed[lane] = 0;
        self.busy |= LaneSet::from(self.backtrack(lane)) << lane;
    }

    pub fn stop(&mut self, lane: usize) {
        self.busy &= !(1 << lane);
    }

    /// Moves a lane on to its next branch, if it has one.
    pub fn backtrack(&mut self, lane: usize) -> bool {
        let (group, place) = self.locate(lane);
        let stack = &mut self.stacks[lane];
        let Some(top) = stack.len().checked_sub(self.frame.len()) else { return false };
        self.groups[group].boards.write(place, &stack[top..]);
        stack.truncate(top);
        true
    }

    /// How many branches a lane has yet to try.
    pub fn depth(&self, lane: usize) -> usize {
        self.stacks[lane].len() / self.frame.len()
    }

    /// Takes away the `count` branches that a lane would try last.
    pub fn take_branches(&mut self, lane: usize, count: usize) -> Remainder<M> {
        let (group, place) = self.locate(lane);
        let frames = self.stacks[lane].drain(..count * self.frame.len()).collect();
        Remainder { frames, lessons: self.groups[group].weights.get(place) }
    }

    /// The digits of a lane that is solved.
    pub fn solution(&mut self, lane: usize) -> &[u8] {
        let (group, place) = self.locate(lane);
        self.groups[group].boards.read(place, &mut self.frame);
        self.groups[group].boards.decode(&self.frame, &mut self.digits);
        if self.is_transposed() {
            transpose(&mut self.digits, self.size.side());
        }
        &self.digits
    }

    /// Runs one round, and guesses in each lane that is stuck.
    pub fn step(&mut self) -> Events {
        let mut events = Events::default();
        for (index, Group { boards, weights }) in self.groups.iter_mut().enumerate() {
            let first = index * self.width;
            let busy = self.busy >> first & LaneSet::MAX >> (MAX_LANES - self.width);
            if busy == 0 {
                continue;
            }
            let verdict = boards.round(busy, &weights.values, &mut weights.blamed);
            if verdict.dead != 0 {
                weights.learn(verdict.dead, &self.last_guessed[first..]);
            }
            for place in each(verdict.stuck) {
                let cell = verdict.choices[place].into() as usize - 1;
                boards.read(place, &mut self.frame);
                let candidates = self.frame[cell];
                self.frame[cell] &= candidates - M::of(1);
                *boards.cell(place, cell) = candidates ^ self.frame[cell];
                self.stacks[first + place].extend_from_slice(&self.frame);
                self.last_guessed[first + place] = cell;
            }
            events.solved |= verdict.solved << first;
            events.dead |= verdict.dead << first;
            events.guessed |= verdict.stuck << first;
        }
        events
    }
}

fn transpose<T>(cells: &mut [T], side: usize) {
    for row in 0..side {
        (0..row).for_each(|column| cells.swap(row * side + column, column * side + row));
    }
}
