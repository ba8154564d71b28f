use crate::Format;
use crate::cli::options::Common;
use crate::cli::verdict::Verdict;
use crate::jobs::Explain;
use anyhow::Result;

/// List the steps by which a person could solve each puzzle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold explain puzzle.txt                    As numbered sentences
  ninefold explain puzzles.txt -o traces.jsonl   As a JSON array for each puzzle

Sizes go up to 9x9. Given pencil marks, it starts from those candidates.")]
pub struct Args {
    /// Give a number for each cell instead: which placement fills it, from 1, or 0 for a clue
    #[arg(long)]
    order: bool,
    /// Take Sudoku Explainer's steps, each with its rating: chains, and never a guess (9x9 only)
    #[arg(long, conflicts_with = "order")]
    se: bool,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let session = self.common.open()?;
        let json = session.pipeline.to.is_some_and(Format::is_table);
        session.run(Explain { json, order: self.order, se: self.se })
    }
}
