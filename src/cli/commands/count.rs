use crate::cli::options::{self, Common};
use crate::cli::verdict::Verdict;
use crate::jobs::{Count, DEFAULT_LIMIT};
use anyhow::Result;

/// Count each board's solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold count --limit 2 puzzles.txt     0, 1 or 2+ for each board
  ninefold count --limit none sparse.txt   Exact counts, however large")]
pub struct Args {
    /// Stop at N solutions and print N+; none lifts the limit
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT, value_parser = options::limit)]
    limit: u64,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        self.common.run(Count { limit: self.limit })
    }
}
