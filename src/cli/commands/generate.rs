use crate::Input;
use crate::cli::options::{Machine, Seed, Shape, Writing};
use crate::cli::session::Session;
use crate::cli::verdict::Verdict;
use crate::dataset::{Grade, Recipe, Symmetry};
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
    #[arg(long, value_name = "MIN-MAX", value_parser = range)]
    clues: Option<RangeInclusive<usize>>,
    /// How the pattern of clues maps onto itself
    #[arg(long, default_value = Symmetry::default().name(), value_parser = symmetries())]
    symmetry: Symmetry,
    /// Keep only puzzles of this grade, up to 9x9
    #[arg(long, value_parser = grades())]
    grade: Option<Grade>,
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

fn grades() -> impl TypedValueParser<Value = Grade> {
    let value = |grade: &Grade| {
        PossibleValue::new(grade.name()).help(match grade {
            Grade::Easy => "Singles are enough",
            Grade::Medium => "It needs locked candidates or pairs",
            Grade::Hard => "It needs triples, X-wing, swordfish, XY-wing or XYZ-wing",
            Grade::Extreme => "It is beyond those",
        })
    };
    PossibleValuesParser::new(Grade::ALL.iter().map(value)).try_map(|name| name.parse::<Grade>())
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (fewest, most) = text.split_once('-').unwrap_or((text, text));
    fewest
        .parse()
        .and_then(|fewest| Ok(fewest..=most.parse()?))
        .map_err(|_| "expected a number, or two such as 24-28")
}

impl Args {
    pub fn run(self) -> Result<Verdict> {
        let Args { clues, symmetry, grade, max_tries, with_solution, .. } = self;
        let size = self.shape.size()?.unwrap_or_default();
        let mut recipe = Recipe { seed: 0, size, clues, symmetry, grade, max_tries };
        recipe.check()?;
        let mut session = Session::open(&self.writing, &self.machine, &[])?;
        session.pipeline.read.size = Some(size);
        session.pipeline.read.symbols = self.shape.symbols;
        session.inputs.push(Input::positions(self.count));
        recipe.seed = self.seed.or_fresh(&self.writing);
        session.run(Generate { recipe, with_solution })
    }
}
