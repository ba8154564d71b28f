use crate::cli::options::Common;
use crate::cli::verdict::Verdict;
use crate::jobs::Canon;
use anyhow::Result;

/// Give the one form that a board shares with all of its isomorphs, up to 9x9
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold canon puzzles.txt          The least pattern of clues, then the least digits
  ninefold canon --minlex found.txt   The form to compare with a published list
  ninefold canon train.csv --to csv   As a new column, to group or join on")]
pub struct Args {
    /// Give the least string among the isomorphs, as published lists do (9x9 only)
    #[arg(long)]
    minlex: bool,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        self.common.run(Canon { minlex: self.minlex })
    }
}
