//! Conflict weights: how often each unit and cell has lately been to blame for a dead end.

use super::board::Mask;
use crate::kernel::vector::{LaneSet, MAX_LANES, each};
use crate::model::Size;
use std::mem;

/// What a dead end adds to each unit that failed, and to the cell last guessed.
const UNIT_BLAME: u32 = 16;
const CELL_BLAME: u32 = 64;
/// Weights halve after this many dead ends, which also keeps every score within 16 bits.
const HALF_LIFE: u32 = 64;

/// The weights of one vector's lanes.
pub struct Weights<M> {
    /// A vector for each row, column and box, and then for each cell.
    pub values: Vec<M>,
    /// For each row, column and box, the lanes that have just failed in it.
    pub blamed: Vec<LaneSet>,
    lanes: usize,
    dead_ends: [u32; MAX_LANES],
    /// The lanes that have any weight.
    used: LaneSet,
}

impl<M: Mask> Weights<M> {
    pub fn new(size: Size, lanes: usize) -> Self {
        let units = 3 * size.side();
        let values = vec![M::of(0); (units + size.cells()) * lanes];
        Weights { values, blamed: vec![0; units], lanes, dead_ends: [0; _], used: 0 }
    }

    fn of_lane(&mut self, lane: usize) -> impl Iterator<Item = &mut M> {
        self.values[lane..].iter_mut().step_by(self.lanes)
    }

    pub fn clear(&mut self, lane: usize) {
        if self.used >> lane & 1 != 0 {
            self.of_lane(lane).for_each(|weight| *weight = M::of(0));
            self.used ^= 1 << lane;
            self.dead_ends[lane] = 0;
        }
    }

    pub fn get(&self, lane: usize) -> Lessons<M> {
        let weights = self.values[lane..].iter().step_by(self.lanes).copied().collect();
        Lessons { weights, dead_ends: self.dead_ends[lane] }
    }

    pub fn set(&mut self, lane: usize, lessons: &Lessons<M>) {
        self.of_lane(lane).zip(&lessons.weights).for_each(|(weight, &given)| *weight = given);
        self.used |= 1 << lane;
        self.dead_ends[lane] = lessons.dead_ends;
    }

    /// Adds the blame for the last round's dead ends.
    pub fn learn(&mut self, dead: LaneSet, last_guessed: &[usize]) {
        self.used |= dead;
        for (unit, blamed) in self.blamed.iter_mut().enumerate() {
            for lane in each(mem::take(blamed)) {
                self.values[unit * self.lanes + lane] += M::of(UNIT_BLAME);
            }
        }
        for lane in each(dead) {
            self.values[(self.blamed.len() + last_guessed[lane]) * self.lanes + lane] += M::of(CELL_BLAME);
            self.dead_ends[lane] += 1;
            if self.dead_ends[lane] == HALF_LIFE {
                self.dead_ends[lane] = 0;
                self.of_lane(lane).for_each(|weight| *weight >>= 1);
            }
        }
    }
}

/// One lane's weights, on their way to another.
#[derive(Clone)]
pub struct Lessons<M> {
    weights: Vec<M>,
    dead_ends: u32,
}
