//! Boards of any size, by plain backtracking until the lanes take them.

use super::{Findings, Outcome, Solver, Unfinished, Work};
use crate::model::{GridView, Grids, Size};
use std::ops::ControlFlow;

impl Solver {
    /// Searches each board for up to `limit` solutions, on every thread of the current rayon pool.
    pub(crate) fn search_grids(&self, grids: &Grids, limit: u64) -> Findings {
        if grids.size() == Size::NINE && grids.marks().is_none() {
            let outcomes = self.search_parallel(&grids.to_nines(), limit);
            let solutions = outcomes.iter().map(|outcome| outcome.first).collect();
            return Findings {
                outcomes: outcomes.iter().map(|outcome| outcome.with(())).collect(),
                solutions,
            };
        }
        let mut findings =
            Findings { outcomes: Vec::new(), solutions: Grids::with_capacity(grids.size(), 0) };
        for grid in grids.iter() {
            let (mut first, mut count, mut guesses) = (grid.digits.to_vec(), 0, 0);
            let most = self.most_guesses(grid.size);
            backtrack(grid, &mut guesses, most, &mut |digits| {
                count += 1;
                if count == 1 {
                    first.copy_from_slice(digits);
                }
                count < limit
            });
            let unfinished = (guesses > most && count < 2).then_some(Unfinished::GaveUp);
            findings.outcomes.push(Outcome {
                count,
                work: Work { guesses, sweeps: 0 },
                first: (),
                unfinished,
            });
            findings.solutions.push(GridView::new(grid.size, &first));
        }
        findings
    }

    /// Gives `visit` up to `limit` solutions of each board in turn, with the board's index.
    pub(crate) fn list_grids<B>(
        &self,
        grids: &Grids,
        limit: u64,
        mut visit: impl FnMut(usize, GridView) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if grids.size() == Size::NINE && grids.marks().is_none() {
            return self.for_each_solution(&grids.to_nines(), limit, |row, grid| visit(row, grid.into()));
        }
        for (row, grid) in grids.iter().enumerate() {
            let (mut count, mut flow) = (0, ControlFlow::Continue(()));
            backtrack(grid, &mut 0, u64::MAX, &mut |digits| {
                count += 1;
                flow = visit(row, GridView::new(grid.size, digits));
                count < limit && flow.is_continue()
            });
            flow?;
        }
        ControlFlow::Continue(())
    }
}

fn backtrack(grid: GridView, guesses: &mut u64, most: u64, found: &mut dyn FnMut(&[u8]) -> bool) -> bool {
    if grid.has_clash() {
        return true;
    }
    let mut placed = [[0u32; 25]; 3];
    for (cell, &digit) in grid.digits.iter().enumerate().filter(|(_, digit)| **digit != 0) {
        grid.size
            .place(cell)
            .iter()
            .zip(&mut placed)
            .for_each(|(&unit, units)| units[unit] |= 1 << (digit - 1));
    }
    let free = |cell: usize| {
        let given = grid.marks.map_or((1 << grid.size.side()) - 1, |marks| u32::from(marks[cell]));
        grid.size.place(cell).iter().zip(&placed).fold(given, |free, (&unit, units)| free & !units[unit])
    };
    let blanks = (0..grid.digits.len()).filter(|&cell| grid.digits[cell] == 0);
    let Some(cell) = blanks.min_by_key(|&cell| free(cell).count_ones()) else { return found(grid.digits) };
    *guesses += u64::from(free(cell).count_ones() > 1);
    let mut digits = grid.digits.to_vec();
    *guesses <= most
        && (0..25).filter(|place| free(cell) >> place & 1 == 1).all(|place| {
            digits[cell] = place + 1;
            backtrack(GridView { digits: &digits, ..grid }, guesses, most, found)
        })
}
