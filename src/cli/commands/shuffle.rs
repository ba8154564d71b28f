use crate::Format;
use crate::cli::options::{Common, Seed};
use crate::cli::verdict::Verdict;
use crate::jobs::{Shuffle, Solutions};
use anyhow::Result;

/// Disguise each board as a random isomorph
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold shuffle --seed 1 puzzles.txt
  ninefold shuffle --copies 8 train.csv -o augmented.parquet   Solutions are transformed alike")]
pub struct Args {
    /// How many isomorphs of each board
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    copies: u32,
    #[command(flatten)]
    seed: Seed,
    /// Give each isomorph's solution beside it, solving the boards that come without one
    #[arg(long)]
    with_solution: bool,
    /// In a table, put the isomorphs in the place of the puzzles and solutions
    #[arg(long)]
    replace: bool,
    /// The column that holds the solutions, by name or by number from 1
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<String>,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let mut session = self.common.open()?;
        let is_table = session.pipeline.to.is_some_and(Format::is_table);
        let carries_solution = self.answer_column.is_some() || is_table;
        session.pipeline.read.answer_column = self.answer_column;
        let seed = self.seed.or_fresh(&self.common.writing);
        let solutions = match (self.with_solution, carries_solution) {
            (true, _) => Solutions::All,
            (_, true) => Solutions::Given,
            _ => Solutions::None,
        };
        session.run(Shuffle { seed, copies: self.copies, solutions, replace: self.replace && is_table })
    }
}
