use crate::Input;
use crate::cli::options::{Machine, Seed, Shape, Writing};
use crate::cli::selection::{Selection, range};
use crate::cli::session::Session;
use crate::cli::verdict::Verdict;
use crate::dataset::{Recipe, Symmetry};
use crate::jobs::Generate;
use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::ops::RangeInclusive;

/// Make puzzles that have exactly one solution
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold generate 1000 --seed 1                      Minimal puzzles, the same every time
  ninefold generate 50 --grade hard --symmetry rotate180
  ninefold generate 1000000 --clues 30-36 --with-solution -o train.parquet
  ninefold generate 200 --size 16 --clues 120")]
pub struct Args {
    /// How many
    #[arg(value_name = "N")]
    count: u64,
    #[command(flatten)]
    seed: Seed,
    /// Spread the puzzles over these numbers of clues [default: minimal puzzles]
    #[arg(long, value_name = "MIN-MAX", value_parser = range::<usize>)]
    clues: Option<RangeInclusive<usize>>,
    /// How the pattern of clues maps onto itself
    #[arg(long, default_value = Symmetry::default().name(), value_parser = symmetries())]
    symmetry: Symmetry,
    #[command(flatten)]
    selection: Selection,
    /// Give each puzzle's solution beside it
    #[arg(long)]
    with_solution: bool,
    /// Stop if a puzzle is not found in this many tries
    #[arg(long, value_name = "N", default_value_t = Recipe::default().max_tries)]
    max_tries: u64,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    machine: Machine,
}

fn symmetries() -> impl TypedValueParser<Value = Symmetry> {
    let value = |symmetry: &Symmetry| {
        PossibleValue::new(symmetry.name()).help(match symmetry {
            Symmetry::None => "In no particular way",
            Symmetry::Rotate90 => "By a quarter turn",
            Symmetry::Rotate180 => "By a half turn",
            Symmetry::Mirror => "Left to right",
            Symmetry::Flip => "Top to bottom",
            Symmetry::Diagonal => "Across the diagonal from the top left",
            Symmetry::Antidiagonal => "Across the diagonal from the top right",
        })
    };
    PossibleValuesParser::new(Symmetry::ALL.iter().map(value)).try_map(|name| name.parse::<Symmetry>())
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let Args { clues, symmetry, max_tries, with_solution, .. } = self;
        let size = self.shape.size()?.unwrap_or_default();
        let tests = self.selection.tests();
        let mut recipe = Recipe { size, clues, symmetry, tests, max_tries, ..Recipe::default() };
        recipe.check()?;
        let mut session = Session::open(&self.writing, &self.machine, &[])?;
        session.pipeline.read.size = Some(size);
        session.pipeline.read.symbols = self.shape.symbols;
        session.inputs.push(Input::positions(self.count));
        recipe.seed = self.seed.or_fresh(&self.writing);
        session.run(Generate { recipe, with_solution })
    }
}
