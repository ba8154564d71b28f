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
//! | edit and inspect one board | [`Board`], or [`AnyBoard`] for any size |
//! | generate, minimize, canonicalise, grade or explain puzzles | [`dataset`], and [`Transformation`] to shuffle them |
//! | run a command's work over files and streams | [`Pipeline`] with one of the [`jobs`] |
//!
//! Structs of options can grow, so they are made with `default()` and then have their fields set.
//!
//! | feature | gives |
//! |---|---|
//! | `files` | [`Pipeline`] and every format |
//! | `cli` | the `ninefold` command, and `files` |
//!
//! Both are on by default. Without them the crate is pure Rust, with a handful of dependencies.

// Without `files`, the jobs' plumbing has no caller here, and the links to `Pipeline` lead nowhere.
#![cfg_attr(not(feature = "files"), allow(dead_code, rustdoc::broken_intra_doc_links))]

mod board;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod dataset;
#[cfg(feature = "files")]
mod formats;
pub mod jobs;
mod kernel;
mod logic;
mod model;
mod notation;
#[cfg(feature = "files")]
mod pipeline;
mod sharing;
mod turnstile;

pub use board::{AnyBoard, Backtracking, Board};
#[cfg(feature = "files")]
pub use formats::{Format, ReadOptions};
pub use kernel::{InstructionSet, Outcome, Solver, Unfinished, Work};
pub use model::{AnyCell, AnyClash, UnitKind};
pub use model::{AnyGrid, Cell, Clash, Digit, Digits, Grid, Size, Symbols, Transformation, Unit};
pub use model::{Error, OutOfRange, ParseError, Remedy, UnknownName, UnsupportedSimd};
#[cfg(feature = "files")]
pub use pipeline::{Input, Pipeline, Problem, Summary};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// What the bindings need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "files")]
    pub use crate::formats::boards_from_arrow;
    pub use crate::jobs::memory::{Collect, Identity, Selection};
    pub use crate::jobs::memory::{Failure, Run, SAMPLE_ROWS, Source, Stop, run_briefly, thread_pool};
    pub use crate::model::{
        Answers, Batch, Boards, Column, GridView, Grids, Kind, Records, Schema, Value, Values, fresh_name,
    };
    pub use crate::notation::{Notation, Told};
}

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
