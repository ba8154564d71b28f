use crate::cli::options::Common;
use crate::cli::selection::{Selection, range};
use crate::cli::verdict::{Verdict, note};
use crate::dataset::SolutionCount;
use crate::jobs::Filter;
use crate::model::Status;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::ops::RangeInclusive;

/// Keep the records that pass every test; with no test, convert them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold filter all.csv --grade hard,extreme --first 1000 -o hard.csv
  ninefold filter all.csv --share 0-90 -o train.csv     With --share 90-100, a split with no leak
  ninefold filter all.txt --solutions 1 --invert        The boards that are not proper puzzles
  ninefold filter all.csv -o all.parquet")]
pub struct Args {
    /// Keep boards with so many solutions
    #[arg(long, value_name = "COUNT", value_parser = counts())]
    solutions: Option<SolutionCount>,
    /// Keep boards with these numbers of clues
    #[arg(long, value_name = "MIN-MAX", value_parser = range::<usize>)]
    clues: Option<RangeInclusive<usize>>,
    #[command(flatten)]
    selection: Selection,
    /// Keep the boards that fail a test instead
    #[arg(long)]
    invert: bool,
    /// Stop reading once N records are kept
    #[arg(long, value_name = "N")]
    first: Option<u64>,
    #[command(flatten)]
    common: Common,
}

fn counts() -> impl TypedValueParser<Value = SolutionCount> {
    let names = SolutionCount::ALL.iter().map(|count| count.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<SolutionCount>())
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let mut job = Filter::default();
        job.tests = self.selection.tests();
        job.tests.solutions = self.solutions;
        job.tests.clues = self.clues;
        job.tests.check()?;
        job.invert = self.invert;
        job.first = self.first;

        let mut session = self.common.open()?;
        // Records stay as they were written, even on a terminal.
        session.pipeline.to = self.common.writing.to.or(session.destination.format());
        session.reporter.leave_out_brief_summary();
        let summary = session.stream(job)?;
        let verdict = session.finish(&summary)?;
        if !self.common.writing.quiet {
            let kept = summary.count(Status::Ok);
            note(format_args!("kept: {kept}\ndropped: {}", summary.boards - kept));
        }
        Ok(verdict)
    }
}
