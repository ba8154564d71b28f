//! The two ways in which boards reach the search: as a list, or as questions that depend on answers.

use super::Outcome;
use super::frame::Frame;
use super::search::Feed;
use super::vector::ALL;
use crate::model::{Cell, Digit, Grid};
use fearless_simd::Simd;
use std::collections::VecDeque;

/// Boards from the front of a list: all of them, unless the search has run for `budget` sweeps first.
pub struct List<'a> {
    grids: &'a [Grid],
    outcomes: &'a mut [Outcome],
    budget: u64,
    pub taken: usize,
}

impl<'a> List<'a> {
    pub fn new(grids: &'a [Grid], outcomes: &'a mut [Outcome], budget: u64) -> Self {
        List { grids, outcomes, budget, taken: 0 }
    }
}

impl Feed for List<'_> {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, sweeps: u64) -> Option<(usize, Frame)> {
        let grid = self.grids.get(self.taken).filter(|_| sweeps < self.budget)?;
        self.taken += 1;
        Some((self.taken - 1, Frame::new(simd, grid)))
    }

    #[inline(always)]
    fn finish(&mut self, board: usize, outcome: Outcome) {
        self.outcomes[board] = outcome;
    }
}

/// Something that asks one question after another: can this puzzle be solved without this digit here?
pub trait Prober {
    fn question(&mut self) -> Option<(&Grid, Cell, Digit)>;

    /// Takes the outcome of the last question's search for one solution.
    fn answer(&mut self, outcome: &Outcome);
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
                let mut frame = Frame::new(simd, puzzle);
                frame.0[cell.index()] = ALL ^ digit.bit();
                return Some((index, frame));
            }
        }
    }

    #[inline(always)]
    fn finish(&mut self, index: usize, outcome: Outcome) {
        self.probers[index].answer(&outcome);
        self.ready.push_back(index);
    }
}
