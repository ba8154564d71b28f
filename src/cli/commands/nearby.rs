use crate::cli::options::Common;
use crate::cli::verdict::Verdict;
use crate::jobs::Nearby;
use anyhow::Result;

/// List the other puzzles that are a few clues away from each 9x9 puzzle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold nearby hard.txt                     Each puzzle made by moving or changing one clue
  ninefold nearby --remove 2 --add 1 low.txt   Those with one clue fewer")]
pub struct Args {
    /// How many clues to remove
    #[arg(long, value_name = "N", default_value_t = Nearby::default().remove)]
    remove: usize,
    /// How many clues to add then
    #[arg(long, value_name = "N", default_value_t = Nearby::default().add)]
    add: usize,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        self.common.run(Nearby { remove: self.remove, add: self.add })
    }
}
