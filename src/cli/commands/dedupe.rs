use crate::cli::options::{self, Common};
use crate::cli::verdict::{Verdict, note};
use crate::jobs::{Dedupe, DedupeBy, Dropped};
use crate::model::Status;
use crate::{Pipeline, ReadOptions};
use anyhow::Result;
use std::{io, path::PathBuf};

/// Keep the first record of each isomorphism class, up to 9x9
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold dedupe all.csv -o distinct.csv
  ninefold dedupe test.parquet --against train.parquet -o clean.parquet   Also drop leaks")]
pub struct Args {
    /// Whose classes are compared
    #[arg(long, value_enum, default_value_t = By::Puzzle)]
    by: By,
    /// Also drop isomorphs of this file's boards; may be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// The column that holds the puzzles of --against [default: found by its content]
    #[arg(long, value_name = "NAME|N", requires = "against")]
    against_column: Option<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    /// The boards' own
    Puzzle,
    /// Their solutions'; a board without exactly one stands for itself
    Solution,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let mut session = self.common.open_beside(&self.against)?;
        // Records stay as they were written, even on a terminal.
        session.pipeline.to = self.common.writing.to.or(session.destination.format());
        session.reporter.leave_out_brief_summary();

        let excluded = Dedupe::only_noting().by(match self.by {
            By::Puzzle => DedupeBy::Puzzle,
            By::Solution => DedupeBy::Solution,
        });
        let ReadOptions { size, symbols, offset, .. } = session.pipeline.read;
        let read =
            ReadOptions { column: self.against_column, size, symbols, offset, ..ReadOptions::default() };
        let reading = Pipeline { read, to: Some(crate::Format::Line), ..session.pipeline.clone() };
        let against = self.against.iter().map(|file| options::input(file)).collect();
        let before =
            reading.run(excluded.clone(), against, io::sink(), |so_far| session.reporter.update(so_far))?;
        session.reporter.start_again();

        let job = excluded.then_exclude();
        let summary = session.stream(job.clone())?;
        let verdict = session.finish(&summary)?;
        if !self.common.writing.quiet {
            let Dropped { duplicates, leaks } = job.dropped();
            let kept = summary.count(Status::Ok);
            note(format_args!("kept: {kept}\nduplicates: {duplicates}\nleaks: {leaks}"));
            for status in [Status::Invalid, Status::GaveUp] {
                if let count @ 1.. = summary.count(status) {
                    note(format_args!("{status}, and kept too: {count}"));
                }
            }
        }
        Ok(Verdict::failed_if(verdict == Verdict::Failed || before.problems > 0))
    }
}
