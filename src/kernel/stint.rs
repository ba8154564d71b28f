//! Searches too large to finish in one go run in short stints, each of which hands back the branches that it
//! did not reach. Between stints the rest can be streamed, shared out or dropped.

use super::Task;
use super::dispatch::Stacks;
use super::frame::Frame;
use super::lanes::Lanes;
use super::vector::{MAX_LANES, Vector, each};
use crate::model::Grid;
use fearless_simd::Simd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The most branches in a stint, and the sweeps in a usual one.
pub const BRANCHES: usize = 256;
pub const SWEEPS: u64 = 512;

/// What a stint did with one branch.
#[derive(Default)]
pub struct Progress {
    pub count: u64,
    pub solutions: Vec<Grid>,
    /// The unsearched branches, in search order.
    pub rest: Vec<Frame>,
}

/// Gives the progress of each branch that it started, from the front of `branches`.
pub struct Stint<'a> {
    pub branches: &'a [Frame],
    pub sweeps: u64,
    /// Set by the first of some stints to end. The others then end too, so that no thread waits for them.
    pub ended: &'a AtomicBool,
    /// A branch is put aside once it has given this many solutions.
    pub limit: u64,
    pub keep_solutions: bool,
}

impl Task for Stint<'_> {
    type Output = Vec<Progress>;

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, simd: S, stacks: &mut Stacks) -> Vec<Progress> {
        let mut lanes = Lanes::<S, V>::new(simd, &mut stacks.lanes);
        let mut progress: Vec<Progress> = Vec::with_capacity(self.branches.len());
        let mut branch_of = [0; MAX_LANES];
        loop {
            for (lane, branch) in each(lanes.idle()).zip(&self.branches[progress.len()..]) {
                lanes.start(lane, branch);
                if !self.keep_solutions {
                    lanes.only_count(lane);
                }
                branch_of[lane] = progress.len();
                progress.push(Progress::default());
            }
            if lanes.busy() == 0 {
                break;
            }
            let stops = lanes.step();
            each(stops.exhausted).for_each(|lane| lanes.stop(lane));
            let mut aside = 0;
            for lane in each(stops.solved | stops.twins) {
                let progress = &mut progress[branch_of[lane]];
                progress.count += 1 + u64::from(stops.twins >> lane & 1);
                if self.keep_solutions {
                    let mut solution = Grid::EMPTY;
                    lanes.solution(lane, &mut solution.0);
                    progress.solutions.push(solution);
                }
                if !lanes.backtrack(lane) {
                    lanes.stop(lane);
                } else if progress.count >= self.limit {
                    aside |= 1 << lane;
                }
            }
            // With lanes idle it pays to end early, and to start again on the pending branches.
            let starved = progress.len() == self.branches.len() && lanes.idle().count_ones() > 2;
            let over = self.ended.load(Relaxed)
                || lanes.clock() >= if starved { self.sweeps.min(SWEEPS / 16) } else { self.sweeps };
            for lane in each(if over { lanes.busy() } else { aside }) {
                progress[branch_of[lane]].rest = lanes.hand_over(lane).rev().collect();
            }
            if over {
                break;
            }
        }
        self.ended.store(true, Relaxed);
        progress
    }
}
