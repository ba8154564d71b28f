//! Runs the jobs that keep some records and drop the rest.

use super::{Failure, Run, Source, Stop, ambiguous, apply, earliest, unreadable};
use crate::jobs::{DESCRIBED_PROBLEMS, Remarks};
use crate::kernel::Solver;
use crate::model::{Batch, Error, Status};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// What a job made of some rows.
#[derive(Debug, Default)]
pub struct Selection {
    /// The rows that it kept, in order.
    pub kept: Vec<usize>,
    /// The first row that it could not judge, nulls apart.
    pub failure: Option<Failure>,
    /// Whether the job wants no more rows.
    is_last: bool,
}

impl<S: Source> Run<'_, S> {
    /// Finds the rows that the job keeps, on the current rayon pool. Blocks start in order, so the job
    /// may make each wait for those before it.
    pub fn select(&self, solver: &Solver, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Selection, Stop> {
        let next = AtomicUsize::new(0);
        let stopped = AtomicBool::new(false);
        let work = |_: rayon::BroadcastContext| {
            let mut done = Vec::new();
            while !cancelled() && !stopped.load(Relaxed) {
                let first = next.fetch_add(self.block, Relaxed);
                if first >= self.boards.rows() {
                    break;
                }
                let selection = self.select_block(solver, first);
                stopped.fetch_or(!selection.as_ref().is_ok_and(|selection| !selection.is_last), Relaxed);
                done.push((first, selection));
            }
            done
        };
        let mut blocks: Vec<_> = rayon::broadcast(work).into_iter().flatten().collect();
        if cancelled() {
            return Err(Stop::Error(Error::Cancelled));
        }
        blocks.sort_unstable_by_key(|(first, _)| *first);
        let mut all = Selection::default();
        for (_, block) in blocks {
            let Selection { kept, failure, is_last } = block?;
            all.kept.extend(kept);
            all.failure = all.failure.or(failure);
            if is_last {
                break;
            }
        }
        Ok(all)
    }

    fn select_block(&self, solver: &Solver, first: usize) -> Result<Selection, Stop> {
        let batch = self.batch(first..self.boards.rows().min(first + self.block));
        let mut kept = Vec::new();
        // Even a block that will be refused goes to the job, since later ones wait for its turn.
        let remarks = apply(self.job, solver, &batch, |records| {
            kept.extend(records.rows.iter().map(|&row| first + row as usize));
        });
        if let Some(failure) = ambiguous(&batch, first) {
            return Err(Stop::Ambiguous(failure));
        }
        let remarks = remarks.map_err(Stop::Error)?;
        let end = remarks.ends_after;
        let failure = self
            .first_problem(&batch, first, remarks)
            .filter(|failure| end.is_none_or(|end| failure.row < first + end));
        Ok(Selection { kept, failure, is_last: end.is_some() })
    }

    /// Such a job cannot be run again on one row, so this makes do with what it has said.
    fn first_problem(&self, batch: &Batch, first: usize, remarks: Remarks) -> Option<Failure> {
        let described = remarks.described.into_iter().filter(|(at, ..)| !self.boards.is_null(first + at));
        let described = earliest(described.map(|(at, cause, remedy)| {
            let status = if batch.boards.get(at).is_ok() { Status::GaveUp } else { Status::Invalid };
            Failure { row: first + at, status, cause, remedy }
        }));
        if described.is_some() || remarks.problems <= DESCRIBED_PROBLEMS as u64 {
            return described;
        }
        // Nulls have used up the descriptions.
        unreadable(&batch.boards, first, |row, _| !self.boards.is_null(row)).or_else(|| {
            let cause = format!("a search gave up, among the {} boards from this one", batch.boards.len());
            let failure = Failure { row: first, status: Status::GaveUp, cause, remedy: None };
            (remarks.problems > batch.boards.faults().len() as u64).then_some(failure)
        })
    }
}
