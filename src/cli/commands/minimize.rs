use crate::cli::options::Common;
use crate::cli::verdict::Verdict;
use crate::jobs::Minimize;
use anyhow::Result;

/// Remove each puzzle's redundant clues
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold minimize puzzles.txt            A minimal puzzle, unsolvable or multiple for each board
  ninefold minimize --seed 2 solved.txt    Other minimal puzzles with the same solutions")]
pub struct Args {
    /// Decides the order in which clues are tried
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        self.common.run(Minimize { seed: self.seed })
    }
}
