//! What a run tells its caller, beside the results.

use crate::formats::Layout;
use crate::kernel::Work;
use crate::model::{Remedy, Status};
use std::fmt;

pub const AFTER_THE_END: &str = "text after the Z that ends the file was not read";

/// Something wrong with one record. It prints as `FILE:LINE: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The input's name.
    pub input: String,
    /// The record's first line, counted from 1.
    pub line: u64,
    /// What is wrong.
    pub cause: String,
    /// The setting that would settle it, if there is one.
    pub remedy: Option<Remedy>,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.input, self.line, self.cause)
    }
}

/// The totals of a run, so far or in the end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The records read.
    pub boards: u64,
    /// How many problems there were.
    pub problems: u64,
    /// The first ten of them.
    pub described: Vec<Problem>,
    /// The kernel's work.
    pub work: Work,
    /// How many puzzles may not be minimal, since they kept a clue when a search gave up.
    pub unproven: u64,
    /// The size of all inputs, if each has one.
    pub size: Option<u64>,
    /// How much of that size has been dealt with.
    pub done: u64,
    /// The columns that were read from tables: `"puzzles"` or `"answers"`, and a name.
    pub columns: Vec<(&'static str, String)>,
    /// The files of folders and archives that were skipped, since they had nothing like a board.
    pub skipped: Vec<String>,
    /// Whether the job ended the run, so that the rest of the input is not read.
    pub(super) ended_early: bool,
    statuses: [u64; Status::ALL.len()],
}

impl Summary {
    /// How many results had a status.
    pub fn count(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    pub(super) fn tally(&mut self, statuses: &[Status]) {
        for run in statuses.chunk_by(PartialEq::eq) {
            self.statuses[run[0] as usize] += run.len() as u64;
        }
    }

    pub(super) fn note_columns(&mut self, layout: &Layout, uses: [&'static str; 2]) {
        let names = layout.roles().into_iter().flat_map(|roles| roles.iter()).map(|role| role.name.clone());
        self.columns.extend(uses.into_iter().zip(names));
    }

    /// Adds the totals of the next chunk.
    pub(super) fn append(&mut self, later: Summary) {
        self.boards += later.boards;
        self.problems += later.problems;
        self.described.extend(later.described);
        self.described.truncate(crate::jobs::DESCRIBED_PROBLEMS);
        self.work += later.work;
        self.unproven += later.unproven;
        self.skipped.extend(later.skipped);
        self.ended_early |= later.ended_early;
        self.done = self.done.max(later.done);
        for column in later.columns {
            if !self.columns.contains(&column) {
                self.columns.push(column);
            }
        }
        self.statuses.iter_mut().zip(later.statuses).for_each(|(total, more)| *total += more);
    }
}
