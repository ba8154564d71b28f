use crate::cli::options::Common;
use crate::cli::verdict::Verdict;
use crate::jobs::Rate;
use anyhow::Result;

/// Grade each puzzle by the hardest technique that a person needs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold rate puzzles.txt                  The grade, technique, clues and the kernel's guesses
  ninefold rate puzzles.csv -o graded.csv
  ninefold rate puzzles.txt --se             With a last field such as 7.2

Grades: easy is singles; medium adds locked candidates and pairs; hard adds triples, X-wing, swordfish,
XY-wing and XYZ-wing; extreme is beyond those. Sizes go up to 9x9.")]
pub struct Args {
    /// Add the rating on the scale of Sudoku Explainer 1.2.1, from 1.0 to about 12 (9x9 only)
    #[arg(long)]
    se: bool,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        self.common.run(Rate { se: self.se })
    }
}
