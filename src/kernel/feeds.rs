//! The two ways in which boards reach the search: as a list, or as questions that depend on answers.

use super::frame::Frame;
use super::mask::{ALL, spread};
use super::search::Feed;
use super::{Outcome, head_start};
use crate::model::{Cell, Digit, Grid};
use fearless_simd::Simd;
use std::collections::VecDeque;

/// Boards, and the places for what is found.
pub enum Slots<'a> {
    Grids(&'a [Grid], &'a mut [Outcome]),
    /// Bare digits, with the first solutions kept apart from the outcomes.
    Packed(&'a [[u8; 81]], &'a mut [Outcome<()>], &'a mut [[u8; 81]]),
}

impl Slots<'_> {
    pub fn len(&self) -> usize {
        match self {
            Slots::Grids(grids, _) => grids.len(),
            Slots::Packed(grids, ..) => grids.len(),
        }
    }

    #[inline(always)]
    fn board(&self, index: usize) -> Option<&[u8; 81]> {
        match self {
            Slots::Grids(grids, _) => grids.get(index).map(Grid::digits),
            Slots::Packed(grids, ..) => grids.get(index),
        }
    }

    pub fn outcome(&self, index: usize) -> Outcome<()> {
        match self {
            Slots::Grids(_, outcomes) => outcomes[index].with(()),
            Slots::Packed(_, outcomes, _) => outcomes[index],
        }
    }

    /// Changes an outcome, but not its first solution.
    #[inline(always)]
    pub fn amend(&mut self, index: usize, outcome: Outcome<()>) {
        match self {
            Slots::Grids(_, outcomes) => {
                let slot = &mut outcomes[index];
                (slot.count, slot.work, slot.unfinished) = (outcome.count, outcome.work, outcome.unfinished);
            }
            Slots::Packed(_, outcomes, _) => outcomes[index] = outcome,
        }
    }

    pub fn split_at(&mut self, index: usize) -> (Slots<'_>, Slots<'_>) {
        match self {
            Slots::Grids(grids, outcomes) => {
                let (front, back) = outcomes.split_at_mut(index);
                (Slots::Grids(&grids[..index], front), Slots::Grids(&grids[index..], back))
            }
            Slots::Packed(grids, outcomes, solutions) => {
                let (front, back) = outcomes.split_at_mut(index);
                let (early, late) = solutions.split_at_mut(index);
                (Slots::Packed(&grids[..index], front, early), Slots::Packed(&grids[index..], back, late))
            }
        }
    }

    pub fn all(&mut self) -> Slots<'_> {
        self.split_at(0).1
    }
}

/// Boards from the front of a list: all of them, unless the search has run for `budget` sweeps first.
pub struct List<'a> {
    slots: Slots<'a>,
    budget: u64,
    pub taken: usize,
}

impl<'a> List<'a> {
    pub fn new(slots: Slots<'a>, budget: u64) -> Self {
        List { slots, budget, taken: 0 }
    }
}

impl Feed for List<'_> {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, sweeps: u64) -> Option<(usize, Frame)> {
        let grid = self.slots.board(self.taken).filter(|_| sweeps < self.budget)?;
        self.taken += 1;
        Some((self.taken - 1, Frame::new(simd, grid)))
    }

    #[inline(always)]
    fn is_sparse(&self, board: usize) -> bool {
        self.slots.board(board).is_some_and(head_start::is_sparse)
    }

    #[inline(always)]
    fn first_solution(&mut self, board: usize) -> Option<&mut [u8; 81]> {
        match &mut self.slots {
            Slots::Grids(_, outcomes) => Some(&mut outcomes[board].first.0),
            Slots::Packed(.., solutions) => Some(&mut solutions[board]),
        }
    }

    #[inline(always)]
    fn finish(&mut self, board: usize, outcome: Outcome<()>) {
        self.slots.amend(board, outcome);
    }
}

/// Something that asks one question after another: can this puzzle be solved without this digit here?
pub trait Prober {
    fn question(&mut self) -> Option<(&Grid, Cell, Digit)>;

    /// Takes the outcome of the last question's search for one solution.
    fn answer(&mut self, outcome: &Outcome<()>);
}

/// Many probers, which take turns, so that the lanes stay full until all are nearly done.
pub struct Probes<'a, P> {
    probers: &'a mut [P],
    ready: VecDeque<usize>,
}

impl<'a, P> Probes<'a, P> {
    pub fn new(probers: &'a mut [P]) -> Self {
        Probes { ready: (0..probers.len()).collect(), probers }
    }
}

impl<P: Prober> Feed for Probes<'_, P> {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, _: u64) -> Option<(usize, Frame)> {
        loop {
            let index = self.ready.pop_front()?;
            if let Some((puzzle, cell, digit)) = self.probers[index].question() {
                let mut frame = Frame::new(simd, &puzzle.0);
                frame.0[cell.index()] = ALL ^ spread(digit.bit());
                return Some((index, frame));
            }
        }
    }

    #[inline(always)]
    fn is_sparse(&self, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn first_solution(&mut self, _: usize) -> Option<&mut [u8; 81]> {
        None
    }

    #[inline(always)]
    fn finish(&mut self, index: usize, outcome: Outcome<()>) {
        self.probers[index].answer(&outcome);
        self.ready.push_back(index);
    }
}
