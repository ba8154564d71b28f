//! The commands: a file for each, with its `Args` and their `run`.

mod bench;
mod canon;
mod count;
mod dedupe;
mod explain;
mod filter;
mod gate;
mod generate;
mod manual;
mod minimize;
mod nearby;
mod rate;
mod show;
mod shuffle;
mod solve;
mod verify;

use super::verdict::Verdict;
use anyhow::Result;
use clap::{Parser, Subcommand};
use std::ffi::OsString;

const EXAMPLES: &str = "\
Examples:
  ninefold puzzles.txt                       Solve every board
  ninefold puzzles.txt -o solved.txt --stats Save the solutions, and say how fast it went
  cat puzzles.txt | ninefold --unique        Also check that each has only one solution
  ninefold count --limit 2 puzzles.txt       Print 0, 1 or 2+ for each board

Exit status: 0 all well; 1 some board or check failed; 2 the run could not be done.";

/// Solves Sudoku in bulk, one board in each SIMD lane.
#[derive(Parser)]
#[command(name = "ninefold", bin_name = "ninefold", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::Args,
}

const SOLVING: &str = "Solve and check";
const MAKING: &str = "Make puzzles";
const SORTING: &str = "Clean and split datasets";
const RATING: &str = "Judge difficulty";
const MEASURING: &str = "Measure speed";

/// The help lists each under its heading, in this order.
#[derive(Subcommand)]
enum Command {
    #[command(subcommand_help_heading = SOLVING)]
    Solve(solve::Args),
    #[command(subcommand_help_heading = SOLVING)]
    Count(count::Args),
    #[command(subcommand_help_heading = SOLVING)]
    Show(show::Args),
    #[command(subcommand_help_heading = SOLVING)]
    Verify(verify::Args),
    #[command(subcommand_help_heading = MAKING)]
    Generate(generate::Args),
    #[command(subcommand_help_heading = MAKING)]
    Minimize(minimize::Args),
    #[command(subcommand_help_heading = MAKING)]
    Nearby(nearby::Args),
    #[command(subcommand_help_heading = MAKING)]
    Shuffle(shuffle::Args),
    #[command(subcommand_help_heading = SORTING)]
    Canon(canon::Args),
    #[command(subcommand_help_heading = SORTING)]
    Dedupe(dedupe::Args),
    #[command(subcommand_help_heading = SORTING)]
    Filter(filter::Args),
    #[command(subcommand_help_heading = RATING)]
    Rate(rate::Args),
    #[command(subcommand_help_heading = RATING)]
    Explain(explain::Args),
    #[command(subcommand_help_heading = MEASURING)]
    Bench(bench::Args),
    #[command(subcommand_help_heading = MEASURING)]
    Gate(gate::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    pub fn run(self, launcher: &[OsString]) -> Result<Verdict> {
        match self.command.unwrap_or(Command::Solve(self.solve)) {
            Command::Solve(args) => args.run(),
            Command::Count(args) => args.run(),
            Command::Show(args) => args.run(),
            Command::Verify(args) => args.run(),
            Command::Generate(args) => args.run(),
            Command::Minimize(args) => args.run(),
            Command::Nearby(args) => args.run(),
            Command::Shuffle(args) => args.run(),
            Command::Canon(args) => args.run(),
            Command::Dedupe(args) => args.run(),
            Command::Filter(args) => args.run(),
            Command::Rate(args) => args.run(),
            Command::Explain(args) => args.run(),
            Command::Bench(args) => args.run(launcher),
            Command::Gate(args) => args.run(launcher),
            Command::Completions(args) => args.run(),
            Command::Man(args) => args.run(),
        }
    }
}
