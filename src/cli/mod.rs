//! The command line: one file for each command, and the exit statuses chosen here.

mod arguments;
mod bench;
mod canon;
mod count;
mod dedupe;
mod destination;
mod explain;
mod gate;
mod generate;
mod manual;
mod minimize;
mod options;
mod place;
mod rate;
mod replacement;
mod report;
mod session;
mod show;
mod shuffle;
mod solve;
mod verify;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::io::{self, Write};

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
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::Args,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Count(count::Args),
    Show(show::Args),
    Verify(verify::Args),
    Generate(generate::Args),
    Minimize(minimize::Args),
    Shuffle(shuffle::Args),
    Canon(canon::Args),
    Dedupe(dedupe::Args),
    Rate(rate::Args),
    Explain(explain::Args),
    Bench(bench::Args),
    Gate(gate::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How a run that could be done turned out.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    AllWell,
    Failed,
}

impl Verdict {
    fn failed_if(failed: bool) -> Verdict {
        if failed { Verdict::Failed } else { Verdict::AllWell }
    }
}

/// Runs the command that `arguments` name, and gives its exit status. `launcher` is the command line
/// that starts this program again.
pub fn main(launcher: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    #[cfg(feature = "parquet")]
    {
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !crate::format::is_guarding() {
                report_panic(panic)
            }
        }));
    }
    let arguments = arguments::command_first(&Cli::command(), arguments.into_iter().collect());
    let bare = arguments.len() <= 1;
    let result = match Cli::try_parse_from(arguments) {
        Ok(cli) => run(cli.command.unwrap_or(Command::Solve(cli.solve)), launcher),
        Err(usage) => return usage.print().map_or(2, |()| usage.exit_code() as u8),
    };
    match result {
        Ok(Verdict::AllWell) => 0,
        Ok(Verdict::Failed) => 1,
        Err(error) if bare && error.is::<options::NoInput>() => Cli::command().print_help().map_or(2, |()| 0),
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            note(format_args!("ninefold: {error}"));
            2
        }
    }
}

fn run(command: Command, launcher: &[OsString]) -> Result<Verdict> {
    match command {
        Command::Solve(args) => args.run(),
        Command::Count(args) => args.run(),
        Command::Show(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Generate(args) => args.run(),
        Command::Minimize(args) => args.run(),
        Command::Shuffle(args) => args.run(),
        Command::Canon(args) => args.run(),
        Command::Dedupe(args) => args.run(),
        Command::Rate(args) => args.run(),
        Command::Explain(args) => args.run(),
        Command::Bench(args) => args.run(launcher),
        Command::Gate(args) => args.run(launcher),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Lets pass the failure of a write that nobody was reading.
fn unless_closed_pipe(written: Result<()>) -> Result<()> {
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Writes a line to standard error. If that is closed there is nobody to tell.
fn note(line: impl std::fmt::Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
