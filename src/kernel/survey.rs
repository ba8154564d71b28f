//! Searches whose caller sees each solution as it is found, and so chooses what is still worth searching.

use super::frame::Frame;
use super::lanes::{Lanes, Pending};
use super::search::Shares;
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
    fn run<S: Simd, V: Vector<S>>(self, simd: S, pending: &mut Pending, _: &mut Shares) {
        let Survey(surveyor) = self;
        let mut lanes = Lanes::<S, V>::new(simd, pending);
        let mut questions = [T::Question::default(); MAX_LANES];
        loop {
            for lane in each(lanes.idle()) {
                let Some((question, candidates)) = surveyor.next() else { break };
                lanes.start(lane, &Frame(candidates));
                questions[lane] = question;
            }
            if lanes.busy() == 0 {
                return;
            }
            let mut stops = lanes.step();
            for lane in each(stops.solved) {
                if !surveyor.wants_more(questions[lane], &lanes.solution(lane)) {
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
        self.run_wide(Survey(surveyor));
    }
}
