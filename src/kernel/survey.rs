//! Searches whose caller sees each solution as it is found, and so chooses what is still worth searching.

use super::dispatch::Stacks;
use super::frame::Frame;
use super::lanes::Lanes;
use super::mask::spread;
use super::vector::{MAX_LANES, Vector, each};
use super::{Solver, Task};
use crate::model::Grid;
use fearless_simd::Simd;

/// A source of searches. The order of the calls depends on the number of lanes, so its conclusions must not.
pub trait Surveyor {
    /// What it knows a search by.
    type Question: Copy + Default;

    /// The next search, and each cell's candidates in it. Once there is none, there must be no more.
    fn next(&mut self) -> Option<(Self::Question, [u16; 81])>;

    /// Takes a solution, and says whether the search should go on.
    fn wants_more(&mut self, question: Self::Question, solution: &Grid) -> bool;

    /// Hears that a search has given every solution.
    fn exhausted(&mut self, question: Self::Question);
}

struct Survey<'a, T>(&'a mut T);

impl<T: Surveyor> Task for Survey<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, simd: S, stacks: &mut Stacks) {
        let Survey(surveyor) = self;
        let mut lanes = Lanes::<S, V>::new(simd, &mut stacks.lanes);
        let mut questions = [T::Question::default(); MAX_LANES];
        loop {
            for lane in each(lanes.idle()) {
                let Some((question, candidates)) = surveyor.next() else { break };
                lanes.start(lane, &Frame(candidates.map(spread)));
                questions[lane] = question;
            }
            if lanes.busy() == 0 {
                return;
            }
            let mut stops = lanes.step();
            for lane in each(stops.solved) {
                let mut solution = Grid::EMPTY;
                lanes.solution(lane, &mut solution.0);
                if !surveyor.wants_more(questions[lane], &solution) {
                    lanes.stop(lane);
                } else if !lanes.backtrack(lane) {
                    stops.exhausted |= 1 << lane;
                }
            }
            for lane in each(stops.exhausted) {
                surveyor.exhausted(questions[lane]);
                lanes.stop(lane);
            }
        }
    }
}

impl Solver {
    /// Runs all of a surveyor's searches, on this thread.
    pub(crate) fn survey(&self, surveyor: &mut impl Surveyor) {
        self.run(Survey(surveyor));
    }
}
