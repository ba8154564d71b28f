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

Grades: easy is singles; medium adds locked candidates and pairs; hard adds triples, X-wing, swordfish,
XY-wing and XYZ-wing; extreme is beyond those. Sizes go up to 9x9.")]
pub struct Args {
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        self.common.run(Rate)
    }
}
