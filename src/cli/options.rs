//! The options that commands share.

use super::verdict::note;
use crate::{Format, Input, InstructionSet, ReadOptions, Size, Solver, Symbols};
use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, builder::PossibleValue};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;
use std::{num::NonZeroUsize, path::Path, path::PathBuf};

#[derive(Clone, Copy, ValueEnum)]
pub enum Simd {
    Auto,
    Avx512,
    Avx2,
    Neon,
    Baseline,
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        &[
            Format::Line,
            Format::Grid,
            Format::Csv,
            Format::Tsv,
            Format::Jsonl,
            Format::Json,
            Format::Parquet,
            Format::Npy,
            Format::Npz,
            Format::Text,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

fn written_formats() -> impl TypedValueParser<Value = Format> {
    let written = Format::value_variants().iter().filter(|format| **format != Format::Text);
    PossibleValuesParser::new(written.map(|format| format.name()))
        .try_map(|name| Format::from_str(&name, false))
}

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    /// The number of workers [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
    /// The instruction set
    #[arg(long, value_name = "SET", default_value = "auto")]
    simd: Simd,
    /// Give up on a board after N guesses, or never [default: none up to 9x9, and 1000000 above]
    #[arg(long, value_name = "N|none", value_parser = guesses, help_heading = None)]
    max_guesses: Option<u64>,
}

fn guesses(text: &str) -> Result<u64, &'static str> {
    if text == "none" { Ok(u64::MAX) } else { text.parse().map_err(|_| "expected a whole number, or none") }
}

fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= 1024).ok_or("expected 1 to 1024")
}

impl Machine {
    pub fn solver(&self) -> Result<Solver> {
        let solver = match self.simd {
            Simd::Auto => Solver::new(),
            Simd::Avx512 => Solver::on(InstructionSet::Avx512)?,
            Simd::Avx2 => Solver::on(InstructionSet::Avx2)?,
            Simd::Neon => Solver::on(InstructionSet::Neon)?,
            Simd::Baseline => Solver::on(InstructionSet::Baseline)?,
        };
        Ok(if self.max_guesses.is_some() { solver.max_guesses(self.max_guesses) } else { solver })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// Files, archives or folders of boards, read as one stream; none, or -, is standard input
    #[arg(value_name = "FILE", help_heading = "Arguments")]
    pub files: Vec<PathBuf>,
    /// The input's format [default: recognised from its content]
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<Format>,
    /// The column that holds the puzzles, by name or by number from 1 [default: found by its content]
    #[arg(long, value_name = "NAME|N")]
    pub column: Option<String>,
    /// Give a table made of lines a note column, even if the first lines have only boards
    #[arg(long)]
    pub notes: bool,
    #[command(flatten)]
    pub shape: Shape,
}

/// The boards' size and symbols, which are otherwise recognised.
#[derive(Args)]
pub struct Shape {
    /// The cells in a row: 4, 6, 8, 9, 12, 16 or 25 [default: recognised, or 9]
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<Size>,
    /// The boxes' shape, such as 3x2 [default: as square as can be, and wider than high]
    #[arg(long = "box", value_name = "ROWSxCOLUMNS", value_parser = boxes)]
    boxes: Option<Size>,
    /// A character for each digit, such as 0123456789ABCDEF [default: recognised, or 1-9 then A-P]
    #[arg(long)]
    pub symbols: Option<Symbols>,
}

fn size(text: &str) -> Result<Size> {
    Ok(Size::new(text.parse()?)?)
}

fn boxes(text: &str) -> Result<Size> {
    let (rows, columns) = text.split_once(['x', 'X']).context("expected rows and columns, such as 3x2")?;
    Ok(Size::with_boxes(rows.parse()?, columns.parse()?)?)
}

impl Shape {
    /// The options of a run that reads nothing else from the command line.
    pub fn read_options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions { size: self.size()?, symbols: self.symbols, ..ReadOptions::default() })
    }

    /// The same as arguments, for another run of this program.
    pub fn arguments(&self) -> Vec<String> {
        let boxes =
            self.boxes.or(self.size).map(|size| format!("--box={}x{}", size.box_rows(), size.box_columns()));
        let symbols =
            self.symbols.map(|symbols| format!("--symbols={}", String::from_utf8_lossy(symbols.series())));
        boxes.into_iter().chain(symbols).collect()
    }

    /// The size that the options give, if they do.
    pub fn size(&self) -> Result<Option<Size>> {
        if let Some((size, boxes)) = self.size.zip(self.boxes) {
            ensure!(size.side() == boxes.side(), "--box makes a {boxes} board, and --size a {size} one");
        }
        Ok(self.boxes.or(self.size).or(self.symbols.map(|symbols| symbols.size())))
    }
}

impl Reading {
    /// The files that will be read, with `-` for standard input.
    pub fn sources(&self) -> Vec<PathBuf> {
        if self.files.is_empty() { vec!["-".into()] } else { self.files.clone() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Writing {
    /// The output's format [default: by -o's extension; else grid on a terminal, line elsewhere]
    #[arg(long, value_name = "FORMAT", value_parser = written_formats())]
    pub to: Option<Format>,
    /// Write to FILE, which is replaced only when the run is complete; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// In .npy and .npz, read or written, every cell of a board is N higher, blanks too
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub offset: i8,
    /// End with a summary: boards, outcomes, guesses, time, rate and instruction set
    #[arg(long)]
    pub stats: bool,
    /// Show no progress, problems or summary; only errors
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct Seed {
    /// Makes the run repeatable [default: a fresh one, which is reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    pub fn or_fresh(&self, writing: &Writing) -> u64 {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        if self.seed.is_none() && !writing.quiet {
            note(format_args!("seed: {seed}"));
        }
        seed
    }
}

/// The options of every command that reads boards.
#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub writing: Writing,
    #[command(flatten)]
    pub machine: Machine,
}

pub fn input(file: &Path) -> Input {
    if file == "-" { Input::stdin() } else { Input::path(file) }
}

/// Reads a limit on solutions.
pub fn limit(text: &str) -> Result<u64, &'static str> {
    let limit = if text == "none" { Ok(u64::MAX) } else { text.parse() };
    limit.ok().filter(|&limit| limit > 0).ok_or("expected a whole number from 1 up, or none")
}

/// Reads a share of the whole, written as `0.05` or `5%`.
pub fn share(text: &str) -> Result<f64, &'static str> {
    // Moving the point in the text keeps 7% exactly equal to 0.07.
    let share = text
        .strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| format!("{}e-2", percent.trim()).parse());
    share.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected 0 to 1, or 0% to 100%")
}

/// Reads a time, written as `30` or `30s`.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .strip_suffix('s')
        .unwrap_or(text)
        .trim()
        .parse()
        .ok()
        .filter(|seconds| *seconds > 0.0 && *seconds < 1e6);
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds")
}

/// A seed that differs from run to run.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}
