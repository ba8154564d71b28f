//! Boards of any size: plain 9x9 ones go to the tuned rules, and the rest to the weighted ones.

use super::feeds::Slots;
use super::weighted::Batch;
use super::{Findings, Outcome, SHARE_AFTER_SWEEPS, Solver};
use crate::model::{AnyGrid, GridView, Grids, Size};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::slice;

impl Solver {
    /// Searches a board of any size for up to `limit` solutions (0 counts as 1). A long count uses every
    /// thread of the current rayon pool.
    ///
    /// ```
    /// use ninefold::{AnyGrid, Size, Solver};
    ///
    /// let outcome = Solver::new().search_any(&AnyGrid::empty(Size::new(4)?), 1000);
    /// assert_eq!(outcome.count, 288);
    /// assert_eq!(outcome.solution().map(AnyGrid::clues), Some(16));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn search_any(&self, grid: &AnyGrid, limit: u64) -> Outcome<AnyGrid> {
        self.search_alike(slice::from_ref(grid), &[0], limit).remove(0)
    }

    /// Gives what [`Solver::search_any`] gives for each board, using every thread of the current rayon
    /// pool. The boards may differ in size.
    ///
    /// ```
    /// use ninefold::{AnyGrid, Size, Solver};
    ///
    /// let boards = ["...3..4114..3...".parse()?, AnyGrid::empty(Size::new(16)?)];
    /// let outcomes = Solver::new().search_any_parallel(&boards, 2);
    /// assert_eq!(outcomes[1].count, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search_any_parallel(&self, grids: &[AnyGrid], limit: u64) -> Vec<Outcome<AnyGrid>> {
        // Each thread makes its own copies, a block at a time, so that they stay in its cache.
        const BLOCK: usize = 4096;
        let unsearched = |grid: &AnyGrid| Outcome::unsearched(AnyGrid::empty(grid.size()));
        let mut outcomes: Vec<_> = grids.par_iter().with_min_len(BLOCK).map(unsearched).collect();
        outcomes.par_chunks_mut(BLOCK).zip(grids.par_chunks(BLOCK)).for_each(|(outcomes, grids)| {
            let mut kinds: BTreeMap<_, Vec<usize>> = BTreeMap::new();
            for (row, grid) in grids.iter().enumerate() {
                kinds.entry((grid.size(), grid.marks().is_some())).or_default().push(row);
            }
            for rows in kinds.values() {
                for (&row, outcome) in rows.iter().zip(self.search_alike(grids, rows, limit)) {
                    outcomes[row] = outcome;
                }
            }
        });
        outcomes
    }

    /// Searches one or more of the boards, which have one size and are all in pencil marks or all not.
    fn search_alike(&self, grids: &[AnyGrid], rows: &[usize], limit: u64) -> Vec<Outcome<AnyGrid>> {
        let first = &grids[rows[0]];
        let mut alike = if first.marks().is_some() {
            Grids::of_marks()
        } else {
            Grids::with_capacity(first.size(), rows.len())
        };
        rows.iter().for_each(|&row| alike.push(grids[row].view()));
        let Findings { outcomes, solutions } = self.search_grids(&alike, limit);
        outcomes.iter().zip(solutions.iter()).map(|(outcome, first)| outcome.with(first.to_owned())).collect()
    }

    /// Searches each board for up to `limit` solutions, on every thread of the current rayon pool.
    pub(crate) fn search_grids(&self, grids: &Grids, limit: u64) -> Findings {
        self.find(grids, &[], limit.max(1))
    }

    /// Searches each board for one solution in which the cell `banned[i].0` does not hold the digit
    /// `banned[i].1`.
    pub(crate) fn search_without(&self, grids: &Grids, banned: &[(u16, u8)]) -> Vec<Outcome<()>> {
        assert_eq!(grids.len(), banned.len());
        self.find(grids, banned, 1).outcomes
    }

    fn find(&self, grids: &Grids, banned: &[(u16, u8)], limit: u64) -> Findings {
        let digits = grids.digits(0..grids.len());
        let mut outcomes = vec![Outcome::unsearched(()); grids.len()];
        let mut solutions = vec![0; digits.len()];
        let batch = Batch { solver: self, grids, banned, limit };
        if is_plain_nine(grids) && banned.is_empty() {
            self.spread(
                Slots::Packed(digits.as_chunks().0, &mut outcomes, solutions.as_chunks_mut().0),
                limit,
                SHARE_AFTER_SWEEPS,
            );
        } else if fits_16_bits(grids) {
            batch.search::<u16>(0, &mut outcomes, &mut solutions);
        } else {
            batch.search::<u32>(0, &mut outcomes, &mut solutions);
        }
        Findings { outcomes, solutions: Grids::from_digits(grids.size(), solutions) }
    }

    /// Gives `visit` up to `limit` solutions of each board in turn, with the board's index. No bound on
    /// guesses applies. If the solver is cancelled it ends early, so the caller must ask afterwards.
    pub(crate) fn list_grids<B>(
        &self,
        grids: &Grids,
        limit: u64,
        mut visit: impl FnMut(usize, GridView) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut flow = ControlFlow::Continue(());
        let mut visit = |row: usize, solution: GridView| {
            flow = visit(row, solution);
            if flow.is_break() || self.is_cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let batch = Batch { solver: &self.clone().max_guesses(None), grids, banned: &[], limit };
        let _ = match limit {
            0 => ControlFlow::Continue(()),
            _ if is_plain_nine(grids) => {
                self.for_each_solution(&grids.to_nines(), limit, |row, grid| visit(row, grid.into()))
            }
            _ if fits_16_bits(grids) => batch.list::<u16>(&mut visit),
            _ => batch.list::<u32>(&mut visit),
        };
        flow
    }
}

fn is_plain_nine(grids: &Grids) -> bool {
    grids.size() == Size::NINE && grids.marks().is_none()
}

fn fits_16_bits(grids: &Grids) -> bool {
    grids.size().side() <= 16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::InstructionSet;
    use std::collections::BTreeSet;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    fn empty(size: Size, boards: usize) -> Grids {
        Grids::from_digits(size, vec![0; boards * size.cells()])
    }

    #[test]
    fn listings_are_the_same_everywhere_and_start_with_the_first_solution() {
        for (high, wide, count) in [(2, 2, 288), (3, 2, 900), (4, 4, 900), (5, 5, 900)] {
            let grids = empty(Size::with_boxes(high, wide).unwrap(), 2);
            let list = |set| {
                let mut listed = [Vec::new(), Vec::new()];
                let _ = Solver::on(set).unwrap().list_grids(&grids, 900, |row, solution| {
                    assert!(solution.is_full() && !solution.has_clash());
                    listed[row].push(solution.to_owned());
                    ControlFlow::<()>::Continue(())
                });
                listed
            };
            let [expected, _] = list(InstructionSet::available().last().unwrap());
            assert_eq!((expected.len(), expected.iter().collect::<BTreeSet<_>>().len()), (count, count));
            assert_eq!(expected[0].view(), Solver::new().search_grids(&grids, 1).solutions.get(0));
            assert!(InstructionSet::available().flat_map(list).all(|listed| listed == expected));
        }
    }

    #[test]
    fn a_cancelled_listing_ends() {
        for side in [9, 16] {
            let flag = Arc::new(AtomicBool::new(false));
            let mut count = 0;
            let grids = empty(Size::new(side).unwrap(), 1);
            let _ = Solver::new().cancelled_by(flag.clone()).list_grids(&grids, u64::MAX, |_, _| {
                count += 1;
                flag.store(count >= 2000, Relaxed);
                ControlFlow::<()>::Continue(())
            });
            assert_eq!(count, 2000);
        }
    }

    #[test]
    fn a_ban_removes_just_its_digit_from_its_cell() {
        for size in Size::ALL.iter().flat_map(|size| [*size, size.turned()]) {
            let mut digits = Solver::new().search_grids(&empty(size, 1), 1).solutions.digits(0..1).to_vec();
            let needed = std::mem::take(&mut digits[1]);
            let other = digits[0];
            let grids = Grids::from_digits(size, digits.repeat(3));
            let outcomes = Solver::new().search_without(&grids, &[(1, needed), (1, other), (0, other)]);
            assert_eq!(outcomes.iter().map(|outcome| outcome.count).collect::<Vec<_>>(), [0, 1, 0]);
        }
    }
}
