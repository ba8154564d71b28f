//! A bulk Sudoku solver that puts one board in each SIMD lane.
//!
//! ```
//! use ninefold::Grid;
//!
//! let puzzle: Grid =
//!     "3...8.......7....51..............36...2..4....7...........6.13..452...........8..".parse()?;
//! let solution = ninefold::solve(&puzzle).expect("this puzzle has a solution");
//! assert!(solution.to_string().starts_with("354186927"));
//! assert_eq!(ninefold::count(&puzzle, 1000), 1);
//! assert_eq!(ninefold::solve_many(&[puzzle; 3]), [Some(solution); 3]);
//! # Ok::<(), ninefold::ParseError>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | solve or count boards in memory | [`solve`], [`count`], [`solve_many`], or [`Solver`] for more control |
//! | edit and inspect one board | [`Board`] |
//! | generate, minimize, canonicalise, grade or explain puzzles | [`dataset`], and [`Transformation`] to shuffle them |
//! | run a command's work over files and streams | [`Pipeline`] with one of the [`jobs`] |
//!
//! The default feature `cli` builds the `ninefold` command; a library needs none of it.

#[cfg(feature = "cli")]
mod bench;
mod board;
mod cell;
pub mod dataset;
mod error;
mod format;
mod geometry;
mod grid;
#[cfg(feature = "cli")]
mod interrupt;
mod isomorph;
pub mod jobs;
mod kernel;
mod output;
mod pipeline;
mod random;
mod text;
mod turnstile;

pub use board::{Backtracking, Board};
pub use cell::{Cell, Clash, Digit, Digits, Unit};
pub use error::{Error, OutOfRange, ParseError, UnsupportedSimd};
pub use format::{Format, ReadOptions};
#[cfg(feature = "parquet")]
pub use format::{boards_from_arrow, boards_to_arrow};
pub use grid::Grid;
pub use isomorph::Transformation;
pub use kernel::{InstructionSet, Outcome, Solver, Unfinished, Work};
pub use pipeline::{Input, Pipeline, Problem, Summary, thread_pool};

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

/// The board's first solution, if it has any.
pub fn solve(puzzle: &Grid) -> Option<Grid> {
    Solver::new().search_one(puzzle, 1).solution().copied()
}

/// The number of the board's solutions, or `limit` if it has at least that many.
pub fn count(puzzle: &Grid, limit: u64) -> u64 {
    Solver::new().search_one(puzzle, limit).count.min(limit)
}

/// Each board's first solution, found on every thread of the current rayon pool.
pub fn solve_many(puzzles: &[Grid]) -> Vec<Option<Grid>> {
    use rayon::prelude::*;
    // In blocks, so that the outcomes never leave the cache.
    const BLOCK: usize = 4096;
    let (solver, mut solutions) = (Solver::new(), vec![None; puzzles.len()]);
    solutions.par_chunks_mut(BLOCK).zip(puzzles.par_chunks(BLOCK)).for_each(|(solutions, puzzles)| {
        for (solution, outcome) in solutions.iter_mut().zip(solver.search_parallel(puzzles, 1)) {
            *solution = outcome.solution().copied();
        }
    });
    solutions
}
