//! Solving and counting 9x9 boards where they lie. An easy one takes so little time that a job's copies of it
//! would show.

use crate::boards::Digits;
use crate::buffers::{Output, parts};
use crate::run::Failed;
use crate::settings::Options;
use crate::status::{Result, Status};
use crate::threads::Threads;
use ninefold::{Grid, Outcome};
use rayon::prelude::*;

/// Few enough that the boards and their outcomes stay in the cache.
const BLOCK: usize = 4096;

pub fn solve(
    options: &Options,
    unique: bool,
    puzzles: Digits,
    solutions: Output<u8>,
    statuses: Output<Status>,
) -> Result {
    let limit = if unique { 2 } else { 1 };
    search(options, limit, puzzles, solutions.as_chunks_mut::<81>().0, statuses, |outcome, place| {
        let status = match outcome.count {
            _ if outcome.unfinished().is_some() => Status::GaveUp,
            0 => Status::Unsolvable,
            1 => Status::Ok,
            _ => Status::Multiple,
        };
        let solution = outcome.solution().filter(|_| status == Status::Ok);
        place.write_copy_of_slice(solution.unwrap_or(&Grid::EMPTY).digits());
        status
    })
}

pub fn count(
    options: &Options,
    limit: u64,
    boards: Digits,
    counts: Output<u64>,
    statuses: Output<Status>,
) -> Result {
    search(options, limit, boards, counts, statuses, |outcome, place| {
        let gave_up = outcome.unfinished().is_some();
        place.write(if gave_up { 0 } else { outcome.count });
        if gave_up { Status::GaveUp } else { Status::Ok }
    })
}

/// `store` writes an outcome's result, and gives its status.
fn search<T: Send>(
    options: &Options,
    limit: u64,
    boards: Digits,
    results: &mut [T],
    statuses: Output<Status>,
    store: impl Fn(&Outcome, &mut T) -> Status + Sync,
) -> Result {
    let solver = options.solver();
    let threads = options.threads(results.len());
    let search_grids = |grids: &[Grid]| match threads {
        Threads::Caller => solver.search(grids, limit),
        Threads::Pool(_) => solver.search_parallel(grids, limit),
    };
    let search_block = |(number, (results, statuses)): (usize, (&mut [T], Output<Status>))| {
        let first = number * BLOCK;
        let block = boards.part(first..first + results.len());
        let (outcomes, with_faults) = match block.as_grids() {
            Some(grids) => (search_grids(grids), None),
            None => {
                // In the copy, a board with no solution stands in for each invalid one.
                let copy = block.to_boards();
                (search_grids(&copy.grids().to_nines()), Some(copy))
            }
        };
        let mut failed = None;
        for (row, (outcome, place)) in outcomes.iter().zip(results).enumerate() {
            let mut status = store(outcome, place);
            if with_faults.as_ref().is_some_and(|copy| copy.get(row).is_err()) {
                status = Status::Invalid;
            }
            if let Some(place) = statuses.get_mut(row) {
                place.write(status);
            }
            if status != Status::Ok {
                failed.get_or_insert(Failed { row: first + row, status });
            }
        }
        failed
    };

    let blocks = results.chunks_mut(BLOCK).zip(parts(statuses, BLOCK)).enumerate();
    let failed = match threads {
        Threads::Caller => blocks.filter_map(search_block).min_by_key(|failed| failed.row),
        Threads::Pool(_) => {
            let blocks = Vec::from_iter(blocks).into_par_iter();
            threads.run(|| Ok(blocks.filter_map(search_block).min_by_key(|failed| failed.row)))?
        }
    };
    failed.map_or(Ok(()), |failed| Err(failed.error(boards.fault(failed.row))))
}
