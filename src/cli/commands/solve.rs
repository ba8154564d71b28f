use crate::cli::options::{self, Common};
use crate::cli::verdict::Verdict;
use crate::jobs::{DEFAULT_LIMIT, Solve, SolveAll};
use anyhow::Result;

/// Solve each board (the default command)
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold solve puzzles.txt            81 digits, unsolvable or invalid for each board
  ninefold solve --unique puzzles.txt   Also multiple, for a board with several solutions
  ninefold solve --all --limit 50 p.txt Each solution, after its board's number")]
pub struct Args {
    /// Answer `multiple` for a board with more than one solution
    #[arg(long, conflicts_with = "all")]
    unique: bool,
    /// Print every solution, after its board's number and a tab
    #[arg(long)]
    all: bool,
    /// With --all, the most solutions for one board, or none [default: 1000000]
    #[arg(long, value_name = "N", requires = "all", value_parser = options::limit)]
    limit: Option<u64>,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        if self.all {
            self.common.run(SolveAll { limit: self.limit.unwrap_or(DEFAULT_LIMIT) })
        } else {
            self.common.run(Solve { unique: self.unique })
        }
    }
}
